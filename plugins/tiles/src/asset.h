// The kind of asset that a map is.
#pragma once

#include "grid.h"

#include <xg/runtime/plugin.h>

namespace xg::tiles {

Result<> DeclareMapAssets(Declarations& declare);

/// The levels that a scene's "#part" names: one level, one world, or with none the first world.
Result<std::vector<uint32_t>> ChooseLevels(const TileMapData& map, StringView part);
Rectangle BoundsOfLevel(const MapLevel& level);
/// What a picture of those levels covers, which includes layers that are moved aside.
Rectangle PictureBounds(const TileMapData& map, Span<const uint32_t> levels);

inline Span<const MapTileset> TilesetsOf(const TileMapData& map, const MapLayerData& layer) {
    return layer.values.empty() ? map.tilesets : layer.values;
}

/// Ignores letter case, spaces, hyphens and underscores.
bool IsSameName(StringView a, StringView b);
const MapProperty* FindProperty(Span<const MapProperty> properties, StringView name);

} // namespace xg::tiles
