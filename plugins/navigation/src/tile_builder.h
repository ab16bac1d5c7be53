#pragma once

#include "kind.h"
#include "tile_data.h"

namespace xg::navigation {

/// The part of the world that affects a tile, at every height.
Box SurroundingsOf(const Kind& kind, TilePlace place);

/// The result depends on nothing else, nor on the order of the shares. The volumes come by rising area. Any thread may
/// call it.
Result<TileData> BuildTile(const Kind& kind, TilePlace place, Span<const Share> shares, Span<const Volume> volumes);

} // namespace xg::navigation
