// Physics, for scripts.
#pragma once

#include <xg/physics/graph.h>

namespace xg {

/// Queries see the bodies as the latest step left them.
XG_STRUCT(extends=Physics) struct PhysicsMethods {
    /// The first thing along the way from `from` to `from + travel`. The entity is null for a miss.
    XG_METHOD() static PhysicsHit
        CastRay(const Physics& physics, Vec3 from, Vec3 travel, const PhysicsFilter& filter = {}) {
        return physics.CastRay(from, travel, filter);
    }
    /// The first thing that a moving shape would touch. The shape may not be a mesh.
    XG_METHOD() static Result<PhysicsHit> CastShape(const Physics& physics, const Collider& shape,
                                                    const Transform& from, Vec3 travel,
                                                    const PhysicsFilter& filter = {}) {
        return physics.CastShape(shape, from, travel, filter);
    }
    /// The entities that a shape would touch in this place, by rising index.
    XG_METHOD() static Result<Array<Entity>> Overlap(const Physics& physics, const Collider& shape,
                                                     const Transform& place, const PhysicsFilter& filter = {}) {
        Array<Entity> found;
        XG_TRY(physics.Overlap(shape, place, found, filter));
        return found;
    }
    /// Changes the velocity of a dynamic body at once, by the impulse over its mass.
    XG_METHOD() static Result<> AddImpulse(Physics& physics, Entity entity, Vec3 impulse) {
        return physics.AddImpulse(entity, impulse);
    }
    /// An impulse at a point in the world, which also spins the body.
    XG_METHOD() static Result<> AddImpulseAt(Physics& physics, Entity entity, Vec3 impulse, Vec3 point) {
        return physics.AddImpulseAt(entity, impulse, point);
    }
    /// Changes the spin of a dynamic body at once, as its inertia allows.
    XG_METHOD() static Result<> AddAngularImpulse(Physics& physics, Entity entity, Vec3 impulse) {
        return physics.AddAngularImpulse(entity, impulse);
    }
    /// Pushes a dynamic body during the next step.
    XG_METHOD() static Result<> AddForce(Physics& physics, Entity entity, Vec3 force) {
        return physics.AddForce(entity, force);
    }
    /// A force at a point in the world, which also turns the body.
    XG_METHOD() static Result<> AddForceAt(Physics& physics, Entity entity, Vec3 force, Vec3 point) {
        return physics.AddForceAt(entity, force, point);
    }
    /// Turns a dynamic body during the next step.
    XG_METHOD() static Result<> AddTorque(Physics& physics, Entity entity, Vec3 torque) {
        return physics.AddTorque(entity, torque);
    }
    /// A hinge's angle, a slider's travel, a cone's lean or a distance. It is zero until the joint has taken hold.
    XG_METHOD() static Result<float> JointPosition(const Physics& physics, Entity entity) {
        return physics.JointPosition(entity);
    }
    /// Whether the entity's body is being simulated. One that has come to rest sleeps.
    XG_METHOD() static bool IsAwake(const Physics& physics, Entity entity) { return physics.IsAwake(entity); }
    /// What began and ended in the latest step, sorted by entity.
    XG_METHOD() static Span<const Contact> Contacts(const Physics& physics) { return physics.Contacts(); }
    /// How many contacts the latest step had. With ContactAt, it reads them without making an array.
    XG_METHOD() static int32_t ContactCount(const Physics& physics) {
        return static_cast<int32_t>(physics.Contacts().size());
    }
    /// One of the latest step's contacts, counting from zero.
    XG_METHOD() static Result<Contact> ContactAt(const Physics& physics, int32_t index) {
        const Span<const Contact> contacts = physics.Contacts();
        if (static_cast<uint32_t>(index) < contacts.size()) return contacts[index];
        return Fail(Code::InvalidArgument, "there is no contact {}: the step had {}", index, contacts.size());
    }
};

/// Actors as bodies.
XG_STRUCT(extends=PhysicsGraph) struct PhysicsGraphMethods {
    /// Whether the actor has a Collider.
    XG_METHOD() static bool Contains(const PhysicsGraph& graph, ActorID actor) { return graph.Contains(actor); }
    /// Takes away the actor's Collider and RigidBody. The actor lives on.
    XG_METHOD() static void Remove(PhysicsGraph& graph, ActorID actor) { graph.Remove(actor); }
    /// The actors that have a Collider, oldest first.
    XG_METHOD() static Array<ActorID> Actors(const PhysicsGraph& graph) { return graph.Actors(); }
    /// Gives the actor this Collider, in place of any that it had.
    XG_METHOD() static Result<> Add(PhysicsGraph& graph, ActorID actor, const Collider& value = {}) {
        return graph.Add(actor, value);
    }
    /// A copy of the actor's Collider. It fails when there is none.
    XG_METHOD() static Result<Collider> Read(const PhysicsGraph& graph, ActorID actor) {
        return CopyFromGraph(graph, actor);
    }
    /// Gives the actor a collider that moves.
    XG_METHOD() static Result<> AddBody(PhysicsGraph& graph, ActorID actor, const Collider& collider,
                                        const RigidBody& body = {}) {
        return graph.Add(actor, collider, body);
    }
    /// The first actor along a ray. Null unless the first thing hit is an actor's.
    XG_METHOD() static ActorID
        CastRay(const PhysicsGraph& graph, Vec3 from, Vec3 travel, const PhysicsFilter& filter = {}) {
        return graph.CastRay(from, travel, filter);
    }
};

} // namespace xg

#include "physics_methods.generated.h"
