// Navigation meshes and agents for one world. The components are the interface; this adds orders and queries.
#pragma once

#include <xg/ecs/world.h>
#include <xg/navigation/components.h>
#include <xg/platform/module.h>
#include <xg/reflect/snapshot.h>
#include <xg/render/debug_draw.h>
#include <xg/tasks/worker_pool.h>

namespace xg {

enum class NavigationId : uint64_t {};

XG_ENUM(unregistered) enum class NavPathStatus : uint8_t {
    None,     ///< the start is not near the mesh
    Partial,  ///< the goal cannot be reached, and the path ends as near to it as it can
    Complete, ///< it ends at the goal
};

XG_STRUCT(unregistered) struct NavPath {
    XG_FIELD() NavPathStatus status = NavPathStatus::None;
    XG_FIELD() Array<Vec3> points;  ///< its start, its corners, both ends of each jump, and its end
    XG_FIELD() Array<Entity> links; ///< the NavLinks that it takes, in order
    XG_FIELD() float length = 0;    ///< from point to point, in metres
    ReservedOwning<32> reserved{};
};

XG_STRUCT(unregistered) struct NavPoint {
    XG_FIELD() bool found = false;
    XG_FIELD() Vec3 position;
    Reserved<16> reserved{};
};

XG_STRUCT(unregistered) struct NavHit {
    XG_FIELD() bool blocked = false;
    XG_FIELD() Vec3 point;  ///< where the walk ends, blocked or not
    XG_FIELD() Vec3 normal; ///< of the edge that blocks it
    XG_FIELD() float distance = 0;
    Reserved<16> reserved{};
};

struct NavigationDesc {
    WorkerPoolId pool{};   ///< with none, all work is on the caller's thread
    float gravity = 9.81f; ///< for jumps
    /// Holds files that Cook made, whose tiles then need no building. It may be missing.
    StringView cookedFolder;
    /// Where built tiles are kept for the next run. Empty keeps none.
    StringView cacheFolder;
    /// Tells this game's files in that folder from those of others.
    StringView cacheName;
};

/// `built` depends on what this machine has cached, so keep it out of a game's state.
struct NavStatistics {
    uint64_t tiles = 0, polygons = 0; ///< of all kinds
    uint64_t built = 0;               ///< tiles, since the start
};

/// What the navigation module offers.
struct NavigationTable {
    static constexpr const char* kInterfaceName = "xg.Navigation";
    uint32_t size = sizeof(NavigationTable);
    Code (*create)(ecs::WorldId world, Sized<const NavigationConfig> config, Sized<const NavigationDesc> desc,
                   NavigationId* navigation) = nullptr;
    void (*destroy)(NavigationId navigation) = nullptr;
    Code (*step)(NavigationId navigation, float seconds, FunctionRef<bool(Entity)> isRemote) = nullptr;
    Code (*bake)(NavigationId navigation) = nullptr;
    Code (*findPath)(NavigationId navigation, StringView kind, Vec3 from, Vec3 to, NavPath* path) = nullptr;
    Code (*pathOf)(NavigationId navigation, Entity agent, NavPath* path) = nullptr;
    Code (*nearestPoint)(NavigationId navigation, StringView kind, Vec3 point, float within, NavPoint* found) = nullptr;
    Code (*castRay)(NavigationId navigation, StringView kind, Vec3 from, Vec3 travel, NavHit* hit) = nullptr;
    Code (*draw)(NavigationId navigation, DebugDraw* lines) = nullptr;
    Code (*check)(NavigationId navigation, FunctionRef<void(StringView)> warn) = nullptr;
    Code (*cook)(NavigationId navigation, Array<uint8_t>* file) = nullptr;
    Code (*statistics)(NavigationId navigation, Sized<NavStatistics> statistics) = nullptr;
    Code (*addSection)(NavigationId navigation, SnapshotterId snapshotter) = nullptr;
};

/// Finds ways through the level. A query sees the colliders, obstacles, areas and links as they are at that moment.
/// Each takes the name of a kind of agent, and an empty one means the project's first. Do not call it from a parallel
/// job.
XG_STRUCT(unregistered) class Navigation {
public:
    Navigation(Navigation&& other) noexcept
        : library(std::move(other.library)), table(other.table), id(std::exchange(other.id, {})), world(other.world) {}
    ~Navigation() {
        if (id != NavigationId()) table->destroy(id);
    }

    /// The world and the pool must outlive it.
    static Result<Navigation> Create(ecs::World& world, const NavigationConfig& config = {},
                                     const NavigationDesc& desc = {}) {
        Navigation navigation(world.Id());
        XG_TRY_ASSIGN(navigation.library, Module::Load("navigation"));
        XG_TRY_ASSIGN(navigation.table, navigation.library.Find<NavigationTable>());
        XG_TRY(navigation.table->create(world.Id(), &config, &desc, &navigation.id));
        return navigation;
    }

    /// Sends the agent to a place. Its status is Moving until it is Arrived or Blocked.
    XG_METHOD() Result<> MoveTo(Entity agent, Vec3 goal) {
        if (!IsFinite(goal)) return Fail(Code::InvalidArgument, "the goal of entity {} is not finite", agent);
        XG_TRY_ASSIGN(NavAgent * ordered, Order(agent, NavStatus::Moving));
        ordered->hasGoal = true;
        ordered->goal = goal;
        return {};
    }
    /// Sends the agent after another entity, wherever that goes.
    XG_METHOD() Result<> Follow(Entity agent, Entity target) {
        XG_TRY_ASSIGN(NavAgent * ordered, Order(agent, NavStatus::Moving));
        ordered->target = target;
        return {};
    }
    /// Takes away the agent's goal. It slows down and stands.
    XG_METHOD() Result<> Stop(Entity agent) { return Order(agent, NavStatus::Idle).GetError(); }

    /// The cheapest way between two places. If there is none, it leads as near as it can, and its status is Partial.
    XG_METHOD() Result<NavPath> FindPath(Vec3 from, Vec3 to, StringView kind = {}) {
        NavPath path;
        XG_TRY(table->findPath(id, kind, from, to, &path));
        return path;
    }
    /// The way from where the agent stands to its goal. Its status is None when it has no goal.
    XG_METHOD() Result<NavPath> PathOf(Entity agent) {
        NavPath path;
        XG_TRY(table->pathOf(id, agent, &path));
        return path;
    }
    /// The nearest place where an agent can stand, if there is one within that many metres.
    XG_METHOD() Result<NavPoint> NearestPoint(Vec3 point, float within = 10, StringView kind = {}) {
        NavPoint found;
        XG_TRY(table->nearestPoint(id, kind, point, within, &found));
        return found;
    }
    /// How far an agent can walk straight from `from` toward `from + travel`. The walk follows the ground's height.
    XG_METHOD() Result<NavHit> CastRay(Vec3 from, Vec3 travel, StringView kind = {}) {
        NavHit hit;
        XG_TRY(table->castRay(id, kind, from, travel, &hit));
        return hit;
    }

    /// Builds the meshes for the level as it now is, which the next step or query would otherwise stop to do.
    XG_METHOD() Result<> Bake() { return Check(table->bake(id)); }

    /// Moves the agents, except those for which `isRemote` is true. An Engine calls it in each tick, before physics.
    Result<> Step(float seconds, FunctionRef<bool(Entity)> isRemote = {}) {
        return Check(table->step(id, seconds, isRemote));
    }
    /// Draws the meshes, the links and the agents' paths.
    Result<> DrawDebug(DebugDraw& lines) { return Check(table->draw(id, &lines)); }
    /// Tells of names that the project lacks, and of links and agents that are not on a mesh.
    Result<> CheckLevel(FunctionRef<void(StringView)> warn) { return Check(table->check(id, warn)); }
    /// The present meshes, as a file NAME.navmesh for NavigationDesc::cookedFolder. Empty when there are none.
    Result<Array<uint8_t>> Cook() {
        Array<uint8_t> file;
        XG_TRY(table->cook(id, &file));
        return file;
    }
    NavStatistics Statistics() const {
        NavStatistics statistics;
        table->statistics(id, &statistics);
        return statistics;
    }
    /// The snapshotter must be destroyed first.
    Result<> AddSectionTo(Snapshotter& snapshotter) { return Check(table->addSection(id, snapshotter.Id())); }

private:
    explicit Navigation(ecs::WorldId home) : world(home) {}

    /// Drops the agent's earlier order, so that a script never takes the old status for the new order's.
    Result<NavAgent*> Order(Entity entity, NavStatus status) {
        NavAgent* agent = ecs::Entities(world).Get<NavAgent>(entity);
        if (!agent) return Fail(Code::InvalidArgument, "entity {} has no NavAgent", entity);
        agent->hasGoal = false;
        agent->target = {};
        if (agent->status != NavStatus::Jumping && agent->status != NavStatus::OffMesh) agent->status = status;
        return agent;
    }

    Module library;
    const NavigationTable* table = nullptr;
    NavigationId id{};
    ecs::WorldId world{};
};

} // namespace xg

#include <xg/navigation/navigation.generated.h>
