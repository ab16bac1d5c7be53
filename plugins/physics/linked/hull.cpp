// Quickhull. Jolt has one too, but tools must work without the physics module.
#include "hull.h"

#include <algorithm>
#include <array>
#include <set>
#include <vector>

namespace xg::physics {
namespace {

constexpr int kMostCorners = 256; // as in the simulation's hulls

class HullBuilder {
public:
    explicit HullBuilder(Span<const Vec3> given) : points(given) {}

    Array<Vec3> Build() {
        if (points.empty() || !Begin()) return {};
        for (int corners = 4; corners < kMostCorners; ++corners) {
            const Face& face = *std::ranges::max_element(faces, {}, &Face::farthestHeight);
            if (face.outside.empty()) break;
            Include(face.farthest);
        }
        Array<Vec3> triangles;
        for (const Face& face : faces)
            for (const uint32_t corner : face.corners) triangles.Push(points[corner]);
        return triangles;
    }

private:
    struct Face {
        std::array<uint32_t, 3> corners{};
        Vec3 normal;
        std::vector<uint32_t> outside;
        uint32_t farthest = 0;
        float farthestHeight = 0;
    };

    Face MakeFace(uint32_t a, uint32_t b, uint32_t c) const {
        const Vec3 area = Cross(points[b] - points[a], points[c] - points[a]);
        return {{a, b, c}, Length(area) > 0 ? area / Length(area) : Vec3{}};
    }
    float HeightOver(const Face& face, uint32_t point) const {
        return Dot(face.normal, points[point] - points[face.corners[0]]);
    }
    template <class Measure>
    uint32_t Greatest(Measure measure) const {
        return static_cast<uint32_t>(std::ranges::max_element(points, {}, measure) - points.begin());
    }

    /// Makes the first tetrahedron, if there is one.
    bool Begin() {
        const uint32_t a = Greatest([&](Vec3 p) { return LengthSquared(p - points[0]); });
        const uint32_t b = Greatest([&](Vec3 p) { return LengthSquared(p - points[a]); });
        const uint32_t c = Greatest([&](Vec3 p) { return LengthSquared(Cross(p - points[a], points[b] - points[a])); });
        const Face base = MakeFace(a, b, c);
        const uint32_t d = Greatest([&](Vec3 p) { return Abs(Dot(base.normal, p - points[a])); });
        tolerance = 1e-4f * Distance(points[a], points[b]);
        if (!(Abs(HeightOver(base, d)) > tolerance)) return false;
        faces = {base, MakeFace(a, c, b)};
        for (uint32_t point = 0; point < points.size(); ++point) orphans.push_back(point);
        Include(d);
        return true;
    }

    /// Replaces the faces that the point sees with a fan from their rim.
    void Include(uint32_t apex) {
        std::set<std::pair<uint32_t, uint32_t>> edges;
        const auto isSeen = [&](const Face& face) { return HeightOver(face, apex) > tolerance / 16; };
        for (const Face& face : faces) {
            if (!isSeen(face)) continue;
            for (size_t at = 0; at < 3; ++at) edges.emplace(face.corners[at], face.corners[(at + 1) % 3]);
            orphans.insert(orphans.end(), face.outside.begin(), face.outside.end());
        }
        std::erase_if(faces, isSeen);
        for (const auto& [from, to] : edges)
            if (!edges.contains({to, from})) faces.push_back(MakeFace(from, to, apex));
        for (const uint32_t point : std::exchange(orphans, {})) Adopt(point);
    }

    /// Gives the point to a face that it is outside of, trying the newest first.
    void Adopt(uint32_t point) {
        for (size_t index = faces.size(); index-- > 0;) {
            Face& face = faces[index];
            const float height = HeightOver(face, point);
            if (height <= tolerance) continue;
            face.outside.push_back(point);
            if (height > face.farthestHeight) {
                face.farthest = point;
                face.farthestHeight = height;
            }
            return;
        }
    }

    Span<const Vec3> points;
    float tolerance = 0;
    std::vector<Face> faces;
    std::vector<uint32_t> orphans;
};

} // namespace

Array<Vec3> HullOf(Span<const Vec3> points) { return HullBuilder(points).Build(); }

} // namespace xg::physics
