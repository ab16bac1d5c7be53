#include "baked_clip.h"

#include "retarget.h"

#include <algorithm>
#include <cmath>

namespace xg::gameplay {
namespace {

constexpr size_t kMostKeysTimesNodes = size_t{1} << 24;

bool Differs(Vec3 a, Vec3 b) { return !(LengthSquared(a - b) <= 1e-11f * LengthSquared(b) + 1e-14f); }

bool Differs(Quat a, Quat b) {
    const Float4 gap = Beside(Lanes(a), Lanes(b)) - Lanes(b);
    return !(Dot4(gap, gap)[0] <= 1e-11f);
}

/// Gives the target's pose at any time of the clip.
class Sampler {
public:
    Sampler(const Model& owner, const Clip& sampled, const Model& target, Retarget* onto)
        : model(owner), clip(sampled), retarget(onto), retargeted(target.nodes.size()) {
        for (const ModelNode& node : model.nodes) own.push_back(node.pose);
    }

    Span<const NodePose> At(float time) {
        SampleClip(model, clip, time, own);
        if (!retarget) return own;
        retarget->Apply(own, retargeted);
        return retargeted;
    }

    /// By the target's node.
    std::vector<bool> NodesWithChannels() const {
        std::vector<bool> inSource(own.size());
        for (const Channel& channel : clip.channels)
            if (channel.target != ChannelTarget::MorphWeights) inSource[channel.node] = true;
        if (!retarget) return inSource;
        std::vector<bool> inTarget(retargeted.size());
        for (const Retarget::Match& match : retarget->Matches())
            inTarget[match.node] = std::ranges::any_of(match.chain, [&](uint32_t node) { return inSource[node]; });
        return inTarget;
    }

private:
    const Model& model;
    const Clip& clip;
    Retarget* retarget;
    std::vector<NodePose> own, retargeted;
};

} // namespace

std::vector<float> SampleTimes(Span<const Channel> channels) {
    std::vector<float> keys{0};
    float samplesASecond = 30;
    for (const Channel& channel : channels) {
        if (channel.target == ChannelTarget::MorphWeights) continue;
        if (channel.interpolation == Interpolation::CubicSpline) samplesASecond = 120;
        for (size_t key = 0; key < channel.times.size(); ++key) {
            const float time = channel.times[key];
            if (!(time > 0)) continue;
            keys.push_back(time);
            const bool jumps =
                channel.interpolation == Interpolation::Step || (key > 0 && channel.times[key - 1] == time);
            if (jumps) keys.push_back(std::nextafter(time, 0.0f));
        }
    }
    std::ranges::sort(keys);
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());

    // When each channel has times of its own, all of them together would be far more than any frame rate shows.
    constexpr size_t kFewKeys = 4096;
    const float leastGap = keys.size() > kFewKeys ? 1.0f / 250 : 0;
    constexpr float kMostPieces = 32;
    std::vector<float> times{0};
    for (size_t key = 1; key < keys.size(); ++key) {
        const float from = times.back(), gap = keys[key] - from;
        if (gap < leastGap && key + 1 < keys.size()) continue;
        const int pieces = static_cast<int>(Clamp(Ceil(gap * samplesASecond - 0.3f), 1.0f, kMostPieces));
        for (int piece = 1; piece < pieces; ++piece)
            times.push_back(from + gap * static_cast<float>(piece) / static_cast<float>(pieces));
        times.push_back(keys[key]);
    }
    return times;
}

Result<BakedClip> BakedClip::Make(const Model& model, const Clip& clip, const Model& target, Retarget* retarget) {
    BakedClip baked;
    baked.times = SampleTimes(clip.channels);
    if (baked.times.size() * Max(model.nodes.size(), target.nodes.size()) > kMostKeysTimesNodes)
        return Fail(Code::LimitExceeded, "the animation '{}' is too long: its keys times its model's nodes pass {}",
                    clip.name, kMostKeysTimesNodes);

    // The first pass finds what changes, and the second keeps it.
    Sampler sampler(model, clip, target, retarget);
    std::vector<Bone> all;
    for (const NodePose& pose : sampler.At(0))
        all.push_back({.node = static_cast<uint32_t>(all.size()), .start = pose});
    for (const float time : baked.times) {
        const Span<const NodePose> poses = sampler.At(time);
        for (Bone& bone : all) {
            const NodePose& pose = poses[bone.node];
            if (bone.position == kNoIndex && Differs(pose.position, bone.start.position))
                bone.position = baked.vectorsPerKey++;
            if (bone.scale == kNoIndex && Differs(pose.scale, bone.start.scale)) bone.scale = baked.vectorsPerKey++;
            if (bone.rotation == kNoIndex && Differs(pose.rotation, bone.start.rotation))
                bone.rotation = baked.rotationsPerKey++;
        }
    }

    const std::vector<bool> hasChannel = sampler.NodesWithChannels();
    baked.boneOfNode.assign(all.size(), kNoIndex);
    for (const Bone& bone : all) {
        const NodePose& rest = target.nodes[bone.node].pose;
        const bool moves = bone.position != kNoIndex || bone.rotation != kNoIndex || bone.scale != kNoIndex;
        if (!hasChannel[bone.node] && !moves && !Differs(bone.start.rotation, rest.rotation)) continue;
        baked.boneOfNode[bone.node] = static_cast<uint32_t>(baked.bones.size());
        baked.bones.push_back(bone);
    }
    for (const float time : baked.times) baked.AddKey(sampler.At(time));
    return baked;
}

void BakedClip::AddKey(Span<const NodePose> poses) {
    const size_t firstRotation = rotations.size(), firstVector = vectors.size();
    rotations.resize(firstRotation + rotationsPerKey);
    vectors.resize(firstVector + vectorsPerKey);
    for (const Bone& bone : bones) {
        const NodePose& pose = poses[bone.node];
        if (bone.position != kNoIndex) vectors[firstVector + bone.position] = pose.position;
        if (bone.scale != kNoIndex) vectors[firstVector + bone.scale] = pose.scale;
        if (bone.rotation == kNoIndex) continue;
        // Neighbours get the same sign here, so that sampling need not look.
        const size_t place = firstRotation + bone.rotation;
        const Quat previous = firstRotation > 0 ? rotations[place - rotationsPerKey] : pose.rotation;
        rotations[place] = BitCast<Quat>(Beside(Lanes(pose.rotation), Lanes(previous)));
    }
}

BakedClip::Moment BakedClip::At(float time) const {
    // Keys are mostly evenly spaced, so a guess is mostly right.
    const size_t last = times.size() - 1;
    size_t before = last;
    if (!(time > 0)) {
        before = 0;
    } else if (time < times[last]) {
        before = Min(static_cast<size_t>(time / times[last] * static_cast<float>(last)), last - 1);
        if (time < times[before] || time >= times[before + 1])
            before = static_cast<size_t>(std::ranges::upper_bound(times, time) - times.begin()) - 1;
    }
    const size_t after = Min(before + 1, last);
    const float share =
        time > times[before] && after > before ? (time - times[before]) / (times[after] - times[before]) : 0;
    return {rotations.data() + before * rotationsPerKey, rotations.data() + after * rotationsPerKey,
            vectors.data() + before * vectorsPerKey, vectors.data() + after * vectorsPerKey, share};
}

} // namespace xg::gameplay
