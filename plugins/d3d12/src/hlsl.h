// Fits the HLSL that SPIRV-Cross writes to this module's root signatures.
#pragma once

#include <xg/render/device_types.h>

#include <string>

namespace xg::gpu::d3d12 {

/// Textures and storage buffers share the t registers, so storage slot N moves to this one plus N.
inline constexpr uint32_t kFirstStorageRegister = kTextureSlots;
/// The b register of a draw's first vertex and first instance, which Direct3D leaves out of a shader's indices.
inline constexpr uint32_t kDrawOffsetsRegister = kUniformSlots;

void AssignRegisters(std::string& source);

/// Direct3D matches the stages' variables by position, not by location. This gives both the same list.
/// Each also gets a register to itself: when two share one, Wine 10 reports every triangle as facing away.
void MatchVaryings(std::string& vertex, std::string& fragment);

} // namespace xg::gpu::d3d12
