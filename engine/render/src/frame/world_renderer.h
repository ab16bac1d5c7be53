#pragma once

#include "frame/compositor.h"
#include "frame/scene_view.h"
#include "layer2d/target_painter.h"
#include "lighting/indirect_lighting.h"

#include <xg/render/debug_draw.h>

namespace xg::render {

/// Draws the cameras of one world on one device.
class WorldRenderer {
public:
    WorldRenderer(Toolkit& kit, ecs::WorldId id, bool waitsForAssets);

    ecs::WorldId WorldId() const { return world.Id(); }
    DeviceAssets& Assets() { return assets; }
    void SetScale(float factor) { sceneScale = factor; }
    /// While a camera's layers are adding their passes.
    const SceneView& CurrentView() const { return *currentView; }

    /// Returns whether any camera drew to the screen.
    bool AddPasses(const LayerFrame& screen, const FrameTime& time, const RenderSettings& settings,
                   Compositor& compositor, RenderStatistics& statistics);

private:
    struct PlacedCamera {
        Entity entity;
        Camera camera;
        Mat4 pose;
        Picture target; ///< none for the screen
        uint32_t jumps = 0;
        std::optional<AutoExposure> autoExposure;
        std::optional<ColorGrading> grading;
    };

    void GatherCameras(FrameGraphRef graph, const Moment& moment);
    void MatchViewsToCameras();
    void GatherLighting();
    void GatherEffects();
    void FollowIndirectLight(float gameSeconds);
    void GatherDebugLines(bool newTick);
    void AddCamera(const PlacedCamera& placed, SceneView& view, const LayerFrame& screen, const Destination& to,
                   Compositor& compositor);

    ecs::World world;
    const ecs::Entities entities;
    DeviceAssets assets;
    TargetPainter canvasTargets;
    Instances instances;
    PoseTracker tracker;
    SceneFrame scene;
    const bool waits;
    std::unique_ptr<IndirectLighting> indirect;
    uint64_t latestTick = 0;
    float sceneScale = 1;

    std::vector<PlacedCamera> cameras;
    std::vector<PlacedLight> lights;
    std::vector<PlacedDecal> decals;
    Grader grader;
    std::vector<GraphTexture> targets;
    std::vector<std::unique_ptr<SceneView>> views;
    const SceneView* currentView = nullptr;
    DebugDraw debug;
    size_t gameVertexCount = 0; ///< of the debug lines; the octree's follow
};

} // namespace xg::render
