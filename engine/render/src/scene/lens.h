#pragma once

#include <xg/render/components.h>

namespace xg::render {

/// A camera's place and projection, with its values made safe.
struct Lens {
    Lens() = default;
    Lens(const Camera& camera, const Mat4& pose, float aspect)
        : eye(pose.Position()), orthographic(camera.projection == Projection::Orthographic) {
        const Quat rotation = Quat::LookAlong(-pose.Axis(2), Normalize(pose.Axis(1)));
        right = rotation * kRight;
        up = rotation * kUp;
        forward = rotation * kForward;
        view = Mat4::Compose(Inverse(rotation) * -eye, Inverse(rotation));
        const float height =
            orthographic ? Max(camera.halfHeight, 1e-6f) : Tan(Clamp(camera.verticalFieldOfView, 1e-3f, 3.14f) / 2);
        half = {height * aspect, height};
        zNear = Clamp(camera.zNear, orthographic ? -1e6f : 1e-5f, 1e6f);
        zFar = Clamp(camera.zFar, zNear + Max(Abs(zNear), 1.0f) * 1e-3f, orthographic ? 1e7f : 1e12f);
    }

    /// With reversed depth, which a float holds evenly from near to far.
    Mat4 Projection() const {
        if (orthographic) return Mat4::Orthographic(-half.x, half.x, -half.y, half.y, zFar, zNear);
        const float depth = zNear / (zFar - zNear);
        return {{{1 / half.x, 0, 0, 0}, {0, 1 / half.y, 0, 0}, {0, 0, depth, -1}, {0, 0, depth * zFar, 0}}};
    }

    /// Half the width and height of the view at this depth.
    Vec2 HalfSizeAt(float depth) const { return orthographic ? half : half * depth; }

    Vec3 eye, right, up, forward;
    Mat4 view;
    bool orthographic = false;
    Vec2 half;
    float zNear = 0, zFar = 0;
};

} // namespace xg::render
