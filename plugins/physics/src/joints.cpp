#include "ranges.h"
#include "simulation.h"

#include <Jolt/Physics/Constraints/DistanceConstraint.h>
#include <Jolt/Physics/Constraints/FixedConstraint.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>

#include <algorithm>

namespace xg::physics {
namespace {

JointEnd EndOn(const JPH::Body& body, JPH::Vec3Arg point, JPH::Vec3Arg axis) {
    const JPH::Mat44 toLocal = body.GetInverseCenterOfMassTransform();
    return {body.GetID().GetIndexAndSequenceNumber(), FromJolt(toLocal * point), FromJolt(toLocal.Multiply3x3(axis)),
            FromJolt(toLocal.Multiply3x3(axis.GetNormalizedPerpendicular()))};
}

/// Jolt measures the second body against the first, so the other comes first.
JPH::Constraint* MakeConstraint(const JointRecord& record, JPH::Body& body, JPH::Body& other) {
    const auto& [own, far] = record.ends;
    const Joint& joint = record.joint;
    const auto create = [&](auto& settings) {
        settings.mSpace = JPH::EConstraintSpace::LocalToBodyCOM;
        settings.mPoint1 = ToJolt(far.point);
        settings.mPoint2 = ToJolt(own.point);
        return settings.Create(other, body);
    };
    if (joint.kind == JointKind::Hinge) {
        JPH::HingeConstraintSettings hinge;
        hinge.mHingeAxis1 = ToJolt(far.axis);
        hinge.mNormalAxis1 = ToJolt(far.normal);
        hinge.mHingeAxis2 = ToJolt(own.axis);
        hinge.mNormalAxis2 = ToJolt(own.normal);
        if (joint.limited) {
            hinge.mLimitsMin = Clamp(joint.min, -kPi, 0.0f);
            hinge.mLimitsMax = Clamp(joint.max, 0.0f, kPi);
        }
        return create(hinge);
    }
    if (joint.kind == JointKind::Distance) {
        JPH::DistanceConstraintSettings distance;
        distance.mMinDistance = joint.limited ? Max(joint.min, 0.0f) : record.length;
        distance.mMaxDistance = joint.limited ? Max(joint.max, distance.mMinDistance) : record.length;
        return create(distance);
    }
    JPH::FixedConstraintSettings fixed;
    fixed.mAxisX1 = ToJolt(far.axis);
    fixed.mAxisY1 = ToJolt(far.normal);
    fixed.mAxisX2 = ToJolt(own.axis);
    fixed.mAxisY2 = ToJolt(own.normal);
    return create(fixed);
}

} // namespace

void Simulation::InstantiateJoint(const JointRecord& record) {
    const JPH::BodyID own(record.ends[0].body), far(record.ends[1].body);
    constraints.emplace_back(
        MakeConstraint(record, *Find(own), far.IsInvalid() ? JPH::Body::sFixedToWorld : *Find(far)));
    system.AddConstraint(constraints.back());
    if (!record.joint.collide)
        joinedPairs.insert(std::ranges::lower_bound(joinedPairs, PairKey(own, far)), PairKey(own, far));
}

Result<> Simulation::AddJoint(Entity entity, const Joint& joint) {
    XG_TRY(CheckRanges(joint));
    const JPH::Body& body = *Find(IdOf(SlotOf(joint.body)));
    const JPH::Body& other = joint.other ? *Find(IdOf(SlotOf(joint.other))) : JPH::Body::sFixedToWorld;
    const JPH::Vec3 point = body.GetWorldTransform() * ToJolt(joint.anchor);
    const JPH::Vec3 farPoint = joint.kind != JointKind::Distance ? point
                               : joint.other                     ? other.GetWorldTransform() * ToJolt(joint.otherAnchor)
                                                                 : ToJolt(joint.otherAnchor);
    const JPH::Vec3 axis = body.GetRotation() * ToJolt(Normalize(joint.axis));
    InstantiateJoint(joints.Push(
        {entity, joint, {EndOn(body, point, axis), EndOn(other, farPoint, axis)}, (point - farPoint).Length()}));
    Bodies().ActivateConstraint(static_cast<JPH::TwoBodyConstraint*>(constraints.back().GetPtr()));
    return {};
}

void Simulation::RemoveJoint(size_t index) {
    const JointRecord& record = joints[index];
    if (!record.joint.collide)
        joinedPairs.erase(std::ranges::lower_bound(
            joinedPairs, PairKey(JPH::BodyID(record.ends[0].body), JPH::BodyID(record.ends[1].body))));
    Bodies().ActivateConstraint(static_cast<JPH::TwoBodyConstraint*>(constraints[index].GetPtr()));
    // Jolt fills the gap with its last, and these lists must stay in its order.
    system.RemoveConstraint(constraints[index]);
    constraints[index] = constraints.back();
    constraints.pop_back();
    joints[index] = joints.Last();
    joints.Pop();
}

} // namespace xg::physics
