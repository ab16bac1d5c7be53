// The tables behind image-based lighting. They are made on the CPU, so they are the same on every backend.
#pragma once

#include "resources/held.h"

#include <xg/assets/texture.h>
#include <xg/base/executor.h>

#include <vector>

namespace xg::render {

struct SkyMaps {
    /// A cube. Its last mip is filtered for a GGX alpha of 1, each larger one for half the next, and the first not at
    /// all.
    HeldTexture reflections;
    uint32_t lastMip = 0;
    /// A white matt surface with normal n reflects the sum of these times
    /// 1, y, z, x, xy, yz, 3z² - 1, xz and x² - y².
    Vec3 diffuse[9];
};

SkyMaps FilterEnvironment(gpu::DeviceRef device, const Environment& environment, const Executor& executor);

/// Its red, green and blue are the shares of the zenith's, the horizon's and the ground's colours. Filtering is linear,
/// so the one map serves any three colours.
SkyMaps FilterGradient(gpu::DeviceRef device);

/// The shares of the zenith's, the horizon's and the ground's colours.
Vec3 GradientWeights(Vec3 direction);
Vec3 SampleEquirectangular(const Environment& environment, Vec3 direction);
/// A cube of what is `seen`, filtered as SkyMaps::reflections is, in half floats.
std::vector<uint16_t> FilterSurroundings(uint32_t side, FunctionRef<Vec4(Vec3 direction)> seen);

/// By the cosine of the view angle across and roughness down: the scale and the bias from F0 to what GGX reflects.
/// Both run from 0 at the centre of the first of 32 texels to 1 at the centre of the last.
HeldTexture MakeReflectanceTable(gpu::DeviceRef device);

} // namespace xg::render
