#include "flat_geometry.h"

namespace xg::physics {
namespace {

constexpr float kRounding2D = 1e-4f;

/// The side of `own` that the other's corners are farthest outside.
Gap WidestSide(const Piece& own, const Piece& other) {
    Gap widest{-kInfinity, {0, 1}};
    for (uint32_t side = 0; side < own.SideCount(); ++side) {
        const Vec2 normal = own.Outward(side);
        float least = kInfinity;
        for (const Vec2 corner : other.Corners()) least = Min(least, Dot(normal, corner - own.corners[side]));
        if (least > widest.distance && normal != Vec2{}) widest = {least, normal};
    }
    return widest;
}

/// The shortest way from a side of `own` to a corner of the other.
Vec2 ShortestWay(const Piece& own, const Piece& other) {
    Vec2 shortest = other.corners[0] - own.corners[0];
    for (uint32_t side = 0; side < own.SideCount(); ++side) {
        const Vec2 along = own.After(side) - own.corners[side];
        const float square = LengthSquared(along);
        for (const Vec2 corner : other.Corners()) {
            const Vec2 offset = corner - own.corners[side];
            const Vec2 way = offset - along * (square > 0 ? Clamp(Dot(offset, along) / square, 0.0f, 1.0f) : 0);
            if (LengthSquared(way) < LengthSquared(shortest)) shortest = way;
        }
    }
    return shortest;
}

/// The side that most nearly faces one way, as x along a surface and y above it.
struct Profile {
    Profile(const Piece& piece, Vec2 facing, Vec2 normal) : sign(Dot(facing, normal)) {
        uint32_t best = 0;
        for (uint32_t at = 1; at < piece.count; ++at)
            if (Dot(piece.corners[at] - piece.corners[best], facing) > 0) best = at;
        const Vec2 tip = piece.corners[best];
        const Vec2 before = piece.corners[(best + piece.count - 1) % piece.count], after = piece.After(best);
        const bool isBefore = Dot(Normalize(before - tip), facing) > Dot(Normalize(after - tip), facing);
        const auto project = [&](Vec2 point) {
            return Vec2{Cross2D(point, normal), Dot(point, normal) + sign * piece.radius};
        };
        left = project(tip);
        right = project(isBefore ? before : after);
        if (left.x > right.x) std::swap(left, right);
    }

    float HeightAt(float x) const {
        if (right.x - left.x < 1e-6f) return sign > 0 ? Max(left.y, right.y) : Min(left.y, right.y);
        return left.y + (right.y - left.y) * Clamp((x - left.x) / (right.x - left.x), 0.0f, 1.0f);
    }

    float sign;
    Vec2 left, right;
};

bool HoldsPoint(const Piece& piece, Vec2 point, float slack) {
    return piece.Bounds().Grown(slack).Overlaps({point, point}) && Measure({{point}}, piece).distance <= slack;
}

/// Whether there are tiles just outside all of that side that faces `a`.
bool IsSideCovered(const Piece& a, const Piece& b, uint32_t side, Span<const Piece> tiles) {
    const Vec2 normal = b.Outward(side), start = b.corners[side] + normal * (b.radius + 2 * kFlush2D);
    const Vec2 along{-normal.y, normal.x};
    const float length = Distance(b.corners[side], b.After(side)), margin = Min(8 * kFlush2D, length / 2);
    const auto isCovered = [&](float reached) {
        const Vec2 probe = start + along * Clamp(reached - Dot(start, along), margin, length - margin);
        return std::ranges::any_of(tiles, [&](const Piece& tile) { return HoldsPoint(tile, probe, kRounding2D); });
    };
    const Facing facing = FacingOf(a, b, normal);
    return isCovered(Dot(facing.onB[0], along)) && (facing.count == 1 || isCovered(Dot(facing.onB[1], along)));
}

/// Whether a tile goes on from that corner toward `a`.
bool IsCornerCovered(const Piece& a, const Piece& b, Vec2 normal, Span<const Piece> tiles) {
    const Vec2 corner = FacingOf(a, b, normal).onB[0];
    return std::ranges::any_of(tiles, [&](const Piece& tile) {
        return tile.Reach(normal) > Dot(corner, normal) + kFlush2D && HoldsPoint(tile, corner, kFlush2D);
    });
}

} // namespace

Gap Measure(const Piece& a, const Piece& b) {
    const Gap ofA = WidestSide(a, b);
    Gap gap = WidestSide(b, a);
    if (ofA.distance > gap.distance + kRounding2D / 10) gap = {ofA.distance, -ofA.normal};
    if (gap.distance == -kInfinity) gap.distance = 0; // two points
    if (gap.distance > -kRounding2D / 10) {
        const Vec2 fromB = ShortestWay(b, a), fromA = -ShortestWay(a, b);
        const Vec2 way = LengthSquared(fromA) < LengthSquared(fromB) ? fromA : fromB;
        if (const float length = Length(way); length > gap.distance + kRounding2D) gap = {length, way / length};
    }
    gap.distance -= a.radius + b.radius;
    return gap;
}

Facing FacingOf(const Piece& a, const Piece& b, Vec2 normal) {
    const Profile above(a, -normal, normal), below(b, normal, normal);
    const float left = Max(above.left.x, below.left.x), right = Min(above.right.x, below.right.x);
    Facing facing;
    facing.count = right - left > kRounding2D ? 2 : 1;
    for (uint32_t end = 0; end < facing.count; ++end) {
        const float x = end == 0 ? left : right, height = below.HeightAt(x);
        facing.onB[end] = Vec2{normal.y, -normal.x} * x + normal * height;
        facing.distance[end] = above.HeightAt(x) - height;
    }
    if (facing.count == 2 && facing.distance[1] < facing.distance[0]) {
        std::swap(facing.onB[0], facing.onB[1]);
        std::swap(facing.distance[0], facing.distance[1]);
    }
    return facing;
}

std::optional<Gap> MeasureAmong(const Piece& a, const Piece& b, Gap gap, Span<const Piece> tiles) {
    if (tiles.size() < 2) return gap;
    uint32_t side = 0;
    while (side < b.SideCount() && Distance(b.Outward(side), gap.normal) > kRounding2D) ++side;
    if (side < b.SideCount() ? !IsSideCovered(a, b, side, tiles) : !IsCornerCovered(a, b, gap.normal, tiles))
        return gap;
    if (gap.distance > 0) return {};
    // It has sunk in, so it leaves by the nearest open side that it still sticks out of.
    std::optional<Gap> best;
    for (side = 0; side < b.SideCount(); ++side) {
        const Vec2 normal = b.Outward(side);
        const float level = b.Reach(normal), distance = -a.Reach(-normal) - level;
        if (a.Reach(normal) > level && (!best || distance > best->distance) && !IsSideCovered(a, b, side, tiles))
            best = Gap{distance, normal};
    }
    return best;
}

// The distance is a convex function of time, so Newton's steps never pass the answer.
std::optional<Impact> FindImpact(const Piece& a, const Piece& b, Vec2 shift, float depth) {
    constexpr int kMostSteps = 24;
    Impact impact;
    for (int step = 0; step < kMostSteps; ++step) {
        const Gap gap = Measure(a.Shifted(shift * impact.fraction), b);
        const float left = gap.distance + depth, approach = -Dot(shift, gap.normal);
        if (step == 0 || approach > 0) impact.normal = gap.normal;
        if (left < kRounding2D) {
            impact.wasInside = step == 0;
            break;
        }
        if (left > approach * (1 - impact.fraction)) return {};
        impact.fraction += left / approach;
    }
    return impact;
}

} // namespace xg::physics
