// Distances between convex pieces, in metres. Jolt's own work in three dimensions, and would part two flat things
// along the third.
#pragma once

#include "pieces.h"

#include <optional>

namespace xg::physics {

/// Surfaces that are nearer than this are one.
inline constexpr float kFlush2D = 1e-3f;

struct Gap {
    float distance = 0; ///< below zero when they overlap
    Vec2 normal;        ///< from b toward a
};
Gap Measure(const Piece& a, const Piece& b);

/// The same where `b` is one tile among others, which may include it. A side or corner that they cover does not count,
/// and there is nothing when only such ones are near.
std::optional<Gap> MeasureAmong(const Piece& a, const Piece& b, Gap gap, Span<const Piece> tiles);

/// Whether a one-way piece is on the side from which it stops things.
inline bool IsOnTop(const Piece& oneWay, Vec2 normal) { return Dot(normal, oneWay.up) > 0.3f; }

/// The ends of the stretch over which two pieces face each other, the nearer first.
struct Facing {
    Vec2 onB[2];
    float distance[2] = {};
    uint32_t count = 1;
};
Facing FacingOf(const Piece& a, const Piece& b, Vec2 normal);

struct Impact {
    float fraction = 0;
    Vec2 normal; ///< from b toward a
    bool wasInside = false;
};
/// When `a`, as it moves by `shift`, first sinks into `b` by `depth`. With any depth at all, what slides over a floor
/// does not meet the side of the next tile.
std::optional<Impact> FindImpact(const Piece& a, const Piece& b, Vec2 shift, float depth);

} // namespace xg::physics
