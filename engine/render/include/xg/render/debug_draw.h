#pragma once

#include <xg/base/array.h>
#include <xg/math/color.h>
#include <xg/math/shapes.h>

namespace xg {

struct DebugVertex {
    Vec3 position;
    Color color;
};

/// A resource of the world, and no part of its state. The next frame takes the lines, and they stay on the screen until
/// there are new ones or another tick, so draw them on every tick that should show them.
struct DebugDraw {
    /// Lines beyond this are dropped, so that a game with no renderer does not fill memory.
    static constexpr size_t kMaxLines = 1 << 18;

    bool showOctree = false; ///< the nodes of the world's octree
    Array<DebugVertex> vertices;
    ReservedOwning<64> reserved{};

    void Line(Vec3 from, Vec3 to, Color color = {}) {
        if (vertices.size() >= 2 * kMaxLines) return;
        vertices.Push({from, color});
        vertices.Push({to, color});
    }

    void Outline(const Box& box, Color color = {}, const Mat4& transform = {}) {
        if (box.IsEmpty()) return;
        const auto corner = [&](int bits) {
            return TransformPoint(transform, {bits & 1 ? box.max.x : box.min.x, bits & 2 ? box.max.y : box.min.y,
                                              bits & 4 ? box.max.z : box.min.z});
        };
        for (int from = 0; from < 8; ++from)
            for (const int axis : {1, 2, 4})
                if (!(from & axis)) Line(corner(from), corner(from | axis), color);
    }

    /// As three circles.
    void Outline(const Sphere& sphere, Color color = {}) {
        constexpr int kSegments = 24;
        const auto point = [&](int axis, int segment) {
            const auto [sine, cosine] = SinCos(2 * kPi * static_cast<float>(segment) / kSegments);
            Vec3 on = sphere.center;
            on[axis] += cosine * sphere.radius;
            on[(axis + 1) % 3] += sine * sphere.radius;
            return on;
        };
        for (int axis = 0; axis < 3; ++axis)
            for (int segment = 0; segment < kSegments; ++segment)
                Line(point(axis, segment), point(axis, segment + 1), color);
    }

    /// X, Y and Z in red, green and blue.
    void Axes(const Mat4& transform, float length = 1) {
        const Color colors[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
        for (int axis = 0; axis < 3; ++axis)
            Line(transform.Position(), transform.Position() + transform.Axis(axis) * length, colors[axis]);
    }
};

} // namespace xg
