#include "pipeline.h"

#include "hlsl.h"
#include "translation.h"

#include <d3dcompiler.h>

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

D3D12_SHADER_BYTECODE CodeOf(ID3DBlob* blob) {
    return blob ? D3D12_SHADER_BYTECODE{blob->GetBufferPointer(), blob->GetBufferSize()} : D3D12_SHADER_BYTECODE{};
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
    constexpr D3D12_DEPTH_STENCILOP_DESC kNoStencil{D3D12_STENCIL_OP_KEEP, D3D12_STENCIL_OP_KEEP, D3D12_STENCIL_OP_KEEP,
                                                    D3D12_COMPARISON_FUNC_ALWAYS};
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
                               .FrontFace = kNoStencil,
                               .BackFace = kNoStencil};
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

    D3D12_ROOT_PARAMETER parameters[3 + kUniformSlots + kTextureSlots] = {};
    UINT count = 0;

private:
    D3D12_DESCRIPTOR_RANGE ranges[kStorageSlots + 2 * kTextureSlots] = {};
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

Result<> ShaderCache::Compile(const std::string& source, const char* profile, ComPtr<ID3DBlob>& code) {
    if (const auto found = compiled.find(source); found != compiled.end()) {
        code = found->second;
        return {};
    }
    ComPtr<ID3DBlob> messages;
    if (FAILED(D3DCompile(source.data(), source.size(), profile, nullptr, nullptr, "main", profile,
                          D3DCOMPILE_OPTIMIZATION_LEVEL3, 0, &code, &messages)))
        return Fail(Code::InvalidData, "its HLSL does not compile: {}", OneLine(messages.Get()));
    if (compiled.size() == kMostKept) compiled.clear();
    compiled[source] = code;
    return {};
}

Result<> Pipeline::CreateSignature(ID3D12Device* device) {
    SignatureBuilder builder;
    builder.Add(D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS).Constants = {kDrawOffsetsRegister, 0, 2};
    ForEachBit(slots[backend::kUniforms], [&](uint32_t slot) {
        uniforms[slot] = builder.count;
        builder.Add(D3D12_ROOT_PARAMETER_TYPE_CBV).Descriptor = {slot, 0};
    });
    storageTable = builder.AddTable(D3D12_DESCRIPTOR_RANGE_TYPE_SRV, slots[backend::kStorage], kFirstStorageRegister);
    textureTable = builder.AddTable(D3D12_DESCRIPTOR_RANGE_TYPE_SRV, slots[backend::kTextures]);
    ForEachBit(slots[backend::kTextures], [&](uint32_t slot) {
        samplers[slot] = builder.AddTable(D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER, 1U << slot);
    });

    const D3D12_ROOT_SIGNATURE_DESC desc{builder.count, builder.parameters, 0, nullptr,
                                         D3D12_ROOT_SIGNATURE_FLAG_ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT};
    ComPtr<ID3DBlob> blob;
    D3D_TRY(D3D12SerializeRootSignature, &desc, D3D_ROOT_SIGNATURE_VERSION_1, &blob, nullptr);
    D3D_TRY(device->CreateRootSignature, 0, blob->GetBufferPointer(), blob->GetBufferSize(), IID_PPV_ARGS(&signature));
    return {};
}

Result<> Pipeline::Create(ID3D12Device* device, ShaderCache& shaders, const backend::PipelineInfo& info) {
    for (uint32_t kind = 0; kind < backend::kResourceKinds; ++kind)
        slots[kind] = info.vertex.slots[kind] | info.fragment.slots[kind];
    XG_TRY(CreateSignature(device));

    XG_TRY_ASSIGN(std::string vertex, shaders.SourceOf(info.vertex));
    XG_TRY_ASSIGN(std::string fragment, shaders.SourceOf(info.fragment));
    AssignRegisters(vertex);
    AssignRegisters(fragment);
    MatchVaryings(vertex, fragment);
    ComPtr<ID3DBlob> vertexCode, fragmentCode;
    XG_TRY(shaders.Compile(vertex, "vs_5_0", vertexCode));
    if (!info.fragment.spirv.empty()) XG_TRY(shaders.Compile(fragment, "ps_5_0", fragmentCode));

    std::vector<D3D12_INPUT_ELEMENT_DESC> elements;
    for (const auto& [location, format, offset, slot] : info.desc.attributes) {
        const auto [stride, perInstance] = info.desc.vertexBuffers[slot];
        strides[slot] = stride;
        elements.push_back(
            {"TEXCOORD", location, Lookup(kVertexFormats, format), slot, offset,
             perInstance ? D3D12_INPUT_CLASSIFICATION_PER_INSTANCE_DATA : D3D12_INPUT_CLASSIFICATION_PER_VERTEX_DATA,
             perInstance ? 1U : 0U});
    }
    topology = Lookup(kPrimitives, info.desc.topology).topology;
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = FixedState(info.desc);
    desc.pRootSignature = signature.Get();
    desc.VS = CodeOf(vertexCode.Get());
    desc.PS = CodeOf(fragmentCode.Get());
    desc.InputLayout = {elements.data(), static_cast<UINT>(elements.size())};
    D3D_TRY(device->CreateGraphicsPipelineState, &desc, IID_PPV_ARGS(&state));
    return {};
}

} // namespace xg::gpu::d3d12
