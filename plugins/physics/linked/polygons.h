// Cuts a polygon into convex pieces: ears are clipped, and then joined again for as long as they stay convex.
#pragma once

#include "pieces.h"

#include <map>

namespace xg::physics {

class PolygonCutter {
public:
    static constexpr size_t kMostCorners = 1024;

    /// Appends nothing for one that has no area.
    static Result<> Cut(Span<const Vec2> corners, std::vector<Piece>& pieces) {
        if (corners.size() > kMostCorners)
            return Fail(Code::InvalidArgument, "a polygon has at most {} corners, not {}", kMostCorners,
                        corners.size());
        if (!std::ranges::all_of(corners, [](Vec2 corner) { return LengthSquared(corner) < 1e18f; }))
            return Fail(Code::InvalidArgument, "a corner of the polygon is not finite");
        PolygonCutter cutter(corners);
        if (cutter.points.size() < 3) return {};
        if (cutter.SidesCross() || !cutter.ClipEars())
            return Fail(Code::InvalidArgument, "the sides of the polygon cross");
        cutter.JoinEars();
        for (const Loop& loop : cutter.loops) {
            if (loop.empty()) continue;
            Piece& piece = pieces.emplace_back();
            piece.count = static_cast<uint32_t>(loop.size());
            for (size_t at = 0; at < loop.size(); ++at) piece.corners[at] = cutter.points[loop[at]];
        }
        return {};
    }

private:
    using Loop = std::vector<size_t>;

    /// Above zero for a left turn. Doubles keep its sign exact.
    static double Turn(Vec2 a, Vec2 b, Vec2 c) {
        return (double(b.x) - a.x) * (double(c.y) - a.y) - (double(b.y) - a.y) * (double(c.x) - a.x);
    }

    /// Leaves out corners that repeat or do not turn, and puts the rest anticlockwise.
    explicit PolygonCutter(Span<const Vec2> corners) : points(corners.begin(), corners.end()) {
        for (size_t at = 0, kept = 0; points.size() >= 3 && kept < points.size();) {
            const size_t count = points.size();
            at %= count;
            if (Turn(points[(at + count - 1) % count], points[at], points[(at + 1) % count]) == 0) {
                points.erase(points.begin() + static_cast<ptrdiff_t>(at));
                kept = 0;
            } else {
                ++at;
                ++kept;
            }
        }
        double area = 0;
        for (size_t at = 2; at < points.size(); ++at) area += Turn(points[0], points[at - 1], points[at]);
        if (area < 0) std::ranges::reverse(points);
    }

    bool SidesCross() const {
        for (size_t first = 0; first < points.size(); ++first) {
            for (size_t second = first + 2; second < points.size(); ++second) {
                const Vec2 a = points[first], b = points[first + 1];
                const Vec2 c = points[second], d = points[(second + 1) % points.size()];
                if (Turn(a, b, c) * Turn(a, b, d) < 0 && Turn(c, d, a) * Turn(c, d, b) < 0) return true;
            }
        }
        return false;
    }

    bool HoldsCorner(const Loop& rest, Vec2 a, Vec2 b, Vec2 c) const {
        return std::ranges::any_of(rest, [&](size_t index) {
            const Vec2 p = points[index];
            return p != a && p != b && p != c && Turn(a, b, p) >= 0 && Turn(b, c, p) >= 0 && Turn(c, a, p) >= 0;
        });
    }

    bool ClipEars() {
        Loop rest(points.size());
        for (size_t at = 0; at < rest.size(); ++at) rest[at] = at;
        for (size_t at = 0, misses = 0; rest.size() >= 3; ++at) {
            at %= rest.size();
            const size_t a = rest[(at + rest.size() - 1) % rest.size()], b = rest[at], c = rest[(at + 1) % rest.size()];
            const double turn = Turn(points[a], points[b], points[c]);
            if (turn < 0 || (turn > 0 && HoldsCorner(rest, points[a], points[b], points[c]))) {
                if (++misses > rest.size()) return false;
                continue;
            }
            if (turn > 0) loops.push_back({a, b, c});
            rest.erase(rest.begin() + static_cast<ptrdiff_t>(at));
            misses = 0;
        }
        return true;
    }

    bool IsPiece(const Loop& loop) const {
        const auto point = [&](size_t at) { return points[loop[at % loop.size()]]; };
        for (size_t at = 0; at < loop.size(); ++at)
            if (Turn(point(at), point(at + 1), point(at + 2)) < 0) return false;
        return loop.size() <= Piece::kMostCorners;
    }

    void JoinEars() {
        std::map<std::pair<size_t, size_t>, size_t> owners; // by side
        const auto claim = [&](size_t index) {
            const Loop& loop = loops[index];
            for (size_t at = 0; at < loop.size(); ++at) owners[{loop[at], loop[(at + 1) % loop.size()]}] = index;
        };
        for (size_t index = 0; index < loops.size(); ++index) claim(index);
        for (const auto& [side, owner] : owners) {
            const auto [from, to] = side;
            const auto other = owners.find({to, from});
            if (from > to || other == owners.end() || other->second == owner) continue;
            Loop joined = loops[owner], added = loops[other->second];
            std::ranges::rotate(joined, std::ranges::find(joined, to));
            std::ranges::rotate(added, std::ranges::find(added, from));
            joined.insert(joined.end(), added.begin() + 1, added.end() - 1);
            if (!IsPiece(joined)) continue;
            loops[other->second].clear();
            loops[owner] = std::move(joined);
            claim(owner);
        }
    }

    std::vector<Vec2> points;
    std::vector<Loop> loops;
};

} // namespace xg::physics
