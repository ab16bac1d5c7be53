#include "root_path.h"

#include "bound_clip.h"

#include <xg/render/model_parts.h>

#include <algorithm>

namespace xg::gameplay {
namespace {

Quat Yaw(float angle) { return Quat::FromAxisAngle(kUp, angle); }

/// The nodes that have all the clip's others below them or above them, from the top. Strays, such as a node that a
/// camera or a foot's target hangs on, do not count.
std::vector<uint32_t> TrunkOf(const Model& model, const BakedClip& clip) {
    std::vector<size_t> bonesWithin(model.nodes.size());
    for (const BakedClip::Bone& bone : clip.Bones()) bonesWithin[bone.node] = 1;
    for (size_t node = bonesWithin.size(); node-- > 0;)
        if (model.nodes[node].parent != kNoIndex) bonesWithin[model.nodes[node].parent] += bonesWithin[node];
    std::vector<uint32_t> trunk;
    for (const BakedClip::Bone& bone : clip.Bones()) {
        if (bonesWithin[bone.node] * 2 <= clip.Bones().size() - trunk.size()) continue;
        const size_t within = bonesWithin[bone.node];
        const bool isBelowBranch = !trunk.empty() && within * 4 < (bonesWithin[trunk.back()] - 1) * 3;
        if (isBelowBranch) break;
        trunk.push_back(bone.node);
    }
    return trunk;
}

} // namespace

std::optional<RootPath> RootPath::Find(BoundClip& clip, StringView name, RootSearch search) {
    const Model& model = clip.Target();
    const auto isWanted = [&](uint32_t node) {
        return name.empty() || xg_model_bone_key(model.nodes[node].name) == xg_model_bone_key(name);
    };
    if (search == RootSearch::HighestPositioned) {
        uint32_t highest = kNoIndex;
        for (const Channel& channel : clip.Source().channels)
            if (channel.target == ChannelTarget::Position && isWanted(channel.node))
                highest = Min(highest, channel.node);
        if (highest != kNoIndex) return RootPath(clip, highest, search);
    }
    if (!name.empty()) {
        for (const BakedClip::Bone& bone : clip.Bake().Bones())
            if (isWanted(bone.node)) return RootPath(clip, bone.node, search);
        return std::nullopt;
    }
    for (const uint32_t node : TrunkOf(model, clip.Bake()))
        if (RootPath path(clip, node, search); path.Travels() || !path.yaws.empty()) return path;
    return std::nullopt;
}

RootPath::RootPath(BoundClip& clip, uint32_t carrier, RootSearch search)
    : model(&clip.Target()), duration(clip.Source().duration), node(carrier) {
    if (!clip.IsOwn()) baked = &clip.Bake();
    for (Channel channel : baked ? Span<const Channel>() : clip.Source().channels) {
        if (channel.node != node || channel.target > ChannelTarget::Rotation) continue;
        channel.node = 0;
        channels.push_back(channel);
    }
    for (uint32_t above = model->nodes[node].parent; above != kNoIndex; above = model->nodes[above].parent) {
        const BakedClip::Bone* bone = search == RootSearch::HighestMoving ? clip.Bake().BoneOf(above) : nullptr;
        const NodePose& pose = bone ? bone->start : model->nodes[above].pose;
        toModel = pose.Matrix() * toModel;
        parentRotation = pose.rotation * parentRotation;
    }
    fromModel = Inverse(toModel);
    start = LevelAt(0);
    stride = LevelAt(duration) - start;
    FindYaws();
}

NodePose RootPath::PoseAt(float time) const {
    NodePose pose = model->nodes[node].pose;
    if (baked) {
        baked->At(time).Sample(*baked->BoneOf(node), pose);
    } else {
        SampleClip(*model, {{}, duration, channels}, time, {&pose, 1});
    }
    return pose;
}

Vec3 RootPath::LevelAt(float time) const { return TransformVector(toModel, PoseAt(time).position) * Vec3{1, 0, 1}; }

bool RootPath::Travels() const {
    const float height = Length(TransformPoint(toModel, PoseAt(0).position));
    return Length(stride) > Max(0.01f * height, 1e-5f);
}

/// The sway of a straight walk stays in the pose. So does a somersault, in which a facing means nothing.
void RootPath::FindYaws() {
    times = baked ? baked->Times() : SampleTimes(channels);
    const Quat fromStart = Inverse(parentRotation * PoseAt(0).rotation);
    float yaw = 0;
    for (const float time : times) {
        const Quat turned = parentRotation * PoseAt(time).rotation * fromStart;
        const bool isUpright = turned.y * turned.y + turned.w * turned.w > 0.25f;
        if (!isUpright) break;
        const float change = 2 * Atan2(turned.y, turned.w) - yaw;
        yaw += change - 2 * kPi * Floor(change / (2 * kPi) + 0.5f);
        yaws.push_back(yaw);
    }
    constexpr float kLeastTurn = 0.02f;
    if (yaws.size() == times.size() && Abs(yaw) > kLeastTurn) return;
    times.clear();
    yaws.clear();
}

float RootPath::YawAt(float time) const {
    const auto after = static_cast<size_t>(std::ranges::upper_bound(times, time) - times.begin());
    if (after == 0) return yaws.front();
    if (after == times.size()) return yaws.back();
    return Lerp(yaws[after - 1], yaws[after], (time - times[after - 1]) / (times[after] - times[after - 1]));
}

RootStep RootPath::Step(float from, float to, float laps) const {
    if (yaws.empty()) return {LevelAt(to) - LevelAt(from) + stride * laps};

    // Where the entity is, in the space of the lap that the step begins in, if the node stays over its start.
    const auto placeAt = [&](float time, float yaw) { return LevelAt(time) - Yaw(yaw) * start; };
    const float fromYaw = YawAt(from), lapYaw = YawAt(duration);
    float toYaw = YawAt(to);
    Vec3 place = placeAt(to, toYaw);
    for (int lap = 0; lap < static_cast<int>(laps); ++lap) {
        place = placeAt(duration, lapYaw) + Yaw(lapYaw) * place;
        toYaw += lapYaw;
    }
    return {Yaw(-toYaw) * (place - placeAt(from, fromYaw)), toYaw - fromYaw};
}

void RootPath::Pin(NodePose& pose, float time) const {
    const Vec3 level = TransformVector(toModel, pose.position) * Vec3{1, 0, 1};
    pose.position = pose.position - TransformVector(fromModel, level - start);
    if (yaws.empty()) return;
    pose.rotation = Normalize(Inverse(parentRotation) * Yaw(-YawAt(time)) * parentRotation * pose.rotation);
}

} // namespace xg::gameplay
