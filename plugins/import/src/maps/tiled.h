// The parts of a Tiled map. Their sources have Y down; what they make has Y up.
#pragma once

#include "builder.h"

#include <memory>

namespace xg::importer::maps {

/// `folder` is that of the file which holds them, from the map's.
Array<MapProperty> ReadProperties(const Element& owner, std::string_view folder);
/// Adds properties, which replace those of the same name.
void Override(Array<MapProperty>& properties, const Array<MapProperty>& with);
/// Tiled 1.9 wrote "class", and the others write "type".
std::string ClassOf(const Element& element);

/// An object's keys, and behind them those of its template.
struct ObjectSource {
    Element own, inherited;

    const Element& With(const char* key) const { return own.Has(key) ? own : inherited; }
};

/// Sets the shape, position, rotation and size of an object that shows no tile.
void ReadShape(const ObjectSource& source, const MapGrid& grid, MapObjectData& object);
/// The same for one that does. `anchor` is the point of its picture that Tiled places, from 0, 0 at the top left to
/// 1, 1.
void PlaceTileObject(const ObjectSource& source, const MapGrid& grid, const FoundTile& tile, Vec2 anchor,
                     MapObjectData& object);

/// Reads the cells of a tile layer, in any encoding.
void ReadCells(Builder& builder, const Element& source, MapLayerData& layer);

/// The picture of a tileset, a tile or an image layer. With none, its width is zero.
MapRegion ReadImage(Builder& builder, const Element& owner, std::string_view folder);

/// Reads tilesets into the map, each file once.
class TiledTilesets {
public:
    explicit TiledTilesets(Builder& into) : builder(into) {}

    /// Those that the map lists.
    void AddAll(const Element& map);
    /// The number of the first tile of a template's tileset, which is added if the map does not list it.
    uint32_t FirstTileOf(const Element& reference, std::string_view folder);
    /// As for PlaceTileObject.
    Vec2 AnchorOf(const MapTileset& tileset, const MapGrid& grid) const;

private:
    void Add(const Element& reference, std::string_view folder, uint32_t firstTile);
    void Read(const Element& source, std::string_view folder, uint32_t firstTile);
    MapTile ReadTile(const Element& source, const Element& set, const MapTileset& tileset, std::string_view folder);

    Builder& builder;
    std::map<std::string, uint32_t> firstTileOfFile;
    std::vector<std::string> alignments; ///< beside the map's tilesets
};

} // namespace xg::importer::maps
