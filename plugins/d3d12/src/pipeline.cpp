#include "pipeline.h"

#include "hlsl.h"
#include "translation.h"

#include <d3dcompiler.h>

#include <bit>
#include <cstring>
#include <optional>

namespace xg::gpu::d3d12 {
namespace {

using backend::ForEachBit;
using backend::Lookup;

constexpr size_t kMostKept = 256; // shaders that are edited while a game runs must not pile up

constexpr DXGI_FORMAT kVertexFormats[] = {
    DXGI_FORMAT_R32_FLOAT,          DXGI_FORMAT_R32G32_FLOAT,       DXGI_FORMAT_R32G32B32_FLOAT,
    DXGI_FORMAT_R32G32B32A32_FLOAT, DXGI_FORMAT_R16G16_FLOAT,       DXGI_FORMAT_R16G16B16A16_FLOAT,
    DXGI_FORMAT_R8G8B8A8_UNORM,     DXGI_FORMAT_R8G8B8A8_SNORM,     DXGI_FORMAT_R16G16_UNORM,
    DXGI_FORMAT_R16G16_SNORM,       DXGI_FORMAT_R16G16B16A16_UNORM, DXGI_FORMAT_R16G16B16A16_SNORM,
    DXGI_FORMAT_R8G8B8A8_UINT,      DXGI_FORMAT_R16G16B16A16_UINT,  DXGI_FORMAT_R32_UINT,
    DXGI_FORMAT_R32G32B32A32_UINT};

struct Primitives {
    D3D_PRIMITIVE_TOPOLOGY topology;
    D3D12_PRIMITIVE_TOPOLOGY_TYPE type;
};
constexpr Primitives kPrimitives[] = {{D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST, D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE},
                                      {D3D_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP, D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE},
                                      {D3D_PRIMITIVE_TOPOLOGY_LINELIST, D3D12_PRIMITIVE_TOPOLOGY_TYPE_LINE},
                                      {D3D_PRIMITIVE_TOPOLOGY_LINESTRIP, D3D12_PRIMITIVE_TOPOLOGY_TYPE_LINE},
                                      {D3D_PRIMITIVE_TOPOLOGY_POINTLIST, D3D12_PRIMITIVE_TOPOLOGY_TYPE_POINT}};

std::string OneLine(ID3DBlob* messages) {
    if (!messages) return "no reason was given";
    std::string text(static_cast<const char*>(messages->GetBufferPointer()), messages->GetBufferSize());
    std::ranges::replace_if(text, [](char c) { return c == '\n' || c == '\0'; }, ' ');
    return text;
}

D3D12_SHADER_BYTECODE CodeOf(const ShaderCode& code) { return {code.empty() ? nullptr : code.data(), code.size()}; }

/// On disk, the two shaders follow this.
struct StoredHeading {
    uint32_t version = 1; ///< rises when the same SPIR-V gets other HLSL
    uint32_t readsIndices = 0, firstBytes = 0;
};

std::optional<ShaderCache::Compiled> LoadShaders(const backend::PipelineInfo& info) {
    const Bytes stored = info.store ? info.store->load(info.store->self, info.shadersKey) : Bytes();
    StoredHeading heading;
    if (stored.size() < sizeof heading) return {};
    std::memcpy(&heading, stored.data(), sizeof heading);
    const Bytes code = stored.Slice(sizeof heading);
    if (heading.version != StoredHeading().version || heading.firstBytes > code.size()) return {};
    const uint8_t* middle = code.data() + heading.firstBytes;
    return ShaderCache::Compiled{{code.data(), middle}, {middle, code.data() + code.size()}, heading.readsIndices != 0};
}

void SaveShaders(const backend::PipelineInfo& info, const ShaderCache::Compiled& code) {
    if (!info.store) return;
    const StoredHeading heading{.readsIndices = code.readsIndices,
                                .firstBytes = static_cast<uint32_t>(code.first.size())};
    ShaderCode stored(sizeof heading);
    std::memcpy(stored.data(), &heading, sizeof heading);
    stored.insert(stored.end(), code.first.begin(), code.first.end());
    stored.insert(stored.end(), code.fragment.begin(), code.fragment.end());
    info.store->save(info.store->self, info.shadersKey, stored);
}

/// StencilOp is in Direct3D's order.
D3D12_DEPTH_STENCILOP_DESC StencilOf(const PipelineDesc& desc) {
    const auto native = [](StencilOp op) {
        return static_cast<D3D12_STENCIL_OP>(D3D12_STENCIL_OP_KEEP + static_cast<int>(op));
    };
    return {native(desc.stencilFail), native(desc.stencilDepthFail), native(desc.stencilPass),
            Native(desc.stencilTest)};
}

D3D12_RENDER_TARGET_BLEND_DESC BlendOf(Blend blend) {
    constexpr D3D12_BLEND kFactors[] = {D3D12_BLEND_ZERO,          D3D12_BLEND_ONE,        D3D12_BLEND_SRC_ALPHA,
                                        D3D12_BLEND_INV_SRC_ALPHA, D3D12_BLEND_DEST_COLOR, D3D12_BLEND_DEST_ALPHA};
    const auto [color, alpha, target] = backend::FactorsOf(blend);
    return {blend != Blend::Opaque,   FALSE,
            Lookup(kFactors, color),  Lookup(kFactors, target),
            D3D12_BLEND_OP_ADD,       Lookup(kFactors, alpha),
            Lookup(kFactors, target), D3D12_BLEND_OP_ADD,
            D3D12_LOGIC_OP_NOOP,      D3D12_COLOR_WRITE_ENABLE_ALL};
}

D3D12_GRAPHICS_PIPELINE_STATE_DESC FixedState(const PipelineDesc& desc) {
    constexpr D3D12_CULL_MODE kCulls[] = {D3D12_CULL_MODE_NONE, D3D12_CULL_MODE_BACK, D3D12_CULL_MODE_FRONT};
    D3D12_GRAPHICS_PIPELINE_STATE_DESC state{};
    for (auto& target : state.BlendState.RenderTarget) target = BlendOf(desc.blend);
    state.SampleMask = UINT32_MAX;
    state.RasterizerState = {.FillMode = D3D12_FILL_MODE_SOLID,
                             .CullMode = Lookup(kCulls, desc.cull),
                             .FrontCounterClockwise = !desc.clockwise,
                             .DepthBias = desc.depthBias,
                             .SlopeScaledDepthBias = desc.depthBiasSlope,
                             .DepthClipEnable = TRUE,
                             .MultisampleEnable = desc.targets.samples > 1};
    state.DepthStencilState = {.DepthEnable = backend::UsesDepth(desc),
                               .DepthWriteMask =
                                   desc.depthWrite ? D3D12_DEPTH_WRITE_MASK_ALL : D3D12_DEPTH_WRITE_MASK_ZERO,
                               .DepthFunc = Native(desc.depthTest),
                               .StencilEnable = backend::UsesStencil(desc),
                               .StencilReadMask = backend::StencilMaskOf(desc),
                               .StencilWriteMask = backend::StencilMaskOf(desc),
                               .FrontFace = StencilOf(desc),
                               .BackFace = StencilOf(desc)};
    state.PrimitiveTopologyType = Lookup(kPrimitives, desc.topology).type;
    for (const Format format : desc.targets.colors)
        if (format != Format::None) state.RTVFormats[state.NumRenderTargets++] = Native(format);
    state.DSVFormat = Native(desc.targets.depth);
    state.SampleDesc = {desc.targets.samples, 0};
    return state;
}

class SignatureBuilder {
public:
    D3D12_ROOT_PARAMETER& Add(D3D12_ROOT_PARAMETER_TYPE type) {
        parameters[count].ParameterType = type;
        return parameters[count++];
    }

    /// One descriptor for each slot, packed. Returns the parameter's index.
    UINT AddTable(D3D12_DESCRIPTOR_RANGE_TYPE type, uint32_t slots, UINT firstRegister = 0) {
        if (slots == 0) return 0;
        D3D12_ROOT_DESCRIPTOR_TABLE table{0, ranges + rangeCount};
        ForEachBit(slots, [&](uint32_t slot) {
            ranges[rangeCount++] = {type, 1, firstRegister + slot, 0, table.NumDescriptorRanges++};
        });
        Add(D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE).DescriptorTable = table;
        return count - 1;
    }

    Result<> Create(ID3D12Device* device, ComPtr<ID3D12RootSignature>& signature) const {
        const D3D12_ROOT_SIGNATURE_DESC desc{count, parameters, 0, nullptr,
                                             D3D12_ROOT_SIGNATURE_FLAG_ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT};
        ComPtr<ID3DBlob> blob;
        D3D_TRY(D3D12SerializeRootSignature, &desc, D3D_ROOT_SIGNATURE_VERSION_1, &blob, nullptr);
        D3D_TRY(device->CreateRootSignature, 0, blob->GetBufferPointer(), blob->GetBufferSize(),
                IID_PPV_ARGS(&signature));
        return {};
    }

    D3D12_ROOT_PARAMETER parameters[5 + kUniformSlots + kTextureSlots] = {};
    UINT count = 0;

private:
    D3D12_DESCRIPTOR_RANGE ranges[kStorageSlots + kMaxWrittenResources + 2 * kTextureSlots] = {};
    UINT rangeCount = 0;
};

} // namespace

Result<std::string> ShaderCache::SourceOf(const backend::ShaderStage& stage) {
    if (!stage.hlsl.empty() || stage.spirv.empty()) return std::string(stage.hlsl.begin(), stage.hlsl.end());
    std::vector<uint32_t> spirv(stage.spirv.begin(), stage.spirv.end());
    if (const auto found = translated.find(spirv); found != translated.end()) return found->second;
    XG_TRY_ASSIGN(const std::string source, TranslateToHlsl(stage.spirv));
    if (translated.size() == kMostKept) translated.clear();
    translated.emplace(std::move(spirv), source);
    return source;
}

Result<ShaderCode> CompileHlsl(const std::string& source, const char* profile) {
    ComPtr<ID3DBlob> code, messages;
    if (FAILED(D3DCompile(source.data(), source.size(), profile, nullptr, nullptr, "main", profile,
                          D3DCOMPILE_OPTIMIZATION_LEVEL3, 0, &code, &messages)))
        return Fail(Code::InvalidData, "its HLSL does not compile: {}", OneLine(messages.Get()));
    const auto* bytes = static_cast<const uint8_t*>(code->GetBufferPointer());
    return ShaderCode(bytes, bytes + code->GetBufferSize());
}

Result<ShaderCode> ShaderCache::Compile(const std::string& source, const char* profile) {
    if (const auto found = compiled.find(source); found != compiled.end()) return found->second;
    XG_TRY_ASSIGN(ShaderCode code, CompileHlsl(source, profile));
    if (compiled.size() == kMostKept) compiled.clear();
    compiled[source] = code;
    return code;
}

Result<ShaderCache::Compiled> ShaderCache::Build(const backend::PipelineInfo& info) {
    Compiled code;
    if (!info.compute.spirv.empty()) {
        XG_TRY_ASSIGN(std::string compute, SourceOf(info.compute));
        AssignRegisters(compute, info.writtenStorage, info.images);
        XG_TRY_ASSIGN(code.first, Compile(compute, "cs_5_0"));
        return code;
    }
    XG_TRY_ASSIGN(std::string vertex, SourceOf(info.vertex));
    XG_TRY_ASSIGN(std::string fragment, SourceOf(info.fragment));
    AssignRegisters(vertex);
    AssignRegisters(fragment);
    MatchVaryings(vertex, fragment);
    PutIndicesFirst(vertex);
    code.readsIndices = AddIndirectOffsets(vertex);
    XG_TRY_ASSIGN(code.first, Compile(vertex, "vs_5_0"));
    if (info.fragment.spirv.empty()) return code;
    XG_TRY_ASSIGN(code.fragment, Compile(fragment, "ps_5_0"));
    return code;
}

Result<ShaderCache::Compiled> ShaderCache::Get(const backend::PipelineInfo& info) {
    if (const auto found = whole.find(info.shadersKey); found != whole.end()) return found->second;
    std::optional<Compiled> code = LoadShaders(info);
    if (!code) {
        XG_TRY_ASSIGN(code, Build(info));
        SaveShaders(info, *code);
    }
    if (whole.size() == kMostKept) whole.clear();
    whole[info.shadersKey] = *code;
    return *code;
}

Result<> Pipeline::CreateSignature(ID3D12Device* device) {
    SignatureBuilder builder;
    builder.Add(D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS).Constants = {kDrawOffsetsRegister, 0, 3};
    ForEachBit(slots[backend::kUniforms], [&](uint32_t slot) {
        uniforms[slot] = builder.count;
        builder.Add(D3D12_ROOT_PARAMETER_TYPE_CBV).Descriptor = {slot, 0};
    });
    storageTable = builder.AddTable(D3D12_DESCRIPTOR_RANGE_TYPE_SRV, slots[backend::kStorage], kFirstStorageRegister);
    textureTable = builder.AddTable(D3D12_DESCRIPTOR_RANGE_TYPE_SRV, slots[backend::kTextures]);
    ForEachBit(slots[backend::kTextures], [&](uint32_t slot) {
        samplers[slot] = builder.AddTable(D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER, 1U << slot);
    });
    const int written = std::popcount(writtenStorage) + std::popcount(images);
    writtenTable = builder.AddTable(D3D12_DESCRIPTOR_RANGE_TYPE_UAV, (1U << written) - 1);
    if (readsIndices) {
        arguments = builder.count;
        builder.Add(D3D12_ROOT_PARAMETER_TYPE_SRV).Descriptor = {kArgumentsRegister, 0};
    }
    return builder.Create(device, signature);
}

Result<> Pipeline::Create(ID3D12Device* device, ShaderCache& shaders, const backend::PipelineInfo& info) {
    XG_TRY_ASSIGN(const ShaderCache::Compiled code, shaders.Get(info));
    for (uint32_t kind = 0; kind < backend::kResourceKinds; ++kind)
        slots[kind] = info.vertex.slots[kind] | info.fragment.slots[kind] | info.compute.slots[kind];
    slots[backend::kStorage] &= ~info.writtenStorage;
    writtenStorage = info.writtenStorage;
    images = info.images;
    readsIndices = code.readsIndices;
    XG_TRY(CreateSignature(device));
    if (info.compute.spirv.empty()) return CreateDrawing(device, code, info.desc);

    const D3D12_COMPUTE_PIPELINE_STATE_DESC desc{signature.Get(), CodeOf(code.first)};
    D3D_TRY(device->CreateComputePipelineState, &desc, IID_PPV_ARGS(&state));
    return {};
}

Result<> Pipeline::CreateDrawing(ID3D12Device* device, const ShaderCache::Compiled& code, const PipelineDesc& given) {
    usesStencil = backend::UsesStencil(given);
    std::vector<D3D12_INPUT_ELEMENT_DESC> elements;
    for (const auto& [location, format, offset, slot] : given.attributes) {
        const auto [stride, perInstance] = given.vertexBuffers[slot];
        strides[slot] = stride;
        elements.push_back(
            {"TEXCOORD", location, Lookup(kVertexFormats, format), slot, offset,
             perInstance ? D3D12_INPUT_CLASSIFICATION_PER_INSTANCE_DATA : D3D12_INPUT_CLASSIFICATION_PER_VERTEX_DATA,
             perInstance ? 1U : 0U});
    }
    topology = Lookup(kPrimitives, given.topology).topology;
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = FixedState(given);
    desc.pRootSignature = signature.Get();
    desc.VS = CodeOf(code.first);
    desc.PS = CodeOf(code.fragment);
    desc.InputLayout = {elements.data(), static_cast<UINT>(elements.size())};
    D3D_TRY(device->CreateGraphicsPipelineState, &desc, IID_PPV_ARGS(&state));
    return {};
}

Result<> DepthResolver::Create(ID3D12Device* device, Format format) {
    constexpr const char* kCover = R"(float4 main(uint index : SV_VertexID) : SV_Position {
        return float4(index == 1 ? 3.0 : -1.0, index == 2 ? 3.0 : -1.0, 0, 1);
    })";
    constexpr const char* kCopy = R"(Texture2DMS<float4, 4> source : register(t0);
    float main(float4 position : SV_Position) : SV_Depth { return source.Load(int2(position.xy), 0).x; })";
    XG_TRY_ASSIGN(const ShaderCode vertex, CompileHlsl(kCover, "vs_5_0"));
    XG_TRY_ASSIGN(const ShaderCode fragment, CompileHlsl(kCopy, "ps_5_0"));
    SignatureBuilder builder;
    builder.AddTable(D3D12_DESCRIPTOR_RANGE_TYPE_SRV, 1);
    XG_TRY(builder.Create(device, signature));

    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = FixedState({.targets = {.depth = format}, .depthWrite = true});
    desc.pRootSignature = signature.Get();
    desc.VS = CodeOf(vertex);
    desc.PS = CodeOf(fragment);
    D3D_TRY(device->CreateGraphicsPipelineState, &desc, IID_PPV_ARGS(&state));
    return {};
}

} // namespace xg::gpu::d3d12
