// Points and directions here are in the model's space, in the lanes of a register whose fourth is zero.
#include "ik.h"

#include "frame.h"

namespace xg::gameplay {
namespace {

constexpr float kTiny = 1e-6f;

XG_INLINE float Magnitude(Float4 vector) { return Sqrt(Dot4(vector, vector)[0]); }

/// The part of the vector at right angles to the unit axis.
XG_INLINE Float4 Across(Float4 vector, Float4 axis) { return vector - axis * Dot4(vector, axis); }

XG_INLINE Float4 DirectionOr(Float4 vector, Float4 otherwise) {
    const float length = Magnitude(vector);
    return length > kTiny ? vector / Splat4(length) : otherwise;
}

/// The model's front, where that can be.
Float4 AnyAcross(Float4 axis) {
    const Float4 wanted = Abs(axis[2]) < 0.9f ? Float4{0, 0, 1, 0} : Lanes(kUp);
    return DirectionOr(Across(wanted, axis), wanted);
}

/// The least rotation from one unit vector to another. Opposite ones turn about `halfTurnAxis`, which is across them.
XG_INLINE Float4 TurnBetween(Float4 from, Float4 to, Float4 halfTurnAxis) {
    // From the halfway vector, which keeps its precision near a half turn.
    const Float4 halfway = from + to;
    const Float4 squared = Dot4(halfway, halfway);
    if (!(squared[0] > kTiny)) return halfTurnAxis;
    return Shuffle<0, 1, 2, 7>(Cross4(from, halfway), squared * Splat4(0.5f)) / Splat4(Sqrt(squared[0]));
}

class Solver {
public:
    Solver(const Job& of, const ecs::Entities& world, Span<NodePose> local, Span<uint8_t> moved,
           std::vector<BentPose::Bone>& claimed)
        : job(of), nodes(of.rig->GetModel()->nodes), rest(of.rig->RestInModel()), entities(world), poses(local),
          isMoved(moved), taken(claimed) {}

    /// These bones start from rest if no clip moves them, and not from the last tick's answer.
    void Claim(const LimbGoal& goal) {
        for (const uint32_t node : {goal.upper, goal.middle, goal.bone}) Take(node);
    }
    void Claim(const LookGoal& goal) {
        uint32_t node = goal.bone;
        for (uint32_t count = 0; count < goal.boneCount; ++count, node = nodes[node].parent) Take(node);
    }

    void Solve(const LimbGoal& goal) {
        const Frame aboveUpper = InModel(nodes[goal.upper].parent);
        const Frame upper = Combine(aboveUpper, Frame::Of(poses[goal.upper]));
        const Frame aboveMiddle = Down(upper, goal.upper, nodes[goal.middle].parent);
        const Frame middle = Combine(aboveMiddle, Frame::Of(poses[goal.middle]));
        const Frame end = Down(middle, goal.middle, goal.bone);
        const Float4 first = middle.position - upper.position, second = end.position - middle.position;
        const float firstLength = Magnitude(first), secondLength = Magnitude(second);
        if (!(firstLength > kTiny && secondLength > kTiny)) return;

        const Frame target = Resolve(goal.target);
        const Float4 firstDirection = first / Splat4(firstLength);
        const Float4 reach = DirectionOr(first + second, firstDirection);
        const Float4 toTarget = target.position - upper.position;
        const Float4 aim = DirectionOr(toTarget, reach);
        const float distance =
            Clamp(Magnitude(toTarget), Abs(firstLength - secondLength) + kTiny, firstLength + secondLength);
        const float along =
            (firstLength * firstLength - secondLength * secondLength + distance * distance) / (2 * distance);
        const float out = Sqrt(Max(firstLength * firstLength - along * along, 0.0f));

        // The limb bends about its hinge until it is the right length, and then swings to the target as a whole.
        const Float4 bend = BendOf(goal, upper, firstDirection, reach), hinge = Cross4(bend, reach);
        const Float4 newFirst = reach * Splat4(along) + bend * Splat4(out);
        const Float4 upperBend = TurnBetween(firstDirection, newFirst / Splat4(firstLength), hinge);
        const Float4 secondBend = TurnBetween(second / Splat4(secondLength),
                                              (reach * Splat4(distance) - newFirst) / Splat4(secondLength), hinge);
        Float4 swing = TurnBetween(reach, aim, hinge);
        if (goal.hasPole) {
            const Float4 swungBend = Rotate(swing, bend);
            const Float4 toPole = DirectionOr(Across(Resolve(goal.pole).position - upper.position, aim), swungBend);
            swing = Multiply(TurnBetween(swungBend, toPole, aim), swing);
        }
        Turn(goal.upper, aboveUpper, Multiply(swing, upperBend), goal.weight);
        Turn(goal.middle, aboveMiddle, Multiply(Opposite(upperBend), secondBend), goal.weight);

        if (goal.end == LimbEnd::Follow) return;
        const Quat wanted =
            goal.end == LimbEnd::Keep ? end.Rotation() : Nlerp(end.Rotation(), target.Rotation(), goal.weight);
        const Frame aboveEnd = Down(aboveUpper, nodes[goal.upper].parent, nodes[goal.bone].parent);
        Set(goal.bone, Through(aboveEnd, Multiply(Opposite(aboveEnd.rotation), Lanes(wanted))));
    }

    void Solve(const LookGoal& goal) {
        const Float4 target = Resolve(goal.target).position, intoBone = Opposite(Lanes(rest[goal.bone].rotation));
        const Float4 forward = Rotate(intoBone, Lanes(goal.forward));
        const Float4 up = Rotate(intoBone, DirectionOr(Across(Lanes(kUp), Lanes(goal.forward)), Float4{0, 0, 1, 0}));
        Float4 posedForward = forward, posedUp = up;
        // From the top, each bone takes its share of what is left to turn.
        for (uint32_t left = goal.boneCount; left > 0; --left) {
            uint32_t node = goal.bone;
            for (uint32_t step = 1; step < left; ++step) node = nodes[node].parent;
            const Frame above = InModel(nodes[node].parent);
            const Frame bone = Down(Combine(above, Frame::Of(poses[node])), node, goal.bone);
            const Float4 facing = Rotate(bone.rotation, forward);
            if (left == goal.boneCount) {
                posedForward = facing;
                posedUp = Rotate(bone.rotation, up);
            }
            const Float4 sight =
                Limited(DirectionOr(target - bone.position, posedForward), posedForward, posedUp, goal);
            Turn(node, above, YawThenPitch(facing, sight, posedUp), 1 / static_cast<float>(left));
        }
    }

private:
    void Take(uint32_t node) {
        isMoved[node] = 1;
        taken.push_back({node, poses[node].rotation});
    }

    /// The shortest way would tip the head to one side.
    static XG_INLINE Float4 YawThenPitch(Float4 from, Float4 to, Float4 up) {
        const Float4 flat = Across(from, up);
        const Float4 level = Magnitude(flat) > kTiny ? DirectionOr(flat, flat) : AnyAcross(up);
        const Float4 newLevel = DirectionOr(Across(to, up), level);
        const Float4 yawed = newLevel * Dot4(from, level) + up * Dot4(from, up);
        return Multiply(TurnBetween(yawed, to, Cross4(up, newLevel)), TurnBetween(level, newLevel, up));
    }

    /// The direction, brought within the goal's angle of `forward`, and then as far from that as the weight says.
    static XG_INLINE Float4 Limited(Float4 direction, Float4 forward, Float4 up, const LookGoal& goal) {
        const float cosine = Dot4(direction, forward)[0];
        const float squared = goal.maxAngle * goal.maxAngle;
        const float neverBelowLimitsCosine = 1 - squared / 2 + squared * squared / 24;
        if (goal.weight == 1 && cosine >= neverBelowLimitsCosine) return direction;
        const auto [sine, newCosine] = SinCos(Min(Acos(cosine), goal.maxAngle) * goal.weight);
        return forward * Splat4(newCosine) +
               DirectionOr(Across(direction, forward), Cross4(up, forward)) * Splat4(sine);
    }

    /// Which way the joint sticks out. A straight limb bends as it does at rest, or else to the model's front.
    XG_INLINE Float4 BendOf(const LimbGoal& goal, const Frame& upper, Float4 first, Float4 reach) const {
        constexpr float kStraight = 1e-3f;
        const Float4 posed = Across(first, reach);
        if (const float length = Magnitude(posed); length > kStraight) return posed / Splat4(length);
        const auto restDirection = [&](uint32_t node) {
            return DirectionOr(Lanes(rest[node].position - rest[goal.upper].position), reach);
        };
        Float4 atRest = Across(restDirection(goal.middle), restDirection(goal.bone));
        if (!(Magnitude(atRest) > kStraight)) atRest = AnyAcross(restDirection(goal.bone));
        const Float4 fromRest = Multiply(upper.rotation, Opposite(Lanes(rest[goal.upper].rotation)));
        return DirectionOr(Across(Rotate(fromRest, atRest), reach), AnyAcross(reach));
    }

    /// A node that nothing animates is where the game has put it.
    XG_INLINE Frame Local(uint32_t node) {
        if (!isMoved[node] && node != lastRead && node < job.nodes.size()) {
            if (const Transform* transform = entities.Get<Transform>(job.nodes[node]))
                poses[node] = BitCast<NodePose>(*transform);
            lastRead = node;
        }
        return Frame::Of(poses[node]);
    }

    /// The node's pose relative to `top`, which is above it, or is kNoIndex for the model.
    XG_INLINE Frame Below(uint32_t top, uint32_t node) {
        Frame pose = Local(node);
        for (node = nodes[node].parent; node != top; node = nodes[node].parent) pose = Combine(Local(node), pose);
        return pose;
    }
    XG_INLINE Frame InModel(uint32_t node) { return node == kNoIndex ? Frame::Of({}) : Below(kNoIndex, node); }
    XG_INLINE Frame Down(const Frame& topPose, uint32_t top, uint32_t node) {
        return node == top ? topPose : Combine(topPose, Below(top, node));
    }
    XG_INLINE Frame Resolve(const Anchor& anchor) {
        const Frame pose = Frame::Of({anchor.position, anchor.rotation});
        return anchor.node == kNoIndex ? pose : Combine(InModel(anchor.node), pose);
    }

    /// By a share of a rotation of the model's space.
    XG_INLINE void Turn(uint32_t node, const Frame& parent, Float4 turn, float share) {
        Float4 local = Through(parent, Rotate(Opposite(parent.rotation), turn));
        if (share != 1) local = Lanes(Nlerp({}, BitCast<Quat>(local), share));
        Set(node, Multiply(local, Lanes(poses[node].rotation)));
    }
    XG_INLINE void Set(uint32_t node, Float4 rotation) {
        const float squared = Dot4(rotation, rotation)[0];
        if (squared > kTiny && IsFinite(squared)) poses[node].rotation = UnitOf(rotation);
    }

    const Job& job;
    Span<const ModelNode> nodes;
    Span<const NodePose> rest;
    const ecs::Entities& entities;
    Span<NodePose> poses;
    Span<uint8_t> isMoved;
    std::vector<BentPose::Bone>& taken;
    uint32_t lastRead = kNoIndex;
};

} // namespace

void ReachGoals(const Job& job, const Plan& plan, const ecs::Entities& entities, Span<NodePose> poses,
                Span<uint8_t> isMoved, std::vector<BentPose::Bone>& taken) {
    taken.clear();
    Solver solver(job, entities, poses, isMoved, taken);
    const auto forEachGoal = [&](auto visit) {
        for (uint32_t at = job.firstLook; at != kNoIndex; at = plan.looks[at].next) visit(plan.looks[at]);
        for (uint32_t at = job.firstLimb; at != kNoIndex; at = plan.limbs[at].next) visit(plan.limbs[at]);
    };
    forEachGoal([&](const auto& goal) { solver.Claim(goal); });
    forEachGoal([&](const auto& goal) {
        if (goal.weight > 0) solver.Solve(goal);
    });
}

} // namespace xg::gameplay
