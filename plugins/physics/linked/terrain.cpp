#include "terrain.h"

#include "polygons.h"

#include <xg/physics/terrain2d.h>

namespace xg::physics {
namespace {

Result<> AppendTerrainPiece(const TerrainPiece& given, std::vector<Piece>& pieces) {
    if (given.points.size() > 2) return PolygonCutter::Cut(given.points, pieces);
    if (given.points.empty()) return {};
    const Vec2 first = given.points[0], last = given.points[given.points.size() - 1];
    if (!(LengthSquared(first) + LengthSquared(last) < 1e18f && given.radius >= 0 && given.radius < 1e9f))
        return Fail(Code::InvalidArgument, "a point or the radius is out of range");
    if (first != last || given.radius > 0) pieces.push_back({{first, last}, first == last ? 1u : 2u, given.radius});
    return {};
}

} // namespace
} // namespace xg::physics

using namespace xg;

Code xg_terrain2d_set_chunk(ecs::WorldId world, Entity entity, uint64_t chunk, Span<const TerrainPiece> given) {
    return Guard([&]() -> Code {
        std::vector<physics::Piece> pieces;
        for (size_t index = 0; index < given.size(); ++index) {
            const size_t first = pieces.size();
            if (const Result<> appended = physics::AppendTerrainPiece(given[index], pieces); !appended)
                return Fail(Code::InvalidArgument, "piece {} of the terrain: {}", index, appended.Message());
            for (size_t at = first; at < pieces.size(); ++at) pieces[at].oneWay = given[index].oneWay;
        }
        ecs::World(world).Get<physics::Terrains>().Of(entity)->Set(chunk, std::move(pieces));
        return Code::Ok;
    });
}

Code xg_terrain2d_clear(ecs::WorldId world, Entity entity) {
    return Guard([&] { ecs::World(world).Get<physics::Terrains>().Clear(entity); });
}
