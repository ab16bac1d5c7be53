// A finely divided wall hides as much as a plain one, and should cost as little.
#include "resources/occluder_shape.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace xg::render {
namespace {

constexpr size_t kSmallestPatch = 16, kLargestPatch = 1 << 17, kLongestOutline = 128;

/// A plane across an axis, and the side that its triangles face.
struct PatchPlane {
    int axis = 0;
    float offset = 0;
    bool facesForward = true;

    Vec2 Flatten(Vec3 point) const { return {point[(axis + 1) % 3], point[(axis + 2) % 3]}; }
    Vec3 Raise(float x, float y) const {
        Vec3 point;
        point[axis] = offset;
        point[(axis + 1) % 3] = x;
        point[(axis + 2) % 3] = y;
        return point;
    }
    friend auto operator<=>(const PatchPlane&, const PatchPlane&) = default;
};

struct OutlineEdge {
    Vec2 left, right;
    int winding = 0; ///< how the number of triangles over a point changes as the point crosses it

    float HeightAt(float x) const { return left.y + (right.y - left.y) * ((x - left.x) / (right.x - left.x)); }
    auto Key() const { return std::tuple(left.y, right.y, left.x, right.x); }
};

/// The edges that no neighbour cancels, without the upright ones. Level edges in a row become one.
std::vector<OutlineEdge> OutlineOf(const PatchPlane& plane, const std::vector<TriangleCorners>& patch) {
    std::vector<OutlineEdge> edges, outline;
    for (const TriangleCorners& corners : patch) {
        for (size_t corner = 0; corner < 3; ++corner) {
            const Vec2 from = plane.Flatten(corners[corner]), to = plane.Flatten(corners[(corner + 1) % 3]);
            if (from.x < to.x) edges.push_back({from, to, 1});
            if (to.x < from.x) edges.push_back({to, from, -1});
        }
    }
    std::sort(edges.begin(), edges.end(), [](const OutlineEdge& a, const OutlineEdge& b) { return a.Key() < b.Key(); });
    for (size_t next = 0; next < edges.size();) {
        OutlineEdge edge = edges[next];
        for (++next; next < edges.size() && edges[next].Key() == edge.Key(); ++next)
            edge.winding += edges[next].winding;
        if (edge.winding == 0) continue;
        const bool continues = !outline.empty() && outline.back().right == edge.left &&
                               outline.back().left.y == edge.left.y && edge.right.y == edge.left.y &&
                               outline.back().winding == edge.winding;
        if (continues) {
            outline.back().right = edge.right;
        } else {
            outline.push_back(edge);
        }
    }
    return outline;
}

/// Cuts the inside of the outline into upright strips. Gives nothing if the outline crosses itself.
std::vector<TriangleCorners> FillOutline(const PatchPlane& plane, const std::vector<OutlineEdge>& outline) {
    std::vector<float> cuts;
    for (const OutlineEdge& edge : outline) cuts.insert(cuts.end(), {edge.left.x, edge.right.x});
    std::sort(cuts.begin(), cuts.end());
    cuts.erase(std::unique(cuts.begin(), cuts.end()), cuts.end());

    std::vector<TriangleCorners> filled;
    const auto add = [&](Vec3 a, Vec3 b, Vec3 c) {
        filled.push_back(plane.facesForward ? TriangleCorners{a, b, c} : TriangleCorners{a, c, b});
    };
    std::vector<std::tuple<float, float, int>> crossings;
    for (size_t cut = 1; cut < cuts.size(); ++cut) {
        const float left = cuts[cut - 1], right = cuts[cut];
        crossings.clear();
        for (const OutlineEdge& edge : outline) {
            if (edge.left.x > left || edge.right.x < right) continue;
            const float rightHeight = edge.right.x == right ? edge.right.y : edge.HeightAt(right);
            if (!IsFinite(Vec3{edge.HeightAt(left), rightHeight, 0})) return {};
            crossings.emplace_back(edge.HeightAt(left), rightHeight, edge.winding);
        }
        std::sort(crossings.begin(), crossings.end());
        int cover = 0;
        for (size_t index = 1; index < crossings.size(); ++index) {
            const auto [lowLeft, lowRight, winding] = crossings[index - 1];
            const float highLeft = std::get<0>(crossings[index]), highRight = std::get<1>(crossings[index]);
            if (highRight < lowRight) return {};
            cover += winding;
            if (cover == 0) continue;
            add(plane.Raise(left, lowLeft), plane.Raise(right, lowRight), plane.Raise(right, highRight));
            add(plane.Raise(left, lowLeft), plane.Raise(right, highRight), plane.Raise(left, highLeft));
        }
    }
    return filled;
}

} // namespace

void MergeFlatPatches(std::vector<TriangleCorners>& triangles) {
    std::map<PatchPlane, std::vector<TriangleCorners>> patches;
    std::erase_if(triangles, [&](const TriangleCorners& corners) {
        const auto& [a, b, c] = corners;
        for (int axis = 0; axis < 3; ++axis) {
            if (a[axis] != b[axis] || a[axis] != c[axis]) continue;
            patches[{axis, a[axis], Cross(b - a, c - a)[axis] > 0}].push_back(corners);
            return true;
        }
        return false;
    });
    for (auto& [plane, patch] : patches) {
        if (patch.size() >= kSmallestPatch && patch.size() <= kLargestPatch) {
            const std::vector<OutlineEdge> outline = OutlineOf(plane, patch);
            std::vector<TriangleCorners> filled;
            if (outline.size() <= kLongestOutline) filled = FillOutline(plane, outline);
            if (!filled.empty() && filled.size() < patch.size()) patch = std::move(filled);
        }
        triangles.insert(triangles.end(), patch.begin(), patch.end());
    }
}

} // namespace xg::render
