// A tile map as an asset: what the importers of Tiled and LDtk make. See docs/tile-maps.md.
// Positions are in pixels from the map's top left, with Y up. Cells count right and down, as in those editors.
#pragma once

#include <xg/assets/texture.h>
#include <xg/math/color.h>
#include <xg/reflect/annotations.h>
#include <xg/reflect/map.h>

namespace xg {

/// A cell holds a tile's number, with these bits above it. On a hexagonal grid the last two turn by 60 and 120 degrees.
inline constexpr uint32_t kTileFlipX = 1u << 31, kTileFlipY = 1u << 30, kTileFlipDiagonal = 1u << 29,
                          kTileTurn120 = 1u << 28;
inline constexpr uint32_t kTileNumberMask = kTileTurn120 - 1;
/// Cells are kept in square chunks with this many on a side.
inline constexpr int32_t kMapChunkSide = 16, kMapChunkCells = kMapChunkSide * kMapChunkSide;
/// No cell is further than this from cell 0, 0 along an axis.
inline constexpr int32_t kMaxMapCell = 1'000'000;

XG_ENUM(unregistered) enum class MapOrientation : uint8_t { Orthogonal, Isometric, Staggered, Hexagonal };

/// How cells are laid out.
XG_STRUCT(unregistered) struct MapGrid {
    XG_FIELD() MapOrientation orientation = MapOrientation::Orthogonal;
    XG_FIELD() Vec2 cellSize{16, 16};
    XG_FIELD() float hexSide = 0;
    XG_FIELD() float isometricLeft = 0; ///< how far right the top corner of an isometric grid is
    XG_FIELD() bool staggersColumns = false;
    XG_FIELD() bool staggersEven = false;
    XG_FIELD() bool drawsLeftward = false;
    XG_FIELD() bool drawsUpward = false;
    Reserved<16> reserved{};
};

/// A rectangle of cells.
XG_STRUCT(unregistered) struct MapArea {
    XG_FIELD() int32_t x = 0, y = 0, width = 0, height = 0;
    Reserved<8> reserved{};

    constexpr bool Contains(int32_t column, int32_t row) const {
        return column >= x && row >= y && column < x + width && row < y + height;
    }
    constexpr MapArea JoinedWith(const MapArea& other) const {
        if (width == 0 || other.width == 0) return width == 0 ? other : *this;
        const int32_t left = Min(x, other.x), top = Min(y, other.y);
        return {left, top, Max(x + width, other.x + other.width) - left, Max(y + height, other.y + other.height) - top};
    }
};

XG_ENUM(unregistered) enum class MapPropertyKind : uint8_t {
    Null,
    Text,
    Number,
    Flag,   ///< `number` is 0 or 1
    Color,  ///< `text` is as the editor wrote it
    File,   ///< `text` is its path from the map's folder
    Object, ///< `text` is its id
    Point,
    Group, ///< a class, with named members
    List,
};

/// A custom property of Tiled, or a field of LDtk.
XG_STRUCT(unregistered) struct MapProperty {
    XG_FIELD() String name;
    XG_FIELD() MapPropertyKind kind = MapPropertyKind::Null;
    XG_FIELD() String text;
    XG_FIELD() double number = 0;
    XG_FIELD() Color color;
    XG_FIELD() Vec2 point;
    XG_FIELD() Array<MapProperty> members;
    ReservedOwning<16> reserved{};
};

XG_STRUCT(unregistered) struct MapPicture {
    XG_FIELD() String file;    ///< an asset's name, from the map's folder
    AssetRef<Texture> texture; ///< set as the map loads
    ReservedOwning<16> reserved{};
};

/// A part of a picture, in pixels from its top left.
XG_STRUCT(unregistered) struct MapRegion {
    XG_FIELD() int32_t picture = -1; ///< among the map's; -1 is a plain colour
    XG_FIELD() uint16_t x = 0, y = 0, width = 0, height = 0;
    Reserved<8> reserved{};
};

XG_ENUM(unregistered) enum class MapShapeKind : uint8_t { Point, Box, Ellipse, Polygon, Line };

/// An object of an object layer, or a collision shape of a tile.
XG_STRUCT(unregistered) struct MapObjectData {
    XG_FIELD() String id; ///< unique in the map
    XG_FIELD() String name;
    XG_FIELD() String type;        ///< its class
    XG_FIELD() Vec2 position;      ///< of its middle, from its layer's corner or its tile's middle
    XG_FIELD() float rotation = 0; ///< anticlockwise, in radians
    XG_FIELD() Vec2 size;
    XG_FIELD() MapShapeKind shape = MapShapeKind::Point;
    XG_FIELD() Array<Vec2> points; ///< its outline around its middle, before it is turned
    XG_FIELD() uint32_t tile = 0;  ///< that it shows, as in a cell
    XG_FIELD() bool visible = true;
    XG_FIELD() float opacity = 1;
    XG_FIELD() Array<MapProperty> properties;
    ReservedOwning<32> reserved{};
};

XG_STRUCT(unregistered) struct MapFrame {
    XG_FIELD() uint32_t tile = 0; ///< its id in the same tileset
    XG_FIELD() uint32_t milliseconds = 0;
    Reserved<8> reserved{};
};

/// What a tileset says of one tile.
XG_STRUCT(unregistered) struct MapTile {
    XG_FIELD() uint32_t id = 0;
    XG_FIELD() String type; ///< its class, or the name of an IntGrid's value
    XG_FIELD() Array<String> tags;
    XG_FIELD() MapRegion region; ///< in a tileset with no columns
    XG_FIELD() Color color;
    XG_FIELD() Array<MapObjectData> shapes;
    XG_FIELD() Array<MapFrame> frames;
    XG_FIELD() Array<MapProperty> properties;
    ReservedOwning<32> reserved{};
};

XG_STRUCT(unregistered) struct MapTileset {
    XG_FIELD() String name;
    XG_FIELD() uint32_t firstTile = 1; ///< the number of the tile with id 0
    /// A sheet has this many tiles, in rows that start with `first`. With no columns, it has only those in `tiles`.
    XG_FIELD() uint32_t count = 0, columns = 0, spacing = 0;
    XG_FIELD() MapRegion first;
    XG_FIELD() Vec2 offset;
    XG_FIELD() bool fitsCell = false;    ///< a tile is drawn at the grid's size, and not at its own
    XG_FIELD() bool keepsAspect = false; ///< when it is drawn at another size
    XG_FIELD() Array<MapTile> tiles;     ///< by rising id
    ReservedOwning<32> reserved{};
};

/// A tile that may lie off the grid, or over another.
XG_STRUCT(unregistered) struct MapStamp {
    XG_FIELD() int32_t x = 0, y = 0; ///< its cell
    XG_FIELD() uint32_t tile = 0;
    XG_FIELD() Vec2 offset;
    XG_FIELD() float opacity = 1;
    Reserved<8> reserved{};
};

XG_ENUM(unregistered) enum class MapLayerKind : uint8_t { Tiles, Objects, Image };

/// Its offset, tint, parallax and visibility include those of the groups that it was in.
XG_STRUCT(unregistered) struct MapLayerData {
    XG_FIELD() String id; ///< unique in the map
    XG_FIELD() String name;
    XG_FIELD() String type;
    XG_FIELD() MapLayerKind kind = MapLayerKind::Tiles;
    XG_FIELD() uint32_t level = 0;
    XG_FIELD() Vec2 offset; ///< from the map's corner
    XG_FIELD() float scale = 1;
    XG_FIELD() Vec2 parallax{1, 1};
    XG_FIELD() Vec2 parallaxOrigin; ///< the layer is in its place while the view's middle is here
    XG_FIELD() Color tint;
    XG_FIELD() bool visible = true;
    XG_FIELD() Array<MapProperty> properties;

    XG_FIELD() MapGrid grid;
    XG_FIELD() MapArea area;
    XG_FIELD() bool isEndless = false; ///< cells outside the area can be set too
    /// Where each chunk that has a tile starts in `cells`, by ChunkKey.
    XG_FIELD() Map<uint64_t, uint32_t> chunks;
    XG_FIELD() Array<uint32_t> cells;
    /// If there are any, these are drawn, in order, and `cells` has the last of each cell's.
    XG_FIELD() Array<MapStamp> stamps;
    /// For an IntGrid, the values that its cells can hold. The map's tilesets are then not used.
    XG_FIELD() Array<MapTileset> values;

    XG_FIELD() MapRegion image;
    XG_FIELD() Vec2 imageSize;
    XG_FIELD() bool repeatX = false, repeatY = false;
    XG_FIELD() Vec2 repeatLimit; ///< the width and height that the repeats fill; zero has no end

    XG_FIELD() Array<MapObjectData> objects; ///< in the order of drawing
    ReservedOwning<32> reserved{};

    /// Of the chunk that holds a cell.
    static constexpr uint64_t ChunkKey(int32_t x, int32_t y) {
        return uint64_t{static_cast<uint32_t>(y >> 4)} << 32 | static_cast<uint32_t>(x >> 4);
    }
    static constexpr uint32_t PlaceInChunk(int32_t x, int32_t y) {
        return static_cast<uint32_t>((y & 15) * kMapChunkSide + (x & 15));
    }

    uint32_t At(int32_t x, int32_t y) const {
        const uint32_t* start = chunks.Find(ChunkKey(x, y));
        return start ? cells[*start + PlaceInChunk(x, y)] : 0;
    }
    /// For making a map. A game sets tiles with Tiles::Set.
    void Put(int32_t x, int32_t y, uint32_t tile) {
        const uint32_t* start = chunks.Find(ChunkKey(x, y));
        if (!start) {
            start = &chunks.Set(ChunkKey(x, y), static_cast<uint32_t>(cells.size()));
            cells.Resize(cells.size() + kMapChunkCells);
        }
        cells[*start + PlaceInChunk(x, y)] = tile;
    }
};

/// A level of LDtk. A map of Tiled has one.
XG_STRUCT(unregistered) struct MapLevel {
    XG_FIELD() String id;
    XG_FIELD() String name;
    XG_FIELD() String world;
    XG_FIELD() Vec2 position;     ///< of its top left
    XG_FIELD() int32_t depth = 0; ///< a level with a greater one lies over it
    XG_FIELD() MapGrid grid;
    XG_FIELD() MapArea area; ///< that it covers of that grid
    XG_FIELD() Color background{0, 0, 0, 0};
    XG_FIELD() Array<MapProperty> properties;
    ReservedOwning<32> reserved{};
};

/// The asset that a map's file is imported as.
XG_STRUCT(unregistered) struct TileMapData {
    XG_FIELD() String editor; ///< "Tiled" or "LDtk"
    XG_FIELD() Array<MapPicture> pictures;
    XG_FIELD() Array<MapTileset> tilesets; ///< by rising firstTile
    XG_FIELD() Array<MapLevel> levels;
    XG_FIELD() Array<MapLayerData> layers; ///< from the back to the front
    ReservedOwning<32> reserved{};
};

/// A tile of a tileset. All is null or empty when no tileset has that number.
struct FoundTile {
    const MapTileset* tileset = nullptr;
    const MapTile* details = nullptr; ///< null too when the tileset says nothing of it
    MapRegion region;
    Reserved<16> reserved{};

    explicit operator bool() const { return tileset != nullptr; }
};

/// By its id in the tileset.
inline FoundTile FindTile(const MapTileset& tileset, uint32_t id) {
    size_t low = 0;
    for (size_t high = tileset.tiles.size(); low < high;) {
        const size_t middle = (low + high) / 2;
        if (tileset.tiles[middle].id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    const MapTile* details = low < tileset.tiles.size() && tileset.tiles[low].id == id ? &tileset.tiles[low] : nullptr;
    if (tileset.columns == 0) return details ? FoundTile{&tileset, details, details->region} : FoundTile{};
    if (id >= tileset.count) return {};
    MapRegion region = tileset.first;
    region.x = static_cast<uint16_t>(region.x + id % tileset.columns * (region.width + tileset.spacing));
    region.y = static_cast<uint16_t>(region.y + id / tileset.columns * (region.height + tileset.spacing));
    return {&tileset, details, region};
}

/// By what a cell holds.
inline FoundTile FindTile(Span<const MapTileset> tilesets, uint32_t cell) {
    const uint32_t number = cell & kTileNumberMask;
    for (size_t index = tilesets.size(); number != 0 && index-- > 0;)
        if (tilesets[index].firstTile <= number) return FindTile(tilesets[index], number - tilesets[index].firstTile);
    return {};
}

} // namespace xg

#include <xg/tiles/map_data.generated.h>
