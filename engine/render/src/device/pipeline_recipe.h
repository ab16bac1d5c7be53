// A pipeline's description that owns its parts, to be made later, on another thread or in another run.
#pragma once

#include "shader.h"

#include <memory>

namespace xg::gpu {

/// What a draw or a dispatch with a pipeline needs.
struct PipelineNeeds : ShaderNeeds {
    uint32_t vertexSlots = 0;
    VertexBufferLayout layouts[kVertexBufferSlots];
    uint32_t vertexBytes[kVertexBufferSlots] = {}; ///< up to the end of the last attribute
    bool isCompute = false;
};

class PipelineRecipe {
public:
    explicit PipelineRecipe(const PipelineDesc& desc);
    PipelineRecipe(const PipelineRecipe&) = delete;
    PipelineRecipe& operator=(const PipelineRecipe&) = delete;

    const PipelineDesc& Desc() const { return desc; }
    /// Equal for descriptions that differ only in their name.
    static uint64_t KeyOf(const PipelineDesc& desc);

    /// Checks that its shaders, vertex layout and targets agree, and has the backend make it.
    Result<backend::Pipeline*> Make(const backend::Table& api, const DeviceAbilities& abilities,
                                    const backend::CodeStore* store, PipelineNeeds& needs) const;

    /// Many recipes share a shader, so those are put in the store, and the result names them.
    std::vector<uint8_t> Encode(const backend::CodeStore& store) const;
    /// Null if it is damaged, or a shader is missing.
    static std::unique_ptr<PipelineRecipe> Decode(Bytes bytes, const backend::CodeStore& store);

private:
    PipelineDesc desc;
    std::vector<uint8_t> vertexShader, fragmentShader, computeShader;
    std::vector<VertexBufferLayout> vertexBuffers;
    std::vector<VertexAttribute> attributes;
    String name;
};

} // namespace xg::gpu
