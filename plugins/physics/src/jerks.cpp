// A short teleport and a sudden start look the same in their first tick. So that tick pushes and carries, but leaves
// no speed behind. If the body goes on moving, the next tick gives the speed.
#include "simulation.h"

#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>

namespace xg::physics {
namespace {

constexpr float kSmallestJerk = 0.5f, kSmallestKick = 0.2f; // in metres a second

/// Whether the step changed its velocity by more than gravity and the game's force explain.
bool WasKicked(const JPH::Body& body, const RigidBody& before, Vec3 gravity, float seconds) {
    const Vec3 gain = FromJolt(body.GetLinearVelocity()) - before.velocity;
    const Vec3 unaided = (gravity * before.gravityScale + before.force / before.mass) * seconds;
    const float spin = Distance(FromJolt(body.GetAngularVelocity()), before.angularVelocity);
    return Min(Length(gain), Distance(gain, unaided)) + spin * ReachOf(*body.GetShape()) > kSmallestKick;
}

} // namespace

float Simulation::ChangeOfStride(uint32_t slot) const {
    const Stride &now = bodies[slot].stride, &before = bodies[slot].lastStride;
    const float turn = Abs(now.turn - before.turn);
    return Distance(now.shift, before.shift) + (turn > 0 ? turn * ReachOf(*Find(IdOf(slot))->GetShape()) : 0);
}

bool Simulation::IsJerk(uint32_t slot, float seconds) const {
    const BodyRecord& record = bodies[slot];
    if (record.kind != BodyKind::Kinematic || record.body.fast || record.collider.trigger) return false;
    if (record.stride.shift == Vec3{} && record.stride.turn == 0) return false;
    // What always moves unevenly, as a paddle under a mouse does, is in motion.
    return ChangeOfStride(slot) > Max(kSmallestJerk * seconds, 4 * record.lastStride.change);
}

void Simulation::TakeBackSpeed(uint32_t slot, float seconds) {
    Find(IdOf(slot))->SetRestitution(bodies[slot].collider.bounce);
    const float reach = 0.1f + 2 * ChangeOfStride(slot); // a ball on a crate can bounce twice as far
    const Vec3 gravity = FromJolt(system.GetGravity());
    std::vector<JPH::BodyID> pushers = {IdOf(slot)};
    const auto takeBack = [&](JPH::BodyID id) {
        JPH::Body* body = Find(id);
        if (!body || !body->IsDynamic() || !body->IsActive()) return;
        const RigidBody& before = bodies[id.GetIndex()].body;
        if (!WasKicked(*body, before, gravity, seconds)) return;
        body->SetLinearVelocityClamped(ToJolt(before.velocity));
        body->SetAngularVelocityClamped(ToJolt(before.angularVelocity));
        if (!WasKicked(*body, before, gravity, seconds)) pushers.push_back(id); // a lock or a limit can refuse those
    };
    JPH::AllHitCollisionCollector<JPH::CollideShapeBodyCollector> near;
    while (!pushers.empty()) {
        const JPH::BodyID pusher = pushers.back();
        pushers.pop_back();
        JPH::AABox around = Find(pusher)->GetWorldSpaceBounds();
        around.ExpandBy(JPH::Vec3::sReplicate(reach));
        near.Reset();
        system.GetBroadPhaseQuery().CollideAABox(around, near,
                                                 JPH::SpecifiedBroadPhaseLayerFilter(Layers::kMovingTree));
        for (const JPH::BodyID id : near.mHits)
            if (Find(id)->GetWorldSpaceBounds().Overlaps(around)) takeBack(id); // the tree's boxes are loose
        for (const JointRecord& joint : joints)
            for (const int end : {0, 1})
                if (JPH::BodyID(joint.ends[end].body) == pusher) takeBack(JPH::BodyID(joint.ends[1 - end].body));
    }
}

} // namespace xg::physics
