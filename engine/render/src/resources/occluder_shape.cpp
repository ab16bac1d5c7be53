#include "resources/occluder_shape.h"

#include <algorithm>
#include <functional>

namespace xg::render {

OccluderShape::OccluderShape(Span<const Vertex> vertices, Span<const uint32_t> indices) {
    std::vector<TriangleCorners> all;
    all.reserve(indices.size() / 3);
    for (size_t first = 0; first + 2 < indices.size(); first += 3) {
        const auto corner = [&](size_t index) { return vertices[indices[first + index]].position; };
        if (IsFinite(corner(0) + corner(1) + corner(2))) all.push_back({corner(0), corner(1), corner(2)});
    }
    MergeFlatPatches(all);

    std::vector<std::pair<float, uint32_t>> bySize;
    for (uint32_t index = 0; index < all.size(); ++index) {
        const auto& [a, b, c] = all[index];
        const float area = Length(Cross(b - a, c - a)) / 2;
        if (!(area > 0 && area < kInfinity)) continue;
        bySize.emplace_back(area, index);
        wholeArea += area;
    }
    if (bySize.size() > kMaxTriangles) {
        std::nth_element(bySize.begin(), bySize.begin() + kMaxTriangles, bySize.end(), std::greater());
        bySize.resize(kMaxTriangles);
    }
    std::sort(bySize.begin(), bySize.end(), std::greater());
    float sum = 0;
    for (const auto& [area, index] : bySize) {
        sum += area;
        triangles.push_back(all[index]);
        areas.push_back(area);
        areasSoFar.push_back(sum);
    }
}

uint32_t OccluderShape::CountFrom(float area) const {
    const auto end = std::upper_bound(areas.begin(), areas.end(), area, std::greater());
    const auto count = static_cast<uint32_t>(end - areas.begin());
    return AreaOfLargest(count) * 4 >= wholeArea ? count : 0;
}

} // namespace xg::render
