// A world's lights as one camera needs them: sorted into clusters, and with views for their shadow maps.
#pragma once

#include "resources/shader_data.h"
#include "scene/lens.h"

#include <xg/render/settings.h>

#include <vector>

namespace xg::render {

struct PlacedLight {
    Light light;
    Vec3 position, direction;
};

/// What is nearer a point light than this casts no shadow from it.
inline constexpr float kPointShadowNear = 0.05f;

/// For a world with no Sky and no Light.
PlacedLight DefaultSun();
LocalLightData DescribeLocalLight(const PlacedLight& placed);

class ViewLights {
public:
    struct PointCaster {
        uint32_t local;
        Sphere reach;
    };

    static constexpr uint32_t kMaxLocalLights = 4096; ///< in view; the nearest are kept

    /// Fills in what the uniforms say of lights, clusters and shadows.
    void Update(Span<const PlacedLight> all, const Lens& lens, const Box& sceneExtent, const RenderSettings& settings,
                ViewUniforms& uniforms);

    Span<const LocalLightData> Locals() const { return locals; }
    Span<const uint32_t> Clusters() const { return clusters; }
    /// The sun's cascades, then the spot lights.
    Span<const ShadowUniforms> Shadows() const { return shadows; }
    /// The depth at which each cascade starts to give way to the next.
    Span<const float> CascadeBlendStarts() const { return blendStarts; }
    /// The point lights that are to have shadows.
    Span<const PointCaster> PointCasters() const { return pointCasters; }
    LocalLightData& Local(uint32_t index) { return locals[index]; }

private:
    struct Candidate {
        const PlacedLight* light;
        Sphere reach; ///< in view space
        float distance;
    };

    /// The clusters of one slice that a light touches.
    struct Patch {
        uint16_t light;
        uint8_t slice, left, right, top, bottom;
    };

    const PlacedLight* AddSuns(Span<const PlacedLight> all, ViewUniforms& uniforms);
    void AddLocals(Span<const PlacedLight> all, const Lens& lens, const RenderSettings& settings);
    void ChoosePointCasters(uint32_t most);
    void Cluster(const Lens& lens, ViewUniforms& uniforms);
    void ListPatches();

    // shadow_views.cpp
    void AddCascades(const PlacedLight& sun, const Lens& lens, const Box& sceneExtent, const RenderSettings& settings,
                     ViewUniforms& uniforms);
    void AddSpotShadow(const PlacedLight& spot, uint32_t mapSize, LocalLightData& data);

    std::vector<Candidate> candidates;
    std::vector<LocalLightData> locals;
    std::vector<Patch> patches;
    std::vector<uint32_t> clusters;
    std::vector<ShadowUniforms> shadows;
    std::vector<PointCaster> pointCasters;
    float blendStarts[kMaxCascades] = {};
};

} // namespace xg::render
