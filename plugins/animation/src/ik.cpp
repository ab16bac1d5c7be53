#include "ik.h"

namespace xg::gameplay {
namespace {

/// All in the model's space.
class Solver {
public:
    Solver(const Job& of, const ecs::Entities& world, Span<NodePose> local, Span<uint8_t> moved)
        : job(of), nodes(of.rig->GetModel()->nodes), rest(of.rig->RestInModel()), entities(world), poses(local),
          isMoved(moved) {}

    /// These bones start from rest if no clip moves them, and not from the last tick's answer.
    void Claim(const LimbGoal& goal) { isMoved[goal.upper] = isMoved[goal.middle] = isMoved[goal.bone] = 1; }
    void Claim(const LookGoal& goal) {
        uint32_t node = goal.bone;
        for (uint32_t count = 0; count < goal.boneCount; ++count, node = nodes[node].parent) isMoved[node] = 1;
    }

    void Solve(const LimbGoal& goal) {
        const NodePose aboveUpper = InModel(nodes[goal.upper].parent);
        const NodePose upper = Combine(aboveUpper, poses[goal.upper]);
        NodePose aboveMiddle = Down(upper, goal.upper, nodes[goal.middle].parent);
        const NodePose middle = Combine(aboveMiddle, poses[goal.middle]);
        NodePose aboveEnd = Down(middle, goal.middle, nodes[goal.bone].parent);
        const Vec3 first = middle.position - upper.position;
        const Vec3 second = PointIn(aboveEnd, poses[goal.bone].position) - middle.position;
        const float firstLength = Length(first), secondLength = Length(second);
        if (!(firstLength > kTiny && secondLength > kTiny)) return;

        const NodePose target = Resolve(goal.target);
        const Vec3 reach = DirectionOr(first + second, first / firstLength);
        const Vec3 toTarget = target.position - upper.position;
        const float gap = Length(toTarget);
        const Vec3 aim = gap > kTiny ? toTarget / gap : reach;
        const float distance = Clamp(gap, Abs(firstLength - secondLength) + kTiny, firstLength + secondLength);

        // The limb keeps its hinge: the side that the joint sticks out on turns to the pole, or else with the limb.
        const Vec3 bend = BendOf(goal, upper, first / firstLength, reach);
        Vec3 newBend = RotationBetween(reach, aim, Cross(bend, reach)) * bend;
        if (goal.hasPole) newBend = DirectionOr(Across(Resolve(goal.pole).position - upper.position, aim), newBend);
        const float along =
            (firstLength * firstLength - secondLength * secondLength + distance * distance) / (2 * distance);
        const Vec3 newFirst = aim * along + newBend * Sqrt(Max(firstLength * firstLength - along * along, 0.0f));

        const Vec3 hinge = Cross(bend, reach), newHinge = Cross(newBend, aim), newDirection = Normalize(newFirst);
        const Quat swing = RotationBetween(first / firstLength, newDirection, hinge);
        const Quat upperTurn = RotationBetween(swing * hinge, newHinge, newDirection) * swing;
        const Quat middleTurn =
            RotationBetween(upperTurn * (second / secondLength), Normalize(aim * distance - newFirst), newHinge);
        Turn(goal.upper, aboveUpper, upperTurn, goal.weight);
        aboveMiddle.rotation = upperTurn * aboveMiddle.rotation;
        Turn(goal.middle, aboveMiddle, middleTurn, goal.weight);

        if (goal.end == LimbEnd::Follow) return;
        const Quat posed = Combine(aboveEnd, poses[goal.bone]).rotation;
        const Quat wanted = goal.end == LimbEnd::Keep ? posed : Nlerp(posed, target.rotation, goal.weight);
        aboveEnd.rotation =
            goal.weight == 1 ? middleTurn * upperTurn * aboveEnd.rotation : InModel(nodes[goal.bone].parent).rotation;
        poses[goal.bone].rotation = UnitOf(Lanes(Mirrored(Inverse(aboveEnd.rotation) * wanted, aboveEnd.scale)));
    }

    void Solve(const LookGoal& goal) {
        const Vec3 target = Resolve(goal.target).position;
        const Quat intoBone = Inverse(rest[goal.bone].rotation);
        const Vec3 forward = intoBone * goal.forward;
        const Vec3 up = intoBone * DirectionOr(Across(kUp, goal.forward), AnyAcross(goal.forward));
        Vec3 posedForward, posedUp;
        // From the top, each bone takes its share of what is left to turn.
        for (uint32_t left = goal.boneCount; left > 0; --left) {
            uint32_t node = goal.bone;
            for (uint32_t step = 1; step < left; ++step) node = nodes[node].parent;
            const NodePose above = InModel(nodes[node].parent);
            const NodePose bone = Down(Combine(above, poses[node]), node, goal.bone);
            const Vec3 facing = bone.rotation * forward;
            if (left == goal.boneCount) {
                posedForward = facing;
                posedUp = bone.rotation * up;
            }
            const Vec3 sight = Limited(DirectionOr(target - bone.position, posedForward), posedForward, posedUp, goal);
            Turn(node, above, YawThenPitch(facing, sight, posedUp), 1 / static_cast<float>(left));
        }
    }

private:
    static constexpr float kTiny = 1e-6f;

    static Vec3 DirectionOr(Vec3 vector, Vec3 otherwise) {
        const float length = Length(vector);
        return length > kTiny ? vector / length : otherwise;
    }

    /// The shortest way would tip the head to one side.
    static Quat YawThenPitch(Vec3 from, Vec3 to, Vec3 up) {
        const Vec3 level = DirectionOr(Across(from, up), AnyAcross(up));
        const Quat yaw = RotationBetween(level, DirectionOr(Across(to, up), level), up);
        return RotationBetween(yaw * from, to) * yaw;
    }

    /// The direction, brought within the goal's angle of `forward`, and then as far from that as the weight says.
    static Vec3 Limited(Vec3 direction, Vec3 forward, Vec3 up, const LookGoal& goal) {
        const float cosine = Dot(direction, forward);
        const float squared = goal.maxAngle * goal.maxAngle;
        const float neverBelowLimitsCosine = 1 - squared / 2 + squared * squared / 24;
        if (goal.weight == 1 && cosine >= neverBelowLimitsCosine) return direction;
        const auto [sine, newCosine] = SinCos(Min(Acos(cosine), goal.maxAngle) * goal.weight);
        return forward * newCosine + DirectionOr(Across(direction, forward), Cross(up, forward)) * sine;
    }

    /// Which way the joint sticks out. A straight limb bends as it does at rest, or else to the model's front.
    Vec3 BendOf(const LimbGoal& goal, const NodePose& upper, Vec3 first, Vec3 reach) const {
        constexpr float kStraight = 1e-6f;
        const Vec3 posed = Across(first, reach);
        if (LengthSquared(posed) > kStraight) return Normalize(posed);
        const Vec3 restReach = Normalize(rest[goal.bone].position - rest[goal.upper].position);
        Vec3 atRest = Across(Normalize(rest[goal.middle].position - rest[goal.upper].position), restReach);
        if (!(LengthSquared(atRest) > kStraight)) atRest = AnyAcross(restReach);
        const Quat fromRest = upper.rotation * Inverse(rest[goal.upper].rotation);
        return DirectionOr(Across(fromRest * Normalize(atRest), reach), AnyAcross(reach));
    }

    /// A node that nothing animates is where the game has put it.
    XG_INLINE NodePose Local(uint32_t node) const {
        if (isMoved[node] || node >= job.nodes.size()) return poses[node];
        const Transform* transform = entities.Get<Transform>(job.nodes[node]);
        return transform ? BitCast<NodePose>(*transform) : poses[node];
    }

    /// The node's pose relative to `top`, which is above it, or is kNoIndex for the model.
    NodePose Below(uint32_t top, uint32_t node) const {
        NodePose pose = Local(node);
        for (node = nodes[node].parent; node != top; node = nodes[node].parent) pose = Combine(Local(node), pose);
        return pose;
    }
    NodePose InModel(uint32_t node) const { return node == kNoIndex ? NodePose{} : Below(kNoIndex, node); }
    XG_INLINE NodePose Down(const NodePose& topPose, uint32_t top, uint32_t node) const {
        return node == top ? topPose : Combine(topPose, Below(top, node));
    }
    NodePose Resolve(const Anchor& anchor) const {
        const NodePose pose{anchor.position, anchor.rotation};
        return anchor.node == kNoIndex ? pose : Combine(InModel(anchor.node), pose);
    }

    void Turn(uint32_t node, const NodePose& parent, Quat turn, float share) {
        const Vec3 axis = Inverse(parent.rotation) * Vec3{turn.x, turn.y, turn.z};
        const Quat local = Mirrored({axis.x, axis.y, axis.z, turn.w}, parent.scale);
        const Quat turned = (share == 1 ? local : Nlerp({}, local, share)) * poses[node].rotation;
        if (IsFinite(turned.w)) poses[node].rotation = UnitOf(Lanes(turned));
    }

    const Job& job;
    Span<const ModelNode> nodes;
    Span<const NodePose> rest;
    const ecs::Entities& entities;
    Span<NodePose> poses;
    Span<uint8_t> isMoved;
};

} // namespace

void ReachGoals(const Job& job, const Plan& plan, const ecs::Entities& entities, Span<NodePose> poses,
                Span<uint8_t> isMoved) {
    Solver solver(job, entities, poses, isMoved);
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
