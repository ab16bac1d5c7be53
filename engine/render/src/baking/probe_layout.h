// Where probes stand, and which points each may light.
#pragma once

#include "baking/bake.h"
#include "baking/tracer.h"

namespace xg::render::baking {

/// Empty for a level with nothing in it.
Grid FitGrid(const Level& level);

/// Evenly spread over the sphere.
std::vector<Vec3> SpreadDirections(uint32_t count);

/// Fills in each probe's walls and whether it is usable. Returns, for each, a bit for each side that has a usable
/// neighbour in plain sight.
std::vector<uint8_t> LayOutProbes(Bake& bake, const Tracer& tracer, const Workers& workers);

/// The eight probes around a point. The weights sum to one, or to zero where no probe reaches.
struct ProbeBlend {
    uint32_t probes[8] = {};
    float weights[8] = {};

    std::optional<uint32_t> Heaviest() const;
};

/// ReadProbes in probes.glsl does the same.
ProbeBlend BlendAt(const Bake& bake, Vec3 position, Vec3 normal);

} // namespace xg::render::baking
