// Drawing between ticks.
#pragma once

#include "resources/shader_data.h"

#include <scene/internal/jumps.h>
#include <xg/ecs/entities.h>
#include <xg/scene/smoothing.h>

#include <unordered_map>

namespace xg::render {

/// Where a frame lies in the simulation.
struct Moment {
    uint64_t tick = 0;
    uint64_t ticksPassed = 0; ///< since the frame before
    float fraction = 1;
    const scene::Jumps* jumps = nullptr;
    /// Null unless some of its entities are drawn on their way to a corrected place.
    const ecs::World* smoothing = nullptr;

    Mat4 PoseOf(Entity entity, const WorldTransform& transform) const {
        return smoothing ? SmoothedPose(*smoothing, entity, transform.matrix) : transform.matrix;
    }
    uint32_t JumpsOf(Entity entity) const { return jumps ? jumps->CountOf(entity) : 0; }
};

inline Affine Mix(const Affine& from, const Affine& to, float amount) {
    return {{Lerp(from.rows[0], to.rows[0], amount), Lerp(from.rows[1], to.rows[1], amount),
             Lerp(from.rows[2], to.rows[2], amount)}};
}

/// A pose at the latest tick and at the one before.
struct Motion {
    /// In metres. Whether a longer move that comes out of nowhere is a start or a teleport shows only a tick later.
    static constexpr float kShortestLeap = 0.4f;

    Affine previous, current;

    void Start(const Affine& pose, uint32_t jumpCount) {
        Snap(pose);
        stride = {};
        jumps = jumpCount;
    }
    void Snap(const Affine& pose) { previous = current = pose; }

    void Advance(const Affine& pose, uint64_t ticks, uint32_t jumpCount, float shortestLeap = kShortestLeap) {
        if (ticks == 0 || jumpCount != jumps) return Start(pose, jumpCount);
        const Vec3 before = std::exchange(stride, (pose.Position() - current.Position()) / static_cast<float>(ticks));
        const bool wasSteady = std::exchange(isSteady, Continues(before, shortestLeap / static_cast<float>(ticks)));
        const bool turnsOrSlows = wasSteady && LengthSquared(stride) <= 2 * LengthSquared(before);
        if (!(isSteady || turnsOrSlows) || IsSharpTurn(pose)) return Snap(pose);
        // Ticks that no frame saw are taken to have shared the movement evenly.
        previous = ticks == 1 ? current : Mix(current, pose, 1 - 1 / static_cast<float>(ticks));
        current = pose;
    }
    /// For a tick in which it did not move.
    void Rest() { stride = {}; }

    Affine At(float fraction) const { return fraction >= 1 ? current : Mix(previous, current, fraction); }

private:
    /// Whether the stride is short, or much like the one before.
    bool Continues(Vec3 before, float leeway) const {
        const float square = LengthSquared(stride);
        return square <= leeway * leeway || LengthSquared(stride - before) <= Max(leeway * leeway, square / 4);
    }
    /// It would shrink half-way.
    bool IsSharpTurn(const Affine& pose) const {
        return Dot(pose.rows[0].Xyz(), current.rows[0].Xyz()) < 0 ||
               Dot(pose.rows[1].Xyz(), current.rows[1].Xyz()) < 0 || Dot(pose.rows[2].Xyz(), current.rows[2].Xyz()) < 0;
    }

    Vec3 stride; ///< its latest move, for each tick
    uint32_t jumps = 0;
    bool isSteady = false;
};

/// Interpolates the few entities that are read every frame: cameras, lights and joints.
class PoseTracker {
public:
    void BeginFrame(const Moment& now) {
        std::erase_if(tracked, [this](const auto& entry) { return entry.second.frame != frame; });
        moment = now;
        ++frame;
    }

    Mat4 Follow(Entity entity, const WorldTransform& transform, float shortestLeap = Motion::kShortestLeap) {
        const auto [entry, isNew] = tracked.try_emplace(BitCast<uint64_t>(entity));
        auto& [motion, seenAt] = entry->second;
        const Affine pose = Affine::From(moment.PoseOf(entity, transform));
        if (isNew) {
            motion.Start(pose, moment.JumpsOf(entity));
        } else if (seenAt != frame && (moment.ticksPassed > 0 || pose != motion.current)) {
            motion.Advance(pose, moment.ticksPassed, moment.JumpsOf(entity), shortestLeap);
        }
        seenAt = frame;
        return motion.At(moment.fraction).Matrix();
    }

private:
    struct Tracked {
        Motion motion;
        uint64_t frame = 0;
    };

    std::unordered_map<uint64_t, Tracked> tracked;
    Moment moment;
    uint64_t frame = 0;
};

} // namespace xg::render
