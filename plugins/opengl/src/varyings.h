// SPIR-V joins the stages by location, but some OpenGL drivers go by name.
#pragma once

#include "instructions.h"

#include <vector>

namespace xg::gpu::opengl {

/// The vertex shader, with each output named as the fragment shader's input at the same location.
std::vector<uint32_t> WithOutputsNamedFor(Words fragment, Words vertex);

} // namespace xg::gpu::opengl
