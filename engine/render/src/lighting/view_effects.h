#pragma once

#include "lighting/point_shadows.h"

namespace xg::render {

/// Whether meshes need the shaders that have <xg/effects.glsl>, as they also do in a world with an IndirectLight. On a
/// software driver even a branch that is not taken costs time.
constexpr bool NeedsLightingEffects(const RenderSettings& settings) {
    return settings.ambientOcclusion || settings.pointShadows > 0 || settings.shadowCascades > 1;
}

/// What one camera has beyond plain lighting: point lights' shadows, ambient occlusion and probes.
class ViewEffects {
public:
    /// After the graph has the camera's "normals", and before its lights go to the device.
    void AddPasses(const SceneFrame& scene, FrameGraphRef graph, const Lens& lens, uint32_t width, uint32_t height,
                   ViewLights& lights);
    /// For the reads of a pass that calls Bind.
    GraphTexture PointShadowMaps() const { return pointShadowMaps; }
    GraphTexture Occlusion() const { return occlusion; }
    void Bind(const SceneFrame& scene, const PassContext& pass) const;

private:
    PointShadows pointShadows;
    GraphTexture pointShadowMaps{}, occlusion{};
    gpu::BufferRange uniformRange;
};

} // namespace xg::render
