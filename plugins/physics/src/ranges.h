// What Jolt may be given. Components and saved records pass the same checks.
#pragma once

#include "jolt.h"
#include "records.h"

namespace xg::physics {

/// Whether its pose, velocities and forces are in range. These are what a step changes.
bool MovesInRange(const BodyRecord& record);
Result<> CheckRanges(const BodyRecord& record);
Result<> CheckRanges(const Joint& joint);

/// Whether it is a direction, within what rounding does to one.
inline bool IsUnit(Vec3 v) { return Abs(LengthSquared(v) - 1) < 0.01f; }
/// For what is computed from places that are in range, such as a centre of mass or the distance between two.
inline constexpr float kFarthestDerived = 1e10f;

} // namespace xg::physics
