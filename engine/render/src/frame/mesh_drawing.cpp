#include "frame/mesh_drawing.h"

#include <shaders.generated.h>

namespace xg::render {
namespace {

PipelineState StateOf(const Batch& batch, const gpu::TargetLayout& targets) {
    constexpr gpu::Topology kTopologies[] = {gpu::Topology::Triangles, gpu::Topology::Lines, gpu::Topology::Points};
    const DeviceMesh& mesh = *batch.group->mesh;
    const Material& material = batch.group->materials[batch.primitive]->value;
    const bool blends = material.alphaMode == AlphaMode::Blend;
    return {.targets = targets,
            .input = mesh.Deforms() ? VertexInput::DeformedMesh : VertexInput::Mesh,
            .topology = kTopologies[static_cast<uint32_t>(mesh.primitives[batch.primitive].topology)],
            .cull = material.doubleSided ? gpu::Cull::None : gpu::Cull::Back,
            .clockwise = batch.group->key.mirrored,
            .blend = blends ? gpu::Blend::Premultiplied : gpu::Blend::Opaque,
            .depthTest = gpu::Compare::GreaterEqual,
            .depthWrite = !blends};
}

gpu::PipelineId ShadowPipeline(Pipelines& pipelines, PipelineState state, bool masked) {
    const bool deforms = state.input == VertexInput::DeformedMesh;
    state.depthTest = gpu::Compare::LessEqual;
    state.depthBiasSlope = kShadowSlopeBias;
    if (!masked)
        return pipelines.Get("shadow", deforms ? shaders::ShadowDeformedVert() : shaders::ShadowVert(), {}, state);
    return pipelines.Get("masked shadow", deforms ? shaders::ShadowMaskedDeformedVert() : shaders::ShadowMaskedVert(),
                         shaders::ShadowMaskedFrag(), state);
}

Bytes VertexShaderOf(const PipelineState& state) {
    return state.input == VertexInput::DeformedMesh ? shaders::MeshDeformedVert() : shaders::MeshVert();
}

gpu::PipelineId NormalsPipeline(Pipelines& pipelines, const PipelineState& state, bool masked) {
    return pipelines.Get("normals", VertexShaderOf(state),
                         masked ? shaders::NormalsMaskedFrag() : shaders::NormalsFrag(), state);
}

/// Calls visit(state, masked) for each state that StateOf can give triangles.
template <class Visit>
void ForEachMeshState(const gpu::TargetLayout& targets, bool withBlending, Visit visit) {
    for (const AlphaMode mode : {AlphaMode::Opaque, AlphaMode::Mask, AlphaMode::Blend}) {
        const bool blends = mode == AlphaMode::Blend;
        if (blends && !withBlending) continue;
        for (uint32_t bits = 0; bits < 8; ++bits)
            visit(PipelineState{.targets = targets,
                                .input = bits & 4 ? VertexInput::DeformedMesh : VertexInput::Mesh,
                                .cull = bits & 2 ? gpu::Cull::None : gpu::Cull::Back,
                                .clockwise = (bits & 1) != 0,
                                .blend = blends ? gpu::Blend::Premultiplied : gpu::Blend::Opaque,
                                .depthTest = gpu::Compare::GreaterEqual,
                                .depthWrite = !blends},
                  mode == AlphaMode::Mask);
    }
}

gpu::PipelineId SurfacePipeline(Pipelines& pipelines, const PipelineState& state, bool masked, bool withEffects,
                                const DeviceShader* own) {
    const Bytes vertexShader = VertexShaderOf(state);
    if (own && !own->code.empty()) {
        const gpu::PipelineId pipeline = pipelines.Get(xg_asset_id_name(own->name), vertexShader, own->code, state);
        if (pipeline != gpu::PipelineId()) return pipeline;
    }
    if (withEffects)
        return pipelines.Get("mesh", vertexShader,
                             masked ? shaders::MeshEffectsMaskedFrag() : shaders::MeshEffectsFrag(), state);
    return pipelines.Get("mesh", vertexShader, masked ? shaders::MeshMaskedFrag() : shaders::MeshFrag(), state);
}

void Bind(gpu::DeviceRef device, const DeviceMesh& mesh, gpu::BufferId noStorage) {
    device.BindVertices(kVertexStream, {mesh.vertices.Get()});
    device.BindIndices({mesh.indices.Get()}, gpu::IndexType::Uint32);
    if (!mesh.Deforms()) return;
    device.BindVertices(kSkinStream, {mesh.skin ? mesh.skin.Get() : mesh.vertices.Get()}); // unread without joints
    device.BindStorage(kMorphStorage, {mesh.morphs ? mesh.morphs.Get() : noStorage});
}

void Bind(gpu::DeviceRef device, const DeviceMaterial& material) {
    device.BindUniforms(kMaterialUniforms, {material.uniforms.Get()});
    for (uint32_t map = 0; map < kMapCount; ++map)
        device.BindTexture(map, material.textures[map], material.samplers[map], material.MipsOf(map));
}

} // namespace

void DrawMeshes(const SceneFrame& scene, const PassContext& pass, gpu::BufferId slots, Span<const Batch> batches,
                bool normals) {
    if (batches.empty()) return;
    const gpu::DeviceRef device = pass.device;
    Pipelines& pipelines = scene.toolkit.pipelines;
    const gpu::BufferId noStorage = scene.toolkit.noStorage.Get(), poses = scene.instances.PoseBuffer();
    const bool shadow = pass.targets.colors[0] == gpu::Format::None;
    device.BindVertices(kSlotStream, {slots});
    device.BindStorage(kInstanceStorage, {scene.instances.InstanceBuffer()});
    device.BindStorage(kPoseStorage, {poses != gpu::BufferId() ? poses : noStorage});

    gpu::PipelineId boundPipeline{};
    const DeviceMesh* boundMesh = nullptr;
    const DeviceMaterial* boundMaterial = nullptr;
    for (const Batch& batch : batches) {
        const DeviceMesh& mesh = *batch.group->mesh;
        const DeviceMaterial& material = *batch.group->materials[batch.primitive];
        const bool masked = material.value.alphaMode == AlphaMode::Mask;
        const PipelineState state = StateOf(batch, pass.targets);
        const gpu::PipelineId pipeline =
            shadow    ? ShadowPipeline(pipelines, state, masked)
            : normals ? NormalsPipeline(pipelines, state, masked)
                      : SurfacePipeline(pipelines, state, masked, scene.HasLightingEffects(), material.shader.get());
        if (std::exchange(boundPipeline, pipeline) != pipeline) device.BindPipeline(pipeline);
        if (std::exchange(boundMesh, &mesh) != &mesh) Bind(device, mesh, noStorage);
        if ((masked || !shadow) && std::exchange(boundMaterial, &material) != &material) Bind(device, material);
        const MeshLod& range = batch.Range();
        device.DrawIndexed({.count = range.indexCount,
                            .instances = batch.count,
                            .first = range.firstIndex,
                            .firstInstance = batch.first});
    }
    uint32_t& most = scene.statistics->mostMeshDrawsInAPass;
    most = Max(most, static_cast<uint32_t>(batches.size()));
}

void AskForShadowPipelines(Pipelines& pipelines) {
    ForEachMeshState({.depth = kShadowFormat}, false,
                     [&](const PipelineState& state, bool masked) { ShadowPipeline(pipelines, state, masked); });
}

void AskForNormalsPipelines(Pipelines& pipelines) {
    ForEachMeshState(kNormalsTargets, false,
                     [&](const PipelineState& state, bool masked) { NormalsPipeline(pipelines, state, masked); });
}

void AskForSurfacePipelines(Pipelines& pipelines, const gpu::TargetLayout& targets, bool withEffects) {
    ForEachMeshState(targets, true, [&](const PipelineState& state, bool masked) {
        SurfacePipeline(pipelines, state, masked, withEffects, nullptr);
    });
}

void AskForMaterialPipelines(Pipelines& pipelines, const gpu::TargetLayout& targets,
                             const Pipelines::MaterialShader& own) {
    ForEachMeshState(targets, true, [&](const PipelineState& state, bool) {
        pipelines.Get(own.name, VertexShaderOf(state), own.code, state);
    });
}

} // namespace xg::render
