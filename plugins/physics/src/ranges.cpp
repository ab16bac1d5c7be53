#include "ranges.h"

namespace xg::physics {

bool MovesInRange(const BodyRecord& record) {
    const RigidBody& body = record.body;
    const Character& character = record.character;
    return IsSane(record.pose) &&
           IsSane(Abs(body.velocity) + Abs(body.angularVelocity) + Abs(body.force) + Abs(body.torque) +
                  Abs(character.move) + Abs(character.velocity) + Abs(character.carried) +
                  Abs(Vec3{character.jump, character.gravityScale, body.gravityScale}));
}

Result<> CheckRanges(const BodyRecord& record, const SharedDetails& details) {
    if (!MovesInRange(record)) return Fail(Code::InvalidArgument, "its position, velocity or force is not finite");

    // These are far wider than the ranges that the editor offers. A NaN is refused even in a field that the body does
    // not use, because it would never compare equal to its record.
    constexpr float kLarge = 1e6f;
    const Collider& collider = record.collider;
    const RigidBody& body = record.body;
    const bool isDynamic = record.kind == BodyKind::Dynamic;
    const struct {
        const char* name;
        float value, min, max;
    } fields[] = {
        {"size", LengthSquared(collider.size), 0, kInfinity},
        {"offset", LengthSquared(collider.offset), 0, kInfinity},
        {"radius", collider.radius, -kInfinity, kInfinity},
        {"height", collider.height, -kInfinity, kInfinity},
        {"friction", collider.friction, 0, kLarge},
        {"bounce", collider.bounce, -kLarge, kLarge},
        {"mass", body.mass, isDynamic ? 1 / kLarge : -kInfinity, isDynamic ? kLarge * kLarge : kInfinity},
        {"drag", body.drag, -kLarge, kLarge},
        {"angularDrag", body.angularDrag, -kLarge, kLarge},
        {"maxSlope", record.character.maxSlope, -kLarge, kLarge},
        {"stepHeight", record.character.stepHeight, -kLarge, kLarge},
        {"strength", record.character.strength, 0, kInfinity},
    };
    for (const auto& [name, value, min, max] : fields)
        if (!(value >= min && value <= max))
            return Fail(Code::InvalidArgument, "its {} is {}, which is out of range", name, value);
    if (collider.shape > Shape::HeightField) return Fail(Code::InvalidArgument, "its shape is unknown");
    for (const PartRecord& part : PartsOf(details))
        if (const Result<> checked = CheckRanges({.collider = part.collider, .pose = part.place}); !checked)
            return Fail(Code::InvalidArgument, "its part {}: {}", part.entity, checked.Message());
    return {};
}

Result<> CheckRanges(const Joint& joint) {
    if (joint.body == joint.other || !IsSane(joint.axis) || !IsUnit(Normalize(joint.axis)) || !IsSane(joint.anchor) ||
        !IsSane(joint.otherAnchor))
        return Fail(Code::InvalidArgument, "a joint needs two different bodies, an axis, and finite anchors");
    const bool keepsApart = joint.limited && joint.kind == JointKind::Distance;
    if (!(joint.min <= (keepsApart ? kFarthestDerived : kInfinity) && joint.max <= kInfinity))
        return Fail(Code::InvalidArgument, "its limits, {} and {}, are out of range", joint.min, joint.max);
    if (joint.kind > JointKind::Cone || joint.motor > JointMotor::Position)
        return Fail(Code::InvalidArgument, "its kind or its motor is unknown");
    if (joint.motor != JointMotor::Off && (joint.kind == JointKind::Fixed || joint.kind == JointKind::Distance))
        return Fail(Code::InvalidArgument, "only a hinge, a slider or a cone has a motor");
    if (!(Abs(joint.target) <= kFastest && joint.strength >= 0 && joint.twist >= 0 && IsSane(joint.aim)))
        return Fail(Code::InvalidArgument, "its target, strength, twist or aim is out of range");
    return {};
}

} // namespace xg::physics
