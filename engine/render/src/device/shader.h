// Shader blobs, and what their SPIR-V says about the resources they read.
#pragma once

#include <xg/render/backend.h>

#include <vector>

namespace xg::gpu {

enum class Stage : uint32_t { Vertex, Fragment, Compute };

/// What a shader, or a pair of them, needs bound. Each mask has a bit for each slot or location.
struct ShaderNeeds {
    uint32_t slots[backend::kResourceKinds] = {};
    uint32_t uniformBytes[kUniformSlots] = {};
    TextureKind textureKinds[kTextureSlots] = {};
    uint32_t shadowTextures = 0;
    uint32_t writtenStorage = 0, images = 0;
    TextureKind imageKinds[kImageSlots] = {}; ///< Flat, Array or Volume
    Format imageFormats[kImageSlots] = {};
};

struct Shader {
    Stage stage{};
    std::vector<uint32_t> spirv; ///< with each resource's descriptor set changed to its kind
    StringView hlsl;             ///< points into the blob
    ShaderNeeds needs;
    uint32_t inputs = 0, integerInputs = 0, outputs = 0;
    uint64_t groupThreads = 0; ///< of a compute shader

    backend::ShaderStage View() const {
        return {spirv,
                hlsl,
                {needs.slots[backend::kUniforms], needs.slots[backend::kStorage], needs.slots[backend::kTextures]}};
    }
};

Result<Shader> ReadShader(Bytes blob);
Result<Array<uint8_t>> WriteShader(Bytes spirv, StringView hlsl);

} // namespace xg::gpu
