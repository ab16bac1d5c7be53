// What one update is to do. It is made on one thread, and carried out in parallel.
#pragma once

#include "rig.h"

#include <xg/gameplay/animation.h>
#include <xg/gameplay/rigging.h>

namespace xg::gameplay {

/// How far a playback has come in this update.
struct PhaseStep {
    float from = 0, to = 0; ///< `to` passes 1 for each loop completed

    /// `phase` may be anything that a game wrote, and `laps` is how far to go.
    static PhaseStep By(float phase, float laps, bool loops) {
        const float start = phase >= 0 ? Min(phase, 1.0f) : 0;
        return {start, Min(start + laps, loops ? 100.0f : 1.0f)};
    }
    float Laps() const { return to > 1 ? Floor(to) : 0; }
    float Phase() const { return to > 1 ? to - Floor(to) : to; }

    /// How often it has passed that phase.
    int Passes(float phase) const {
        int count = 0;
        // Just short of the end, where a clip that does not loop stops.
        for (float at = Clamp(phase, 0.0f, 0.99999f); at < to; at += 1) count += at >= from;
        return count;
    }
};

struct Track {
    BoundClip* clip = nullptr; ///< null for one that is missing
    float weight = 0;          ///< within its pass
    PhaseStep step;
    const RootPath* root = nullptr; ///< to pin
    /// In an additive pass, what counts as no change. Null means the rest pose.
    const BoundClip* reference = nullptr;

    float Duration() const { return clip ? clip->Source().duration : 0; }
    float Time() const { return step.Phase() * Duration(); }
};

/// Some items of one of the Plan's lists.
struct Range {
    uint32_t first = 0, count = 0;

    template <class List>
    auto Of(List& list) const {
        return Span(list.data() + first, count);
    }
    /// From the end of the list.
    static Range After(const auto& list) { return {static_cast<uint32_t>(list.size())}; }
    void EndAt(const auto& list) { count = static_cast<uint32_t>(list.size()) - first; }
};

/// An Animator's clips, or one layer's.
struct Pass {
    Range tracks;
    float weight = 1;
    bool isAdditive = false;
    const BoundGraph::Layer* layer = nullptr;
};

/// A pose in the space of one of the model's nodes, or with none in the model's.
struct Anchor {
    uint32_t node = kNoIndex;
    Vec3 position;
    Quat rotation;
    /// One that is outside the model is found again after physics, from these.
    bool isOutside = false;
    Entity target;
    Vec3 offset;
};

struct LimbGoal {
    uint32_t upper = 0, middle = 0, bone = 0;
    float weight = 0;
    LimbEnd end = LimbEnd::Follow;
    bool hasPole = false;
    Anchor target, pole;
    uint32_t next = kNoIndex; ///< the same model's next
};

struct LookGoal {
    uint32_t bone = 0, boneCount = 1;
    float weight = 0, maxAngle = 0;
    Vec3 forward;
    Anchor target;
    uint32_t next = kNoIndex;
};

/// A model's pose once it has reached for its goals.
struct BentPose {
    struct Bone {
        uint32_t node;
        Quat unbent;
    };
    std::vector<NodePose> poses;
    std::vector<Bone> bones; ///< those that the goals turn; one may be here twice
};

/// One model.
struct Job {
    Entity entity;
    Rig* rig = nullptr;
    Span<const Entity> nodes;
    const BoundGraph* graph = nullptr;
    Range passes, weights;
    uint32_t firstLimb = kNoIndex, firstLook = kNoIndex;
    /// An Animator with only the model's own clips samples them as they are, and mixes them exactly.
    bool samplesSource = false;

    bool HasGoals() const { return firstLimb != kNoIndex || firstLook != kNoIndex; }
};

struct Plan {
    std::vector<Job> jobs;
    std::vector<Pass> passes;
    std::vector<Track> tracks;
    std::vector<LimbGoal> limbs;
    std::vector<LookGoal> looks;
    std::vector<float> weights; ///< of morph targets, which the jobs fill in
    std::vector<BentPose> bent; ///< by job, for those with goals; never cleared, so as to keep its memory

    void Clear() {
        jobs.clear();
        passes.clear();
        tracks.clear();
        limbs.clear();
        looks.clear();
        weights.clear();
    }
};

} // namespace xg::gameplay
