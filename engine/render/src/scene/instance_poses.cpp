// Joint matrices and morph weights, which the vertex shader applies.
#include "scene/instances.h"

#include <algorithm>

namespace xg::render {
namespace {

/// Around every point of the box, moved by every offset.
Box Spread(const Box& box, const Box& offsets) {
    return box.IsEmpty() ? box : Box{box.min + offsets.min, box.max + offsets.max};
}

constexpr Box kNoOvershoot{{0, 0, 0}, {0, 0, 0}};

} // namespace

uint64_t Instances::UpdatePoses(const Pools* pools, PoseTracker& tracker) {
    poses.clear();
    flipped.clear();
    for (const auto& group : groups) {
        if (!group->mesh->Deforms()) continue;
        for (const uint32_t slot : group->slots) {
            Deformation deformation;
            const size_t firstPose = poses.size();
            const Box overshoot = PoseMorphs(slot, pools, deformation);
            const Box box = PoseJoints(slot, pools, tracker, overshoot, deformation);
            const bool isPosedAnew = !changes.IsEverywhere() && !IsAsUploaded(firstPose);
            if (isPosedAnew) NoteChange(records[slot]);
            const bool overshot = std::exchange(records[slot].overshoots, overshoot != kNoOvershoot);
            if (std::exchange(drawn[slot].deformation, deformation) != deformation || overshot)
                Place(slot, drawn[slot].transform);
            if (records[slot].overshoots && deformation.jointCount == 0) {
                const Box stretched =
                    TransformBox(drawn[slot].transform.Matrix(), Spread(group->mesh->bounds, overshoot));
                StoreBox(records[slot], Widen(stretched.Center()), Widen(stretched.HalfSize()));
            }

            Affine leading = records[slot].motion.current;
            if (deformation.jointCount > 0) {
                ++group->moves;
                StoreBox(records[slot], Widen(box.Center()), Widen(box.HalfSize()));
                for (uint32_t row = 0; row < 3; ++row) leading.rows[row] = poses[deformation.firstJoint + row];
            }
            if (isPosedAnew) NoteChange(records[slot]);
            if (leading.Mirrors() != group->key.mirrored) flipped.push_back(slot);
        }
    }
    if (!flipped.empty()) {
        for (const uint32_t slot : flipped) {
            GroupKey key = records[slot].group->key;
            key.mirrored = !key.mirrored;
            Join(slot, key);
        }
        return UpdatePoses(pools, tracker); // again, because Join has reset their deformations
    }

    if (poses == uploadedPoses) return 0;
    poseBuffer.Assign(device, AsBytes(poses));
    uploadedPoses = poses;
    return AsBytes(poses).size();
}

bool Instances::IsAsUploaded(size_t firstPose) const {
    return poses.size() <= uploadedPoses.size() &&
           std::equal(poses.data() + firstPose, poses.data() + poses.size(), uploadedPoses.data() + firstPose);
}

/// Returns a box around the skinned vertices: each is a blend of points that lie in its joints' boxes.
Box Instances::PoseJoints(uint32_t slot, const Pools* pools, PoseTracker& tracker, const Box& overshoot,
                          Deformation& deformation) {
    const Record& record = records[slot];
    const std::vector<Box>& jointBounds = record.group->mesh->jointBounds;
    const Skeleton* skeleton = entities.Get<Skeleton>(record.entity);
    if (!skeleton || !pools || jointBounds.empty()) return {};

    Span<const Mat4> inverseBinds;
    if (skeleton->model) {
        const Model* model = assets.Get<DeviceModel>(skeleton->model)->source.Get();
        if (!model || skeleton->skin >= model->skins.size()) return {};
        inverseBinds = model->skins[skeleton->skin].inverseBinds;
    }

    // Limbs start suddenly all the time, and one that leapt alone would stretch the skin.
    constexpr float kShortestLoneLeap = 10;
    const bool hasLeapt = record.movedAt == moment.tick && record.motion.previous == record.motion.current;
    const float shortestLeap = hasLeapt ? 0 : kShortestLoneLeap;

    Box box;
    const Span<const Entity> joints = pools->Read(skeleton->joints).Slice(0, jointBounds.size());
    deformation.firstJoint = static_cast<uint32_t>(poses.size());
    deformation.jointCount = static_cast<uint32_t>(joints.size());
    for (size_t joint = 0; joint < joints.size(); ++joint) {
        Mat4 matrix = drawn[slot].transform.Matrix(); // where a destroyed joint leaves its vertices
        if (const WorldTransform* transform = entities.Get<WorldTransform>(joints[joint])) {
            matrix = tracker.Follow(joints[joint], *transform, shortestLeap);
            if (joint < inverseBinds.size()) matrix = matrix * inverseBinds[joint];
        }
        for (const Vec4& row : Affine::From(matrix).rows) poses.push_back(row);
        box = Merge(box, TransformBox(matrix, Spread(jointBounds[joint], overshoot)));
    }
    return box;
}

/// Lists only the targets that have weight. Returns how far weights outside 0 to 1 may take a vertex past the mesh's
/// bounds.
Box Instances::PoseMorphs(uint32_t slot, const Pools* pools, Deformation& deformation) {
    const DeviceMesh& mesh = *records[slot].group->mesh;
    Box overshoot = kNoOvershoot;
    if (!mesh.morphs) return overshoot;
    const MorphWeights* own = entities.Get<MorphWeights>(records[slot].entity);
    const Span<const float> weights = own && pools ? pools->Read(own->weights) : Span<const float>();
    deformation.firstMorph = static_cast<uint32_t>(poses.size());
    for (size_t target = 0; target < mesh.morphWeights.size(); ++target) {
        const float weight = target < weights.size() ? weights[target] : mesh.morphWeights[target];
        if (weight != 0) poses.push_back({weight, static_cast<float>(target)});
        const float excess = weight - Clamp(weight, 0.0f, 1.0f);
        if (excess == 0) continue;
        const Vec3 one = mesh.morphReach[target].min * excess, other = mesh.morphReach[target].max * excess;
        overshoot = Spread(overshoot, {Min(one, other), Max(one, other)});
    }
    deformation.morphCount = static_cast<uint32_t>(poses.size()) - deformation.firstMorph;
    return overshoot;
}

} // namespace xg::render
