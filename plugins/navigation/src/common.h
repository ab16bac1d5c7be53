// What all parts of the module share: limits, hashing, and geometry on the ground's plane.
#pragma once

#include <xg/base/ids.h>
#include <xg/math/shapes.h>

#include <DetourNavMesh.h>

namespace xg::navigation {

/// Further from the origin than this, floats are too coarse for tiles to meet.
inline constexpr float kWorldReach = 50'000;

inline bool IsInWorld(Vec3 point) {
    return Abs(point.x) <= kWorldReach && Abs(point.y) <= kWorldReach && Abs(point.z) <= kWorldReach;
}

uint64_t Hash(Bytes bytes, uint64_t seed = 0);

/// For a value with no padding.
template <class T>
uint64_t HashOf(const T& value, uint64_t seed = 0) {
    return Hash(Bytes(reinterpret_cast<const uint8_t*>(&value), sizeof(T)), seed);
}

inline uint64_t KeyOf(Entity entity) { return uint64_t{entity.index} << 32 | entity.generation; }

/// As Recast and Detour take a vector.
inline const float* Floats(const Vec3& v) { return reinterpret_cast<const float*>(&v); }
inline float* Floats(Vec3& v) { return reinterpret_cast<float*>(&v); }
inline Vec3 VectorAt(const float* floats) { return {floats[0], floats[1], floats[2]}; }

inline Vec3 Flat(Vec3 v) { return {v.x, 0, v.z}; }
inline float FlatDistance(Vec3 a, Vec3 b) { return Length(Flat(a - b)); }
/// Positive when the point is to the right of the line, as Detour has it.
inline float Side(Vec3 from, Vec3 to, Vec3 point) {
    return (point.x - from.x) * (to.z - from.z) - (to.x - from.x) * (point.z - from.z);
}

inline Vec3 Limit(Vec3 v, float longest) {
    const float length = Length(v);
    return length > longest ? v * (longest / length) : v;
}

/// A place on a mesh.
struct Spot {
    dtPolyRef polygon = 0;
    Vec3 position;

    explicit operator bool() const { return polygon != 0; }
};

} // namespace xg::navigation
