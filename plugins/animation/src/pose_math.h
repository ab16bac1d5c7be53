// Arithmetic on poses, with no trigonometry.
#pragma once

#include <xg/assets/model.h>

namespace xg::gameplay {

XG_INLINE Float4 Lanes(Quat rotation) { return BitCast<Float4>(rotation); }

/// In every lane.
XG_INLINE Float4 Dot4(Float4 a, Float4 b) {
    const Float4 products = a * b;
    const Float4 pairs = products + Shuffle<1, 0, 3, 2>(products, products);
    return pairs + Shuffle<2, 3, 0, 1>(pairs, pairs);
}

/// The lanes must not all be zero.
XG_INLINE Quat UnitOf(Float4 lanes) { return BitCast<Quat>(lanes / Splat4(Sqrt(Dot4(lanes, lanes)[0]))); }

/// The same rotation, with the sign that puts it nearer to `other`.
XG_INLINE Float4 Beside(Float4 rotation, Float4 other) {
    constexpr uint32_t kSign = 0x80000000u, kOne = 0x3f800000u;
    return rotation * Splat4(BitCast<float>((BitCast<uint32_t>(Dot4(rotation, other)[0]) & kSign) | kOne));
}

XG_INLINE Quat Nlerp(Quat from, Quat to, float share) {
    return UnitOf(Lanes(from) + (Beside(Lanes(to), Lanes(from)) - Lanes(from)) * Splat4(share));
}

/// The least rotation from one unit vector to another.
inline Quat RotationBetween(Vec3 from, Vec3 to) {
    const float w = 1 + Dot(from, to);
    const bool isHalfTurn = !(w > 1e-6f);
    const Vec3 axis = Cross(from, !isHalfTurn ? to : Abs(from.z) < 0.9f ? kForward : kUp);
    return Normalize(Quat{axis.x, axis.y, axis.z, isHalfTurn ? 0 : w});
}

/// A rotation as it appears from the other side of a scale, which may mirror it.
XG_INLINE Quat Mirrored(Quat rotation, Vec3 scale) {
    if (Min(scale.x, Min(scale.y, scale.z)) >= 0) return rotation;
    const auto sign = [](float value) { return value < 0 ? -1.0f : 1.0f; };
    return {rotation.x * sign(scale.y * scale.z), rotation.y * sign(scale.x * scale.z),
            rotation.z * sign(scale.x * scale.y), rotation.w};
}

XG_INLINE Vec3 PointIn(const NodePose& pose, Vec3 point) {
    return pose.position + pose.rotation * (pose.scale * point);
}

/// The child's pose in the space that the parent is in. Shear is lost.
XG_INLINE NodePose Combine(const NodePose& parent, const NodePose& child) {
    return {PointIn(parent, child.position), parent.rotation * Mirrored(child.rotation, parent.scale),
            parent.scale * child.scale};
}

/// One where the divisor is zero.
inline Vec3 Ratio(Vec3 value, Vec3 divisor) {
    return {divisor.x != 0 ? value.x / divisor.x : 1, divisor.y != 0 ? value.y / divisor.y : 1,
            divisor.z != 0 ? value.z / divisor.z : 1};
}

} // namespace xg::gameplay
