// One agent: where it is on its mesh, its path, and how it wants to move. It never touches the world.
#pragma once

#include "search.h"
#include "walker_state.h"

#include <DetourLocalBoundary.h>

namespace xg::navigation {

/// What an agent's velocity is given to.
enum class Drive : uint8_t { Nothing, Transform, Character, Body };

/// What the world says of an agent in this step.
struct Orders {
    NavAgent agent;
    Drive drive = Drive::Transform;
    const Surface* surface = nullptr; ///< null when its kind is unknown
    uint32_t kind = 0;
    Vec3 feet;
    float radius = 0, gravity = 0;
    bool isGrounded = true;
    bool hasGoal = false;
    Vec3 goal;
    float stopDistance = 0;
    Vec3 bodyVelocity;
};

struct Walker : WalkerState {
    /// Catches up with the surface, the entity's place and its goal.
    void Prepare(Probe& probe, float seconds);
    bool IsSearchDue() const;
    /// Gives how many polygons it visited.
    size_t Plan(Probe& probe, Search& search);
    /// Sets `wish`, or arrives, or takes off.
    void Steer(Probe& probe, float seconds);
    void Rest();
    /// Sets `move`, from `velocity` and `push`.
    void Move(Probe& probe, float seconds);

    /// The walls near it, which depend only on the surface and on its state.
    const dtLocalBoundary& Walls(Probe& probe);
    bool IsOnMesh() const { return !corridor.empty(); }
    NavStatus Status() const;

    Corridor corridor; ///< empty while it is off the mesh

    // Of this step only.
    Orders orders;
    bool isPresent = false;
    Vec3 push; ///< a displacement, out of other agents
    Vec3 move; ///< level velocity
    float leap = 0;

private:
    void FollowSurface(Probe& probe);
    void FollowEntity(Probe& probe, float seconds);
    void FollowGoal();
    void DropPath();
    void LeaveMesh();
    void TakeOff();
    void Fly(float seconds);

    std::unique_ptr<dtLocalBoundary> walls;
};

/// How far an agent looks for walls and for others, in its radii.
inline constexpr float kSightRadii = 12;

} // namespace xg::navigation
