// The engine's maths, for scripts.
#pragma once

#include <xg/math.h>

namespace xg {

/// It is only a name for scripts to find these under.
struct Math {};

/// Gives the same bits in every language and on every machine.
XG_STRUCT(extends=Math) struct MathMethods {
    /// The sine of an angle in radians.
    XG_METHOD() static float Sin(float angle) { return xg::Sin(angle); }
    /// The cosine of an angle in radians.
    XG_METHOD() static float Cos(float angle) { return xg::Cos(angle); }
    /// The tangent of an angle in radians.
    XG_METHOD() static float Tan(float angle) { return xg::Tan(angle); }
    /// The angle from the X axis to the point (x, y), between -pi and pi.
    XG_METHOD() static float Atan2(float y, float x) { return xg::Atan2(y, x); }
    /// The angle in radians that has this sine.
    XG_METHOD() static float Asin(float value) { return xg::Asin(value); }
    /// The angle in radians that has this cosine.
    XG_METHOD() static float Acos(float value) { return xg::Acos(value); }
    /// The number e, raised to this power.
    XG_METHOD() static float Exp(float value) { return xg::Exp(value); }
    /// The natural logarithm.
    XG_METHOD() static float Log(float value) { return xg::Log(value); }
    /// The value raised to the exponent.
    XG_METHOD() static float Pow(float value, float exponent) { return xg::Pow(value, exponent); }
    /// A rotation about an axis of length 1, by an angle in radians.
    XG_METHOD() static Quat FromAxisAngle(Vec3 axis, float angle) { return Quat::FromAxisAngle(axis, angle); }
    /// A rotation from angles in radians: yaw about Y, pitch about X and roll about Z.
    XG_METHOD() static Quat FromEuler(float yaw, float pitch, float roll = 0) {
        return Quat::FromEuler(yaw, pitch, roll);
    }
    /// The rotation that points a camera or a light in this direction, with Y up.
    XG_METHOD() static Quat LookAlong(Vec3 direction) { return Quat::LookAlong(direction); }
    /// The vector, turned by the rotation.
    XG_METHOD() static Vec3 Rotate(Quat rotation, Vec3 vector) { return rotation * vector; }
    /// The rotation that turns by b, and then by a.
    XG_METHOD() static Quat Multiply(Quat a, Quat b) { return a * b; }
    /// A rotation between two others, for an amount from 0 to 1. It takes the shorter way round, at constant speed.
    XG_METHOD() static Quat Slerp(Quat from, Quat to, float amount) { return xg::Slerp(from, to, amount); }
    /// The point, scaled, turned and moved by the matrix.
    XG_METHOD() static Vec3 TransformPoint(const Mat4& matrix, Vec3 point) { return xg::TransformPoint(matrix, point); }
};

} // namespace xg

#include "math_methods.generated.h"
