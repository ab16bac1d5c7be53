// The shape of a Collider2D whose `shape` is Terrain: any number of pieces, in chunks that are replaced one at a time.
//
// The pieces are no part of the game's state, so no snapshot, save or hash holds them, and a restore leaves them as
// they are. Their owner derives them from its own state, and sets them again when that has been restored. Setting them
// changes no state and needs no Physics2D. When play changes a piece, also call Physics2D::Wake there.
#pragma once

#include <xg/ecs/world.h>
#include <xg/physics/components2d.h>

namespace xg {

struct TerrainPiece {
    /// In the entity's own space, in pixels. Three or more are a polygon, convex or concave and either way round. Two
    /// are a line, and one is the centre of a circle.
    Span<const Vec2> points;
    float radius = 0;    ///< of a circle, or half the thickness of a line
    bool oneWay = false; ///< stops only what comes down on its top
    Reserved<16> reserved{};
};

} // namespace xg

XG_API xg::Code xg_terrain2d_set_chunk(xg::ecs::WorldId world, xg::Entity entity, uint64_t chunk,
                                       xg::Span<const xg::TerrainPiece> pieces);
XG_API xg::Code xg_terrain2d_clear(xg::ecs::WorldId world, xg::Entity entity);

namespace xg {

/// Replaces one chunk, at a cost that follows its size, and queries see it at once. `chunk` is any number that names
/// it, and no pieces remove it. Pieces may touch or overlap: nothing catches where they are flush, in one chunk or
/// between two. A piece with no area is left out. One whose sides cross is an error, which changes nothing.
inline Result<> SetTerrainChunk(ecs::World& world, Entity entity, uint64_t chunk, Span<const TerrainPiece> pieces) {
    return Check(xg_terrain2d_set_chunk(world.Id(), entity, chunk, pieces));
}

/// Removes all of the entity's chunks. Call it when the entity has gone, too.
inline Result<> ClearTerrain(ecs::World& world, Entity entity) { return Check(xg_terrain2d_clear(world.Id(), entity)); }

} // namespace xg
