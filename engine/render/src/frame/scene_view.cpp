#include "frame/scene_view.h"

#include "frame/mesh_drawing.h"
#include "frame/post_process.h"
#include "graph/graph.h"

#include <shaders.generated.h>

#include <algorithm>
#include <cmath>

namespace xg::render {
namespace {

/// How far from a point shadows.glsl may read a map, with its offsets and its filter.
constexpr float kShadowLookUpTexels = 6;

gpu::PipelineId SkyPipeline(Pipelines& pipelines, const gpu::TargetLayout& targets, bool isFogged) {
    return pipelines.Get("sky", shaders::FullscreenVert(), isFogged ? shaders::SkyFoggedFrag() : shaders::SkyFrag(),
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
    const Vec2 shift{2 * jitter.x / float(width), -2 * jitter.y / float(height)};
    const Mat4 projection = Mat4::Compose({shift.x, shift.y, 0}, {}) * lens.Projection();
    view = {entity, lens.view, projection, projection * lens.view, lens.eye};
    drawsSky = camera.drawSky;

    const float pixelsPerMetre = float(height) / (2 * lens.half.y), lodError = scene.settings.lodError;
    const CullSettings cull{
        .view = {lens.Projection() * lens.view, width, height},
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
    uniforms.jitter = shift;
    DescribeLens(lens, width, height);
    DescribeSky();
    DescribeFog();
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

void SceneView::SetJitter(Vec2 pixels, float zoom) {
    jitter = pixels;
    mipBias = -std::log2(Max(zoom, 1.0f));
}

void SceneView::DescribeLens(const Lens& lens, uint32_t width, uint32_t height) {
    uniforms.lens = {view.projection.columns[2].z, view.projection.columns[3].z, 1 / float(width), 1 / float(height)};
    uniforms.lensRight = Extend(lens.right * lens.half.x);
    uniforms.lensUp = Extend(lens.up * lens.half.y);
    uniforms.mipBias = mipBias;
    uniforms.earlierSeconds = history.EarlierSeconds();
    uniforms.earlierViewProjection = history.EarlierViewProjection();
}

void SceneView::DescribeFog() {
    if (!scene.HasHeightFog()) return;
    constexpr float kLogOfTwo = 0.693147f;
    const HeightFog& fog = scene.heightFog;
    uniforms.heightFog = {Min(fog.density, 100.0f), fog.height, kLogOfTwo / Max(fog.halfHeight, 0.01f), 0};
    uniforms.heightFogColor = Extend(Rgb(fog.color), fog.sunGlow);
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
                      DrawMeshes(scene, pass, visible.SlotBuffer(), visible.Solid(), MeshPass::Normals);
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
                            pass.device.BindPipeline(DepthCopyPipeline(scene.toolkit.pipelines));
                            pass.BindTexture(0, source, scene.toolkit.texelSampler);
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
                ShadowReceivers{&visible, cameraCull.view.viewProjection, uniforms.cascadeEnds[map],
                                -uniforms.sunDirections[0].Xyz(), kShadowLookUpTexels * uniforms.cascadeTexels[map]};
        scene.statistics->instanceBytes += casters[map].Update(scene.toolkit.device, scene.instances, cull);
        scene.statistics->shadowTriangles += casters[map].TriangleCount();
        graph.AddPass({.name = "shadow", .reads = scene.targets, .depth = {shadowMaps, gpu::Load::Clear, 1, map}},
                      [this, map](const PassContext& pass) {
                          DrawShadow(scene, pass, casters[map], lights.Shadows()[map], uniforms);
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

void SceneView::AddMeshes(StringView name, Span<const Batch> batches, const LayerFrame& frame,
                          GraphTexture backdrop) const {
    if (batches.empty()) return;
    ++meshPasses;
    const auto draw = [this, batches, backdrop](const PassContext& pass) {
        const Toolkit& toolkit = scene.toolkit;
        BindLighting(pass);
        const gpu::TextureId behind = backdrop != GraphTexture() ? pass.Texture(backdrop) : toolkit.white.Get();
        pass.device.BindTexture(kSceneTexture, behind, toolkit.clampSampler);
        DrawMeshes(scene, pass, visible.SlotBuffer(), batches, MeshPass::Surface);
    };
    frame.graph.AddPass({.name = name,
                         .reads = {frame.graph.Group(reads), backdrop},
                         .colors = {{frame.color}},
                         .depth = {frame.depth}},
                        draw);
}

void SceneView::AddDecals(const LayerFrame& frame) const {
    if (decals.AddPass(scene.toolkit, scene.decals, frame, reads)) ++meshPasses;
}

void SceneView::AddTransparent(const LayerFrame& frame) const {
    const auto transmits = [](const Batch& batch) { return batch.group->materials[batch.primitive]->Transmits(); };
    GraphTexture backdrop{};
    if (std::ranges::any_of(visible.Blended(), transmits)) {
        const PostProcess post(scene.toolkit, frame.graph);
        Picture picture{frame.color, frame.width, frame.height};
        if (frame.targets.samples > 1) picture.texture = post.Resolve(picture, frame.targets.colors[0]);
        backdrop = post.BlurIntoMips(picture);
    }
    AddMeshes("transparent", visible.Blended(), frame, backdrop);
}

GraphTexture SceneView::AddMotion(const LayerFrame& frame) {
    movers.clear();
    for (const Span<const Batch>& batches : {visible.Solid(), visible.Blended()}) {
        for (const Batch& batch : batches) {
            const bool writesDepth = batch.group->materials[batch.primitive]->value.alphaMode != AlphaMode::Blend;
            if (batch.group->hasMoved && writesDepth) movers.push_back(batch);
        }
    }
    const GraphTexture motion = frame.graph.Create({"motion", kLightTargets.colors[0], frame.width, frame.height});
    const auto draw = [this, depth = frame.depth](const PassContext& pass) {
        ViewUniforms withMotion = uniforms;
        withMotion.findsMotion = 1;
        pass.device.SetUniforms(kViewUniforms, withMotion);
        pass.BindTexture(kSceneTexture, depth, scene.toolkit.texelSampler);
        DrawMeshes(scene, pass, visible.SlotBuffer(), movers, MeshPass::Motion);
    };
    frame.graph.AddPass({.name = "motion",
                         .reads = {frame.graph.Group(scene.targets), frame.depth},
                         .colors = {{motion, gpu::Load::Clear}}},
                        draw);
    return motion;
}

void SceneView::AddSky(const LayerFrame& frame) const {
    if (!drawsSky) return;
    frame.graph.AddPass(
        {.name = "sky", .colors = {{frame.color}}, .depth = {frame.depth}}, [this](const PassContext& pass) {
            pass.device.BindPipeline(SkyPipeline(scene.toolkit.pipelines, pass.targets, scene.HasHeightFog()));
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
    for (const bool isFogged : {false, true}) SkyPipeline(pipelines, targets, isFogged);
    ViewDecals::AskForPipelines(pipelines, targets);
    DebugPipeline(pipelines, targets);
    if (targets.samples == 1) DepthCopyPipeline(pipelines);
}

} // namespace xg::render
