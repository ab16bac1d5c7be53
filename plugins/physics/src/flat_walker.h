// Moves a character's box among the pieces around it. All is in metres, from where its feet began the step.
#pragma once

#include "flat_shape.h"

namespace xg::physics {

class FlatWalker {
public:
    /// How deep the box must be about to sink for a piece to stop it. So flush seams never do.
    static constexpr float kGraze = 0.008f;

    struct Obstacle {
        Piece piece;
        JPH::Body* body = nullptr;
    };
    struct Bump {
        explicit operator bool() const { return body != nullptr; }

        JPH::Body* body = nullptr;
        Vec2 normal;
        float travel = 0; ///< until they touch; below zero if the box has grazed it already
        bool isOneWay = false;
    };

    FlatWalker(Vec2 size, float maxSlope, float highestStep)
        : box(Piece::Box({-size.x / 2, 0}, {size.x / 2, size.y})), leastRise(Max(Cos(maxSlope) - 1e-4f, 0.05f)),
          stepHeight(highestStep) {}

    Piece Box() const { return box.Shifted(at); }
    /// By more than a body under it trembles as it comes to rest.
    bool HasMoved() const { return Length(at) > kFlush2D / 4; }
    bool IsGround(const Bump& bump) const { return bump && bump.normal.y >= leastRise; }
    /// How far below the ground can be after a level move of this length, and still be followed.
    float DropAfter(float run) const { return Abs(run) * Sqrt(1 - leastRise * leastRise) / leastRise + stepHeight; }

    /// What would stop a move, which is not made.
    Bump Probe(Vec2 shift, const JPH::Body* except = nullptr) const;
    /// Moves until something stops it.
    Bump Move(Vec2 shift, const JPH::Body* except = nullptr);
    /// Moves, and goes on along whatever stops it. It gives the last such thing.
    Bump Slide(Vec2 shift, const JPH::Body* except = nullptr);
    /// Moves sideways, up and down slopes. While it has ground, it climbs steps and keeps to that. It gives the wall.
    Bump Run(float distance);
    /// Moves down or up, and along what is too steep. It gives the ground or the ceiling.
    Bump Fall(float rise);
    /// Sinks into the one-way pieces that it stands on, which then no longer hold it.
    void DropThrough();
    /// Leaves the pieces that it overlaps.
    void Escape();

    Vec2 at;
    Bump ground;
    std::vector<Obstacle> obstacles;
    std::vector<Bump> bumps; ///< all that stopped a Slide

private:
    bool StepUp(float distance);
    Bump RunOnce(float distance);

    Piece box;
    float leastRise, stepHeight;
    bool ignoresOneWay = false;
};

} // namespace xg::physics
