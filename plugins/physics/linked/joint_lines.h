// How a joint is drawn, in the editor and with the debug key.
#pragma once

#include <xg/physics/components.h>
#include <xg/runtime/overlay.h>

namespace xg::physics {

/// `point`, `farPoint` and the unit `axis` are in world space. Limits are drawn around `point`.
inline void DrawJoint(DebugDraw& lines, const Joint& joint, Vec3 point, Vec3 farPoint, Vec3 axis) {
    constexpr Color kColor{1, 0, 1};
    constexpr float kReach = 0.5f;
    const Vec3 u = Normalize(Cross(axis, Abs(axis.y) < 0.9f ? kUp : kRight)), v = Cross(axis, u);
    lines.Outline(Sphere{point, 0.08f}, kColor);
    lines.Line(point, farPoint, kColor);
    if (joint.kind == JointKind::Hinge) {
        const float from = joint.limited ? Clamp(joint.min, -kPi, 0.0f) : -kPi;
        const float to = joint.limited ? Clamp(joint.max, 0.0f, kPi) : kPi;
        const auto spoke = [&](float angle) { return (u * Cos(angle) + v * Sin(angle)) * kReach; };
        lines.Line(point - axis * kReach, point + axis * kReach, kColor);
        DrawRing(lines, {}, point, spoke(from), spoke(from + kPi / 2), kColor, (to - from) / (2 * kPi));
        for (const float angle : {from, to}) lines.Line(point, point + spoke(angle), kColor);
    } else if (joint.kind == JointKind::Slider) {
        const Vec3 from = farPoint + axis * (joint.limited ? Min(joint.min, 0.0f) : -2 * kReach);
        const Vec3 to = farPoint + axis * (joint.limited ? Max(joint.max, 0.0f) : 2 * kReach);
        lines.Line(from, to, kColor);
        if (joint.limited)
            for (const Vec3 stop : {from, to}) DrawRing(lines, {}, stop, u * 0.15f, v * 0.15f, kColor);
    } else if (joint.kind == JointKind::Cone) {
        lines.Line(point, point + axis * kReach, kColor);
        if (!joint.limited) return;
        const auto [sine, cosine] = SinCos(Clamp(joint.max, 0.0f, kPi));
        const Vec3 centre = point + axis * (cosine * kReach);
        DrawRing(lines, {}, centre, u * (sine * kReach), v * (sine * kReach), kColor);
        for (const Vec3 side : {u, v, -u, -v}) lines.Line(point, centre + side * (sine * kReach), kColor);
    }
}

} // namespace xg::physics
