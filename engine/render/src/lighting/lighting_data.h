// What <xg/effects.glsl> declares.
#pragma once

#include <xg/math/vector.h>

namespace xg::render {

inline constexpr uint32_t kLightingUniforms = 2, kProbeStorage = 5;
inline constexpr uint32_t kAmbientOcclusionTexture = 8, kPointShadowTexture = 9, kReflectionTexture = 10;

struct LightingUniforms {
    struct Cube {
        Vec4 position, low, high, scale;
    };

    float cascadeBlendStarts[4] = {};
    Vec2 occlusionSize; ///< zero for none
    float pointShadowTexel = 0, pointShadowInset = 0;
    float pixelAtOneMetre = 0, unused[3] = {};
    Vec3 gridOrigin;
    float cellsPerMetre = 0; ///< zero for no probes
    Vec3 gridCounts;
    float indirectIntensity = 0;
    Cube cubes[16];
};

} // namespace xg::render
