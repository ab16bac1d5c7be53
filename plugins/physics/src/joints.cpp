#include "ranges.h"
#include "simulation.h"

#include <Jolt/Physics/Constraints/DistanceConstraint.h>
#include <Jolt/Physics/Constraints/FixedConstraint.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/SliderConstraint.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>

#include <algorithm>

namespace xg::physics {
namespace {

JointEnd EndOn(const JPH::Body& body, JPH::Vec3Arg point, JPH::Vec3Arg axis) {
    const JPH::Mat44 toLocal = body.GetInverseCenterOfMassTransform();
    return {body.GetID().GetIndexAndSequenceNumber(), FromJolt(toLocal * point), FromJolt(toLocal.Multiply3x3(axis)),
            FromJolt(toLocal.Multiply3x3(axis.GetNormalizedPerpendicular()))};
}

JPH::Constraint* MakeCone(const JointRecord& record, JPH::Body& body, JPH::Body& other) {
    const auto& [own, far] = record.ends;
    const Joint& joint = record.joint;
    JPH::SwingTwistConstraintSettings cone;
    cone.mSpace = JPH::EConstraintSpace::LocalToBodyCOM;
    cone.mPosition1 = ToJolt(far.point);
    cone.mTwistAxis1 = ToJolt(far.axis);
    cone.mPlaneAxis1 = ToJolt(far.normal);
    cone.mPosition2 = ToJolt(own.point);
    cone.mTwistAxis2 = ToJolt(own.axis);
    cone.mPlaneAxis2 = ToJolt(own.normal);
    cone.mNormalHalfConeAngle = cone.mPlaneHalfConeAngle = joint.limited ? Clamp(joint.max, 0.0f, kPi) : kPi;
    cone.mTwistMaxAngle = joint.twist > 0 ? Min(joint.twist, kPi) : kPi;
    cone.mTwistMinAngle = -cone.mTwistMaxAngle;
    return cone.Create(other, body);
}

/// The turn that a cone's motor aims for. In Jolt's space for it, the axis is X and the normal is Z.
JPH::Quat ConeTarget(const JointRecord& record) {
    const JointEnd& far = record.ends[1];
    const Vec3 aim = record.joint.aim;
    const JPH::Vec3 toward(Dot(aim, far.axis), Dot(aim, Cross(far.normal, far.axis)), Dot(aim, far.normal));
    return JPH::Quat::sFromTo(JPH::Vec3::sAxisX(), toward.NormalizedOr(JPH::Vec3::sAxisX())) *
           JPH::Quat::sRotation(JPH::Vec3::sAxisX(), record.joint.target);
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
    if (joint.kind == JointKind::Cone) return MakeCone(record, body, other);
    if (joint.kind == JointKind::Slider) {
        JPH::SliderConstraintSettings slider;
        slider.mSliderAxis1 = ToJolt(far.axis);
        slider.mNormalAxis1 = ToJolt(far.normal);
        slider.mSliderAxis2 = ToJolt(own.axis);
        slider.mNormalAxis2 = ToJolt(own.normal);
        if (joint.limited) {
            slider.mLimitsMin = Clamp(joint.min, -kFarthestDerived, 0.0f);
            slider.mLimitsMax = Clamp(joint.max, 0.0f, kFarthestDerived);
        }
        return create(slider);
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
    motorCount += record.joint.motor != JointMotor::Off;
    SetMotor(constraints.size() - 1);
    Disturb(own);
}

void Simulation::SetMotor(size_t index) {
    constexpr float kFrequency = 15, kDamping = 1; // stiff, and with no overshoot
    const Joint& joint = joints[index].joint;
    const float strength = joint.strength > 0 ? Min(joint.strength, FLT_MAX) : FLT_MAX;
    const JPH::MotorSettings settings(kFrequency, kDamping, strength, strength);
    const bool holds = joint.motor == JointMotor::Position, runs = joint.motor == JointMotor::Speed;
    const auto state = holds ? JPH::EMotorState::Position : runs ? JPH::EMotorState::Velocity : JPH::EMotorState::Off;
    const float speed = runs ? joint.target : 0, position = holds ? joint.target : 0;
    if (joint.kind == JointKind::Hinge) {
        auto& hinge = static_cast<JPH::HingeConstraint&>(*constraints[index]);
        hinge.GetMotorSettings() = settings;
        hinge.SetMotorState(state);
        hinge.SetTargetAngularVelocity(speed);
        hinge.SetTargetAngle(position);
    } else if (joint.kind == JointKind::Slider) {
        auto& slider = static_cast<JPH::SliderConstraint&>(*constraints[index]);
        slider.GetMotorSettings() = settings;
        slider.SetMotorState(state);
        slider.SetTargetVelocity(speed);
        slider.SetTargetPosition(position);
    } else if (joint.kind == JointKind::Cone) {
        auto& cone = static_cast<JPH::SwingTwistConstraint&>(*constraints[index]);
        cone.GetSwingMotorSettings() = cone.GetTwistMotorSettings() = settings;
        cone.SetSwingMotorState(holds ? state : JPH::EMotorState::Off);
        cone.SetTwistMotorState(state);
        cone.SetTargetAngularVelocityCS({speed, 0, 0});
        cone.SetTargetOrientationCS(holds ? ConeTarget(joints[index]) : JPH::Quat::sIdentity());
    }
}

bool Simulation::Retune(size_t index, const Joint& joint) {
    Joint& present = joints[index].joint;
    if (present == joint) return true;
    Joint retuned = present;
    retuned.motor = joint.motor;
    retuned.target = joint.target;
    retuned.strength = joint.strength;
    retuned.aim = joint.aim;
    if (retuned != joint || !CheckRanges(joint)) return false;
    motorCount -= present.motor != JointMotor::Off;
    motorCount += joint.motor != JointMotor::Off;
    present = joint;
    SetMotor(index);
    Bodies().ActivateConstraint(static_cast<JPH::TwoBodyConstraint*>(constraints[index].GetPtr()));
    return true;
}

// A slow motor would otherwise fall asleep with its body.
void Simulation::KeepMotorsAwake() {
    if (motorCount == 0) return;
    for (const JointRecord& record : joints) {
        if (record.joint.motor != JointMotor::Speed || record.joint.target == 0) continue;
        for (const JointEnd& end : record.ends)
            if (const JPH::Body* body = Find(JPH::BodyID(end.body)); body && body->IsDynamic())
                Bodies().ActivateBody(body->GetID());
    }
}

float Simulation::JointPosition(Entity entity) const {
    const JointRecord* record = std::ranges::find(joints, entity, &JointRecord::entity);
    if (record == joints.end()) return 0;
    const auto& constraint = static_cast<const JPH::TwoBodyConstraint&>(*constraints[record - joints.begin()]);
    const JPH::Mat44 own = constraint.GetBody2()->GetCenterOfMassTransform();
    const JPH::Mat44 far = constraint.GetBody1()->GetCenterOfMassTransform();
    switch (record->joint.kind) {
    case JointKind::Hinge: return static_cast<const JPH::HingeConstraint&>(constraint).GetCurrentAngle();
    case JointKind::Slider: return static_cast<const JPH::SliderConstraint&>(constraint).GetCurrentPosition();
    case JointKind::Distance:
        return (own * ToJolt(record->ends[0].point) - far * ToJolt(record->ends[1].point)).Length();
    case JointKind::Cone:
        return JPH::ACos(
            own.Multiply3x3(ToJolt(record->ends[0].axis)).Dot(far.Multiply3x3(ToJolt(record->ends[1].axis))));
    default: return 0;
    }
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
    motorCount -= record.joint.motor != JointMotor::Off;
    Disturb(JPH::BodyID(record.ends[0].body));
    // Jolt fills the gap with its last, and these lists must stay in its order.
    system.RemoveConstraint(constraints[index]);
    constraints[index] = constraints.back();
    constraints.pop_back();
    joints[index] = joints.Last();
    joints.Pop();
}

} // namespace xg::physics
