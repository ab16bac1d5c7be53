#include "frame/scene_view.h"

#include "frame/mesh_drawing.h"
#include "graph/graph.h"

#include <shaders.generated.h>

namespace xg::render {
namespace {

/// How far from a point shadows.glsl may read a map, with its offsets and its filter.
constexpr float kShadowLookUpTexels = 6;

gpu::PipelineId SkyPipeline(Pipelines& pipelines, const gpu::TargetLayout& targets) {
    return pipelines.Get("sky", shaders::FullscreenVert(), shaders::SkyFrag(),
                         {.targets = targets, .depthTest = gpu::Compare::GreaterEqual});
}

gpu::PipelineId DebugPipeline(Pipelines& pipelines, const gpu::TargetLayout& targets) {
    const PipelineState state{.targets = targets,
                              .input = VertexInput::DebugLines,
                              .topology = gpu::Topology::Lines,
                              .blend = gpu::Blend::Alpha,
                              .depthTest = gpu::Compare::GreaterEqual};
    return pipelines.Get("debug lines", shaders::DebugLineVert(), shaders::DebugLineFrag(), state);
}

gpu::PipelineId DepthCopyPipeline(Pipelines& pipelines) {
    return pipelines.Get("copy depth", shaders::FullscreenVert(), shaders::CopyDepthFrag(),
                         {.targets = {.depth = kSceneDepthFormat}, .depthWrite = true});
}

} // namespace

void SceneView::Prepare(FrameGraphRef graph, Entity entity, const Camera& camera, const Lens& lens, uint32_t width,
                        uint32_t height) {
    const gpu::DeviceRef device = scene.toolkit.device;
    const Mat4 projection = lens.Projection();
    view = {entity, lens.view, projection, projection * lens.view, lens.eye};
    drawsSky = camera.drawSky;

    const float pixelsPerMetre = float(height) / (2 * lens.half.y), lodError = scene.settings.lodError;
    const CullSettings cull{
        .view = {view.viewProjection, width, height},
        .viewer = {lens.eye, lens.forward, lens.orthographic, lodError > 0 ? pixelsPerMetre / lodError : 0},
        .occlusion = scene.settings.occlusionCulling && scene.drawsSolids};
    RenderStatistics& statistics = *scene.statistics;
    statistics.instanceBytes += visible.Update(device, scene.instances, cull);
    statistics.visibleInstances += visible.InstanceCount();
    statistics.triangles += visible.TriangleCount();

    const Vec2 rays = lens.orthographic ? Vec2{} : lens.half;
    uniforms = {.viewProjection = view.viewProjection,
                .eye = lens.eye,
                .seconds = scene.seconds,
                .forward = lens.forward,
                .orthographic = lens.orthographic ? 1.0f : 0.0f,
                .rayRight = Extend(lens.right * rays.x),
                .rayUp = Extend(lens.up * rays.y),
                .clustersPerPixel = {kClustersX / float(width), kClustersY / float(height)}};
    DescribeSky();
    lights.Update(scene.lights, lens, scene.instances.Extent(), scene.settings, uniforms);
    uniformRange = device.Transient(BytesOf(uniforms));
    ShareNormals(graph, width, height);
    effects.AddPasses(scene, graph, lens, width, height, lights);
    lightRange = clusterRange = {scene.toolkit.noStorage.Get()};
    if (!lights.Locals().empty()) {
        lightRange = device.Transient(AsBytes(lights.Locals()));
        clusterRange = device.Transient(AsBytes(lights.Clusters()));
    }

    cameraCull = cull;
    meshPasses = 0;
    ShareLighting(graph);
    reads.assign(scene.targets.begin(), scene.targets.end());
    reads.push_back(lighting.textures);
}

void SceneView::DescribeSky() {
    const Sky& sky = scene.sky;
    const SkyMaps& maps = scene.environment ? *scene.environment : *scene.toolkit.gradient;
    Vec3 basis[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    if (!scene.environment) {
        basis[0] = Rgb(sky.zenith);
        basis[1] = Rgb(sky.horizon);
        basis[2] = Rgb(sky.ground);
    }
    const auto [sine, cosine] = SinCos(sky.rotation);
    const float extras[] = {cosine, sine, float(maps.lastMip)};
    for (int index = 0; index < 3; ++index)
        uniforms.skyBasis[index] = Extend(basis[index] *= sky.intensity, extras[index]);
    for (int term = 0; term < 9; ++term) {
        const Vec3 weights = maps.diffuse[term];
        uniforms.skyDiffuse[term] = Extend(basis[0] * weights.x + basis[1] * weights.y + basis[2] * weights.z);
    }
    uniforms.fogColor = Rgb(sky.horizon) * sky.intensity;
    uniforms.fogDensity = sky.fogDensity;
    uniforms.skyLighting = sky.lighting;
    uniforms.gradientSky = scene.environment ? 0 : 1;
}

void SceneView::ShareLighting(FrameGraphRef graph) {
    // The array only grows, so that a spot light going out of view and back does not make it again.
    if (casters.size() < lights.Shadows().size()) casters.resize(lights.Shadows().size());
    const uint32_t size = scene.settings.shadowMapSize, maps = static_cast<uint32_t>(casters.size());
    shadowMaps = lights.Shadows().empty() ? graph.Import("no shadows", scene.toolkit.noShadows.Get())
                                          : graph.Create({"shadow maps", kShadowFormat, size, size, 1, maps});
    graph.Share("shadows", shadowMaps);
    graph.Share("view", graph.ImportBuffer("view", uniformRange));
    graph.Share("lights", graph.ImportBuffer("lights", lightRange));
    graph.Share("light clusters", graph.ImportBuffer("light clusters", clusterRange));
    const auto bind = [](const void* self, const PassContext* pass) {
        static_cast<const SceneView*>(self)->BindLighting(*pass);
    };
    lighting = {graph.Group({shadowMaps, effects.PointShadowMaps(), effects.Occlusion()}), this, bind};
}

void SceneView::ShareNormals(FrameGraphRef graph, uint32_t width, uint32_t height) const {
    const GraphTexture normals = graph.Create({"normals", kNormalsTargets.colors[0], width, height});
    const GraphTexture depth = graph.Create({"depth of normals", kNormalsTargets.depth, width, height});
    graph.AddPass({.name = "normals",
                   .reads = scene.targets,
                   .colors = {{normals, gpu::Load::Clear}},
                   .depth = {depth, gpu::Load::Clear, 0}},
                  [this](const PassContext& pass) {
                      scene.toolkit.hasDrawnNormals = true;
                      pass.device.BindUniforms(kViewUniforms, uniformRange);
                      DrawMeshes(scene, pass, visible.SlotBuffer(), visible.Solid(), true);
                  });
    graph.Share("normals", normals);
    graph.Share("depth", depth);
}

void SceneView::ShareDepth(const LayerFrame& frame) const {
    const GraphTexture source = frame.depth;
    const GraphTexture copy = frame.graph.Create({"readable depth", frame.targets.depth, frame.width, frame.height});
    frame.graph.Share("depth", copy);
    if (frame.targets.samples > 1)
        return frame.graph.AddPass({.name = "resolve depth", .depth = {source}, .resolveDepth = copy});
    frame.graph.AddPass({.name = "copy depth", .reads = {source}, .depth = {copy, gpu::Load::Discard}},
                        [this, source](const PassContext& pass) {
                            constexpr gpu::Filter kNearest = gpu::Filter::Nearest;
                            pass.device.BindPipeline(DepthCopyPipeline(scene.toolkit.pipelines));
                            pass.BindTexture(0, source, pass.device.GetSampler({kNearest, kNearest, kNearest}));
                            pass.device.Draw({3});
                        });
}

void SceneView::AddShadows(FrameGraphRef graph) {
    const Span<const ShadowUniforms> shadows = lights.Shadows();
    const uint32_t readers = FindGraph(graph.Id())->ReadCount(shadowMaps), size = scene.settings.shadowMapSize;
    if (readers == 0) return;
    // What a layer draws may take a shadow that falls on no mesh.
    const bool onlyMeshesReceive = readers == meshPasses;
    CullSettings cull = cameraCull;
    cull.shadow = true;
    for (uint32_t map = 0; map < shadows.size(); ++map) {
        const bool isCascade = map < uniforms.cascadeCount;
        cull.view = {shadows[map].viewProjection, size, size, false, isCascade, kShadowSlopeBias};
        cull.receivers.reset();
        if (isCascade && cull.occlusion && onlyMeshesReceive)
            cull.receivers =
                ShadowReceivers{&visible, view.viewProjection, uniforms.cascadeEnds[map],
                                -uniforms.sunDirections[0].Xyz(), kShadowLookUpTexels * uniforms.cascadeTexels[map]};
        scene.statistics->instanceBytes += casters[map].Update(scene.toolkit.device, scene.instances, cull);
        scene.statistics->shadowTriangles += casters[map].TriangleCount();
        graph.AddPass({.name = "shadow", .reads = scene.targets, .depth = {shadowMaps, gpu::Load::Clear, 1, map}},
                      [this, map](const PassContext& pass) {
                          pass.device.SetUniforms(kViewUniforms, lights.Shadows()[map]);
                          DrawMeshes(scene, pass, casters[map].SlotBuffer(), casters[map].Solid());
                      });
    }
}

void SceneView::BindView(const PassContext& pass) const {
    const Toolkit& toolkit = scene.toolkit;
    const SkyMaps& sky = scene.environment ? *scene.environment : *toolkit.gradient;
    pass.device.BindUniforms(kViewUniforms, uniformRange);
    pass.device.BindTexture(kSkyTexture, sky.reflections.Get(), toolkit.clampSampler);
}

void SceneView::BindLighting(const PassContext& pass) const {
    const Toolkit& toolkit = scene.toolkit;
    BindView(pass);
    pass.device.BindStorage(kLightStorage, lightRange);
    pass.device.BindStorage(kClusterStorage, clusterRange);
    pass.BindTexture(kShadowTexture, shadowMaps, toolkit.shadowSampler);
    pass.device.BindTexture(kReflectanceTexture, toolkit.reflectance.Get(), toolkit.clampSampler);
    effects.Bind(scene, pass);
}

void SceneView::AddMeshes(StringView name, Span<const Batch> batches, const LayerFrame& frame) const {
    if (batches.empty()) return;
    ++meshPasses;
    const auto draw = [this, batches](const PassContext& pass) {
        BindLighting(pass);
        DrawMeshes(scene, pass, visible.SlotBuffer(), batches);
    };
    frame.graph.AddPass({.name = name, .reads = reads, .colors = {{frame.color}}, .depth = {frame.depth}}, draw);
}

void SceneView::AddSky(const LayerFrame& frame) const {
    if (!drawsSky) return;
    frame.graph.AddPass({.name = "sky", .colors = {{frame.color}}, .depth = {frame.depth}},
                        [this](const PassContext& pass) {
                            pass.device.BindPipeline(SkyPipeline(scene.toolkit.pipelines, pass.targets));
                            BindView(pass);
                            pass.device.Draw({3});
                        });
}

void SceneView::AddDebug(const LayerFrame& frame) const {
    if (scene.debugVertexCount == 0) return;
    frame.graph.AddPass({.name = "debug", .colors = {{frame.color}}, .depth = {frame.depth}},
                        [this](const PassContext& pass) {
                            pass.device.BindPipeline(DebugPipeline(scene.toolkit.pipelines, pass.targets));
                            pass.device.BindUniforms(kViewUniforms, uniformRange);
                            pass.device.BindVertices(0, scene.debugLines);
                            pass.device.Draw({scene.debugVertexCount});
                        });
}

void SceneView::AskForPipelines(Pipelines& pipelines, const gpu::TargetLayout& targets) {
    SkyPipeline(pipelines, targets);
    DebugPipeline(pipelines, targets);
    if (targets.samples == 1) DepthCopyPipeline(pipelines);
}

} // namespace xg::render
