#pragma once

#include "frame/toolkit.h"
#include "lighting/view_effects.h"
#include "scene/lights.h"
#include "scene/visibility.h"

#include <xg/render/layer.h>
#include <xg/render/lighting.h>
#include <xg/render/renderer.h>

namespace xg::render {

class IndirectLighting;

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

    bool HasLightingEffects() const { return indirect || NeedsLightingEffects(settings); }
};

/// One camera's view of the scene, and the passes of the engine's own scene layers.
class SceneView {
public:
    explicit SceneView(const SceneFrame& shared) : scene(shared) {}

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
    void AddTransparent(const LayerFrame& frame) const { AddMeshes("transparent", visible.Blended(), frame); }
    void AddDebug(const LayerFrame& frame) const;

private:
    void DescribeSky();
    void ShareLighting(FrameGraphRef graph);
    void ShareNormals(FrameGraphRef graph, uint32_t width, uint32_t height) const;
    void BindLighting(const PassContext& pass) const;
    void AddMeshes(StringView name, Span<const Batch> batches, const LayerFrame& frame) const;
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
    std::vector<GraphTexture> reads;
    gpu::BufferRange uniformRange, lightRange, clusterRange;
};

} // namespace xg::render
