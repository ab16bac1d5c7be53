// Samples and mixes one model's clips, bends it to its goals, and writes each bone once.
#pragma once

#include "plan.h"

#include <xg/ecs/entities.h>

namespace xg::gameplay {

/// One thread's working memory, on cache lines of its own.
class alignas(128) Poser {
public:
    /// It writes only the job's nodes, and the job's share of the plan's weights.
    void Pose(const Job& job, Plan& plan, ecs::Entities entities);
    /// Reaches again for goals that have moved since Pose. A bone that the game has turned since then stays as it is.
    void ReachAgain(const Job& job, const Plan& plan, ecs::Entities entities);

    /// The joints that nothing has moved, of the jobs since it was cleared.
    std::vector<Entity> idleJoints;

private:
    /// A weighted sum of poses.
    struct Sum {
        Float4 rotation;
        Vec3 position, scale;
        float weight;
    };

    void MixSourceClips(const Model& model, Span<const Track> tracks, Span<float> weights);
    void Replace(const Track& track, const uint8_t* mask, float weight);
    void Blend(const Rig& rig, const Pass& pass, Span<const Track> tracks);
    void AddToSum(uint32_t node, const NodePose& pose, float weight);
    void BlendMorphs(const Model& model, const Pass& pass, Span<const Track> tracks, Span<float> weights);

    std::vector<NodePose> poses, sampled;
    std::vector<uint8_t> isMoved;
    std::vector<Sum> sums; ///< by node; all of no weight between passes
    std::vector<uint32_t> summed;
    std::vector<BentPose::Bone> taken;
    std::vector<float> sampledWeights, otherWeights, weightChanges;
};

} // namespace xg::gameplay
