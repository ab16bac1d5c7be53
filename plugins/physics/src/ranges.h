// What Jolt may be given. Components and saved records pass the same checks.
#pragma once

#include "details.h"

namespace xg::physics {

/// Whether its pose, velocities and forces are in range. These are what a step changes.
bool MovesInRange(const BodyRecord& record);
Result<> CheckRanges(const BodyRecord& record, const SharedDetails& details = {});
Result<> CheckRanges(const Joint& joint);

/// In metres and radians a second. Faster bodies are slowed, with a warning.
inline constexpr float kFastest = 1e6f, kFastestSpin = 1e5f;
inline bool IsAtSpeedLimit(const RigidBody& body) {
    return LengthSquared(body.velocity) > 0.98f * kFastest * kFastest ||
           LengthSquared(body.angularVelocity) > 0.98f * kFastestSpin * kFastestSpin;
}

/// Whether it is a direction, within what rounding does to one.
inline bool IsUnit(Vec3 v) { return Abs(LengthSquared(v) - 1) < 0.01f; }
/// For what is computed from places that are in range, such as a centre of mass or the distance between two.
inline constexpr float kFarthestDerived = 1e10f;

} // namespace xg::physics
