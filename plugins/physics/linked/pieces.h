// Every 2D shape is a set of convex pieces. The simulation and the editor both go by these.
#pragma once

#include <xg/physics/components2d.h>
#include <xg/runtime/overlay.h>

#include <algorithm>
#include <vector>

namespace xg::physics {

inline float Cross2D(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
inline Vec2 Abs2D(Vec2 v) { return {Abs(v.x), Abs(v.y)}; }
inline Vec2 Flat(Vec3 v) { return {v.x, v.y}; }
inline Vec3 Deep(Vec2 v, float z = 0) { return {v.x, v.y, z}; }

struct Area {
    Vec2 min{kInfinity, kInfinity}, max{-kInfinity, -kInfinity};

    void Add(Vec2 point) { *this = {Min(min, point), Max(max, point)}; }
    void Add(const Area& other) { *this = {Min(min, other.min), Max(max, other.max)}; }
    Area Grown(float by) const { return {min - Vec2{by, by}, max + Vec2{by, by}}; }
    Area Swept(Vec2 shift) const { return {Min(min, min + shift), Max(max, max + shift)}; }
    bool Overlaps(const Area& other) const {
        return min.x <= other.max.x && other.min.x <= max.x && min.y <= other.max.y && other.min.y <= max.y;
    }
};

/// A turn and then a shift.
struct Frame2D {
    static Frame2D Of(Vec2 position, Quat turn) {
        return {position, {turn.w * turn.w - turn.z * turn.z, 2 * turn.w * turn.z}};
    }
    Vec2 Up() const { return {-right.y, right.x}; }
    Vec2 Apply(Vec2 point) const { return position + right * point.x + Up() * point.y; }
    Vec2 Undo(Vec2 point) const { return {Dot(point - position, right), Dot(point - position, Up())}; }

    Vec2 position;
    Vec2 right{1, 0};
};

/// All that lies within `radius` of a point, a line, or a convex polygon whose corners run anticlockwise.
struct Piece {
    static constexpr uint32_t kMostCorners = 8;

    static Piece Box(Vec2 min, Vec2 max) { return {{min, {max.x, min.y}, max, {min.x, max.y}}, 4}; }

    Span<const Vec2> Corners() const { return {corners, count}; }
    uint32_t SideCount() const { return count > 1 ? count : 0; }
    Vec2 After(uint32_t corner) const { return corners[corner + 1 == count ? 0 : corner + 1]; }
    /// The normal of the side that starts at this corner.
    Vec2 Outward(uint32_t side) const {
        const Vec2 along = After(side) - corners[side];
        return Normalize(Vec2{along.y, -along.x});
    }
    /// How far it reaches in a direction.
    float Reach(Vec2 direction) const {
        float farthest = -kInfinity;
        for (const Vec2 corner : Corners()) farthest = Max(farthest, Dot(corner, direction));
        return farthest + radius;
    }
    Vec2 Middle() const {
        Vec2 sum;
        for (const Vec2 corner : Corners()) sum += corner;
        return sum / float(count);
    }
    Area Bounds() const {
        Area bounds;
        for (const Vec2 corner : Corners()) bounds.Add(corner);
        return bounds.Grown(radius);
    }
    Piece Shifted(Vec2 shift) const {
        Piece moved = *this;
        for (uint32_t at = 0; at < count; ++at) moved.corners[at] += shift;
        return moved;
    }
    Piece In(const Frame2D& frame) const {
        Piece moved = *this;
        for (uint32_t at = 0; at < count; ++at) moved.corners[at] = frame.Apply(corners[at]);
        moved.up = frame.right * up.x + frame.Up() * up.y;
        return moved;
    }
    Piece Scaled(Vec2 scale) const {
        Piece scaled = *this;
        for (uint32_t at = 0; at < count; ++at) scaled.corners[at] = corners[at] * scale;
        if (scale.x * scale.y < 0) std::reverse(scaled.corners, scaled.corners + count);
        scaled.radius *= Max(Abs(scale.x), Abs(scale.y));
        return scaled;
    }

    Vec2 corners[kMostCorners];
    uint32_t count = 1;
    float radius = 0;
    bool oneWay = false;
    Vec2 up{0, 1};     ///< the side from which a one-way piece is solid
    uint32_t part = 0; ///< of a compound body
};

/// A box, circle or capsule about the origin. The round ones stay round under any scale.
inline Piece PrimitivePiece(Shape2D shape, Vec2 size, float radius, float height, Vec2 scale) {
    if (shape == Shape2D::Box) return Piece::Box(size * scale / -2, size * scale / 2);
    if (shape == Shape2D::Circle) return {.radius = radius * Max(scale.x, scale.y)};
    const float scaled = radius * scale.x, halfBarrel = height * scale.y / 2 - scaled;
    if (!(halfBarrel > scaled * 1e-3f)) return {.radius = scaled};
    return {{{0, -halfBarrel}, {0, halfBarrel}}, 2, scaled};
}

/// Pieces in a fixed order, with a box around each run of them so that a search passes over most.
class PieceSet {
public:
    PieceSet() = default;
    explicit PieceSet(std::vector<Piece> all) : pieces(std::move(all)), runs((pieces.size() + kRun - 1) / kRun) {
        for (size_t at = 0; at < pieces.size(); ++at) {
            areas.push_back(pieces[at].Bounds());
            runs[at / kRun].Add(areas[at]);
            bounds.Add(areas[at]);
        }
    }

    const std::vector<Piece>& All() const { return pieces; }
    const Area& Bounds() const { return bounds; }

    /// Calls `visit(index, piece)`, by rising index.
    template <class Visit>
    void ForEachIn(const Area& area, Visit visit) const {
        for (size_t run = 0; run < runs.size(); ++run) {
            if (!runs[run].Overlaps(area)) continue;
            for (size_t at = run * kRun; at < Min(pieces.size(), (run + 1) * kRun); ++at)
                if (areas[at].Overlaps(area)) visit(static_cast<uint32_t>(at), pieces[at]);
        }
    }

private:
    static constexpr size_t kRun = 16;

    std::vector<Piece> pieces;
    std::vector<Area> runs, areas;
    Area bounds;
};

inline void DrawPiece(DebugDraw& lines, const Piece& piece, float z, Color color) {
    for (uint32_t side = 0; side < piece.SideCount(); ++side) {
        const Vec2 out = piece.Outward(side) * piece.radius;
        lines.Line(Deep(piece.corners[side] + out, z), Deep(piece.After(side) + out, z), color);
    }
    for (uint32_t at = 0; at < piece.count && piece.radius > 0; ++at) {
        const Vec2 start = (piece.count == 1 ? Vec2{1, 0} : -piece.Outward(at)) * piece.radius;
        DrawRing(lines, {}, Deep(piece.corners[at], z), Deep(start), {-start.y, start.x, 0}, color,
                 1 / float(piece.count));
    }
    if (!piece.oneWay) return;
    const Vec2 middle = piece.Middle(), top = middle + piece.up * (piece.Reach(piece.up) - Dot(middle, piece.up));
    lines.Line(Deep(top, z), Deep(top + piece.up * 4, z), color);
}

/// `point`, `farPoint` and the unit `axis` are in the world's pixels.
inline void DrawJoint2D(DebugDraw& lines, Vec2 point, Vec2 farPoint, Vec2 axis, bool slides, float z) {
    constexpr Color kColor{1, 0, 1};
    DrawPiece(lines, {{point}, 1, 2}, z, kColor);
    lines.Line(Deep(point, z), Deep(farPoint, z), kColor);
    if (slides) lines.Line(Deep(farPoint - axis * 16, z), Deep(farPoint + axis * 16, z), kColor);
}

} // namespace xg::physics
