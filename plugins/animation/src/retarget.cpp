#include "retarget.h"

#include "pose_math.h"

#include <xg/render/model_parts.h>

#include <algorithm>
#include <map>

namespace xg::gameplay {
namespace {

constexpr float kNegligible = 1e-6f;

/// A file of clips often leaves its nodes in some pose of a clip, while its skin still knows the neutral one.
void TakeBindPose(const Model& model, const Skin& skin, std::vector<NodePose>& poses) {
    std::map<uint32_t, size_t> jointOfNode;
    for (size_t joint = 0; joint < skin.joints.size(); ++joint) jointOfNode[skin.joints[joint]] = joint;
    std::vector<std::pair<uint32_t, NodePose>> bound;
    size_t agreeing = 0;
    for (const auto& [node, joint] : jointOfNode) {
        const auto parent = jointOfNode.find(model.nodes[node].parent);
        if (parent == jointOfNode.end()) continue;
        NodePose pose;
        Decompose(skin.inverseBinds[parent->second] * Inverse(skin.inverseBinds[joint]), pose.position, pose.rotation,
                  pose.scale);
        const NodePose& rest = model.nodes[node].pose;
        if (!IsFinite(pose.position) || !(Distance(pose.scale, rest.scale) < 0.01f * Length(rest.scale))) continue;
        agreeing += Distance(pose.position, rest.position) <= 0.1f * Length(rest.position) + kNegligible;
        bound.emplace_back(node, pose);
    }
    // Some skins are bound in spaces of their own, which say nothing of the skeleton.
    if (agreeing * 2 <= bound.size()) return;
    for (const auto& [node, pose] : bound) poses[node].rotation = pose.rotation;
}

Vec3 VectorInto(const NodePose& pose, Vec3 vector) {
    const Vec3 turned = Inverse(pose.rotation) * vector;
    return turned * Ratio({1, 1, 1}, pose.scale);
}

Quat RotationInto(const NodePose& parent, Quat rotation) {
    return Normalize(Mirrored(Inverse(parent.rotation) * rotation, parent.scale));
}

} // namespace

Retarget::Skeleton::Skeleton(const Model& of) : model(of) {
    for (const ModelNode& node : model.nodes) local.push_back(node.pose);
    for (const Skin& skin : model.skins) TakeBindPose(model, skin, local);
    Compose();
}

const NodePose& Retarget::Skeleton::ParentOf(uint32_t node, const std::vector<NodePose>& composed) const {
    return model.nodes[node].parent == kNoIndex ? top : composed[model.nodes[node].parent];
}

void Retarget::Skeleton::Compose(Span<const NodePose> poses, std::vector<NodePose>& composed) const {
    composed.resize(poses.size());
    for (uint32_t node = 0; node < poses.size(); ++node)
        composed[node] = Combine(ParentOf(node, composed), poses[node]);
}

Retarget::Retarget(const Model& from, const Model& to) : source(from), target(to) {
    MatchByName();
    FindChains();
    const bool isPosed = IsSameRigInAnotherPose();
    isPosed ? TakeTargetsPose() : FaceAsTarget();
    FindHips();
    if (isPosed && hips != kNoIndex) {
        // The pose may have moved the hips too.
        const Match& match = matches[hips];
        const NodePose& parent = source.ParentOf(match.source, source.inModel);
        const Vec3 standing = target.inModel[match.node].position / sizeRatio;
        source.local[match.source].position = VectorInto(parent, standing - parent.position);
        source.Compose();
    }
    if (!isPosed) AlignLimbs();
    for (Match& match : matches)
        match.offset = Inverse(source.inModel[match.source].rotation) * target.inModel[match.node].rotation;
}

/// Exact names are paired first. A skinned mesh has no pose of its own, though it is often named as a bone is.
void Retarget::MatchByName() {
    std::vector<uint32_t> sourceOfNode(target.local.size(), kNoIndex);
    std::vector<bool> isTaken(source.local.size());
    const auto isBone = [](const ModelNode& node) { return node.skin == kNoIndex && !node.name.empty(); };
    for (const bool isExact : {true, false}) {
        const auto keyOf = [&](StringView name) { return isExact ? HashName(name) : xg_model_bone_key(name); };
        std::multimap<uint64_t, uint32_t> free;
        for (uint32_t node = 0; node < isTaken.size(); ++node)
            if (!isTaken[node] && isBone(source.model.nodes[node]))
                free.emplace(keyOf(source.model.nodes[node].name), node);
        for (uint32_t node = 0; node < sourceOfNode.size(); ++node) {
            if (sourceOfNode[node] != kNoIndex || !isBone(target.model.nodes[node])) continue;
            const uint64_t key = keyOf(target.model.nodes[node].name);
            const auto same = free.lower_bound(key);
            if (same == free.end() || same->first != key) continue;
            sourceOfNode[node] = same->second;
            isTaken[same->second] = true;
            free.erase(same);
        }
    }

    matchOfNode.assign(sourceOfNode.size(), kNoIndex);
    std::vector<uint32_t> nearest(sourceOfNode.size(), kNoIndex);
    for (uint32_t node = 0; node < sourceOfNode.size(); ++node) {
        const uint32_t parent = target.model.nodes[node].parent;
        const uint32_t above = parent == kNoIndex ? kNoIndex : nearest[parent];
        nearest[node] = above;
        if (sourceOfNode[node] == kNoIndex) continue;
        nearest[node] = matchOfNode[node] = static_cast<uint32_t>(matches.size());
        if (above != kNoIndex) matches[above].below.push_back(nearest[node]);
        matches.push_back({.node = node, .source = sourceOfNode[node], .above = above});
    }
}

void Retarget::FindChains() {
    std::vector<bool> isMatched(source.local.size());
    for (const Match& match : matches) isMatched[match.source] = true;
    for (Match& match : matches) {
        uint32_t node = match.source;
        do {
            match.chain.push_back(node);
            node = source.model.nodes[node].parent;
        } while (node != kNoIndex && !isMatched[node]);
        match.isTrunk = match.above == kNoIndex;
    }
}

Vec3 Retarget::SourceOffset(const Match& match) const {
    return source.inModel[match.source].position - source.inModel[matches[match.above].source].position;
}

Vec3 Retarget::TargetOffset(const Match& match) const {
    return target.inModel[match.node].position - target.inModel[matches[match.above].node].position;
}

/// Whether bones sit on their parents alike in both, up to size, and yet point elsewhere. Then a bone's axes mean the
/// same in both, whatever pose the source's file was saved in.
bool Retarget::IsSameRigInAnotherPose() const {
    std::vector<std::pair<Vec3, Vec3>> offsets;
    std::vector<float> ratios;
    bool pointsElsewhere = false;
    for (const Match& match : matches) {
        if (match.above == kNoIndex) continue;
        const Vec3 theirs = SourceOffset(match), ours = TargetOffset(match);
        if (!(Length(theirs) > kNegligible && Length(ours) > kNegligible && IsFinite(Length(ours) / Length(theirs))))
            continue;
        const Match& above = matches[match.above];
        offsets.emplace_back(Inverse(source.inModel[above.source].rotation) * theirs,
                             Inverse(target.inModel[above.node].rotation) * ours);
        ratios.push_back(Length(ours) / Length(theirs));
        pointsElsewhere |= Dot(Normalize(theirs), Normalize(ours)) < 0.999f;
    }
    if (!pointsElsewhere) return false;
    std::ranges::sort(ratios);
    const float median = ratios[ratios.size() / 2];
    const auto isAlike = [&](const std::pair<Vec3, Vec3>& pair) {
        return Distance(pair.first * median, pair.second) < 0.05f * Length(pair.second);
    };
    return static_cast<size_t>(std::ranges::count_if(offsets, isAlike)) * 4 >= offsets.size() * 3;
}

void Retarget::TakeTargetsPose() {
    std::vector<uint32_t> nodeOfSource(source.local.size(), kNoIndex);
    for (const Match& match : matches) nodeOfSource[match.source] = match.node;
    for (uint32_t node = 0; node < nodeOfSource.size(); ++node) {
        const NodePose parent = source.ParentOf(node, source.inModel);
        const NodePose* wanted = nodeOfSource[node] == kNoIndex ? nullptr : &target.inModel[nodeOfSource[node]];
        // Those at the origin are where exporters put their change of axes.
        if (wanted && Length(wanted->position) > kNegligible)
            source.local[node].rotation = RotationInto(parent, wanted->rotation);
        source.inModel[node] = Combine(parent, source.local[node]);
    }
}

/// Tries each quarter turn on the places where limbs branch off, which no pose moves.
void Retarget::FaceAsTarget() {
    constexpr float kRoot = 0.70710678f;
    float best = 0;
    Quat facing;
    for (const Quat turn : {Quat{}, Quat{0, 1, 0, 0}, Quat{0, kRoot, 0, kRoot}, Quat{0, -kRoot, 0, kRoot}}) {
        float agreement = 0;
        for (const Match& match : matches)
            if (match.above != kNoIndex && matches[match.above].below.size() > 1)
                agreement += Dot(turn * Normalize(SourceOffset(match)), Normalize(TargetOffset(match)));
        if (turn != Quat{} && !(agreement > best + 0.5f)) continue;
        best = agreement;
        facing = turn;
    }
    source.top.rotation = facing;
    source.Compose();
}

/// The hips are the bone off the ground that has the most below it. Their height gives the length of a stride.
void Retarget::FindHips() {
    float sourceLowest = kInfinity, targetLowest = kInfinity, targetHighest = 0, sourceLengths = 0, targetLengths = 0;
    std::vector<uint32_t> descendants(matches.size());
    for (size_t index = matches.size(); index-- > 0;) {
        const Match& match = matches[index];
        sourceLowest = Min(sourceLowest, source.inModel[match.source].position.y);
        targetLowest = Min(targetLowest, target.inModel[match.node].position.y);
        targetHighest = Max(targetHighest, target.inModel[match.node].position.y);
        if (match.above == kNoIndex) continue;
        descendants[match.above] += descendants[index] + 1;
        sourceLengths += Length(SourceOffset(match));
        targetLengths += Length(TargetOffset(match));
    }
    floorHeight = Min(targetLowest, 0.0f);
    if (sourceLengths > kNegligible && targetLengths > kNegligible) sizeRatio = targetLengths / sourceLengths;

    for (uint32_t index = 0; index < matches.size(); ++index) {
        const float height = target.inModel[matches[index].node].position.y - floorHeight;
        const bool isOffGround = height > Max(0.1f * (targetHighest - floorHeight), kNegligible);
        if (isOffGround && (hips == kNoIndex || descendants[index] > descendants[hips])) hips = index;
    }
    if (hips == kNoIndex) return;
    const float sourceHeight = source.inModel[matches[hips].source].position.y - Min(sourceLowest, 0.0f);
    if (sourceHeight > kNegligible)
        sizeRatio = (target.inModel[matches[hips].node].position.y - floorHeight) / sourceHeight;
    for (uint32_t index = hips; index != kNoIndex; index = matches[index].above) matches[index].isTrunk = true;
}

/// Puts the target in the source's neutral pose, as when one has its arms out and the other has them down.
void Retarget::AlignLimbs() {
    std::vector<bool> leadsToBranch(matches.size()), isInLimb(matches.size());
    for (size_t index = matches.size(); index-- > 0;) {
        const Match& match = matches[index];
        if (match.below.size() > 1) leadsToBranch[index] = true;
        if (leadsToBranch[index] && match.above != kNoIndex) leadsToBranch[match.above] = true;
    }
    const float hipHeight = hips == kNoIndex ? 0 : target.inModel[matches[hips].node].position.y - floorHeight;

    std::vector<Quat> swings(matches.size());
    for (size_t index = 0; index < matches.size(); ++index) {
        const Match& match = matches[index];
        const bool hasAbove = match.above != kNoIndex;
        isInLimb[index] = hasAbove && (isInLimb[match.above] || matches[match.above].below.size() > 1);
        // A foot stays flat, however its toes are placed.
        const float height = target.inModel[match.node].position.y - floorHeight;
        if (hasAbove && isInLimb[match.above] && !matches[match.above].isTrunk && height < 0.4f * hipHeight) continue;

        const Quat inherited = hasAbove ? swings[match.above] : Quat{};
        constexpr float kSlight = 0.985f; // a hand follows its arm, but a head does not follow the curve of a neck
        if (Abs(inherited.w) < kSlight) swings[index] = inherited;
        if (match.below.size() != 1 || (leadsToBranch[index] && !isInLimb[index])) continue;
        const Vec3 theirs = SourceOffset(matches[match.below[0]]), ours = TargetOffset(matches[match.below[0]]);
        if (Length(theirs) > kNegligible && Length(ours) > kNegligible)
            swings[index] = RotationBetween(inherited * Normalize(ours), Normalize(theirs)) * inherited;
    }

    for (uint32_t node = 0; node < matchOfNode.size(); ++node) {
        const NodePose parent = target.ParentOf(node, target.inModel);
        if (matchOfNode[node] != kNoIndex)
            target.local[node].rotation =
                RotationInto(parent, swings[matchOfNode[node]] * target.inModel[node].rotation);
        target.inModel[node] = Combine(parent, target.local[node]);
    }
}

Vec3 Retarget::PositionOf(const Match& match, const NodePose& parent, Span<const NodePose> sourcePoses) const {
    if (match.isTrunk) {
        const Vec3 moved = sourceNow[match.source].position - source.inModel[match.source].position;
        return VectorInto(parent, target.inModel[match.node].position + moved * sizeRatio - parent.position);
    }
    Vec3 moved;
    for (const uint32_t node : match.chain) {
        const NodePose& above = source.ParentOf(node, sourceNow);
        moved += above.rotation * (above.scale * (sourcePoses[node].position - source.local[node].position));
    }
    return target.local[match.node].position + VectorInto(parent, moved * sizeRatio);
}

void Retarget::Apply(Span<const NodePose> sourcePoses, Span<NodePose> targetPoses) {
    source.Compose(sourcePoses, sourceNow);
    targetNow.resize(targetPoses.size());
    for (uint32_t node = 0; node < targetPoses.size(); ++node) {
        const NodePose parent = target.ParentOf(node, targetNow);
        NodePose& pose = targetPoses[node] = target.model.nodes[node].pose;
        if (matchOfNode[node] != kNoIndex) {
            const Match& match = matches[matchOfNode[node]];
            pose.position = PositionOf(match, parent, sourcePoses);
            pose.rotation = RotationInto(parent, sourceNow[match.source].rotation * match.offset);
            Vec3 growth{1, 1, 1};
            for (const uint32_t link : match.chain)
                growth = growth * Ratio(sourcePoses[link].scale, source.local[link].scale);
            const auto along = [&](Vec3 axis) { return Length(growth * (match.offset * axis)); };
            if (growth != Vec3{1, 1, 1}) pose.scale = pose.scale * Vec3{along(kRight), along(kUp), along(kForward)};
        }
        targetNow[node] = Combine(parent, pose);
    }
}

} // namespace xg::gameplay
