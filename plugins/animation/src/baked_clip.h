// A clip in the form that is quickest to sample: one list of times for all bones, only the values that change, and keys
// so close together that a straight line between two rotations is as good as an arc.
#pragma once

#include "pose_math.h"

#include <xg/base/result.h>

#include <vector>

namespace xg::gameplay {

class Retarget;

/// The times at which to sample the channels so that straight lines between the samples follow them. Never empty.
std::vector<float> SampleTimes(Span<const Channel> channels);

class BakedClip {
public:
    /// For the model's own skeleton, or with `retarget` for the target's.
    static Result<BakedClip> Make(const Model& model, const Clip& clip, const Model& target, Retarget* retarget);

    struct Bone {
        uint32_t node = 0;
        /// Where its values are among those of a key, or kNoIndex for one that never changes.
        uint32_t position = kNoIndex, rotation = kNoIndex, scale = kNoIndex;
        NodePose start;
    };

    /// The clip at one time.
    struct Moment {
        const Quat *rotationsBefore, *rotationsAfter;
        const Vec3 *vectorsBefore, *vectorsAfter;
        float share;

        XG_INLINE Vec3 Vector(uint32_t place, Vec3 constant) const {
            return place == kNoIndex ? constant : Lerp(vectorsBefore[place], vectorsAfter[place], share);
        }
        /// Very nearly of unit length.
        XG_INLINE Float4 RoughRotation(const Bone& bone) const {
            if (bone.rotation == kNoIndex) return Lanes(bone.start.rotation);
            const Float4 before = Lanes(rotationsBefore[bone.rotation]), after = Lanes(rotationsAfter[bone.rotation]);
            return before + (after - before) * Splat4(share);
        }

        XG_INLINE void Sample(const Bone& bone, NodePose& pose) const {
            pose = bone.start;
            if (bone.position != kNoIndex) pose.position = Vector(bone.position, {});
            if (bone.scale != kNoIndex) pose.scale = Vector(bone.scale, {});
            if (bone.rotation != kNoIndex) pose.rotation = UnitOf(RoughRotation(bone));
        }
        /// Moves the pose that share of the way to the sample.
        XG_INLINE void Mix(const Bone& bone, float weight, NodePose& pose) const {
            const Float4 under = Lanes(pose.rotation);
            pose.position = Lerp(pose.position, Vector(bone.position, bone.start.position), weight);
            pose.scale = Lerp(pose.scale, Vector(bone.scale, bone.start.scale), weight);
            pose.rotation = UnitOf(under + (Beside(RoughRotation(bone), under) - under) * Splat4(weight));
        }
    };

    Moment At(float time) const;
    /// Parents come first.
    const std::vector<Bone>& Bones() const { return bones; }
    /// Null for a node that the clip leaves alone.
    const Bone* BoneOf(uint32_t node) const {
        return node < boneOfNode.size() && boneOfNode[node] != kNoIndex ? &bones[boneOfNode[node]] : nullptr;
    }
    /// Whether it holds one pose throughout.
    bool IsStill() const { return rotationsPerKey + vectorsPerKey == 0; }
    const std::vector<float>& Times() const { return times; }

private:
    void AddKey(Span<const NodePose> poses);

    std::vector<float> times{0};
    std::vector<Bone> bones;
    std::vector<uint32_t> boneOfNode;
    uint32_t rotationsPerKey = 0, vectorsPerKey = 0;
    std::vector<Quat> rotations;
    std::vector<Vec3> vectors;
};

} // namespace xg::gameplay
