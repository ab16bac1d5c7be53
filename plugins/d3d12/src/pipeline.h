// Shaders, root signatures and pipeline states.
#pragma once

#include "resources.h"

#include <map>
#include <string>
#include <vector>

namespace xg::gpu::d3d12 {

/// Many pipelines share a shader, and compiling one is slow.
class ShaderCache {
public:
    /// The HLSL that the stage came with, or else a translation. Empty for a stage that is absent.
    Result<std::string> SourceOf(const backend::ShaderStage& stage);
    Result<> Compile(const std::string& source, const char* profile, ComPtr<ID3DBlob>& code);

private:
    std::map<std::vector<uint32_t>, std::string> translated;
    std::map<std::string, ComPtr<ID3DBlob>> compiled;
};

/// Its root signature has what its shaders read and no more, so no table ever holds an unset descriptor:
/// the draw's offsets as constants, a root view for each uniform block, a table of storage buffers, a table of
/// textures, and a table of one for each sampler. That is at most 36 of the 64 words allowed.
struct Pipeline : backend::Pipeline {
    static constexpr UINT kDrawOffsets = 0;

    Result<> Create(ID3D12Device* device, ShaderCache& shaders, const backend::PipelineInfo& info);

    ComPtr<ID3D12RootSignature> signature;
    ComPtr<ID3D12PipelineState> state;
    D3D_PRIMITIVE_TOPOLOGY topology{};
    UINT strides[kVertexBufferSlots] = {};
    uint32_t slots[backend::kResourceKinds] = {};
    // Indices of root parameters.
    UINT uniforms[kUniformSlots] = {}, samplers[kTextureSlots] = {}, storageTable = 0, textureTable = 0;

private:
    Result<> CreateSignature(ID3D12Device* device);
};

} // namespace xg::gpu::d3d12
