#include "frame/mesh_drawing.h"

#include <shaders.generated.h>

namespace xg::render {
namespace {

/// What a pipeline needs to know of a mesh.
struct MeshForm {
    bool deforms = false, mirrored = false;
    gpu::Topology topology = gpu::Topology::Triangles;
};

constexpr MeshForm kTriangleForms[] = {{false, false}, {false, true}, {true, false}, {true, true}};

MeshForm FormOf(const Batch& batch) {
    constexpr gpu::Topology kTopologies[] = {gpu::Topology::Triangles, gpu::Topology::Lines, gpu::Topology::Points};
    const DeviceMesh& mesh = *batch.group->mesh;
    return {mesh.Deforms(), batch.group->key.mirrored,
            kTopologies[static_cast<uint32_t>(mesh.primitives[batch.primitive].topology)]};
}

/// Chooses the pipelines of one pass.
struct MeshPipelines {
    Pipelines& pipelines;
    MeshPass kind;
    gpu::TargetLayout targets;
    Shading shading = Shading::Plain;
    Shading fallback = Shading::Plain; ///< which is sure to have been prepared

    struct Choice {
        gpu::PipelineId pipeline{};
        bool hasOwnVertices = false;
    };

    /// The engine's shaders stand in for those that the device refuses, or is still making.
    Choice Choose(const MaterialProgram& program, const MeshForm& form) const {
        const bool isSpecial =
            kind == MeshPass::Surface ? !program.IsPlain() || shading != fallback : !program.vertexShader.empty();
        if (isSpecial)
            if (const gpu::PipelineId own = Special(program, form); own != gpu::PipelineId())
                return {own, !program.vertexShader.empty()};
        return {Ordinary(program, form)};
    }

    gpu::PipelineId Ordinary(const MaterialProgram& program, const MeshForm& form) const {
        return pipelines.Get(Name(), VertexShader(program, form), FragmentShader(program, fallback),
                             State(program, form));
    }

    gpu::PipelineId Special(const MaterialProgram& program, MeshForm form) const {
        const bool hasOwnVertices = !program.vertexShader.empty();
        const bool hasOwnFragments = kind == MeshPass::Surface && !program.fragmentShader.empty();
        const bool isLayered = program.isLayered && form.topology == gpu::Topology::Triangles;
        form.deforms |= hasOwnVertices;
        return pipelines.GetIfReady(hasOwnVertices || hasOwnFragments ? xg_asset_id_name(program.name) : Name(),
                                    hasOwnVertices ? program.vertexShader : VertexShader(program, form),
                                    hasOwnFragments ? program.fragmentShader
                                                    : FragmentShader(program, isLayered ? Shading::Layered : shading),
                                    State(program, form));
    }

private:
    StringView Name() const {
        constexpr StringView kNames[] = {"mesh", "normals", "motion", "shadow"};
        return kNames[static_cast<size_t>(kind)];
    }

    PipelineState State(const MaterialProgram& program, const MeshForm& form) const {
        const bool blends = program.alphaMode == AlphaMode::Blend;
        const bool isShadow = kind == MeshPass::Shadow;
        return {.targets = targets,
                .input = form.deforms || kind == MeshPass::Motion ? VertexInput::DeformedMesh : VertexInput::Mesh,
                .topology = form.topology,
                .cull = program.isDoubleSided ? gpu::Cull::None : gpu::Cull::Back,
                .clockwise = form.mirrored,
                .blend = blends ? gpu::Blend::Premultiplied : gpu::Blend::Opaque,
                .depthTest = isShadow ? gpu::Compare::LessEqual : gpu::Compare::GreaterEqual,
                .depthWrite = !blends,
                .depthBiasSlope = isShadow ? kShadowSlopeBias : 0};
    }

    Bytes VertexShader(const MaterialProgram& program, const MeshForm& form) const {
        if (kind == MeshPass::Motion) return shaders::MotionVert();
        if (kind != MeshPass::Shadow) return form.deforms ? shaders::MeshDeformedVert() : shaders::MeshVert();
        if (program.alphaMode == AlphaMode::Mask)
            return form.deforms ? shaders::ShadowMaskedDeformedVert() : shaders::ShadowMaskedVert();
        return form.deforms ? shaders::ShadowDeformedVert() : shaders::ShadowVert();
    }

    Bytes FragmentShader(const MaterialProgram& program, Shading chosen) const {
        const bool masked = program.alphaMode == AlphaMode::Mask;
        if (kind == MeshPass::Motion) return shaders::MotionFrag();
        if (kind == MeshPass::Shadow) return masked ? shaders::ShadowMaskedFrag() : Bytes();
        if (kind == MeshPass::Normals) return masked ? shaders::NormalsMaskedFrag() : shaders::NormalsFrag();
        switch (chosen) {
        case Shading::Effects: return masked ? shaders::MeshEffectsMaskedFrag() : shaders::MeshEffectsFrag();
        case Shading::Fogged: return masked ? shaders::MeshFoggedMaskedFrag() : shaders::MeshFoggedFrag();
        case Shading::Layered: return masked ? shaders::MeshLayeredMaskedFrag() : shaders::MeshLayeredFrag();
        default: return masked ? shaders::MeshMaskedFrag() : shaders::MeshFrag();
        }
    }
};

void AskForOrdinary(const MeshPipelines& pass) {
    for (const AlphaMode mode : {AlphaMode::Opaque, AlphaMode::Mask, AlphaMode::Blend}) {
        if (mode == AlphaMode::Blend && pass.kind != MeshPass::Surface) continue;
        for (const bool isDoubleSided : {false, true})
            for (const MeshForm& form : kTriangleForms)
                pass.Ordinary({.alphaMode = mode, .isDoubleSided = isDoubleSided}, form);
    }
}

gpu::BufferRange OrUnused(gpu::BufferId buffer, const Toolkit& toolkit) {
    return {buffer != gpu::BufferId() ? buffer : toolkit.noStorage.Get()};
}

void BindMesh(gpu::DeviceRef device, const DeviceMesh& mesh) {
    device.BindVertices(kVertexStream, {mesh.vertices.Get()});
    device.BindIndices({mesh.indices.Get()}, gpu::IndexType::Uint32);
}

void BindDeformation(gpu::DeviceRef device, const DeviceMesh& mesh, const Toolkit& toolkit) {
    device.BindVertices(kSkinStream, {mesh.skin ? mesh.skin.Get() : mesh.vertices.Get()}); // unread without joints
    device.BindStorage(kMorphStorage, OrUnused(mesh.morphs.Get(), toolkit));
}

/// Calls bindView(hasOwnVertices) before each draw.
template <class BindView>
void DrawBatches(const SceneFrame& scene, const PassContext& pass, gpu::BufferId slots, Span<const Batch> batches,
                 MeshPass kind, BindView bindView) {
    if (batches.empty()) return;
    const gpu::DeviceRef device = pass.device;
    const Toolkit& toolkit = scene.toolkit;
    const Instances& instances = scene.instances;
    device.BindVertices(kSlotStream, {slots});
    device.BindStorage(kInstanceStorage, {instances.InstanceBuffer()});
    device.BindStorage(kPoseStorage, OrUnused(instances.PoseBuffer(), toolkit));
    device.BindStorage(kEarlierInstanceStorage, OrUnused(instances.History().InstanceBuffer(), toolkit));
    device.BindStorage(kEarlierPoseStorage, OrUnused(instances.History().PoseBuffer(), toolkit));

    const bool hasProbes = scene.indirect != nullptr;
    const MeshPipelines pipelines{scene.toolkit.pipelines, kind, pass.targets,
                                  ShadingFor(scene.settings, hasProbes, scene.HasHeightFog()),
                                  ShadingFor(scene.settings, hasProbes, false)};
    gpu::PipelineId boundPipeline{};
    const DeviceMesh* boundMesh = nullptr;
    const DeviceMesh* boundDeformation = nullptr;
    const DeviceMaterial* boundMaterial = nullptr;
    for (const Batch& batch : batches) {
        const DeviceMesh& mesh = *batch.group->mesh;
        const DeviceMaterial& material = *batch.group->materials[batch.primitive];
        const auto [pipeline, hasOwnVertices] = pipelines.Choose(material.Program(), FormOf(batch));
        const bool readsMaterial =
            kind != MeshPass::Shadow || hasOwnVertices || material.value.alphaMode == AlphaMode::Mask;
        bindView(hasOwnVertices);
        if (std::exchange(boundPipeline, pipeline) != pipeline) device.BindPipeline(pipeline);
        if (std::exchange(boundMesh, &mesh) != &mesh) BindMesh(device, mesh);
        const bool mayDeform = mesh.Deforms() || hasOwnVertices || kind == MeshPass::Motion;
        if (mayDeform && std::exchange(boundDeformation, &mesh) != &mesh) BindDeformation(device, mesh, toolkit);
        if (readsMaterial && std::exchange(boundMaterial, &material) != &material) BindMaterial(device, material);
        const MeshLod& range = batch.Range();
        device.DrawIndexed({.count = range.indexCount,
                            .instances = batch.count,
                            .first = range.firstIndex,
                            .firstInstance = batch.first});
    }
    uint32_t& most = scene.statistics->mostMeshDrawsInAPass;
    most = Max(most, static_cast<uint32_t>(batches.size()));
}

} // namespace

void BindMaterial(gpu::DeviceRef device, const DeviceMaterial& material) {
    const auto bindMap = [&](uint32_t slot, uint32_t place) {
        device.BindTexture(slot, material.textures[place], material.samplers[place], material.MipsOf(place));
    };
    device.BindUniforms(kMaterialUniforms, {material.uniforms.Get()});
    for (uint32_t place = 0; place < kMapCount; ++place) bindMap(place, place);
    if (material.layers.Get() == gpu::BufferId()) return;

    for (uint32_t place = kMapCount; place < kMapPlaceCount; ++place)
        bindMap(kFirstExtraTexture + place - kMapCount, place);
    const auto bindBlock = [&](uint32_t slot, const GrowingBuffer& block) {
        if (block.Get() != gpu::BufferId()) device.BindUniforms(slot, {block.Get()});
    };
    bindBlock(kLayerUniforms, material.layers);
    bindBlock(kVertexParameterUniforms, material.vertexParameters);
    bindBlock(kFragmentParameterUniforms, material.fragmentParameters);
}

void DrawMeshes(const SceneFrame& scene, const PassContext& pass, gpu::BufferId slots, Span<const Batch> batches,
                MeshPass kind) {
    DrawBatches(scene, pass, slots, batches, kind, [](bool) {});
}

void DrawShadow(const SceneFrame& scene, const PassContext& pass, const VisibleSet& casters,
                const ShadowUniforms& light, const ViewUniforms& camera) {
    std::optional<bool> isWholeViewBound;
    DrawBatches(scene, pass, casters.SlotBuffer(), casters.Solid(), MeshPass::Shadow, [&](bool hasOwnVertices) {
        if (std::exchange(isWholeViewBound, hasOwnVertices) == hasOwnVertices) return;
        if (!hasOwnVertices) return pass.device.SetUniforms(kViewUniforms, light);
        ViewUniforms view = camera;
        view.viewProjection = light.viewProjection;
        view.nearLimit = light.nearLimit.x;
        pass.device.SetUniforms(kViewUniforms, view);
    });
}

void AskForShadowPipelines(Pipelines& pipelines) {
    AskForOrdinary({pipelines, MeshPass::Shadow, {.depth = kShadowFormat}});
}

void AskForNormalsPipelines(Pipelines& pipelines) { AskForOrdinary({pipelines, MeshPass::Normals, kNormalsTargets}); }

void AskForMotionPipelines(Pipelines& pipelines) { AskForOrdinary({pipelines, MeshPass::Motion, kLightTargets}); }

void AskForSurfacePipelines(Pipelines& pipelines, const gpu::TargetLayout& targets, Shading shading) {
    AskForOrdinary({pipelines, MeshPass::Surface, targets, shading, shading});
}

void AskForMaterialPipelines(Pipelines& pipelines, const RenderSettings& settings, Shading shading,
                             const MaterialProgram& program) {
    const auto ask = [&](MeshPass kind, const gpu::TargetLayout& targets) {
        for (const MeshForm& form : kTriangleForms)
            MeshPipelines{pipelines, kind, targets, shading}.Special(program, form);
    };
    ask(MeshPass::Surface, SceneTargets(settings));
    if (program.vertexShader.empty() || program.alphaMode == AlphaMode::Blend) return;
    ask(MeshPass::Shadow, {.depth = kShadowFormat});
    if (settings.ambientOcclusion) ask(MeshPass::Normals, kNormalsTargets);
    if (settings.antiAliasing == AntiAliasing::Temporal) ask(MeshPass::Motion, kLightTargets);
}

} // namespace xg::render
