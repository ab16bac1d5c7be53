// Fits the HLSL that SPIRV-Cross writes to this module's root signatures.
#pragma once

#include <xg/render/device_types.h>

#include <string>

namespace xg::gpu::d3d12 {

/// Textures and storage buffers share the t registers, so storage slot N moves to this one plus N.
inline constexpr uint32_t kFirstStorageRegister = kTextureSlots;
/// The b register of a draw's first vertex and first instance, which Direct3D leaves out of a shader's indices.
inline constexpr uint32_t kDrawOffsetsRegister = kUniformSlots;
/// The t register of the buffer that has those two for an indirect draw. A third constant says where they are in it.
inline constexpr uint32_t kArgumentsRegister = kFirstStorageRegister + kStorageSlots;

/// There may be only eight u registers, so the written storage slots take the first of them, and the images follow.
void AssignRegisters(std::string& source, uint32_t writtenStorage = 0, uint32_t images = 0);

/// Makes a vertex shader's indices right in indirect draws too. False if it reads neither index.
bool AddIndirectOffsets(std::string& vertex);

/// Direct3D matches the stages' variables by position, not by location. This gives both the same list.
/// Each also gets a register to itself: when two share one, Wine 10 reports every triangle as facing away.
void MatchVaryings(std::string& vertex, std::string& fragment);

/// Wine gives a wrong vertex index to a shader that declares it after its attributes.
void PutIndicesFirst(std::string& vertex);

} // namespace xg::gpu::d3d12
