#pragma once

#include "baking/probe_layout.h"

namespace xg::render::baking {

/// Places and draws the bake's cubes, and gives each probe the one that is nearest without passing a wall.
void BakeReflections(Bake& bake, Span<const uint8_t> links, const Level& level, const Tracer& tracer,
                     const Workers& workers);

} // namespace xg::render::baking
