// The triangles of a primitive that are worth drawing into an OcclusionBuffer.
#pragma once

#include <xg/assets/mesh.h>

#include <array>
#include <vector>

namespace xg::render {

using TriangleCorners = std::array<Vec3, 3>;

/// Part of the real surface, and never more than it. The largest triangles come first.
class OccluderShape {
public:
    static constexpr size_t kMaxTriangles = 4096;

    OccluderShape() = default;
    OccluderShape(Span<const Vertex> vertices, Span<const uint32_t> indices);

    /// How many triangles have at least this area. None if they would leave out most of the surface.
    uint32_t CountFrom(float area) const;
    Span<const TriangleCorners> Largest(uint32_t count) const { return {triangles.data(), count}; }
    float AreaOfLargest(uint32_t count) const { return count > 0 ? areasSoFar[count - 1] : 0; }

private:
    std::vector<TriangleCorners> triangles;
    std::vector<float> areas, areasSoFar;
    float wholeArea = 0;
};

/// Where many triangles lie in one plane across an axis, puts a few in their place that cover the same points.
void MergeFlatPatches(std::vector<TriangleCorners>& triangles);

} // namespace xg::render
