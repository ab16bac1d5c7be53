// SPIR-V to HLSL. The only file that knows SPIRV-Cross.
#pragma once

#include <xg/base/result.h>

#include <string>

namespace xg::gpu::d3d12 {

/// For shader model 5.0. The device has already checked the length of every instruction.
Result<std::string> TranslateToHlsl(Span<const uint32_t> spirv);

} // namespace xg::gpu::d3d12
