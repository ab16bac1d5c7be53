#pragma once

#include <xg/render/layer.h>

namespace xg::sprites {

/// For each Camera2D. It is a screen layer, so no tone mapping, anti-aliasing or lowered resolution touches it.
inline constexpr LayerDesc kFlatLayer{"sprites", LayerSpace::Screen, -100};
/// For each 3D Camera.
inline constexpr LayerDesc kDeepLayer{"sprites in 3d", LayerSpace::Scene, kTransparentLayer + 25};

Layer* NewFlatLayer();
Layer* NewDeepLayer();

} // namespace xg::sprites
