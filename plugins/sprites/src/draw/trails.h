// Drawing between ticks.
#pragma once

#include <xg/render/drawn_frame.h>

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

/// In one tick. A longer move is taken for a jump, such as wrapping round the screen.
inline constexpr float kLongestStridePixels = 96, kLongestStrideMetres = 4;

/// Remembers each entity's pose at the latest tick that was drawn, and at the one before.
template <class V>
class Trails {
public:
    void BeginFrame(const DrawnFrame& frame, float fraction) {
        jumpCounts = frame.jumpCounts;
        if (frame.tick != tick) {
            ticksPassed = frame.tick > tick ? static_cast<float>(frame.tick - tick) : 0;
            tick = frame.tick;
            std::swap(latest, earlier);
            ++serial;
        }
        // Ticks that no frame saw are taken to have shared the movement evenly.
        lag = ticksPassed > 0 ? (1 - fraction) / ticksPassed : 0;
    }

    XG_INLINE Pose<V> Follow(Entity entity, const Mat4& matrix, float longestStride = kLongestStridePixels) {
        if (entity.index >= latest.size()) Grow(entity.index);
        const uint32_t jumps = entity.index < jumpCounts.size() ? jumpCounts.data()[entity.index] : 0;
        // Only the same entity, seen at the tick before and with no jump since, left the stamp before this one.
        const uint32_t stamp = entity.generation * 0x9e3779b1U + jumps * 0x85ebca6bU + serial;
        Pose<V> pose = Pose<V>::Of(matrix);
        latest[entity.index] = {pose, stamp};
        const Mark& before = earlier[entity.index];
        if (lag <= 0 || before.stamp + 1 != stamp) return pose;

        const V back = before.pose.origin - pose.origin;
        const float longest = longestStride * ticksPassed;
        if (!(LengthSquared(back) <= longest * longest)) return pose;
        pose.origin += back * lag;
        // A mirroring or a sharp turn would shrink it half-way.
        if (Dot(before.pose.x, pose.x) > 0 && Dot(before.pose.y, pose.y) > 0) {
            pose.x += (before.pose.x - pose.x) * lag;
            pose.y += (before.pose.y - pose.y) * lag;
        }
        return pose;
    }

private:
    struct Mark {
        Pose<V> pose;
        uint32_t stamp = 0;
    };

    XG_NOINLINE void Grow(uint32_t index) {
        latest.resize(size_t{index} + index / 2 + 1);
        earlier.resize(latest.size());
    }

    std::vector<Mark> latest, earlier; ///< by entity index
    Span<const uint32_t> jumpCounts;
    uint64_t tick = 0;
    uint32_t serial = 0;
    float ticksPassed = 0, lag = 0;
};

} // namespace xg::sprites
