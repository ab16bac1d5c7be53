#pragma once

#include <xg/render/layer.h>

namespace xg::render {

inline constexpr LayerDesc kParticleLayer{"particles", LayerSpace::Scene, kTransparentLayer + 50};

Layer* NewParticleLayer();

} // namespace xg::render
