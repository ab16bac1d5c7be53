// Shaders, root signatures and pipeline states.
#pragma once

#include "resources.h"

#include <map>
#include <string>
#include <vector>

namespace xg::gpu::d3d12 {

using ShaderCode = std::vector<uint8_t>;

Result<ShaderCode> CompileHlsl(const std::string& source, const char* profile);

/// Many pipelines share a shader, and compiling one is slow. For the one thread that makes pipelines.
class ShaderCache {
public:
    struct Compiled {
        ShaderCode first, fragment; ///< the first is the vertex or the compute shader
        bool readsIndices = false;
    };

    /// From memory, or else from the disk, or else from the compiler.
    Result<Compiled> Get(const backend::PipelineInfo& info);

private:
    Result<Compiled> Build(const backend::PipelineInfo& info);
    /// The HLSL that the stage came with, or else a translation. Empty for a stage that is absent.
    Result<std::string> SourceOf(const backend::ShaderStage& stage);
    Result<ShaderCode> Compile(const std::string& source, const char* profile);

    std::map<std::vector<uint32_t>, std::string> translated;
    std::map<std::string, ShaderCode> compiled;
    std::map<uint64_t, Compiled> whole;
};

/// Its root signature has what its shaders read and no more, so no table ever holds an unset descriptor:
/// the draw's offsets as constants, a root view for each uniform block, a table of storage buffers, a table of
/// textures, and a table of one for each sampler. A compute shader adds a table of what it writes, and a
/// vertex shader that reads its indices adds a root view of indirect arguments. That is at most 39 of the 64 words
/// allowed.
struct Pipeline : backend::Pipeline {
    static constexpr UINT kDrawOffsets = 0;

    Result<> Create(ID3D12Device* device, ShaderCache& shaders, const backend::PipelineInfo& info);

    ComPtr<ID3D12RootSignature> signature;
    ComPtr<ID3D12PipelineState> state;
    D3D_PRIMITIVE_TOPOLOGY topology{};
    UINT strides[kVertexBufferSlots] = {};
    uint32_t slots[backend::kResourceKinds] = {}; ///< without the storage that it writes
    uint32_t writtenStorage = 0, images = 0;
    bool readsIndices = false, usesStencil = false;
    // Indices of root parameters.
    UINT uniforms[kUniformSlots] = {}, samplers[kTextureSlots] = {}, storageTable = 0, textureTable = 0;
    UINT writtenTable = 0, arguments = 0;

private:
    Result<> CreateSignature(ID3D12Device* device);
    Result<> CreateDrawing(ID3D12Device* device, const ShaderCache::Compiled& code, const PipelineDesc& given);
};

/// Direct3D cannot resolve depth everywhere, so a shader copies each pixel's first sample.
struct DepthResolver {
    Result<> Create(ID3D12Device* device, Format format);

    ComPtr<ID3D12RootSignature> signature; ///< one table, of the source
    ComPtr<ID3D12PipelineState> state;
};

} // namespace xg::gpu::d3d12
