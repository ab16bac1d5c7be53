#include "poser.h"

#include "ik.h"

#include <algorithm>

namespace xg::gameplay {
namespace {

NodePose MixExactly(const NodePose& a, const NodePose& b, float share) {
    const Vec4 to = BitCast<Vec4>(b.rotation) * (Dot(a.rotation, b.rotation) < 0 ? -1.0f : 1.0f);
    return {Lerp(a.position, b.position, share), Normalize(BitCast<Quat>(Lerp(BitCast<Vec4>(a.rotation), to, share))),
            Lerp(a.scale, b.scale, share)};
}

/// What the track adds to its reference, in the bone's own axes.
NodePose ChangeOf(const NodePose& pose, const Rig& rig, const Track& track, uint32_t node) {
    const BakedClip::Bone* bone = track.reference ? track.reference->Baked().BoneOf(node) : nullptr;
    const NodePose& from = bone ? bone->start : rig.RestPose()[node];
    return {pose.position - from.position, Inverse(from.rotation) * pose.rotation, Ratio(pose.scale, from.scale)};
}

const uint8_t* MaskOf(const Pass& pass) { return pass.layer ? pass.layer->mask.data() : nullptr; }

} // namespace

void Poser::MixSourceClips(const Model& model, Span<const Track> tracks, Span<float> weights) {
    float total = 0;
    for (const Track& track : tracks) {
        sampled.clear();
        for (const ModelNode& node : model.nodes) sampled.push_back(node.pose);
        sampledWeights.assign(model.morphWeights.begin(), model.morphWeights.end());
        if (track.clip) {
            SampleClip(model, track.clip->Source(), track.Time(), sampled, sampledWeights);
            for (const Channel& channel : track.clip->Source().channels)
                isMoved[channel.node] |= channel.target != ChannelTarget::MorphWeights;
            if (track.root) track.root->Pin(sampled[track.root->Node()], track.Time());
        }
        const bool isFirst = &track == tracks.data();
        total += track.weight;
        const float share = isFirst || total == 0 ? 1 : track.weight / total;
        for (size_t node = 0; node < poses.size(); ++node)
            poses[node] = isFirst ? sampled[node] : MixExactly(poses[node], sampled[node], share);
        for (size_t index = 0; index < weights.size(); ++index)
            weights[index] = Lerp(weights[index], sampledWeights[index], share);
    }
}

/// The quick way, for a pass of one clip. One with a root to pin must have all the weight.
void Poser::Replace(const Track& track, const uint8_t* mask, float weight) {
    const BakedClip& clip = track.clip->Baked();
    const BakedClip::Moment moment = clip.At(track.Time());
    NodePose* const all = poses.data();
    uint8_t* const moved = isMoved.data();
    for (const BakedClip::Bone& bone : clip.Bones()) {
        if (mask && !mask[bone.node]) continue;
        moved[bone.node] = 1;
        weight == 1 ? moment.Sample(bone, all[bone.node]) : moment.Mix(bone, weight, all[bone.node]);
    }
    if (track.root) track.root->Pin(all[track.root->Node()], track.Time());
}

XG_INLINE void Poser::AddToSum(uint32_t node, const NodePose& pose, float weight) {
    Sum& sum = sums[node];
    if (sum.weight == 0) {
        sum = {Lanes(pose.rotation) * Splat4(weight), pose.position * weight, pose.scale * weight, weight};
        return;
    }
    sum.rotation = sum.rotation + Beside(Lanes(pose.rotation), sum.rotation) * Splat4(weight);
    sum.position += pose.position * weight;
    sum.scale += pose.scale * weight;
    sum.weight += weight;
}

/// Where the clips that move a bone weigh less than one together, the passes before make up the rest.
void Poser::Blend(const Rig& rig, const Pass& pass, Span<const Track> tracks) {
    const uint8_t* mask = MaskOf(pass);
    sums.resize(poses.size(), Sum{});
    summed.clear();
    for (const Track& track : tracks) {
        if (!track.clip) continue;
        const float weight = track.weight * pass.weight;
        const BakedClip::Moment moment = track.clip->Baked().At(track.Time());
        for (const BakedClip::Bone& bone : track.clip->Baked().Bones()) {
            if (mask && !mask[bone.node]) continue;
            isMoved[bone.node] = 1;
            if (!(weight > 1e-6f)) continue;
            NodePose pose;
            moment.Sample(bone, pose);
            if (track.root && track.root->Node() == bone.node) track.root->Pin(pose, track.Time());
            if (sums[bone.node].weight == 0) summed.push_back(bone.node);
            AddToSum(bone.node, pass.isAdditive ? ChangeOf(pose, rig, track, bone.node) : pose, weight);
        }
    }
    for (const uint32_t node : summed) {
        Sum& sum = sums[node];
        NodePose& pose = poses[node];
        if (sum.weight < 1) AddToSum(node, pass.isAdditive ? NodePose{} : pose, 1 - sum.weight);
        const NodePose mixed{sum.position, UnitOf(sum.rotation), sum.scale};
        pose = pass.isAdditive
                   ? NodePose{pose.position + mixed.position, pose.rotation * mixed.rotation, pose.scale * mixed.scale}
                   : mixed;
        sum.weight = 0;
    }
}

void Poser::BlendMorphs(const Model& model, const Pass& pass, Span<const Track> tracks, Span<float> weights) {
    const uint8_t* mask = MaskOf(pass);
    const auto sample = [&](const BoundClip* clip, float time, std::vector<float>& into) {
        into.assign(model.morphWeights.begin(), model.morphWeights.end());
        if (clip) SampleClip(model, {{}, 0, clip->Morphs()}, time, {}, into);
    };
    weightChanges.assign(weights.size(), 0);
    for (const Track& track : tracks) {
        if (!track.clip || track.clip->Morphs().empty()) continue;
        sample(track.clip, track.Time(), sampledWeights);
        if (pass.isAdditive) sample(track.reference, 0, otherWeights);
        const float* from = pass.isAdditive ? otherWeights.data() : weights.data();
        for (const Channel& channel : track.clip->Morphs()) {
            if (mask && !mask[channel.node]) continue;
            const ModelNode& node = model.nodes[channel.node];
            for (size_t index = node.firstWeight; index < size_t{node.firstWeight} + node.weightCount; ++index)
                weightChanges[index] += (sampledWeights[index] - from[index]) * track.weight * pass.weight;
        }
    }
    for (size_t index = 0; index < weights.size(); ++index) weights[index] += weightChanges[index];
}

void Poser::Pose(const Job& job, Plan& plan, ecs::Entities entities) {
    const Rig& rig = *job.rig;
    const Model& model = *rig.GetModel();
    const Span<float> weights = job.weights.Of(plan.weights);
    poses = rig.RestPose();
    if (job.graph) {
        isMoved = job.graph->moved;
    } else {
        isMoved.assign(poses.size(), 0);
    }
    if (!job.samplesSource) std::ranges::copy(model.morphWeights, weights.begin());

    for (const Pass& pass : job.passes.Of(plan.passes)) {
        const Span<const Track> tracks = pass.tracks.Of(plan.tracks);
        if (job.samplesSource) {
            MixSourceClips(model, tracks, weights);
            continue;
        }
        const float weight = tracks[0].weight * pass.weight;
        if (tracks.size() == 1 && tracks[0].clip && !pass.isAdditive && (weight == 1 || !tracks[0].root)) {
            Replace(tracks[0], MaskOf(pass), weight);
        } else {
            Blend(rig, pass, tracks);
        }
        if (!weights.empty()) BlendMorphs(model, pass, tracks, weights);
    }
    if (job.HasGoals()) {
        BentPose& bent = plan.bent[&job - plan.jobs.data()];
        ReachGoals(job, plan, entities, poses, isMoved, bent.bones);
        bent.poses = poses;
    }

    const size_t count = Min(poses.size(), job.nodes.size());
    const NodePose* const all = poses.data();
    const uint8_t* const moved = isMoved.data();
    for (size_t node = 0; node < count; ++node)
        if (Transform* transform = moved[node] ? entities.Get<Transform>(job.nodes[node]) : nullptr)
            *transform = BitCast<Transform>(all[node]);
    for (const uint32_t joint : rig.Joints())
        if (!moved[joint] && joint < count) idleJoints.push_back(job.nodes[joint]);
}

void Poser::ReachAgain(const Job& job, const Plan& plan, ecs::Entities entities) {
    const BentPose& bent = plan.bent[&job - plan.jobs.data()];
    poses = bent.poses;
    for (const BentPose::Bone& bone : bent.bones) poses[bone.node].rotation = bone.unbent;
    isMoved.assign(poses.size(), 1);
    ReachGoals(job, plan, entities, poses, isMoved, taken);
    for (const BentPose::Bone& bone : taken) {
        Transform* transform = bone.node < job.nodes.size() ? entities.Get<Transform>(job.nodes[bone.node]) : nullptr;
        if (transform && transform->rotation == bent.poses[bone.node].rotation)
            transform->rotation = poses[bone.node].rotation;
    }
}

} // namespace xg::gameplay
