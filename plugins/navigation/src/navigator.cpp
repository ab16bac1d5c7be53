#include "navigator.h"

#include <xg/scene/transforms.h>
#include <xg/tasks/profile.h>

#include <algorithm>

namespace xg::navigation {
namespace {

constexpr float kFurthestNearest = 1000;

/// Detour also lists the corners of polygons that a straight way only brushes.
void AppendCorners(Span<const Vec3> points, Array<Vec3>& corners) {
    for (size_t at = 0; at < points.size(); ++at) {
        const bool isEnd = at == 0 || at + 1 == points.size();
        if (isEnd || Distance(Normalize(points[at] - corners.Last()), Normalize(points[at + 1] - points[at])) > 1e-4f)
            corners.Push(points[at]);
    }
}

} // namespace

Result<> Navigator::Refresh() {
    level.Notice(false);
    return level.Build();
}

Result<> Navigator::Bake() {
    // Inside a query this is refused, and children then count where the last tick left them.
    (void)UpdateTransforms(entities);
    return Refresh();
}

Result<> Navigator::Step(float seconds, FunctionRef<bool(Entity)> isRemote) {
    XG_ZONE("Navigation");
    if (!(seconds >= 0 && seconds <= 1)) return Fail(Code::InvalidArgument, "a step is 0 to 1 second, not {}", seconds);
    level.Notice(true);
    if (seconds < 1e-6f) return {};
    agents.Read(isRemote);
    if (agents.crowd.walkers.empty()) return {};
    if (const Result<> built = level.Build(); !built) level.Complain(built.Message());
    agents.crowd.Step(seconds, level.config.searchBudget, level.executor);
    agents.Write(seconds);
    return {};
}

Result<> Navigator::Attach(StringView kind, Span<const Vec3> points) {
    for (const Vec3 point : points)
        if (!IsInWorld(point))
            return Fail(Code::InvalidArgument, "({}, {}, {}) is not within {} m of the origin", point.x, point.y,
                        point.z, kWorldReach);
    XG_TRY_ASSIGN(const size_t index, level.KindNamed(kind));
    XG_TRY(Refresh());
    probe.Attach(level.surfaces[index]);
    return {};
}

NavPath Navigator::Trace(Vec3 from, Vec3 to) {
    NavPath path;
    const Spot start = probe.Under(from, probe.surface->kind.Reach());
    if (!start) return path;
    const Route route = search.Find(probe, start, to);
    path.status = route.isPartial ? NavPathStatus::Partial : NavPathStatus::Complete;
    for (const Leg& leg : route.legs) {
        AppendCorners(probe.FindCorners(leg.corridor, leg.start, leg.end).points, path.points);
        if (leg.jump) path.links.Push(leg.jump->link);
    }
    for (size_t at = 1; at < path.points.size(); ++at) path.length += Distance(path.points[at - 1], path.points[at]);
    return path;
}

Result<NavPath> Navigator::FindPath(StringView kind, Vec3 from, Vec3 to) {
    XG_TRY(Attach(kind, {from, to}));
    return Trace(from, to);
}

Result<NavPath> Navigator::PathOf(Entity entity) {
    const auto* agent = entities.Get<const NavAgent>(entity);
    const auto* local = entities.Get<const Transform>(entity);
    if (!agent || !local) return Fail(Code::InvalidArgument, "entity {} has no NavAgent, or no Transform", entity);
    const Orders orders = agents.OrdersOf(entity, *agent, *local);
    if (!orders.surface || !orders.hasGoal) return NavPath();
    XG_TRY(Refresh());
    probe.Attach(*orders.surface);
    return Trace(orders.feet, orders.goal);
}

Result<NavPoint> Navigator::NearestPoint(StringView kind, Vec3 point, float within) {
    if (!(within >= 0 && within <= kFurthestNearest))
        return Fail(Code::InvalidArgument, "a point is sought within 0 to {} m, not {}", kFurthestNearest, within);
    XG_TRY(Attach(kind, {point}));
    const Spot spot = probe.Nearest(point, within);
    return NavPoint{.found = static_cast<bool>(spot), .position = spot ? spot.position : point};
}

Result<NavHit> Navigator::CastRay(StringView kind, Vec3 from, Vec3 travel) {
    XG_TRY(Attach(kind, {from, from + travel}));
    const Spot start = probe.Under(from, probe.surface->kind.Margin());
    return start ? probe.CastRay(start, travel) : NavHit{.blocked = true, .point = from};
}

void Navigator::Check(FunctionRef<void(StringView)> warn) {
    level.listener = warn;
    if (const Result<> baked = Bake(); !baked) warn(baked.Message());
    // A prefab has no ground of its own, and will stand on some level's.
    const bool hasGround = Statistics().polygons > 0;
    const auto place = [](Vec3 point) { return Format("({:.1}, {:.1}, {:.1})", point.x, point.y, point.z); };
    entities.ForEach([&](Entity entity, const NavAgent& agent, const Transform& local) {
        const Orders orders = agents.OrdersOf(entity, agent, local);
        if (!agent.hasGoal && !agent.target && agent.goal != Vec3{})
            warn(Format("the NavAgent at {} has a goal, but stays put until hasGoal is true", place(orders.feet)));
        if (!orders.surface) return;
        agents.CheckFit(entity, orders);
        probe.Attach(*orders.surface);
        if (hasGround && orders.drive == Drive::Transform && !probe.Under(orders.feet, orders.surface->kind.Reach()))
            warn(Format("the NavAgent at {} is not on the navigation mesh", place(orders.feet)));
    });
    std::set<uint64_t> placed;
    for (const Surface& surface : level.surfaces)
        for (const Jump& jump : surface.Jumps()) placed.insert(KeyOf(jump.link));
    for (const Link& link : level.links)
        if (hasGround && !placed.contains(KeyOf(link.entity)))
            warn(Format("no agent can take the NavLink from {} to {}: an end is not on the navigation mesh",
                        place(link.from), place(link.to)));
    level.listener = {};
}

Result<Array<uint8_t>> Navigator::Cook() {
    XG_TRY(Bake());
    TileSet tiles;
    for (const Surface& surface : level.surfaces) surface.CollectTiles(tiles);
    return tiles.empty() ? Array<uint8_t>() : EncodeTiles(tiles);
}

NavStatistics Navigator::Statistics() const {
    NavStatistics statistics{.built = level.store.BuiltCount()};
    for (const Surface& surface : level.surfaces) {
        const dtNavMesh* mesh = surface.Mesh();
        statistics.tiles += surface.TileCount();
        for (int index = 0; mesh && index < mesh->getMaxTiles(); ++index)
            if (const dtMeshHeader* header = mesh->getTile(index)->header)
                statistics.polygons += static_cast<uint64_t>(header->polyCount);
    }
    return statistics;
}

} // namespace xg::navigation
