#pragma once

#include "layers.h"

namespace xg::tiles {

/// A* with whole-number costs and ties broken by order, so that every machine finds the same way.
TilePath FindPath(Layers& layers, LiveLayer& along, Vec2 from, Vec2 to, const TilePathOptions& options);

} // namespace xg::tiles
