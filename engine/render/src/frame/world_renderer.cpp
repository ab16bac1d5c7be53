#include "frame/world_renderer.h"

#include "frame/temporal.h"
#include <render/internal/local_cameras.h>
#include <render/internal/screen_space.h>
#include <xg/render/light_baking.h>
#include <xg/scene/octree.h>

#include <algorithm>
#include <cmath>

namespace xg::render {
namespace {

constexpr Color kOpaqueBlack{0, 0, 0, 1};

} // namespace

WorldRenderer::WorldRenderer(Toolkit& kit, ecs::WorldId id, bool waitsForAssets)
    : world(id), entities(id), assets(kit.device, kit.pipelines, kit.white.Get(), waitsForAssets),
      instances(world, kit.device, assets), scene{kit, instances}, waits(waitsForAssets) {}

bool WorldRenderer::AddPasses(const LayerFrame& screen, const FrameTime& time, const RenderSettings& settings,
                              Compositor& compositor, RenderStatistics& statistics) {
    const Moment moment{time.tick, time.tick > latestTick ? time.tick - latestTick : 0, screen.fraction,
                        world.Find<xg::scene::Jumps>(), SmoothedEntities(world).empty() ? nullptr : &world};
    scene.settings = settings;
    scene.statistics = &statistics;
    scene.seconds = time.seconds;
    scene.drawsSolids = compositor.Shows("solid", kSolidLayer);
    assets.BeginFrame(world.Get<AssetLibrary>(), world.GetExecutor(), settings.anisotropy, time.seconds);
    tracker.BeginFrame(moment);
    GatherCameras(screen.graph, moment); // first, so that materials find their targets
    canvasTargets.AddPasses(screen, assets, targets);
    scene.targets = targets;
    const auto castsAllRound = [](const PlacedLight& placed) {
        return placed.light.kind == LightKind::Point && placed.light.castShadows;
    };
    GatherLighting();
    instances.Changes().BeginFrame(settings.pointShadows > 0 && std::ranges::any_of(lights, castsAllRound));
    instances.KeepHistory(settings.antiAliasing == AntiAliasing::Temporal);
    statistics.instanceBytes += instances.Update(world, moment, tracker);
    GatherEffects();
    FollowIndirectLight(time.seconds);
    if (!cameras.empty() && !scene.environment && !scene.toolkit.gradient)
        scene.toolkit.gradient = FilterGradient(scene.toolkit.device);
    GatherDebugLines(std::exchange(latestTick, time.tick) != time.tick);

    MatchViewsToCameras();
    GraphTexture started{};
    for (size_t index = 0; index < cameras.size(); ++index) {
        const PlacedCamera& placed = cameras[index];
        const Camera& camera = placed.camera;
        const Picture target = camera.target ? placed.target : Picture{screen.color, screen.width, screen.height};
        const gpu::Rect viewport = ToPixels(camera.viewport, target.width, target.height);
        if (viewport.width == 0 || viewport.height == 0) continue;

        Destination to{{target.texture}, viewport};
        if (!camera.drawSky && camera.background.a < 1) to.blend = gpu::Blend::Premultiplied;
        if (std::exchange(started, target.texture) != target.texture) {
            to.color.load = gpu::Load::Clear;
            if (!camera.target) to.color.clear = kOpaqueBlack;
        }
        AddCamera(placed, *views[index], screen, to, compositor);
    }
    return started == screen.color;
}

void WorldRenderer::GatherCameras(FrameGraphRef graph, const Moment& moment) {
    cameras.clear();
    targets.clear();
    bool isScreenTaken = false;
    const auto add = [this](const ecs::Entities& owner, Entity entity, PlacedCamera placed) {
        if (const AutoExposure* exposure = owner.Get<AutoExposure>(entity)) placed.autoExposure = *exposure;
        if (const ColorGrading* grading = owner.Get<ColorGrading>(entity)) placed.grading = *grading;
        cameras.push_back(placed);
    };
    if (const auto* local = world.Find<LocalCameras>(); local && local->world != ecs::WorldId()) {
        // Their ids mean nothing in this world, so layers are given none. The index still orders them.
        const ecs::Entities others(local->world);
        others.ForEach([&](Entity entity, const Camera& camera, const WorldTransform& transform) {
            if (camera.active || camera.target) add(others, entity, {{entity.index, 0}, camera, transform.matrix});
            isScreenTaken |= camera.active && !camera.target;
        });
    }
    entities.ForEach([&](Entity entity, const Camera& camera, const WorldTransform& transform) {
        if ((camera.active && !isScreenTaken) || camera.target)
            add(entities, entity, {entity, camera, tracker.Follow(entity, transform), {}, moment.JumpsOf(entity)});
    });
    // Those with a target come first, a target at a time, so that the screen shows this frame's pictures.
    const auto rank = [](const PlacedCamera& placed) {
        const Camera& camera = placed.camera;
        return std::tuple(!camera.target, camera.target.id, camera.order, !placed.entity, placed.entity.index);
    };
    std::sort(cameras.begin(), cameras.end(),
              [&](const PlacedCamera& a, const PlacedCamera& b) { return rank(a) < rank(b); });

    const PlacedCamera* previous = nullptr;
    for (PlacedCamera& placed : cameras) {
        const Camera& camera = placed.camera;
        if (!camera.target) break;
        if (previous && previous->camera.target == camera.target) { // a shared target has its first camera's size
            placed.target = previous->target;
            continue;
        }
        previous = &placed;
        const uint32_t width = Clamp(camera.targetWidth, 1U, gpu::kMaxTextureSize);
        const uint32_t height = Clamp(camera.targetHeight, 1U, gpu::kMaxTextureSize);
        const gpu::TextureId texture = assets.Target(camera.target, width, height);
        if (texture == gpu::TextureId()) continue;
        placed.target = {graph.Import(camera.target.Name(), texture), width, height};
        targets.push_back(placed.target.texture);
    }
    std::erase_if(cameras, [](const PlacedCamera& placed) { return !placed.camera.active; });
}

/// A camera keeps its view, and so its history and shadow maps, while others come and go before it.
void WorldRenderer::MatchViewsToCameras() {
    while (views.size() < cameras.size()) views.push_back(std::make_unique<SceneView>(scene));
    for (size_t index = 0; index < cameras.size(); ++index) {
        const auto own =
            std::ranges::find_if(views, [&](const auto& view) { return view->History().IsOf(cameras[index].entity); });
        if (own != views.end()) views[index].swap(*own);
    }
}

void WorldRenderer::GatherLighting() {
    lights.clear();
    entities.ForEach([&](Entity entity, const Light& light, const WorldTransform& transform) {
        const Mat4 pose = tracker.Follow(entity, transform);
        const Vec3 direction = Normalize(-pose.Axis(2));
        if (light.intensity > 0 && IsFinite(pose.Position() + direction))
            lights.push_back({light, pose.Position(), direction});
    });

    uint32_t skyIndex = UINT32_MAX;
    scene.sky = {};
    entities.ForEach([&](Entity entity, const Sky& sky) {
        if (entity.index < skyIndex) {
            skyIndex = entity.index;
            scene.sky = sky;
        }
    });
    if (skyIndex == UINT32_MAX && entities.Count<Light>() == 0) lights.push_back(DefaultSun());
    scene.lights = lights;
    scene.environment = nullptr;
    if (!scene.sky.environment) return;
    const SkyMaps& maps = assets.Get<DeviceEnvironment>(scene.sky.environment)->maps;
    if (maps.reflections) scene.environment = &maps;
}

void WorldRenderer::GatherEffects() {
    const Entity fog = baking::FirstWith<HeightFog>(entities);
    scene.heightFog = fog ? *entities.Get<HeightFog>(fog) : HeightFog{.density = 0};
    scene.toolkit.hasDrawnFog |= scene.HasHeightFog();
    GatherDecals(entities, tracker, assets, decals);
    scene.decals = decals;
}

void WorldRenderer::FollowIndirectLight(float gameSeconds) {
    const Entity shade = baking::FirstWith<AmbientOcclusion>(entities);
    scene.ambientOcclusion = shade ? *entities.Get<AmbientOcclusion>(shade) : AmbientOcclusion();
    if (entities.Count<IndirectLight>() == 0 || scene.toolkit.device.Backend() == "none") {
        indirect.reset();
        if (LightBaking* place = world.Find<LightBaking>()) place->isBaking = false;
    } else {
        if (!indirect) indirect = std::make_unique<IndirectLighting>(scene.toolkit.device, world, waits);
        indirect->Update(gameSeconds, scene.sky);
        scene.toolkit.hasDrawnProbes = true;
    }
    scene.indirect = indirect.get();
}

void WorldRenderer::GatherDebugLines(bool newTick) {
    DebugDraw* game = world.Find<DebugDraw>();
    if (!game) return;
    debug.vertices.Resize(gameVertexCount);
    if (newTick || !game->vertices.empty()) {
        std::swap(debug.vertices, game->vertices);
        game->vertices.Clear();
        gameVertexCount = debug.vertices.size();
    }
    if (const Octree* octree = world.Find<Octree>(); octree && game->showOctree) {
        constexpr Color kByDepth[] = {{1, 0.1f, 0.1f}, {1, 0.6f, 0}, {0.1f, 1, 0.1f}, {0, 0.7f, 1}, {0.8f, 0.2f, 1}};
        octree->VisitNodes([&](const OctreeNode& node) {
            debug.Outline(node.cell, kByDepth[node.depth % std::size(kByDepth)]);
            return debug.vertices.size() < 2 * DebugDraw::kMaxLines;
        });
    }
    scene.debugVertexCount = static_cast<uint32_t>(debug.vertices.size() / 2 * 2);
    if (scene.debugVertexCount > 0) scene.debugLines = scene.toolkit.device.Transient(AsBytes(debug.vertices));
}

void WorldRenderer::AddCamera(const PlacedCamera& placed, SceneView& view, const LayerFrame& screen,
                              const Destination& to, Compositor& compositor) {
    const Camera& camera = placed.camera;
    const FrameGraphRef graph = screen.graph;
    const float scale = Min(float(scene.settings.maxSceneHeight) / float(screen.height), 1.0f) * sceneScale;
    const auto scaled = [&](uint32_t size) {
        return camera.target ? size
                             : Clamp(static_cast<uint32_t>(std::lround(float(size) * scale)), 1U, gpu::kMaxTextureSize);
    };

    LayerFrame frame = screen;
    frame.width = scaled(to.viewport.width);
    frame.height = scaled(to.viewport.height);
    frame.targets = SceneTargets(scene.settings);
    const uint32_t samples = frame.targets.samples;
    frame.color = graph.Create({"scene", frame.targets.colors[0], frame.width, frame.height, samples});
    frame.depth = graph.Create({"depth", frame.targets.depth, frame.width, frame.height, samples});
    frame.view = &view.View();
    frame.lighting = &view.Lighting();

    const Lens lens(camera, placed.pose, float(to.viewport.width) / float(to.viewport.height));
    CameraHistory& history = view.History();
    history.Advance(placed.entity, lens, placed.jumps, scene.seconds);
    const auto owner = BitCast<uint64_t>(placed.entity);
    std::optional<TemporalFrame> temporal;
    Vec2 jitter;
    float zoom = 1;
    if (scene.settings.antiAliasing == AntiAliasing::Temporal) {
        temporal.emplace(graph, owner, Max(frame.width, to.viewport.width), Max(frame.height, to.viewport.height));
        if (!temporal->HasHistory()) history.Restart();
        zoom = float(to.viewport.height) / float(frame.height);
        jitter = history.Jitter(Max(zoom, 1.0f));
    }
    view.SetJitter(jitter, zoom);
    scene.camera = &view.Uniforms();
    view.Prepare(graph, placed.entity, camera, lens, frame.width, frame.height);
    const auto [r, g, b, a] = camera.background;
    graph.AddPass({.name = "clear",
                   .colors = {{frame.color, gpu::Load::Clear, {r * a, g * a, b * a, a}}},
                   .depth = {frame.depth, gpu::Load::Clear, 0}});

    const PostProcess post(scene.toolkit, graph);
    currentView = &view;
    compositor.AddPasses(LayerSpace::Scene, frame, post);
    view.AddShadows(graph);
    Picture picture{frame.color, frame.width, frame.height};
    if (samples > 1) picture.texture = post.Resolve(picture, frame.targets.colors[0]);
    if (temporal)
        picture = temporal->Resolve(scene.toolkit, history,
                                    {picture, frame.depth, view.AddMotion(frame), jitter, camera.exposure});
    if (placed.autoExposure) picture = post.Expose(picture, *placed.autoExposure, history, owner);
    const Grading grading = placed.grading ? grader.Describe(*placed.grading, screen.device, assets) : Grading();
    post.Finish(picture, camera, scene.settings, grading, to);
}

} // namespace xg::render
