// Takes in the poses, velocities and forces that the game wrote.
#include "jerks.h"
#include "simulation.h"

#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>

namespace xg::physics {
namespace {

// In metres or radians, a second or a step.
constexpr float kFastestStart = 50, kFastestTurn = 45, kSmallestJump = 0.05f, kSmallestChangeOfStride = 0.25f;

/// What moves by itself does not follow a parent.
bool MovesItself(const BodyRecord& record) {
    return record.kind == BodyKind::Dynamic || record.kind == BodyKind::Character;
}

float AngleBetween(Quat a, Quat b) {
    return a == b ? 0 : 2 * JPH::ACos(Min(Abs(Dot(Normalize(a), Normalize(b))), 1.0f));
}

/// Whether it differs from the stride before by more than `least`, and by more than half of itself.
bool IsSudden(const BodyRecord& record, float least) {
    return Distance(record.stride.shift, record.lastStride.shift) > Max(least, Length(record.stride.shift) / 2);
}

} // namespace

void Simulation::NoteStride(uint32_t slot, const BodyRecord& wanted) {
    BodyRecord& record = bodies[slot];
    if (record.kind == BodyKind::Static) return;
    record.stride = {};
    if (!MovesItself(record) || record.local.position != wanted.local.position)
        record.stride.shift = wanted.pose.position - record.pose.position;
    if (record.kind == BodyKind::Kinematic)
        record.stride.turn = AngleBetween(record.pose.rotation, wanted.pose.rotation);
}

bool Simulation::HasRiderThatCameAlong(uint32_t slot) const {
    const Vec3 shift = bodies[slot].stride.shift;
    JPH::AABox around = Find(IdOf(slot))->GetWorldSpaceBounds();
    around.ExpandBy(JPH::Vec3::sReplicate(0.1f));
    JPH::AllHitCollisionCollector<JPH::CollideShapeBodyCollector> near;
    system.GetBroadPhaseQuery().CollideAABox(around, near, JPH::SpecifiedBroadPhaseLayerFilter(Layers::kMovingTree));
    return std::ranges::any_of(near.mHits, [&](JPH::BodyID id) {
        const BodyRecord& rider = bodies[id.GetIndex()];
        return MovesItself(rider) && Distance(rider.stride.shift, shift) < 0.01f * Length(shift) &&
               Find(id)->GetWorldSpaceBounds().Overlaps(around);
    });
}

bool Simulation::IsTeleport(uint32_t slot, const BodyRecord& wanted, float seconds) const {
    const BodyRecord& record = bodies[slot];
    const float distance = Length(record.stride.shift);
    if (record.teleports != wanted.teleports) return !MovesItself(record) || distance > 0;
    // A game that writes small moves in every tick, as root motion does, is not teleporting.
    if (MovesItself(record))
        return distance > kSmallestJump &&
               (record.lastStride.shift == Vec3{} || IsSudden(record, kSmallestChangeOfStride));
    if (record.kind != BodyKind::Kinematic || record.body.fast) return false;
    if (record.stride.turn > Max(kFastestTurn * seconds, 2 * record.lastStride.turn)) return true;
    if (distance <= kSmallestJump) return false;
    const bool isFast = distance > kFastestStart * seconds, isSudden = IsSudden(record, kSmallestJump);
    return (isFast && isSudden) || ((isFast || isSudden) && HasRiderThatCameAlong(slot));
}

void Simulation::Place(JPH::Body& body, const Transform& pose) {
    WakeAround(body);
    Bodies().SetPositionAndRotation(body.GetID(), ToJolt(pose.position), ToJolt(pose.rotation),
                                    JPH::EActivation::DontActivate);
    WakeAround(body);
    Disturb(body.GetID());
}

void Simulation::Steer(uint32_t slot, const BodyRecord& wanted, float seconds, bool isTeleport) {
    BodyRecord& record = bodies[slot];
    JPH::Body& body = *Find(IdOf(slot));
    // The record keeps the scale that the shape was made with, so that a restore makes the very same shape.
    const Transform pose{wanted.pose.position, wanted.pose.rotation, record.pose.scale};
    if (MovesItself(record) ? record.local != wanted.local : record.pose != pose) {
        if (record.kind == BodyKind::Character) {
            if (record.local.position != wanted.local.position) characters[slot]->SetPosition(ToJolt(pose.position));
        } else if (record.kind == BodyKind::Kinematic && !isTeleport) {
            NoteDeparture(body);
            body.MoveKinematic(ToJolt(pose.position), ToJolt(pose.rotation), seconds);
        } else {
            Place(body, pose);
        }
        if (!body.IsStatic()) Bodies().ActivateBody(body.GetID());
        record.pose = pose;
    }
    if (record.kind == BodyKind::Dynamic &&
        (record.body != wanted.body || wanted.body.force != Vec3{} || wanted.body.torque != Vec3{})) {
        Bodies().ActivateBody(body.GetID());
        SetVelocities(body, wanted);
        body.AddForce(ToJolt(wanted.body.force));
        body.AddTorque(ToJolt(wanted.body.torque));
    }
    if (std::exchange(record.teleports, wanted.teleports) != wanted.teleports) record.stride = {};
    record.local = wanted.local;
    record.body = wanted.body;
    record.character = wanted.character;
    if (!isTeleport && IsJerk(slot, seconds)) body.SetRestitution(kNoBounce); // until TakeBackSpeed
}

} // namespace xg::physics
