// What a snapshot holds of an agent, beside its component.
#pragma once

#include <xg/math/vector.h>
#include <xg/reflect/annotations.h>

namespace xg::navigation {

XG_STRUCT(unregistered) struct WalkerState {
    XG_FIELD() Entity entity;
    XG_FIELD() uint64_t surfaceStamp = 0; ///< of the surface that its polygons belong to
    XG_FIELD() uint32_t kind = 0;
    XG_FIELD() uint32_t corridorLength = 0; ///< set only in a snapshot
    XG_FIELD() uint32_t steps = 0;

    XG_FIELD() Vec3 feet;     ///< where the entity was left or last seen
    XG_FIELD() Vec3 position; ///< on the mesh, in the first polygon of its corridor
    XG_FIELD() Vec3 velocity;
    XG_FIELD() Vec3 wish;              ///< the velocity that it would take if it were alone
    XG_FIELD() float stalled = 0;      ///< seconds for which it has made little way, less those since
    XG_FIELD() bool isDriving = false; ///< it has set its body moving

    // Its order.
    XG_FIELD() bool hasGoal = false;
    XG_FIELD() Vec3 goal;
    XG_FIELD() float stopDistance = 0;
    XG_FIELD() bool needsSearch = false;
    XG_FIELD() bool isStale = false; ///< the surface has changed since its search
    XG_FIELD() uint32_t waited = 0;  ///< steps, for a search
    XG_FIELD() float sinceSearch = 0;
    XG_FIELD() bool rests = false; ///< it is Arrived or Blocked
    XG_FIELD() Vec3 restingPlace;

    // Its path, as far as the next jump.
    XG_FIELD() bool hasPath = false;
    XG_FIELD() bool isPartial = false;
    XG_FIELD() Vec3 end;
    XG_FIELD() Entity link;
    XG_FIELD() Vec3 landing;
    XG_FIELD() float jumpHeight = 0;

    XG_FIELD() bool isJumping = false;
    XG_FIELD() Vec3 takeOff;
    XG_FIELD() float jumpTime = 0;

    /// Where it last looked for the walls around it.
    XG_FIELD() uint64_t wallPolygon = 0;
    XG_FIELD() Vec3 wallCenter;
};

} // namespace xg::navigation

#include "walker_state.generated.h"
