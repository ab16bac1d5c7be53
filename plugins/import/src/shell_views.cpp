#include "shell_views.h"

#include <algorithm>
#include <cmath>

namespace xg::importer {
namespace {

constexpr int kSide = 40, kViews = 6, kPixels = kSide * kSide;
constexpr uint32_t kNoShell = UINT32_MAX;

/// The depth is in z, and the nearest has the greatest.
void DrawTriangle(Vec3 a, Vec3 b, Vec3 c, uint32_t shell, float* depths, uint32_t* picture) {
    const auto turn = [](Vec3 p, Vec3 q, Vec3 r) { return (q.x - p.x) * (r.y - p.y) - (q.y - p.y) * (r.x - p.x); };
    const float whole = turn(a, b, c);
    if (whole == 0) return;
    const Vec3 low = Min(a, Min(b, c)), high = Max(a, Max(b, c));
    for (int y = Max(int(std::ceil(low.y)), 0); y <= Min(int(std::floor(high.y)), kSide - 1); ++y) {
        for (int x = Max(int(std::ceil(low.x)), 0); x <= Min(int(std::floor(high.x)), kSide - 1); ++x) {
            const Vec3 at{float(x), float(y), 0};
            const Vec3 weights = Vec3{turn(b, c, at), turn(c, a, at), turn(a, b, at)} / whole;
            const float depth = Dot(weights, Vec3{a.z, b.z, c.z});
            if (weights.x < 0 || weights.y < 0 || weights.z < 0 || depth <= depths[y * kSide + x]) continue;
            depths[y * kSide + x] = depth;
            picture[y * kSide + x] = shell;
        }
    }
}

} // namespace

ShellViews::ShellViews(Span<const Vertex> allVertices, Span<const uint32_t> places, Span<const uint32_t> indices)
    : vertices(allVertices), shells(places.begin(), places.end()) {
    const auto rootOf = [this](uint32_t vertex) {
        while (shells[vertex] != vertex) {
            shells[vertex] = shells[shells[vertex]];
            vertex = shells[vertex];
        }
        return vertex;
    };
    for (size_t at = 0; at < indices.size(); ++at) {
        const uint32_t one = rootOf(indices[at]), other = rootOf(indices[at / 3 * 3]);
        shells[Max(one, other)] = Min(one, other);
    }
    for (uint32_t vertex = 0; vertex < shells.size(); ++vertex) shells[vertex] = rootOf(vertex);

    Box box;
    for (const Vertex& vertex : vertices) box = Merge(box, vertex.position);
    const Vec3 size = box.max - box.min;
    pixel = Max(size.x, Max(size.y, size.z)) / kSide;
    corner = box.min + Vec3{pixel, pixel, pixel} / 2;
    const bool hasSeveral = std::ranges::any_of(shells, [this](uint32_t shell) { return shell != shells[0]; });
    if (hasSeveral && pixel > 1e-20f && pixel < 1e20f) original = Draw(indices);
}

std::vector<uint32_t> ShellViews::Draw(Span<const uint32_t> indices) const {
    std::vector<uint32_t> pictures(size_t{kViews} * kPixels, kNoShell);
    for (int view = 0; view < kViews; ++view) {
        std::vector<float> depths(kPixels, -kInfinity);
        const auto place = [&](size_t index) {
            const Vec3 at = (vertices[indices[index]].position - corner) / pixel;
            return Vec3{at[(view + 1) % 3], at[(view + 2) % 3], view < 3 ? at[view] : -at[view - 3]};
        };
        for (size_t first = 0; first < indices.size(); first += 3)
            DrawTriangle(place(first), place(first + 1), place(first + 2), shells[indices[first]], depths.data(),
                         &pictures[size_t(view) * kPixels]);
    }
    return pictures;
}

float ShellViews::WidestChange(Span<const uint32_t> indices) const {
    if (original.empty()) return 0;
    const std::vector<uint32_t> pictures = Draw(indices);
    // For each pixel, the side of the largest changed square that ends there.
    std::vector<int> squares(pictures.size());
    int widest = 1;
    for (size_t at = 0; at < pictures.size(); ++at) {
        if (pictures[at] == original[at] || pictures[at] == kNoShell || original[at] == kNoShell) continue;
        const bool atEdge = at % kSide == 0 || at % kPixels < kSide;
        squares[at] = 1 + (atEdge ? 0 : Min(squares[at - 1], Min(squares[at - kSide], squares[at - kSide - 1])));
        widest = Max(widest, squares[at]);
    }
    return float(widest - 1) * pixel;
}

} // namespace xg::importer
