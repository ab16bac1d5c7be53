// The same agents walk between the same places of Recast's dungeon, in the engine and in Detour's crowd alone. Both
// have the same size of cell, the same quality of avoidance and one thread, and both find every path on the clock.
#include "rows.h"

#include <DetourCrowd.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>
#include <xg/assets/library.h>
#include <xg/math/random.h>
#include <xg/navigation.h>
#include <xg/physics/surface.h>
#include <xg/platform.h>
#include <xg/scene/components.h>

#include <cstdio>
#include <memory>
#include <numeric>
#include <vector>

using namespace xg;

namespace {

constexpr int kAgents = 1000, kTicks = 300;
constexpr float kStep = 1.0f / 60;
constexpr float kRadius = 0.35f, kHeight = 1.8f, kClimb = 0.6f, kCell = kRadius / 3, kLayer = 0.05f;

struct Trip {
    Vec3 from, to;
};

class WithEngine {
public:
    explicit WithEngine(StringView folder) {
        world.Emplace<AssetLibrary>(AssetLibraryDesc{.root = folder});
        entities.Create(Transform{}, Collider{.shape = Shape::Mesh, .model = "dungeon.obj"});
    }

    Array<Vec3> Triangles() {
        Array<Vec3> corners;
        (void)AppendStaticTriangles(world, corners);
        return corners;
    }

    /// From all over the level, to places that are at least 30 m away.
    std::vector<Trip> PlanTrips(const Box& bounds) {
        Random random{7};
        const auto anywhere = [&] {
            for (;;)
                if (const NavPoint point = *navigation.NearestPoint(random.Between(bounds.min, bounds.max), 1);
                    point.found)
                    return point.position;
        };
        std::vector<Trip> trips;
        while (trips.size() < kAgents) {
            const Trip trip{anywhere(), anywhere()};
            const NavPath path = *navigation.FindPath(trip.from, trip.to);
            if (path.status == NavPathStatus::Complete && path.length > 30) trips.push_back(trip);
        }
        return trips;
    }

    double Time(const std::vector<Trip>& trips) {
        entities.DestroyAll<ecs::With<NavAgent>>();
        (void)navigation.Step(kStep);
        for (const Trip& trip : trips)
            entities.Create(Transform{trip.from}, NavAgent{.hasGoal = true, .goal = trip.to});
        return bench::Seconds([&] {
            for (int tick = 0; tick < kTicks; ++tick) (void)navigation.Step(kStep);
        });
    }

private:
    ecs::World world;
    ecs::Entities& entities = world.Get<ecs::Entities>();
    Navigation navigation = *Navigation::Create(world, {.kinds = {{.stepHeight = kClimb}}});
};

/// One mesh for the whole level, as in Recast's first sample, which gives Detour its fewest polygons.
class Bare {
public:
    Bare(Span<const Vec3> corners, const Box& bounds) {
        rcContext context(false);
        const int count = static_cast<int>(corners.size()), triangles = count / 3;
        const int height = static_cast<int>(kHeight / kLayer + 0.01f),
                  climb = static_cast<int>(kClimb / kLayer + 0.01f);
        int width = 0, depth = 0;
        rcCalcGridSize(&bounds.min.x, &bounds.max.x, kCell, &width, &depth);
        std::vector<int> indices(corners.size());
        std::iota(indices.begin(), indices.end(), 0);
        std::vector<unsigned char> areas(corners.size() / 3);
        rcMarkWalkableTriangles(&context, Degrees(NavKind().maxSlope), &corners[0].x, count, indices.data(), triangles,
                                areas.data());
        rcHeightfield field;
        rcCreateHeightfield(&context, field, width, depth, &bounds.min.x, &bounds.max.x, kCell, kLayer);
        rcRasterizeTriangles(&context, &corners[0].x, areas.data(), triangles, field, climb);
        rcFilterLowHangingWalkableObstacles(&context, climb, field);
        rcFilterWalkableLowHeightSpans(&context, height, field);
        rcCompactHeightfield ground;
        rcBuildCompactHeightfield(&context, height, climb, field, ground);
        rcErodeWalkableArea(&context, 3, ground);
        rcBuildDistanceField(&context, ground);
        rcBuildRegions(&context, ground, 0, 9, 400);
        rcContourSet contours;
        rcBuildContours(&context, ground, 1.2f, 100, contours);
        rcPolyMesh polygons;
        rcBuildPolyMesh(&context, contours, DT_VERTS_PER_POLYGON, polygons);

        const std::vector<unsigned short> flags(static_cast<size_t>(polygons.npolys), 1);
        dtNavMeshCreateParams parts{.verts = polygons.verts,
                                    .vertCount = polygons.nverts,
                                    .polys = polygons.polys,
                                    .polyFlags = flags.data(),
                                    .polyAreas = polygons.areas,
                                    .polyCount = polygons.npolys,
                                    .nvp = polygons.nvp,
                                    .walkableHeight = kHeight,
                                    .walkableRadius = kRadius,
                                    .walkableClimb = kClimb,
                                    .cs = kCell,
                                    .ch = kLayer,
                                    .buildBvTree = true};
        rcVcopy(parts.bmin, polygons.bmin);
        rcVcopy(parts.bmax, polygons.bmax);
        unsigned char* data = nullptr;
        int size = 0;
        dtCreateNavMeshData(&parts, &data, &size);
        mesh.init(data, size, DT_TILE_FREE_DATA);
        query.init(&mesh, 8192);
    }

    double Time(const std::vector<Trip>& trips) {
        dtCrowd crowd;
        crowd.init(kAgents, kRadius, &mesh);
        dtObstacleAvoidanceParams good = *crowd.getObstacleAvoidanceParams(0);
        good.velBias = 0.5f;
        good.adaptiveDepth = 3;
        crowd.setObstacleAvoidanceParams(0, &good);
        const dtCrowdAgentParams agent{.radius = kRadius,
                                       .height = kHeight,
                                       .maxAcceleration = NavAgent().acceleration,
                                       .maxSpeed = NavAgent().speed,
                                       .collisionQueryRange = kRadius * 12,
                                       .pathOptimizationRange = kRadius * 30,
                                       .updateFlags = DT_CROWD_OBSTACLE_AVOIDANCE | DT_CROWD_OPTIMIZE_VIS};
        for (const Trip& trip : trips) crowd.addAgent(&trip.from.x, &agent);
        return bench::Seconds([&] {
            for (int index = 0; index < kAgents; ++index) Send(crowd, *crowd.getEditableAgent(index), trips[index].to);
            for (int tick = 0; tick < kTicks; ++tick) crowd.update(kStep, nullptr);
        });
    }

private:
    /// The crowd's own queue finds so few paths in a tick that most agents would never set out.
    void Send(const dtCrowd& crowd, dtCrowdAgent& agent, Vec3 goal) {
        constexpr int kLongest = 256;
        const dtQueryFilter* filter = crowd.getFilter(0);
        dtPolyRef path[kLongest];
        int length = 0;
        query.findNearestPoly(&goal.x, crowd.getQueryHalfExtents(), filter, &agent.targetRef, agent.targetPos);
        query.findPath(agent.corridor.getFirstPoly(), agent.targetRef, agent.npos, agent.targetPos, filter, path,
                       &length, kLongest);
        if (length == 0) return;
        agent.corridor.setCorridor(agent.targetPos, path, length);
        agent.targetState = DT_CROWDAGENT_TARGET_VALID;
    }

    dtNavMesh mesh;
    dtNavMeshQuery query;
};

} // namespace

void NavigationRows() {
    const char* work = "a tick with 1,000 agents crossing a dungeon";
    if (!bench::Selected(work)) return;
    const String files = GetEnvironment("XGE_TEST_MORE_FILES");
    const String folder = JoinPath(files.empty() ? StringView("../shared/more-files") : files.View(), "navigation");
    if (!IsFile(JoinPath(folder, "dungeon.obj"))) {
        std::fprintf(stderr, "skipped \"%s\": XGE_TEST_MORE_FILES names no navigation/dungeon.obj\n", work);
        return;
    }
    WithEngine engine(folder);
    const Array<Vec3> corners = engine.Triangles();
    Box bounds;
    for (const Vec3 corner : corners) bounds = Merge(bounds, corner);
    const std::vector<Trip> trips = engine.PlanTrips(bounds);
    Bare bare(corners, bounds);
    bench::Compare(
        work, "Detour's crowd alone", bench::AtMost(1.3), [&] { return engine.Time(trips) / kTicks; },
        [&] { return bare.Time(trips) / kTicks; }, 3);
}
