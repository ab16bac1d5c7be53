#pragma once

#include "frame/targets.h"
#include "resources/pipelines.h"
#include "resources/sky_maps.h"

#include <optional>

namespace xg::render {

/// What every frame on one device draws with.
struct Toolkit {
    explicit Toolkit(gpu::DeviceRef owner);

    gpu::DeviceRef device;
    Pipelines pipelines;
    gpu::SamplerId clampSampler, texelSampler, shadowSampler;
    HeldTexture reflectance;
    std::optional<SkyMaps> gradient; ///< made for the first scene with no environment, since it takes milliseconds
    // A slot that a shader declares must have something bound, even when the shader does not read it.
    HeldTexture white, noShadows, noCubes;
    HeldBuffer noStorage;
    bool hasDrawnFog = false;
    bool hasDrawnNormals = false; ///< few games do, so only then are their pipelines prepared
    bool hasDrawnProbes = false;  ///< likewise
};

} // namespace xg::render
