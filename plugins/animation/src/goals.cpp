#include "goals.h"

#include <xg/base/log.h>

#include <algorithm>

namespace xg::gameplay {
namespace {

constexpr int kDeepest = 4096; // a game may have written a cycle of parents, which is undone only later

float WeightOf(float weight) { return weight > 0 ? Min(weight, 1.0f) : 0; }

bool IsAbove(const Model& model, uint32_t top, uint32_t node) {
    do {
        node = model.nodes[node].parent;
    } while (node != kNoIndex && node != top);
    return node != kNoIndex;
}

/// False when the answer is not finite.
bool Place(Anchor& anchor, const Mat4& matrix, bool needsRotation) {
    anchor.position = TransformPoint(matrix, anchor.offset);
    if (needsRotation) anchor.rotation = Transform::FromMatrix(matrix).rotation;
    constexpr float kFarthest = 1e15f; // its square must be finite
    return LengthSquared(anchor.position) < kFarthest * kFarthest && IsFinite(anchor.rotation.w);
}

/// Goals are solved in the order in which they were added.
template <class Goal>
void Append(std::vector<Goal>& goals, const Goal& goal, uint32_t& first, uint32_t& last) {
    const auto index = static_cast<uint32_t>(goals.size());
    (last == kNoIndex ? first : goals[last].next) = index;
    last = index;
    goals.push_back(goal);
}

} // namespace

uint32_t GoalFinder::JobOf(Entity owner, Plan& plan, AddJob addJob) {
    for (; indexedJobs < plan.jobs.size(); ++indexedJobs) {
        const uint32_t index = plan.jobs[indexedJobs].entity.index;
        if (index >= jobByEntityIndex.size()) jobByEntityIndex.resize(size_t{index} + 1);
        jobByEntityIndex[index] = static_cast<uint32_t>(indexedJobs);
    }
    spaces.resize(plan.jobs.size());
    Entity entity = owner;
    for (int depth = 0; entity && depth < kDeepest; ++depth) {
        const uint32_t known = entity.index < jobByEntityIndex.size() ? jobByEntityIndex[entity.index] : kNoIndex;
        if (known < plan.jobs.size() && plan.jobs[known].entity == entity) return known;
        if (const ModelInstance* instance = entities.Get<ModelInstance>(entity))
            return addJob(entity, *instance) ? JobOf(entity, plan, addJob) : kNoIndex;
        const Parent* parent = entities.Get<Parent>(entity);
        entity = parent ? parent->entity : Entity();
    }
    LogWarning("the LimbIk or LookIk of entity {} does nothing: it must be on the root of a model, or below one",
               owner);
    return kNoIndex;
}

Mat4 GoalFinder::WorldMatrix(Entity entity) const {
    Mat4 matrix;
    for (int depth = 0; entity && depth < kDeepest; ++depth) {
        const Transform* transform = entities.Get<Transform>(entity);
        if (!transform) break;
        matrix = depth == 0 ? transform->ToMatrix() : transform->ToMatrix() * matrix;
        const Parent* parent = entities.Get<Parent>(entity);
        entity = parent ? parent->entity : Entity();
    }
    return matrix;
}

/// A target that hangs on one of the model's own bones, as the grip of a sword does, follows this tick's pose.
bool GoalFinder::FindAnchor(const Job& job, Space& space, Entity target, Vec3 position, bool needsRotation,
                            Anchor& anchor) {
    if (target && !entities.IsAlive(target)) return false;
    const size_t nodeCount = Min(job.nodes.size(), job.rig->RestPose().size());
    const auto parentOf = [&](Entity child) {
        const Parent* parent = entities.Get<Parent>(child);
        return parent ? parent->entity : Entity();
    };
    int depthBelowRoot = 0;
    Entity top = target;
    for (; top && top != job.entity && depthBelowRoot < kDeepest; top = parentOf(top)) ++depthBelowRoot;

    anchor = {.isOutside = top != job.entity, .target = target, .offset = position};
    if (anchor.isOutside) return FindOutside(job, space, needsRotation, anchor);
    Mat4 matrix;
    for (Entity entity = target; entity != job.entity; entity = parentOf(entity)) {
        const Entity* node = std::find(job.nodes.data(), job.nodes.data() + nodeCount, entity);
        if (node != job.nodes.data() + nodeCount) {
            anchor.node = static_cast<uint32_t>(node - job.nodes.data());
            break;
        }
        if (const Transform* transform = entities.Get<Transform>(entity)) matrix = transform->ToMatrix() * matrix;
    }
    return Place(anchor, matrix, needsRotation);
}

bool GoalFinder::FindOutside(const Job& job, Space& space, bool needsRotation, Anchor& anchor) {
    const Entity target = anchor.target;
    if (!std::exchange(space.isKnown, true)) space.fromWorld = Inverse(WorldMatrix(job.entity));
    if (target && std::exchange(latestTarget, target) != target) latestMatrix = WorldMatrix(target);
    return Place(anchor, target ? space.fromWorld * latestMatrix : space.fromWorld, needsRotation);
}

void GoalFinder::FollowTargets(Plan& plan, std::vector<uint32_t>& movedJobs) {
    latestTarget = {};
    for (uint32_t index = 0; index < plan.jobs.size(); ++index) {
        const Job& job = plan.jobs[index];
        if (!job.HasGoals()) continue;
        Space space;
        bool hasMoved = false;
        const auto follow = [&](Anchor& anchor, bool needsRotation) {
            Anchor now = anchor;
            if (!now.isOutside || (now.target && !entities.IsAlive(now.target))) return;
            if (!FindOutside(job, space, needsRotation, now)) return;
            hasMoved |= now.position != anchor.position || now.rotation != anchor.rotation;
            anchor = now;
        };
        for (uint32_t at = job.firstLook; at != kNoIndex; at = plan.looks[at].next)
            if (plan.looks[at].weight > 0) follow(plan.looks[at].target, false);
        for (uint32_t at = job.firstLimb; at != kNoIndex; at = plan.limbs[at].next) {
            LimbGoal& limb = plan.limbs[at];
            if (limb.weight == 0) continue;
            follow(limb.target, limb.end == LimbEnd::Match);
            if (limb.hasPole) follow(limb.pole, false);
        }
        if (hasMoved) movedJobs.push_back(index);
    }
}

bool GoalFinder::FindLimb(const Job& job, const LimbIk& limb, LimbGoal& goal) const {
    Rig& rig = *job.rig;
    const Model& model = *rig.GetModel();
    const auto above = [&](Text name, uint32_t below) {
        if (!name.empty()) return rig.FindNode(pools.Read(name), "a LimbIk");
        return below == kNoIndex ? kNoIndex : model.nodes[below].parent;
    };
    goal.bone = rig.FindNode(pools.Read(limb.bone), "a LimbIk");
    if (goal.bone == kNoIndex) return false;
    goal.middle = above(limb.middle, goal.bone);
    goal.upper = above(limb.upper, goal.middle);
    const bool lacksNamedBone =
        (goal.middle == kNoIndex && !limb.middle.empty()) || (goal.upper == kNoIndex && !limb.upper.empty());
    if (lacksNamedBone) return false;
    if (goal.middle != kNoIndex && IsAbove(model, goal.middle, goal.bone) && IsAbove(model, goal.upper, goal.middle))
        return true;
    rig.WarnOnce(
        Format("the LimbIk for '{}' does nothing: it needs a middle bone above that, and an upper one above both",
               pools.Read(limb.bone)));
    return false;
}

void GoalFinder::AddGoals(Plan& plan, AddJob addJob) {
    indexedJobs = 0;
    latestTarget = {};
    spaces.clear();
    entities.ForEach([&](Entity owner, const LookIk& look) {
        const uint32_t index = look.bone.empty() ? kNoIndex : JobOf(owner, plan, addJob);
        if (index == kNoIndex) return;
        Job& job = plan.jobs[index];
        LookGoal goal{.bone = job.rig->FindNode(pools.Read(look.bone), "a LookIk"),
                      .weight = WeightOf(look.weight),
                      .maxAngle = look.maxAngle > 0 ? Min(look.maxAngle, kPi) : 0,
                      .forward = Normalize(look.forward)};
        if (goal.bone == kNoIndex) return;
        constexpr uint32_t kMostBones = 16;
        const Span<const ModelNode> nodes = job.rig->GetModel()->nodes;
        for (uint32_t above = nodes[goal.bone].parent;
             above != kNoIndex && goal.boneCount < Min(look.boneCount, kMostBones); above = nodes[above].parent)
            ++goal.boneCount;
        const bool hasFront = LengthSquared(goal.forward) > 0.5f;
        if (!hasFront || !FindAnchor(job, spaces[index], look.target, look.position, false, goal.target))
            goal.weight = 0;
        Append(plan.looks, goal, job.firstLook, spaces[index].lastLook);
    });
    entities.ForEach([&](Entity owner, const LimbIk& limb) {
        const uint32_t index = limb.bone.empty() ? kNoIndex : JobOf(owner, plan, addJob);
        if (index == kNoIndex) return;
        Job& job = plan.jobs[index];
        LimbGoal goal{.weight = WeightOf(limb.weight), .end = limb.end};
        if (!FindLimb(job, limb, goal)) return;
        if (!FindAnchor(job, spaces[index], limb.target, limb.position, limb.end == LimbEnd::Match, goal.target))
            goal.weight = 0;
        goal.hasPole = limb.pole && FindAnchor(job, spaces[index], limb.pole, {}, false, goal.pole);
        Append(plan.limbs, goal, job.firstLimb, spaces[index].lastLimb);
    });
}

} // namespace xg::gameplay
