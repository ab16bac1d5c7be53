#pragma once

#include "jolt.h"

namespace xg::physics {

/// A body's restitution during its jerk, below any that a collider may have. A bounce would throw a ball ahead of it.
inline constexpr float kNoBounce = -FLT_MAX;

} // namespace xg::physics
