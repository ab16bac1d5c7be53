#pragma once

#include <xg/base/span.h>

#include <vector>

namespace xg::gpu::opengl {

/// Rewrites SPIR-V that was compiled for Vulkan into the dialect of OpenGL, keeping its meaning.
std::vector<uint32_t> ToOpenGlSpirv(Span<const uint32_t> module);

} // namespace xg::gpu::opengl
