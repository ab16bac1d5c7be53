#include "probe.h"

#include <DetourPathCorridor.h>

#include <algorithm>

namespace xg::navigation {
namespace {

/// Detour's local queries visit no more.
constexpr int kLocalPolygons = 64;
constexpr size_t kShortcutPolygons = 1024;

struct ClosestSpot final : dtPolyQuery {
    ClosestSpot(const Probe& asker, Vec3 from, Probe::Measure measure)
        : probe(asker), point(from), distanceOf(measure) {}

    void process(const dtMeshTile*, dtPoly**, dtPolyRef* polygons, int count) override {
        for (const dtPolyRef polygon : Span<const dtPolyRef>(polygons, static_cast<size_t>(count))) {
            const Vec3 position = probe.NearestOn(polygon, point);
            const float distance = distanceOf(point - position);
            if (!(distance < least)) continue;
            least = distance;
            best = {polygon, position};
        }
    }

    const Probe& probe;
    const Vec3 point;
    const Probe::Measure distanceOf;
    float least = kInfinity;
    Spot best;
};

bool Leads(const dtNavMesh& mesh, dtPolyRef from, dtPolyRef to) {
    const dtMeshTile* tile = nullptr;
    const dtPoly* polygon = nullptr;
    if (dtStatusFailed(mesh.getTileAndPolyByRef(from, &tile, &polygon))) return false;
    for (unsigned link = polygon->firstLink; link != DT_NULL_LINK; link = tile->links[link].next)
        if (tile->links[link].ref == to) return true;
    return false;
}

} // namespace

void Probe::Attach(const Surface& next) {
    surface = &next;
    if (!next.Mesh() || query.getAttachedNavMesh() == next.Mesh()) return;
    const dtStatus status = query.init(next.Mesh(), kLocalPolygons);
    XG_ASSERT(dtStatusSucceed(status), "out of memory");
}

Spot Probe::Closest(Vec3 point, float reach, float rise, Measure distanceOf) const {
    if (!surface->Mesh() || !IsInWorld(point)) return {};
    // A polygon is found by its corners, and its middle may rise or dip between them.
    const Vec3 halfSize{reach, rise + surface->kind.TileWidth() / 2, reach};
    ClosestSpot closest(*this, point, distanceOf);
    query.queryPolygons(Floats(point), Floats(halfSize), &filter, &closest);
    return closest.best;
}

Spot Probe::Under(Vec3 point, float reach) const {
    const float height = surface->kind.height;
    return Closest(point, reach, height, [&](Vec3 gap) {
        if (Length(Flat(gap)) > reach || Abs(gap.y) > height) return kInfinity;
        // The floor beneath a body's middle must win over a table top beside it.
        return Length(Vec3{gap.x, gap.y > 0 ? gap.y / 2 : gap.y, gap.z});
    });
}

Spot Probe::Nearest(Vec3 point, float within) const {
    for (float reach = Min(within, surface->kind.TileWidth() / 2);; reach = Min(within, reach * 4)) {
        const auto distanceOf = [&](Vec3 gap) { return Length(gap) <= reach ? Length(gap) : kInfinity; };
        if (const Spot spot = Closest(point, reach, reach, distanceOf); spot || reach >= within) return spot;
    }
}

Vec3 Probe::NearestOn(dtPolyRef polygon, Vec3 point) const {
    Vec3 nearest = point;
    query.closestPointOnPoly(polygon, Floats(point), Floats(nearest), nullptr);
    return nearest;
}

float Probe::CostOf(dtPolyRef polygon) const {
    unsigned char area = kPlainArea;
    surface->Mesh()->getPolyArea(polygon, &area);
    return surface->kind.costs[area];
}

Spot Probe::Slide(const Spot& from, Vec3 toward, Corridor* corridor) const {
    dtPolyRef visited[kLocalPolygons];
    int count = 0;
    Vec3 position;
    query.moveAlongSurface(from.polygon, Floats(from.position), Floats(toward), &filter, Floats(position), visited,
                           &count, kLocalPolygons);
    if (count == 0) return from;
    if (corridor && count > 1) {
        const auto length = static_cast<int>(corridor->size());
        corridor->resize(corridor->size() + static_cast<size_t>(count));
        corridor->resize(
            static_cast<size_t>(dtMergeCorridorStartMoved(corridor->data(), length, length + count, visited, count)));
    }
    position.y = NearestOn(visited[count - 1], position).y;
    return {visited[count - 1], position};
}

// A ray that starts exactly on an edge or a corner may be taken to start outside its polygon.
Vec3 Probe::JustInside(dtPolyRef polygon, Vec3 point) const {
    const dtMeshTile* tile = nullptr;
    const dtPoly* shape = nullptr;
    if (dtStatusFailed(surface->Mesh()->getTileAndPolyByRef(polygon, &tile, &shape))) return point;
    Vec3 sum;
    for (int corner = 0; corner < shape->vertCount; ++corner) sum += VectorAt(&tile->verts[shape->verts[corner] * 3]);
    return point + Limit(sum / static_cast<float>(shape->vertCount) - point, surface->kind.cell / 32);
}

NavHit Probe::CastRay(const Spot& from, Vec3 travel) {
    const Vec3 start = JustInside(from.polygon, from.position), end = from.position + Flat(travel);
    dtRaycastHit ray{};
    crossed.resize(kShortcutPolygons / 2);
    do {
        crossed.resize(crossed.size() * 2);
        ray.path = crossed.data();
        ray.maxPath = static_cast<int>(crossed.size());
        query.raycast(from.polygon, Floats(start), Floats(end), &filter, 0, &ray);
    } while (ray.pathCount == ray.maxPath && crossed.size() < kMaxTiles);

    NavHit hit{.blocked = ray.t <= 1};
    hit.point = hit.blocked ? Lerp(start, end, ray.t) : end;
    hit.point.y = NearestOn(ray.pathCount > 0 ? ray.path[ray.pathCount - 1] : from.polygon, hit.point).y;
    if (hit.blocked) hit.normal = VectorAt(ray.hitNormal);
    hit.distance = FlatDistance(from.position, hit.point);
    return hit;
}

const Corners& Probe::FindCorners(const Corridor& corridor, Vec3 start, Vec3 end, size_t most) {
    most = Min(most, corridor.size() + 2);
    corners.points.resize(most);
    corners.polygons.resize(most);
    cornerFlags.resize(most);
    int count = 0;
    query.findStraightPath(Floats(start), Floats(end), corridor.data(), static_cast<int>(corridor.size()),
                           Floats(corners.points[0]), cornerFlags.data(), corners.polygons.data(), &count,
                           static_cast<int>(most));
    const auto found = static_cast<size_t>(count);
    corners.points.resize(found);
    corners.polygons.resize(found);
    corners.reachEnd = found > 0 && (cornerFlags[found - 1] & DT_STRAIGHTPATH_END) != 0;
    if (corners.reachEnd) corners.polygons.back() = corridor.back();
    return corners;
}

bool Probe::Shortcut(Corridor& corridor, const Spot& from, const Spot& to) {
    const auto first = std::ranges::find(corridor, from.polygon);
    const auto last = std::find(first, corridor.end(), to.polygon);
    if (last == corridor.end()) return false;

    const Vec3 start = JustInside(from.polygon, from.position), end = JustInside(to.polygon, to.position);
    crossed.resize(kShortcutPolygons);
    dtRaycastHit ray{.path = crossed.data(), .maxPath = static_cast<int>(crossed.size())};
    query.raycast(from.polygon, Floats(start), Floats(end), &filter, 0, &ray);
    const Span<const dtPolyRef> straight(crossed.data(), static_cast<size_t>(ray.pathCount));
    if (ray.t <= 1 || straight.empty() || straight[straight.size() - 1] != to.polygon) return false;
    if (std::equal(first, last + 1, straight.begin(), straight.end())) return false;

    float cheapest = kInfinity;
    for (auto at = first; at <= last; ++at) cheapest = Min(cheapest, CostOf(*at));
    if (std::ranges::any_of(straight, [&](dtPolyRef polygon) { return CostOf(polygon) > cheapest; })) return false;
    corridor.insert(corridor.erase(first, last + 1), straight.begin(), straight.end());
    return true;
}

bool Probe::Straighten(Corridor& corridor, Vec3 start, Vec3 end, size_t mostCorners) {
    FindCorners(corridor, start, end, mostCorners);
    const auto spotAt = [&](size_t index) { return Spot{corners.polygons[index], corners.points[index]}; };
    bool hasChanged = false;
    for (size_t from = 0, to = 2; to < corners.points.size(); ++to) {
        if (Shortcut(corridor, spotAt(from), spotAt(to))) {
            hasChanged = true;
        } else {
            from = to - 1;
        }
    }
    return hasChanged;
}

bool Probe::IsIntact(const Corridor& corridor, Vec3 start, Vec3 end) const {
    const dtNavMesh* mesh = surface->Mesh();
    if (!mesh || corridor.empty() || !mesh->isValidPolyRef(corridor.back())) return false;
    for (size_t index = 1; index < corridor.size(); ++index)
        if (!Leads(*mesh, corridor[index - 1], corridor[index])) return false;
    // A polygon's name can, rarely, outlast a change of its tile.
    const float cell = surface->kind.cell;
    return Distance(NearestOn(corridor.front(), start), start) < cell &&
           Distance(NearestOn(corridor.back(), end), end) < cell;
}

} // namespace xg::navigation
