#include "frame/scene_view.h"

#include "frame/mesh_drawing.h"

#include <shaders.generated.h>

namespace xg::render {
namespace {

/// How far from a point shadows.glsl may read a map, with its offsets and its filter.
constexpr float kShadowLookUpTexels = 6;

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
    ViewUniforms uniforms{.viewProjection = view.viewProjection,
                          .eye = lens.eye,
                          .seconds = scene.seconds,
                          .forward = lens.forward,
                          .orthographic = lens.orthographic ? 1.0f : 0.0f,
                          .rayRight = Extend(lens.right * rays.x),
                          .rayUp = Extend(lens.up * rays.y),
                          .clustersPerPixel = {kClustersX / float(width), kClustersY / float(height)}};
    DescribeSky(uniforms);
    lights.Update(scene.lights, lens, scene.instances.Extent(), scene.settings, uniforms);
    uniformRange = device.Transient(BytesOf(uniforms));
    lightRange = clusterRange = {scene.toolkit.noStorage.Get()};
    if (!lights.Locals().empty()) {
        lightRange = device.Transient(AsBytes(lights.Locals()));
        clusterRange = device.Transient(AsBytes(lights.Clusters()));
    }

    AddShadows(graph, cull, uniforms);
    reads.assign(scene.targets.begin(), scene.targets.end());
    reads.push_back(shadowMaps);
}

void SceneView::DescribeSky(ViewUniforms& uniforms) const {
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

void SceneView::AddShadows(FrameGraphRef graph, CullSettings cull, const ViewUniforms& uniforms) {
    const Span<const ShadowUniforms> shadows = lights.Shadows();
    shadowMaps = {};
    if (shadows.empty() || visible.InstanceCount() == 0) return;
    if (casters.size() < shadows.size()) casters.resize(shadows.size());

    // The array only grows, so that a spot light going out of view and back does not make it again.
    const uint32_t size = scene.settings.shadowMapSize;
    shadowMaps =
        graph.Create({"shadow maps", gpu::Format::Depth16, size, size, 1, static_cast<uint32_t>(casters.size())});
    cull.shadow = true;
    for (uint32_t map = 0; map < shadows.size(); ++map) {
        const bool isCascade = map < uniforms.cascadeCount;
        cull.view = {shadows[map].viewProjection, size, size, false, isCascade, kShadowSlopeBias};
        cull.receivers.reset();
        if (isCascade && cull.occlusion)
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

void SceneView::AddMeshes(StringView name, Span<const Batch> batches, const LayerFrame& frame) const {
    if (batches.empty()) return;
    const auto draw = [this, batches](const PassContext& pass) {
        const Toolkit& toolkit = scene.toolkit;
        const gpu::DeviceRef device = pass.device;
        BindView(pass);
        device.BindStorage(kLightStorage, lightRange);
        device.BindStorage(kClusterStorage, clusterRange);
        device.BindTexture(kShadowTexture,
                           shadowMaps != GraphTexture() ? pass.Texture(shadowMaps) : toolkit.noShadows.Get(),
                           toolkit.shadowSampler);
        device.BindTexture(kReflectanceTexture, toolkit.reflectance.Get(), toolkit.clampSampler);
        DrawMeshes(scene, pass, visible.SlotBuffer(), batches);
    };
    frame.graph.AddPass({.name = name, .reads = reads, .colors = {{frame.color}}, .depth = {frame.depth}}, draw);
}

void SceneView::AddSky(const LayerFrame& frame) const {
    if (!drawsSky) return;
    frame.graph.AddPass({.name = "sky", .colors = {{frame.color}}, .depth = {frame.depth}},
                        [this](const PassContext& pass) {
                            const PipelineState state{.targets = pass.targets, .depthTest = gpu::Compare::GreaterEqual};
                            pass.device.BindPipeline(scene.toolkit.pipelines.Get("sky", shaders::FullscreenVert(),
                                                                                 shaders::SkyFrag(), state));
                            BindView(pass);
                            pass.device.Draw({3});
                        });
}

void SceneView::AddDebug(const LayerFrame& frame) const {
    if (scene.debugVertexCount == 0) return;
    frame.graph.AddPass(
        {.name = "debug", .colors = {{frame.color}}, .depth = {frame.depth}}, [this](const PassContext& pass) {
            const PipelineState state{.targets = pass.targets,
                                      .input = VertexInput::DebugLines,
                                      .topology = gpu::Topology::Lines,
                                      .blend = gpu::Blend::Alpha,
                                      .depthTest = gpu::Compare::GreaterEqual};
            pass.device.BindPipeline(
                scene.toolkit.pipelines.Get("debug lines", shaders::DebugLineVert(), shaders::DebugLineFrag(), state));
            pass.device.BindUniforms(kViewUniforms, uniformRange);
            pass.device.BindVertices(0, scene.debugLines);
            pass.device.Draw({scene.debugVertexCount});
        });
}

} // namespace xg::render
