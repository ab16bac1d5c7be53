#pragma once

#include "resources/device_assets.h"

#include <xg/render/effects.h>

#include <unordered_set>

namespace xg::render {

/// As grading.glsl reads it.
struct GradingUniforms {
    Vec3 tint{1, 1, 1};
    float contrast = 1;
    Vec3 shadows;
    float saturation = 1;
    Vec3 highlights{1, 1, 1};
    float isGraded = 0;
    float tableSize = 0, squaresInARow = 0, tableStrength = 0, dithers = 0;
};

/// A ColorGrading, ready to draw with.
struct Grading {
    GradingUniforms uniforms;
    gpu::TextureId table{};
};

class Grader {
public:
    Grading Describe(const ColorGrading& wanted, gpu::DeviceRef device, DeviceAssets& assets);

private:
    std::unordered_set<AssetId> refusedTables; ///< each is logged once
};

} // namespace xg::render
