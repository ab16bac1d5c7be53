#include "triangulate.h"

#include <algorithm>

namespace xg::render {
namespace {

float TurnAt(Vec2 from, Vec2 corner, Vec2 to) {
    return (corner.x - from.x) * (to.y - from.y) - (corner.y - from.y) * (to.x - from.x);
}

/// Cuts off one corner after another. A corner can go when no other lies in its triangle, and only dents can.
class EarCutter {
public:
    explicit EarCutter(Span<const Vec2> polygon) : points(polygon), winding(TwiceSignedArea(polygon) < 0 ? -1 : 1) {
        const auto count = static_cast<uint32_t>(points.size());
        for (uint32_t index = 0; index < count; ++index)
            links.push_back({(index + count - 1) % count, (index + 1) % count});
        for (uint32_t index = 0; index < count; ++index)
            if (Turn(index) <= 0) dents.push_back(index);
        std::ranges::sort(dents, {}, [&](uint32_t index) { return points[index].x; });
    }

    void CutAll(std::vector<uint32_t>& indices) {
        uint32_t corner = 0;
        bool crossesItself = false;
        for (size_t left = points.size(), tried = 0; left >= 3;) {
            const Link link = links[corner];
            crossesItself |= tried > left;
            if (!crossesItself && left > 3 && !IsEar(corner)) {
                corner = link.next;
                ++tried;
                continue;
            }
            indices.insert(indices.end(), {link.previous, corner, link.next});
            links[link.previous].next = link.next;
            links[link.next].previous = link.previous;
            links[corner].isCut = true;
            corner = links[link.next].next; // skipping one keeps the triangles small
            --left;
            tried = 0;
        }
    }

private:
    struct Link {
        uint32_t previous, next;
        bool isCut = false;
    };

    float Turn(uint32_t corner) const {
        return TurnAt(points[links[corner].previous], points[corner], points[links[corner].next]) * winding;
    }

    bool IsEar(uint32_t corner) const {
        const float turn = Turn(corner);
        if (turn <= 0) return turn == 0;
        const Vec2 a = points[links[corner].previous], b = points[corner], c = points[links[corner].next];
        const auto xOf = [&](uint32_t index) { return points[index].x; };
        const auto first = std::ranges::lower_bound(dents, std::min({a.x, b.x, c.x}), {}, xOf);
        const auto last = std::ranges::upper_bound(dents, std::max({a.x, b.x, c.x}), {}, xOf);
        return std::none_of(first, last, [&](uint32_t dent) {
            const Vec2 p = points[dent];
            if (links[dent].isCut || p == a || p == b || p == c) return false;
            return TurnAt(a, b, p) * winding >= 0 && TurnAt(b, c, p) * winding >= 0 && TurnAt(c, a, p) * winding >= 0;
        });
    }

    Span<const Vec2> points;
    float winding;
    std::vector<Link> links;
    std::vector<uint32_t> dents; ///< from left to right
};

} // namespace

float TwiceSignedArea(Span<const Vec2> polygon) {
    double sum = 0;
    for (size_t index = 2; index < polygon.size(); ++index)
        sum += TurnAt(polygon[0], polygon[index - 1], polygon[index]);
    return static_cast<float>(sum);
}

void Triangulate(Span<const Vec2> polygon, std::vector<uint32_t>& indices) { EarCutter(polygon).CutAll(indices); }

} // namespace xg::render
