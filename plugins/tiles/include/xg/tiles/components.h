// What the entities of a loaded map have. Lengths are in pixels, and Y is up.
#pragma once

#include <xg/math/color.h>
#include <xg/math/vector.h>
#include <xg/reflect/annotations.h>
#include <xg/reflect/map.h>

namespace xg {

struct TileMapData;

/// On the root of a map, and on each level of a world.
XG_STRUCT() struct TileMap {
    XG_FIELD() AssetRef<TileMapData> map;
    XG_FIELD() Text level;                   ///< its id in the file; empty on the root of several levels
    XG_FIELD() Vec2 min, max;                ///< the corners of what it covers, from the root
    XG_FIELD() Color background{0, 0, 0, 0}; ///< drawn over that rectangle
    XG_FIELD() int32_t order = 0;            ///< the sprite layer of the background
    Reserved<32> reserved{};
};

/// One layer of a map, which holds tiles, objects or a picture. Its Transform moves it.
XG_STRUCT() struct TileLayer {
    XG_FIELD() AssetRef<TileMapData> map;
    XG_FIELD() Text id;      ///< of the layer in the file
    XG_FIELD() Entity level; ///< the one with its TileMap
    XG_FIELD(meta=Replicated) bool visible = true;
    XG_FIELD(meta=Replicated) Color tint;
    XG_FIELD() int32_t order = 0;         ///< the sprite layer that it is drawn in
    XG_FIELD() bool sortByHeight = false; ///< its rows and objects sort with the sprites of that layer that do so too
    XG_FIELD() bool lit = true;
    XG_FIELD() bool castsShadows = true; ///< what is solid in it blocks 2D lights
    XG_FIELD() Vec2 parallax{1, 1};      ///< 1 scrolls with the world, and 0 stays with the camera
    XG_FIELD() Vec2 parallaxOrigin;      ///< it is in its place while the view's middle is this far from its corner
    Reserved<32> reserved{};
};

/// An object of Tiled, or an entity of LDtk.
XG_STRUCT() struct MapObject {
    XG_FIELD() Entity layer;
    XG_FIELD() Text id;   ///< in the file
    XG_FIELD() Text type; ///< its class
    XG_FIELD() Vec2 size;
    XG_FIELD() List<Vec2> points; ///< its outline, from its Transform; empty for a point
    XG_FIELD() uint32_t tile = 0; ///< the picture that it shows, with its flips; zero for none
    XG_FIELD() float opacity = 1;
    XG_FIELD() uint32_t order = 0; ///< among the pictures of its layer
    /// Set it in a prefab to give its Collider2D the shape that each object has in the map.
    XG_FIELD() bool fitsCollider = false;
    XG_FIELD() Vec2 middle; ///< of its picture, from its Transform
    Reserved<32> reserved{};
};

/// On a child of a TileLayer. Its Collider2D has the shapes of all that layer's triggers of this name.
XG_STRUCT() struct TileTrigger {
    XG_FIELD() Text name;
    Reserved<16> reserved{};
};

/// The engine's: the cells that play has changed in one chunk of a layer.
XG_STRUCT() struct TileChanges {
    XG_FIELD(meta=Replicated) Entity layer;
    XG_FIELD(meta=Replicated) int32_t x = 0, y = 0; ///< the chunk's first cell
    /// By place in the chunk. A value names its tileset by a hash, so that it outlasts a change to the tiles' numbers.
    XG_FIELD(meta=Replicated) PoolMap<uint32_t, uint64_t> cells;
    Reserved<16> reserved{};
};

/// The "tiles" of project.json. A name in a list is a tile's class or tag, an IntGrid's value, or a layer's name or
/// class, in any letter case.
XG_STRUCT(unregistered) struct TilesConfig {
    /// The folder that is searched for the prefab of an object's class.
    XG_FIELD() String prefabs = "scenes";
    XG_FIELD() Array<String> solid = {"solid", "wall", "walls", "collision", "collisions"};
    XG_FIELD() Array<String> oneWay = {"oneWay"};
    XG_FIELD() Array<String> triggers = {"trigger", "ladder"};
    /// These stop nothing, even in a solid layer.
    XG_FIELD() Array<String> passable;
    ReservedOwning<64> reserved{};
};

} // namespace xg

#include <xg/tiles/components.generated.h>
