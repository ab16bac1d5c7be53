// A pose in three registers, for walking up a skeleton quickly.
#pragma once

#include "pose_math.h"

namespace xg::gameplay {

/// The fourth lanes of `position` and `scale` mean nothing.
struct Frame {
    Float4 position, rotation, scale;

    static XG_INLINE Frame Of(const NodePose& pose) {
        return {Float4{pose.position.x, pose.position.y, pose.position.z, 0}, Lanes(pose.rotation),
                Float4{pose.scale.x, pose.scale.y, pose.scale.z, 1}};
    }
    XG_INLINE Vec3 Position() const { return {position[0], position[1], position[2]}; }
    XG_INLINE Quat Rotation() const { return BitCast<Quat>(rotation); }
    XG_INLINE Vec3 Scale() const { return {scale[0], scale[1], scale[2]}; }
    XG_INLINE bool Mirrors() const { return (LessEqualMask(Splat4(0), scale) & 7) != 7; }
};

XG_INLINE Float4 Lanes(Vec3 vector) { return Float4{vector.x, vector.y, vector.z, 0}; }

/// Its fourth lane is zero.
XG_INLINE Float4 Cross4(Float4 a, Float4 b) {
    const Float4 turned = a * Shuffle<1, 2, 0, 3>(b, b) - Shuffle<1, 2, 0, 3>(a, a) * b;
    return Shuffle<1, 2, 0, 3>(turned, turned);
}

XG_INLINE Float4 Rotate(Float4 rotation, Float4 vector) {
    const Float4 once = Cross4(rotation, vector), twice = once + once;
    return vector + twice * Shuffle<3, 3, 3, 3>(rotation, rotation) + Cross4(rotation, twice);
}

/// Rotates by b, then by a.
XG_INLINE Float4 Multiply(Float4 a, Float4 b) {
    const Float4 byX = Shuffle<0, 0, 0, 0>(a, a) * (Shuffle<3, 2, 1, 0>(b, b) * Float4{1, -1, 1, -1});
    const Float4 byY = Shuffle<1, 1, 1, 1>(a, a) * (Shuffle<2, 3, 0, 1>(b, b) * Float4{1, 1, -1, -1});
    const Float4 byZ = Shuffle<2, 2, 2, 2>(a, a) * (Shuffle<1, 0, 3, 2>(b, b) * Float4{-1, 1, 1, -1});
    return (Shuffle<3, 3, 3, 3>(a, a) * b + byX) + (byY + byZ);
}

XG_INLINE Float4 Opposite(Float4 rotation) { return rotation * Float4{-1, -1, -1, 1}; }

/// A rotation as it appears from the other side of the frame's scale.
XG_INLINE Float4 Through(const Frame& frame, Float4 rotation) {
    if (frame.Mirrors()) [[unlikely]]
        return Lanes(Mirrored(BitCast<Quat>(rotation), frame.Scale()));
    return rotation;
}

XG_INLINE Frame Combine(const Frame& parent, const Frame& child) {
    return {parent.position + Rotate(parent.rotation, parent.scale * child.position),
            Multiply(parent.rotation, Through(parent, child.rotation)), parent.scale * child.scale};
}

} // namespace xg::gameplay
