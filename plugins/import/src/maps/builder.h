// What the readers of Tiled and LDtk share.
#pragma once

#include "../pictures.h"
#include "element.h"

#include <xg/tiles/map_data.h>

#include <map>

namespace xg::importer::maps {

inline constexpr int64_t kMaxLayerCells = int64_t{1} << 26;
inline constexpr uint32_t kMaxLayers = 65536, kMaxTilesets = 1024, kMaxNesting = 32;

/// From "#RRGGBB" or "#AARRGGBB", with or without the "#".
Color ColorOf(std::string_view text);
/// The path from the map's folder of what a file in `folder` calls `written`.
std::string PathFrom(std::string_view folder, std::string written);
/// Around the origin, anticlockwise.
Array<Vec2> BoxOutline(Vec2 size);

class Builder {
public:
    explicit Builder(Job& running) : job(running) {}

    /// The whole of a picture. One that is missing is a warning, and has the declared size. Pixels of the colour `key`
    /// become clear.
    MapRegion AddPicture(const std::string& path, Vec2 declaredSize, std::string_view key = {});
    MapRegion AddEmbeddedPicture(Bytes file, std::string_view key);

    /// A file that the map cannot do without. Returns where it was found.
    std::string Find(const std::string& path) const;

    /// Refuses a tile that no tileset has.
    void Put(MapLayerData& layer, int32_t x, int32_t y, uint32_t tile);
    void AddLayer(MapLayerData layer);
    /// An id that no layer or object has yet.
    std::string Claim(const std::string& id);
    /// Emits the map, and the pictures that were made for it.
    void Finish() const;

    Job& job;
    TileMapData map;

private:
    std::vector<Picture> parts;
    std::map<std::string, MapRegion> pictures;
    std::map<std::string, uint32_t> claims;
};

} // namespace xg::importer::maps
