#pragma once

#include "baking/probe_layout.h"

namespace xg::render::baking {

/// Fills in the bake's shares, and its probes' openness.
void BakeBounces(Bake& bake, Span<const uint8_t> links, const Level& level, const Tracer& tracer,
                 const Workers& workers);

} // namespace xg::render::baking
