// Carries poses from one model's skeleton to another's, matching bones by name.
#pragma once

#include <xg/assets/model.h>

#include <vector>

namespace xg::gameplay {

/// Each target bone turns in the model's space as its source bone does, so the two need not share their local axes,
/// their units, or the nodes between matched bones. The target keeps its own bone lengths.
class Retarget {
public:
    /// Both models must outlive it.
    Retarget(const Model& source, const Model& target);

    struct Match {
        uint32_t node = 0, source = 0;
        uint32_t above = kNoIndex; ///< the match of the nearest ancestor that has one
        std::vector<uint32_t> below;
        bool isTrunk = false; ///< the hips and what is above them, which travel with the source
        Quat offset;          ///< from the source bone's axes to the target's
        /// The source's nodes whose movement is this bone's: its own, and any unmatched ones just above.
        std::vector<uint32_t> chain;
    };
    /// Parents come first.
    const std::vector<Match>& Matches() const { return matches; }

    /// Sets the pose of every target node.
    void Apply(Span<const NodePose> sourcePoses, Span<NodePose> targetPoses);

private:
    /// One model's neutral pose.
    struct Skeleton {
        const Model& model;
        NodePose top; ///< turns the source to face as the target does
        std::vector<NodePose> local, inModel;

        explicit Skeleton(const Model& of);
        void Compose() { Compose(local, inModel); }
        void Compose(Span<const NodePose> poses, std::vector<NodePose>& composed) const;
        const NodePose& ParentOf(uint32_t node, const std::vector<NodePose>& composed) const;
    };

    void MatchByName();
    void FindChains();
    Vec3 SourceOffset(const Match& match) const;
    Vec3 TargetOffset(const Match& match) const;
    bool IsSameRigInAnotherPose() const;
    void TakeTargetsPose();
    void FaceAsTarget();
    void FindHips();
    void AlignLimbs();
    Vec3 PositionOf(const Match& match, const NodePose& parent, Span<const NodePose> sourcePoses) const;

    Skeleton source, target;
    std::vector<Match> matches;
    std::vector<uint32_t> matchOfNode; ///< by the target's node
    uint32_t hips = kNoIndex;
    float floorHeight = 0; ///< of the target
    float sizeRatio = 1;   ///< the target's legs over the source's
    std::vector<NodePose> sourceNow, targetNow;
};

} // namespace xg::gameplay
