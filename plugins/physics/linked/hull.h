#pragma once

#include <xg/base/array.h>
#include <xg/math/vector.h>

namespace xg::physics {

/// The triangles of the convex hull, three corners each. Empty when the points lie in one plane.
Array<Vec3> HullOf(Span<const Vec3> points);

} // namespace xg::physics
