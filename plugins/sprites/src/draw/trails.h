// Drawing between ticks.
#pragma once

#include <xg/math/intrinsics.h>
#include <xg/render/drawn_frame.h>
#include <xg/scene/smoothing.h>

#include <vector>

namespace xg::sprites {

/// Where a sprite's plane lies, in two dimensions or three.
template <class V>
struct Pose {
    V origin, x, y;

    static Pose Of(const Mat4& matrix) {
        const auto cut = [](const Vec4& column) {
            if constexpr (std::same_as<V, Vec2>) {
                return Vec2{column.x, column.y};
            } else {
                return column.Xyz();
            }
        };
        return {cut(matrix.columns[3]), cut(matrix.columns[0]), cut(matrix.columns[1])};
    }
    V At(Vec2 point) const { return origin + x * point.x + y * point.y; }
};

/// For a loop over an array. The address may lie past its end, which a prefetch allows.
template <class T>
XG_INLINE void PrefetchAhead(const T& item) {
    constexpr uintptr_t kItems = 32, kLine = 64;
    const uintptr_t ahead = reinterpret_cast<uintptr_t>(&item) + kItems * sizeof(T);
    Prefetch(reinterpret_cast<const void*>(ahead));
    if constexpr (sizeof(T) > kLine) Prefetch(reinterpret_cast<const void*>(ahead + kLine));
}

/// In one tick. A longer move is taken for a jump, such as wrapping round the screen.
inline constexpr float kLongestStridePixels = 96, kLongestStrideMetres = 4;

/// Remembers each entity's pose at the latest tick that was drawn, and at the one before.
template <class V>
class Trails {
public:
    void BeginFrame(const DrawnFrame& frame, float fraction, ecs::WorldId world) {
        Span<const Entity> smoothed;
        if (world != ecs::WorldId()) xg_scene_smoothed_entities(world, &smoothed);
        smoothing = smoothed.empty() ? ecs::WorldId() : world;
        jumpCounts = frame.jumpCounts;
        if (frame.tick != tick) {
            ticksPassed = frame.tick > tick ? static_cast<float>(frame.tick - tick) : 0;
            tick = frame.tick;
            std::swap(latest, earlier);
            ++serial;
        }
        // Ticks that no frame saw are taken to have shared the movement evenly.
        lag = ticksPassed > 0 ? (1 - fraction) / ticksPassed : 0;
        leeway = lag > 0 ? ticksPassed * ticksPassed : -1;
    }

    Pose<V> Follow(Entity entity, const Mat4& matrix, float longestStride = kLongestStridePixels) {
        Mat4 drawn = matrix;
        if (smoothing != ecs::WorldId()) xg_scene_smoothed_pose(smoothing, entity, &drawn);
        Pose<V> pose = Pose<V>::Of(drawn);
        const uint32_t stamp = StampOf(entity);
        latest[entity.index] = {pose, stamp};
        const Mark& before = earlier[entity.index];
        const V back = before.pose.origin - pose.origin;
        if (!Continues(before, stamp, LengthSquared(back), longestStride)) return pose;
        pose.origin += back * lag;
        // A mirroring or a sharp turn would shrink it half-way.
        if (Dot(before.pose.x, pose.x) > 0 && Dot(before.pose.y, pose.y) > 0) {
            pose.x += (before.pose.x - pose.x) * lag;
            pose.y += (before.pose.y - pose.y) * lag;
        }
        return pose;
    }

    /// The same in registers, for the loop over plain sprites. The origin is in the first two lanes.
    XG_INLINE void FollowQuickly(Entity entity, const Mat4& matrix, Float4& origin, Float4& axes)
        requires std::same_as<V, Vec2>
    {
        if (smoothing != ecs::WorldId()) [[unlikely]] {
            const Pose<V> pose = Follow(entity, matrix);
            origin = Float4{pose.origin.x, pose.origin.y, 0, 0};
            axes = Float4{pose.x.x, pose.x.y, pose.y.x, pose.y.y};
            return;
        }
        origin = Load4(&matrix.columns[3].x);
        axes = Shuffle<0, 1, 4, 5>(Load4(&matrix.columns[0].x), Load4(&matrix.columns[1].x));
        const uint32_t stamp = StampOf(entity);
        Mark& now = latest[entity.index];
        const Mark& before = earlier[entity.index];
        PrefetchAhead(now);
        PrefetchAhead(before);
        now.pose.origin = {origin[0], origin[1]};
        Store4(&now.pose.x.x, axes);
        now.stamp = stamp;

        const Float4 back = Load4(&before.pose.origin.x) - origin, squares = back * back;
        if (!Continues(before, stamp, squares[0] + squares[1], kLongestStridePixels)) return;
        origin = origin + back * Splat4(lag);
        const Float4 axesBefore = Load4(&before.pose.x.x);
        if ((LessEqualMask(axesBefore, axes) & LessEqualMask(axes, axesBefore)) == 15) return; // most do not turn
        const Float4 products = axesBefore * axes;
        if (LessEqualMask(products + Shuffle<1, 0, 3, 2>(products, products), Splat4(0)) == 0)
            axes = axes + (axesBefore - axes) * Splat4(lag);
    }

private:
    struct Mark {
        Pose<V> pose;
        uint32_t stamp = 0;
    };

    /// Only the same entity, seen at the tick before and with no jump since, left the stamp before this one.
    XG_INLINE uint32_t StampOf(Entity entity) {
        if (entity.index >= capacity) Grow(entity.index);
        const uint32_t jumps = entity.index < jumpCounts.size() ? jumpCounts.data()[entity.index] : 0;
        return entity.generation * 0x9e3779b1U + jumps * 0x85ebca6bU + serial;
    }

    XG_INLINE bool Continues(const Mark& before, uint32_t stamp, float strideSquared, float longestStride) const {
        return before.stamp + 1 == stamp && strideSquared <= longestStride * longestStride * leeway;
    }

    XG_NOINLINE void Grow(uint32_t index) {
        capacity = size_t{index} + index / 2 + 1;
        latest.resize(capacity);
        earlier.resize(capacity);
    }

    std::vector<Mark> latest, earlier; ///< by entity index
    size_t capacity = 0;
    Span<const uint32_t> jumpCounts;
    ecs::WorldId smoothing{}; ///< null unless some entity is gliding to a corrected place
    uint64_t tick = 0;
    uint32_t serial = 0;
    float ticksPassed = 0, lag = 0;
    float leeway = -1; ///< multiplies the square of the longest stride; negative when nothing is interpolated
};

} // namespace xg::sprites
