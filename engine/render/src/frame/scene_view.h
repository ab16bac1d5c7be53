#pragma once

#include "frame/camera_history.h"
#include "frame/decals.h"
#include "frame/toolkit.h"
#include "lighting/view_effects.h"
#include "scene/lights.h"
#include "scene/visibility.h"

#include <xg/render/layer.h>
#include <xg/render/lighting.h>
#include <xg/render/renderer.h>

namespace xg::render {

class IndirectLighting;

/// The engine's fragment shaders for meshes. Each has all that the one before has, and is slower.
enum class Shading : uint8_t {
    Plain,
    Effects, ///< point lights' shadows, ambient occlusion and probes
    Fogged,  ///< HeightFog, and sharper mips for temporal upscaling
    Layered, ///< clear coat and transmission
};

inline Shading ShadingFor(const RenderSettings& settings, bool hasProbes, bool hasHeightFog) {
    if (hasHeightFog || settings.antiAliasing == AntiAliasing::Temporal) return Shading::Fogged;
    return hasProbes || NeedsLightingEffects(settings) ? Shading::Effects : Shading::Plain;
}

/// What all the cameras of one frame share.
struct SceneFrame {
    Toolkit& toolkit;
    const Instances& instances;
    RenderSettings settings;
    RenderStatistics* statistics = nullptr;
    Span<const PlacedLight> lights;
    Sky sky;
    const SkyMaps* environment = nullptr; ///< null for the gradient
    Span<const GraphTexture> targets;     ///< every camera's, since any material may show one
    gpu::BufferRange debugLines;
    uint32_t debugVertexCount = 0;
    float seconds = 0;
    bool drawsSolids = true; ///< their layer may have been removed or hidden, and then they hide nothing
    const IndirectLighting* indirect = nullptr;
    AmbientOcclusion ambientOcclusion;
    HeightFog heightFog{.density = 0};
    Span<const PlacedDecal> decals;
    const ViewUniforms* camera = nullptr; ///< of the one whose passes are being added

    bool HasHeightFog() const { return heightFog.density > 0; }
};

/// One camera's view of the scene, and the passes of the engine's own scene layers.
class SceneView {
public:
    explicit SceneView(const SceneFrame& shared) : scene(shared) {}

    CameraHistory& History() { return history; }
    const ViewUniforms& Uniforms() const { return uniforms; }
    /// Call before Prepare. The shift is in pixels, each of which covers `zoom` of the picture's along a side.
    void SetJitter(Vec2 pixels, float zoom);
    /// Culls, gathers the lights, and shares what layers may read.
    void Prepare(FrameGraphRef graph, Entity entity, const Camera& camera, const Lens& lens, uint32_t width,
                 uint32_t height);
    const CameraView& View() const { return view; }
    const SceneLighting& Lighting() const { return lighting; }
    /// After the layers, since it depends on which of them read the shadow maps.
    void AddShadows(FrameGraphRef graph);

    /// For Pipelines::Prepare: those of the passes below that draw no meshes.
    static void AskForPipelines(Pipelines& pipelines, const gpu::TargetLayout& targets);

    void AddSolid(const LayerFrame& frame) const { AddMeshes("solid", visible.Solid(), frame); }
    /// Shares a readable copy of the depth as it is now.
    void ShareDepth(const LayerFrame& frame) const;
    void AddSky(const LayerFrame& frame) const;
    void AddDecals(const LayerFrame& frame) const;
    void AddTransparent(const LayerFrame& frame) const;
    /// After the layers. Gives the way back to where each pixel of a moving mesh was; zeros elsewhere.
    GraphTexture AddMotion(const LayerFrame& frame);
    void AddDebug(const LayerFrame& frame) const;

private:
    void DescribeSky();
    void DescribeLens(const Lens& lens, uint32_t width, uint32_t height);
    void DescribeFog();
    void ShareLighting(FrameGraphRef graph);
    void ShareNormals(FrameGraphRef graph, uint32_t width, uint32_t height) const;
    void BindLighting(const PassContext& pass) const;
    void AddMeshes(StringView name, Span<const Batch> batches, const LayerFrame& frame,
                   GraphTexture backdrop = {}) const;
    void BindView(const PassContext& pass) const;

    const SceneFrame& scene;
    CameraView view;
    bool drawsSky = true;
    ViewLights lights;
    ViewEffects effects;
    VisibleSet visible;
    std::vector<VisibleSet> casters;
    GraphTexture shadowMaps{};
    CullSettings cameraCull;
    ViewUniforms uniforms;
    mutable uint32_t meshPasses = 0; ///< added in this frame; each reads the shadow maps
    SceneLighting lighting;
    CameraHistory history;
    Vec2 jitter;
    float mipBias = 0;
    mutable ViewDecals decals;
    std::vector<Batch> movers;
    std::vector<GraphTexture> reads;
    gpu::BufferRange uniformRange, lightRange, clusterRange;
};

} // namespace xg::render
