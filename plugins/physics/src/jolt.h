// Jolt's maths beside the engine's.
#pragma once

#include <Jolt/Jolt.h>

#include <xg/physics/physics.h>

namespace xg::physics {

inline JPH::Vec3 ToJolt(Vec3 v) { return {v.x, v.y, v.z}; }
inline JPH::Quat ToJolt(Quat q) {
    const Quat unit = Normalize(q); // scene files round them
    return {unit.x, unit.y, unit.z, unit.w};
}
inline Vec3 FromJolt(JPH::Vec3Arg v) { return {v.GetX(), v.GetY(), v.GetZ()}; }
inline Quat FromJolt(JPH::QuatArg q) { return {q.GetX(), q.GetY(), q.GetZ(), q.GetW()}; }

/// Farther out, Jolt's arithmetic overflows.
inline bool IsSane(Vec3 v) { return LengthSquared(v) < 1e18f; }
inline bool IsSane(const Transform& t) {
    return IsSane(t.position) && IsSane(t.scale) && IsFinite(Dot(t.rotation, t.rotation));
}

inline bool operator==(const Transform& a, const Transform& b) {
    return a.position == b.position && a.rotation == b.rotation && a.scale == b.scale;
}

} // namespace xg::physics
