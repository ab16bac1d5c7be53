// Checks that a pipeline's shaders, vertex layout and targets agree.
#include "pipeline_recipe.h"

#include <algorithm>
#include <bit>

namespace xg::gpu {
namespace {

constexpr Code kWrong = Code::InvalidArgument;

uint32_t SizeOf(VertexFormat format) {
    constexpr uint32_t kBytes[] = {4, 8, 12, 16, 4, 8, 4, 4, 4, 4, 8, 8, 4, 8, 4, 16};
    return kBytes[static_cast<uint32_t>(format)];
}

Result<Shader> ReadStage(Bytes blob, Stage stage) {
    XG_TRY_ASSIGN(Shader shader, ReadShader(blob));
    if (shader.stage != stage) return Fail(kWrong, "its shaders are of the wrong stages");
    return shader;
}

Result<> CheckStencil(const PipelineDesc& desc) {
    if (desc.stencilTest > Compare::Always || desc.stencilMask > UINT8_MAX ||
        std::max({desc.stencilPass, desc.stencilFail, desc.stencilDepthFail}) > StencilOp::DecrementWrap)
        return Fail(kWrong, "its stencil test, mask or operations are unknown");
    if (backend::UsesStencil(desc) && !HasStencil(desc.targets.depth))
        return Fail(kWrong, "it has a stencil test, and its depth format has no stencil");
    return {};
}

Result<> CheckState(const PipelineDesc& desc) {
    if (desc.topology > Topology::Points || desc.cull > Cull::Front || desc.blend > Blend::Multiply ||
        desc.depthTest > Compare::Always)
        return Fail(kWrong, "its topology, cull, blend or depth test is unknown");
    const TargetLayout& targets = desc.targets;
    bool ended = false;
    for (const Format format : targets.colors) {
        if (format != Format::None && (ended || format >= Format::Depth16))
            return Fail(kWrong, "its colour targets have a gap or a depth format, or are compressed");
        ended = format == Format::None;
    }
    if (targets.depth != Format::None && !IsDepth(targets.depth))
        return Fail(kWrong, "its depth target has a colour format");
    if (targets.colors[0] == Format::None && targets.depth == Format::None) return Fail(kWrong, "it has no target");
    if (targets.samples != 1 && targets.samples != 4) return Fail(kWrong, "it can have 1 or 4 samples");
    if (targets.colors[0] != Format::None && desc.fragmentShader.empty())
        return Fail(kWrong, "it has a colour target and no fragment shader");
    return CheckStencil(desc);
}

Result<> Merge(ShaderNeeds& needs, const ShaderNeeds& more) {
    const uint32_t shared = needs.slots[backend::kTextures] & more.slots[backend::kTextures];
    for (uint32_t slot = 0; slot < kTextureSlots; ++slot) {
        if (!(more.slots[backend::kTextures] >> slot & 1)) continue;
        if (shared >> slot & 1 && (needs.textureKinds[slot] != more.textureKinds[slot] ||
                                   (needs.shadowTextures ^ more.shadowTextures) >> slot & 1))
            return Fail(kWrong, "its shaders disagree about the texture at binding {}", slot);
        needs.textureKinds[slot] = more.textureKinds[slot];
    }
    needs.shadowTextures |= more.shadowTextures;
    for (uint32_t kind = 0; kind < backend::kResourceKinds; ++kind) needs.slots[kind] |= more.slots[kind];
    for (uint32_t slot = 0; slot < kUniformSlots; ++slot)
        needs.uniformBytes[slot] = std::max(needs.uniformBytes[slot], more.uniformBytes[slot]);
    return {};
}

/// Those that the shader reads.
Result<std::vector<VertexAttribute>> UsedAttributes(const PipelineDesc& desc, const Shader& shader) {
    if (desc.vertexBuffers.size() > kVertexBufferSlots)
        return Fail(Code::LimitExceeded, "it has more than {} vertex buffers", kVertexBufferSlots);
    std::vector<VertexAttribute> used;
    uint32_t missing = shader.inputs;
    for (const VertexAttribute& attribute : desc.attributes) {
        const uint32_t location = attribute.location;
        if (location >= kMaxVertexAttributes || attribute.slot >= desc.vertexBuffers.size() ||
            attribute.format > VertexFormat::Uint4)
            return Fail(kWrong, "the attribute at location {} has an unknown location, slot or format", location);
        if (!(shader.inputs >> location & 1)) continue;
        const uint32_t stride = desc.vertexBuffers[attribute.slot].stride;
        if (stride > 2048 || (stride | attribute.offset) % 4 != 0 ||
            uint64_t{attribute.offset} + SizeOf(attribute.format) > stride)
            return Fail(kWrong,
                        "the attribute at location {} must lie within a stride of at most 2048, on multiples of 4",
                        location);
        if (!(missing >> location & 1)) return Fail(kWrong, "it has two attributes at location {}", location);
        if ((attribute.format >= VertexFormat::Uint8x4) != (shader.integerInputs >> location & 1))
            return Fail(kWrong, "the attribute at location {} and its shader disagree on whether it is an integer",
                        location);
        missing &= ~(1U << location);
        used.push_back(attribute);
    }
    if (missing)
        return Fail(kWrong, "its vertex shader reads location {}, which no attribute has", std::countr_zero(missing));
    return used;
}

Result<> CheckAbilities(const PipelineDesc& desc, const ShaderNeeds& needs, const DeviceAbilities& abilities) {
    if (HasStencil(desc.targets.depth) && !abilities.stencil)
        return Fail(Code::Unsupported, "this device has no stencil");
    for (const TextureKind kind : needs.textureKinds)
        if ((kind == TextureKind::CubeArray && !abilities.cubeArrays) ||
            (kind == TextureKind::Volume && !abilities.volumes))
            return Fail(Code::Unsupported, "this device lacks a kind of texture that its shaders read");
    return {};
}

/// The shaders of a pipeline, read and checked.
struct CheckedStages {
    Shader vertex, fragment, compute;
    std::vector<VertexAttribute> attributes;
};

Result<> ReadDrawing(const PipelineDesc& desc, CheckedStages& stages, PipelineNeeds& needs) {
    XG_TRY(CheckState(desc));
    XG_TRY_ASSIGN(stages.vertex, ReadStage(desc.vertexShader, Stage::Vertex));
    if (!desc.fragmentShader.empty()) {
        XG_TRY_ASSIGN(stages.fragment, ReadStage(desc.fragmentShader, Stage::Fragment));
    }
    if (const uint32_t missing = stages.fragment.inputs & ~stages.vertex.outputs)
        return Fail(kWrong, "its fragment shader reads location {}, which the vertex shader does not write",
                    std::countr_zero(missing));
    XG_TRY(Merge(needs, stages.vertex.needs));
    XG_TRY(Merge(needs, stages.fragment.needs));

    XG_TRY_ASSIGN(stages.attributes, UsedAttributes(desc, stages.vertex));
    for (const auto& [location, format, offset, slot] : stages.attributes) {
        needs.vertexSlots |= 1U << slot;
        needs.layouts[slot] = desc.vertexBuffers[slot];
        needs.vertexBytes[slot] = std::max(needs.vertexBytes[slot], offset + SizeOf(format));
    }
    return {};
}

Result<> ReadCompute(const PipelineDesc& desc, const DeviceAbilities& abilities, CheckedStages& stages,
                     PipelineNeeds& needs) {
    if (!abilities.compute) return Fail(Code::Unsupported, "this device has no compute shaders");
    if (!desc.vertexShader.empty() || !desc.fragmentShader.empty())
        return Fail(kWrong, "it has a compute shader, so it can have no other");
    XG_TRY_ASSIGN(stages.compute, ReadStage(desc.computeShader, Stage::Compute));
    if (stages.compute.groupThreads > abilities.maxGroupThreads)
        return Fail(Code::LimitExceeded, "its shader's groups have {} threads; the limit is {}",
                    stages.compute.groupThreads, abilities.maxGroupThreads);
    static_cast<ShaderNeeds&>(needs) = stages.compute.needs;
    needs.isCompute = true;
    return {};
}

} // namespace

Result<backend::Pipeline*> PipelineRecipe::Make(const backend::Table& api, const DeviceAbilities& abilities,
                                                const backend::CodeStore* store, PipelineNeeds& needs) const {
    CheckedStages stages;
    XG_TRY(desc.computeShader.empty() ? ReadDrawing(desc, stages, needs) : ReadCompute(desc, abilities, stages, needs));
    XG_TRY(CheckAbilities(desc, needs, abilities));

    PipelineDesc faceless = desc;
    faceless.cull = Cull::None;
    faceless.clockwise = false;
    const PipelineDesc shadersAlone{
        .vertexShader = desc.vertexShader, .fragmentShader = desc.fragmentShader, .computeShader = desc.computeShader};
    backend::PipelineInfo info{.desc = desc,
                               .vertex = stages.vertex.View(),
                               .fragment = stages.fragment.View(),
                               .compute = stages.compute.View(),
                               .writtenStorage = needs.writtenStorage,
                               .images = needs.images,
                               .shadersKey = KeyOf(shadersAlone),
                               .facelessKey = KeyOf(faceless),
                               .store = store};
    info.desc.attributes = stages.attributes;
    if (desc.targets.depth == Format::None) {
        info.desc.depthTest = Compare::Always;
        info.desc.depthWrite = false;
    }
    backend::Pipeline* made = nullptr;
    XG_TRY(api.createPipeline(api.self, &info, &made));
    return made;
}

} // namespace xg::gpu
