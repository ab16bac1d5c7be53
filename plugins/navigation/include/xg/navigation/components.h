// What finds its way, and what it finds its way around. Each also needs a Transform. See docs/navigation.md.
#pragma once

#include <xg/base/growth.h>
#include <xg/math/vector.h>
#include <xg/reflect/annotations.h>

namespace xg {

XG_ENUM() enum class NavStatus : uint8_t {
    Idle,    ///< it has no goal
    Moving,  ///< it is on its way, or waits for its path
    Jumping, ///< it is crossing a NavLink
    Arrived, ///< it has reached its goal
    Blocked, ///< it is as near to its goal as it can get, and goes on if a way opens
    OffMesh, ///< there is no navigation mesh near its feet
};

/// Walks to a goal, around walls and other agents. It steers the entity's Character, or else its dynamic RigidBody, or
/// else its Transform.
XG_STRUCT() struct NavAgent {
    /// The name of one of the project's kinds. Empty means the narrowest that its Character fits, or else the first.
    XG_FIELD() Text kind;
    XG_FIELD(range=(0, 1000)) float speed = 3.5f;          ///< in metres a second
    XG_FIELD(range=(0.01, 10000)) float acceleration = 20; ///< in metres a second, each second
    /// In radians a second, to point its -Z, or a model's +Z, the way that it goes. Zero leaves it unturned.
    XG_FIELD(range=(0, 1000)) float turnSpeed = 10;
    XG_FIELD(range=(0, 1000)) float stopDistance = 0.1f; ///< it has arrived when this much of its path is left
    XG_FIELD(range=(-100, 100)) float lift = 0;          ///< how far its Transform is above its feet
    XG_FIELD() bool avoids = true;                      ///< when false, it walks on and other agents make way
    XG_FIELD() bool steers = true;                      ///< when false, the game moves it, as `velocity` advises

    // What the game asks for.
    XG_FIELD() bool hasGoal = false; ///< it goes to `goal` only while this is true
    XG_FIELD() Vec3 goal;            ///< in world space
    XG_FIELD() Entity target;        ///< an entity to follow, in place of `goal`

    // What the latest step found.
    XG_FIELD(meta=Replicated) NavStatus status = NavStatus::Idle;
    XG_FIELD() bool partial = false; ///< the goal cannot be reached, so its path ends short of it
    XG_FIELD() Vec3 velocity;        ///< level, and in world space
    XG_FIELD() Entity link;          ///< the NavLink that it is crossing
    Reserved<32> reserved{};
};

/// Cuts a box out of the navigation mesh: a door, a crate, a parked cart. It may move, and be turned on and off. Its
/// Collider and those of its children are no part of the level.
XG_STRUCT() struct NavObstacle {
    XG_FIELD() bool enabled = true;
    XG_FIELD() Vec3 size; ///< zero means the box around its Collider and those below it, or else one metre
    XG_FIELD() Vec3 offset;
    Reserved<16> reserved{};
};

/// Marks the ground inside a box as one of the project's areas, which has its own cost.
XG_STRUCT() struct NavArea {
    XG_FIELD() Text name;
    XG_FIELD() bool enabled = true;
    XG_FIELD() Vec3 size = {1, 1, 1};
    XG_FIELD() Vec3 offset;
    Reserved<16> reserved{};
};

/// A jump between two places on the navigation mesh, at any distance. Both are in the entity's own space.
XG_STRUCT() struct NavLink {
    XG_FIELD() bool enabled = true;
    XG_FIELD() Vec3 from;
    XG_FIELD() Vec3 to = {0, 0, -2};
    XG_FIELD() bool bothWays = true;
    XG_FIELD(range=(0.01, 100)) float height = 0.5f; ///< of the top of the jump, above its higher end
    XG_FIELD(range=(0.01, 1000)) float cost = 1;     ///< of each metre of it; a metre of plain ground costs 1
    Reserved<16> reserved{};
};

XG_STRUCT(unregistered) struct NavAreaCost {
    XG_FIELD() String name;
    XG_FIELD(range=(0.01, 1000)) float cost = 1; ///< of each metre; a metre of plain ground costs 1
    XG_FIELD() bool blocked = false;            ///< agents keep out, as from an obstacle
    ReservedOwning<16> reserved{};
};

/// A size of agent. Each has a mesh of its own. The defaults are those of a Character.
XG_STRUCT(unregistered) struct NavKind {
    XG_FIELD() String name;
    XG_FIELD(range=(0.02, 50)) float radius = 0.35f;
    XG_FIELD(range=(0.02, 200)) float height = 1.8f;
    XG_FIELD(range=(0, 100)) float stepHeight = 0.35f;
    XG_FIELD(range=(0, 1.4)) float maxSlope = 0.8f; ///< in radians
    /// The mesh's precision, from a sixteenth of the radius to twice it. Zero means a third of it.
    XG_FIELD(range=(0, 100)) float cellSize = 0;
    XG_FIELD() bool jumps = true;        ///< whether it takes NavLinks
    XG_FIELD() Array<NavAreaCost> areas; ///< those of the project's areas that cost something else for this kind
    ReservedOwning<32> reserved{};
};

/// The "navigation" of project.json.
XG_STRUCT(unregistered) struct NavigationConfig {
    XG_FIELD() bool enabled = false;
    XG_FIELD() Array<NavKind> kinds;         ///< with none, there is one that has the defaults
    XG_FIELD() Array<NavAreaCost> areas;     ///< where two overlap, the later in this list counts
    XG_FIELD() Array<uint8_t> ignoredLayers; ///< colliders on these physics layers are no part of the level
    /// How many polygons the agents' searches may visit in a tick. Agents that are left over wait for the next.
    XG_FIELD(range=(1, 100000000)) uint32_t searchBudget = 8192;
};

} // namespace xg

#include <xg/navigation/components.generated.h>
