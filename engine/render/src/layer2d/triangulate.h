#pragma once

#include <xg/base/span.h>
#include <xg/math/vector.h>

#include <vector>

namespace xg::render {

/// Twice the area. It is positive when the points turn from X towards Y.
float TwiceSignedArea(Span<const Vec2> polygon);

/// Appends three indices for each triangle of a polygon of three points or more. One whose sides cross gets triangles
/// too, though not the right ones.
void Triangulate(Span<const Vec2> polygon, std::vector<uint32_t>& indices);

} // namespace xg::render
