#include "compose.h"

namespace xg::scene {
namespace {

static_assert(sizeof(Transform) == 10 * sizeof(float) && offsetof(Transform, rotation) == 3 * sizeof(float));

struct Four {
    Float4 x, y, z, w;
};

/// Reads four floats from each of four transforms, and gives each of those fields a register of its own.
XG_INLINE Four Gather(const Composition* items, int firstFloat) {
    const auto load = [&](int item) { return Load4(reinterpret_cast<const float*>(items[item].local) + firstFloat); };
    const Float4 a = load(0), b = load(1), c = load(2), d = load(3);
    const Float4 abLow = Shuffle<0, 4, 1, 5>(a, b), abHigh = Shuffle<2, 6, 3, 7>(a, b);
    const Float4 cdLow = Shuffle<0, 4, 1, 5>(c, d), cdHigh = Shuffle<2, 6, 3, 7>(c, d);
    return {Shuffle<0, 1, 4, 5>(abLow, cdLow), Shuffle<2, 3, 6, 7>(abLow, cdLow), Shuffle<0, 1, 4, 5>(abHigh, cdHigh),
            Shuffle<2, 3, 6, 7>(abHigh, cdHigh)};
}

/// One axis of each of four local matrices.
struct Axes {
    float x[4], y[4], z[4];

    XG_INLINE void Set(Float4 scale, Float4 xs, Float4 ys, Float4 zs) {
        Store4(x, xs * scale);
        Store4(y, ys * scale);
        Store4(z, zs * scale);
    }
};

/// Out of line, so that it reads single floats from memory, which is cheaper than picking them out of registers.
XG_NOINLINE void ApplyParents(const Composition* items, const Axes* axes) {
    for (int item = 0; item < 4; ++item) {
        const auto* parent = reinterpret_cast<const float*>(items[item].parent);
        auto* world = reinterpret_cast<float*>(items[item].world);
        const Vec3& position = items[item].local->position;
        const Float4 right = Load4(parent), up = Load4(parent + 4), back = Load4(parent + 8);
        const auto turn = [&](float x, float y, float z) {
            return right * Splat4(x) + up * Splat4(y) + back * Splat4(z);
        };
        Store4(world + 12, turn(position.x, position.y, position.z) + Load4(parent + 12));
        Store4(world, turn(axes[0].x[item], axes[0].y[item], axes[0].z[item]));
        Store4(world + 4, turn(axes[1].x[item], axes[1].y[item], axes[1].z[item]));
        Store4(world + 8, turn(axes[2].x[item], axes[2].y[item], axes[2].z[item]));
    }
}

/// Rounds exactly as Mat4::Compose does.
XG_INLINE void ComposeFour(const Composition* items) {
    const Four q = Gather(items, 3);
    const auto [unused, scaleX, scaleY, scaleZ] = Gather(items, 6);
    const Float4 one = Splat4(1), x2 = q.x + q.x, y2 = q.y + q.y, z2 = q.z + q.z;
    const Float4 xx = q.x * x2, yy = q.y * y2, zz = q.z * z2, xy = q.x * y2, xz = q.x * z2, yz = q.y * z2;
    const Float4 wx = q.w * x2, wy = q.w * y2, wz = q.w * z2;
    Axes axes[3];
    axes[0].Set(scaleX, one - yy - zz, xy + wz, xz - wy);
    axes[1].Set(scaleY, xy - wz, one - xx - zz, yz + wx);
    axes[2].Set(scaleZ, xz + wy, yz - wx, one - xx - yy);
    ApplyParents(items, axes);
}

} // namespace

void Compose(Span<const Composition> items) {
    const Composition* next = items.begin();
    for (; items.end() - next >= 4; next += 4) ComposeFour(next);
    if (next == items.end()) return;
    Composition padded[4];
    for (Composition& item : padded) item = next + 1 < items.end() ? *next++ : *next;
    ComposeFour(padded);
}

} // namespace xg::scene
