// Writes a map as a scene file, so that loading, saves, patches and the network treat it as any other.
#pragma once

#include "asset.h"

#include <xg/scene/scene_formats.h>

namespace xg::tiles {

/// `asset` is the map's name among the assets. With no `visitPrefab` in the source, no object becomes a prefab.
Result<String> WriteScene(const TileMapData& map, StringView asset, const SceneSource& source,
                          const TilesConfig& config);

} // namespace xg::tiles
