// Reading and setting the tiles of loaded maps, and finding paths on them. See docs/tile-maps.md.
#pragma once

#include <xg/ecs/api.h>
#include <xg/tiles/components.h>
#include <xg/tiles/map_data.h>

namespace xg {

/// On a hexagonal grid, Diagonal turns a tile by 60 degrees.
XG_ENUM(flags, unregistered) enum class TileFlips : uint8_t { None = 0, Turn120 = 1, Diagonal = 2, Y = 4, X = 8 };
XG_FLAGS(TileFlips)

/// Cells count right and down from 0, 0, as in the map's editor.
XG_STRUCT(unregistered) struct TileCell {
    XG_FIELD() int32_t x = 0, y = 0;
    Reserved<8> reserved{};
};

/// What is in a cell.
XG_STRUCT(unregistered) struct TileInfo {
    XG_FIELD() uint32_t tile = 0; ///< its number; zero for an empty cell
    XG_FIELD() TileFlips flips = TileFlips::None;
    XG_FIELD() String tileset;
    XG_FIELD() uint32_t id = 0; ///< in that tileset
    XG_FIELD() String type;     ///< its class, or the name of an IntGrid's value
    XG_FIELD() bool solid = false;
    XG_FIELD() bool oneWay = false;
    XG_FIELD() String trigger; ///< the name of the trigger that it is a part of
    ReservedOwning<32> reserved{};
};

/// A custom property, in each form that it has.
XG_STRUCT(unregistered) struct MapValue {
    XG_FIELD() bool found = false;
    XG_FIELD() String text; ///< for a file, its path from the project's folder
    XG_FIELD() double number = 0;
    XG_FIELD() bool flag = false;
    XG_FIELD() Color color;
    XG_FIELD() Vec2 point;
    XG_FIELD() Entity entity;      ///< the object that it refers to
    XG_FIELD() uint32_t count = 0; ///< of a list's items
    ReservedOwning<32> reserved{};
};

XG_STRUCT(unregistered) struct TilePathOptions {
    /// Allows steps across corners, though never past the corner of something solid.
    XG_FIELD() bool diagonal = false;
    /// Empty cells of the given layer cannot be walked on.
    XG_FIELD() bool needsTile = false;
    /// The search gives up after this many cells.
    XG_FIELD(range=(1, 16777216)) uint32_t maxCells = 1000000;
    Reserved<32> reserved{};
};

XG_STRUCT(unregistered) struct TilePath {
    /// If not, the path leads as near to the goal as it can.
    XG_FIELD() bool found = false;
    XG_FIELD() Array<Vec2> points;    ///< the middle of each cell in the world, from the first to the last
    XG_FIELD() Array<TileCell> cells; ///< the same, as cells of the layer
    XG_FIELD() float cost = 0;        ///< a step to the next cell costs 1, times that cell's property "cost"
    ReservedOwning<32> reserved{};
};

} // namespace xg

XG_API xg::Code xg_tiles_find_layer(xg::ecs::WorldId world, xg::StringView name, xg::Entity map, const xg::Vec2* point,
                                    xg::Entity* layer);
XG_API xg::Code xg_tiles_get(xg::ecs::WorldId world, xg::Entity layer, int32_t x, int32_t y, uint32_t* cell);
XG_API xg::Code xg_tiles_set(xg::ecs::WorldId world, xg::Entity layer, int32_t x, int32_t y, uint32_t tile,
                             xg::TileFlips flips);
XG_API xg::Code xg_tiles_describe(xg::ecs::WorldId world, xg::Entity layer, int32_t x, int32_t y, xg::TileInfo* info);
XG_API xg::Code xg_tiles_named(xg::ecs::WorldId world, xg::Entity layer, xg::StringView name, uint32_t* tile);
XG_API xg::Code xg_tiles_area(xg::ecs::WorldId world, xg::Entity layer, xg::MapArea* area);
XG_API xg::Code xg_tiles_cell_at(xg::ecs::WorldId world, xg::Entity layer, xg::Vec2 point, xg::TileCell* cell);
XG_API xg::Code xg_tiles_center_of(xg::ecs::WorldId world, xg::Entity layer, int32_t x, int32_t y, xg::Vec2* point);
/// With a tile, of that tile of the layer `owner`.
XG_API xg::Code xg_tiles_property(xg::ecs::WorldId world, xg::Entity owner, const uint32_t* tile, xg::StringView name,
                                  xg::MapValue* value);
XG_API xg::Code xg_tiles_find_path(xg::ecs::WorldId world, xg::Entity layer, xg::Vec2 from, xg::Vec2 to,
                                   const xg::TilePathOptions* options, xg::TilePath* path);

namespace xg {

/// The tiles of the loaded maps. A layer is an entity with a TileLayer, and points are in the world. Do not call it
/// from a parallel job.
XG_STRUCT(unregistered) class Tiles {
public:
    explicit Tiles(ecs::WorldId home) : world(home) {}

    /// The first layer with this name, in any map or in that map or level. It fails when there is none.
    XG_METHOD() Result<Entity> Layer(StringView name, Entity map = {}) const {
        Entity layer;
        XG_TRY(xg_tiles_find_layer(world, name, map, nullptr, &layer));
        return layer;
    }
    /// The layer with this name that has a cell at the point, or null. For a world of several levels.
    XG_METHOD() Result<Entity> LayerAt(StringView name, Vec2 point) const {
        Entity layer;
        XG_TRY(xg_tiles_find_layer(world, name, {}, &point, &layer));
        return layer;
    }

    /// The number of the tile in a cell, or an IntGrid's value. Zero for a cell that is empty or outside the layer.
    XG_METHOD() Result<uint32_t> Get(Entity layer, int32_t x, int32_t y) const {
        uint32_t cell = 0;
        XG_TRY(xg_tiles_get(world, layer, x, y, &cell));
        return cell & kTileNumberMask;
    }
    /// Puts a tile in a cell, or with zero empties it. On a client of a server it does nothing.
    XG_METHOD() Result<> Set(Entity layer, int32_t x, int32_t y, uint32_t tile, TileFlips flips = TileFlips::None) {
        return Check(xg_tiles_set(world, layer, x, y, tile, flips));
    }
    /// All that is known of the tile in a cell.
    XG_METHOD() Result<TileInfo> Describe(Entity layer, int32_t x, int32_t y) const {
        TileInfo info;
        XG_TRY(xg_tiles_describe(world, layer, x, y, &info));
        return info;
    }
    /// The number of the first tile with this class or tag, or of the first tile of the tileset with this name.
    XG_METHOD() Result<uint32_t> TileNamed(Entity layer, StringView name) const {
        uint32_t tile = 0;
        XG_TRY(xg_tiles_named(world, layer, name, &tile));
        return tile;
    }

    /// The cells that the layer has. For an infinite map, the chunks that hold its tiles.
    XG_METHOD() Result<MapArea> AreaOf(Entity layer) const {
        MapArea area;
        XG_TRY(xg_tiles_area(world, layer, &area));
        return area;
    }
    /// The cell that a point lies in, which may be outside the layer.
    XG_METHOD() Result<TileCell> CellAt(Entity layer, Vec2 point) const {
        TileCell cell;
        XG_TRY(xg_tiles_cell_at(world, layer, point, &cell));
        return cell;
    }
    /// The middle of a cell.
    XG_METHOD() Result<Vec2> CenterOf(Entity layer, int32_t x, int32_t y) const {
        Vec2 point;
        XG_TRY(xg_tiles_center_of(world, layer, x, y, &point));
        return point;
    }

    /// A custom property of a map, level, layer or object. "loot.gold" is a member of a class, and "stops.0" the first
    /// item of a list.
    XG_METHOD() Result<MapValue> Property(Entity owner, StringView name) const {
        MapValue value;
        XG_TRY(xg_tiles_property(world, owner, nullptr, name, &value));
        return value;
    }
    /// A custom property of a tile, by the number that it has in that layer.
    XG_METHOD() Result<MapValue> TileProperty(Entity layer, uint32_t tile, StringView name) const {
        MapValue value;
        XG_TRY(xg_tiles_property(world, layer, &tile, name, &value));
        return value;
    }

    /// The cheapest way between two points along the layer's cells, around what is solid in any layer of its map.
    XG_METHOD() Result<TilePath> FindPath(Entity layer, Vec2 from, Vec2 to, const TilePathOptions& options = {}) const {
        TilePath path;
        XG_TRY(xg_tiles_find_path(world, layer, from, to, &options, &path));
        return path;
    }

private:
    ecs::WorldId world;
};

} // namespace xg

#include <xg/tiles/tiles.generated.h>
