// 2D physics, for scripts.
#pragma once

#include <xg/physics/physics2d.h>

namespace xg {

/// Physics in pixels, with Y up. Queries see the bodies as the latest step left them.
XG_STRUCT(extends=Physics2D) struct Physics2DMethods {
    /// The first thing along the way from `from` to `from + travel`. The entity is null for a miss.
    XG_METHOD() static PhysicsHit2D
        CastRay(const Physics2D& physics, Vec2 from, Vec2 travel, const PhysicsFilter& filter = {}) {
        return physics.CastRay(from, travel, filter);
    }
    /// The first thing that a moving shape, turned by `angle`, would run into. It passes what it only slides along.
    XG_METHOD() static Result<PhysicsHit2D> CastShape(const Physics2D& physics, const Collider2D& shape, Vec2 from,
                                                      Vec2 travel, const PhysicsFilter& filter = {}, float angle = 0) {
        return physics.CastShape(shape, from, travel, filter, angle);
    }
    /// The entities that a shape, turned by `angle`, would overlap in this place, by rising index.
    XG_METHOD() static Result<Array<Entity>> Overlap(const Physics2D& physics, const Collider2D& shape, Vec2 place,
                                                     const PhysicsFilter& filter = {}, float angle = 0) {
        Array<Entity> found;
        XG_TRY(physics.Overlap(shape, place, found, filter, angle));
        return found;
    }
    /// The entities whose shapes hold this point, by rising index.
    XG_METHOD() static Result<Array<Entity>> OverlapPoint(const Physics2D& physics, Vec2 point,
                                                          const PhysicsFilter& filter = {}) {
        Array<Entity> found;
        XG_TRY(physics.OverlapPoint(point, found, filter));
        return found;
    }
    /// Changes the velocity of a dynamic body at once, by the impulse over its mass.
    XG_METHOD() static Result<> AddImpulse(Physics2D& physics, Entity entity, Vec2 impulse) {
        return physics.AddImpulse(entity, impulse);
    }
    /// An impulse at a point in the world, which also spins the body.
    XG_METHOD() static Result<> AddImpulseAt(Physics2D& physics, Entity entity, Vec2 impulse, Vec2 point) {
        return physics.AddImpulseAt(entity, impulse, point);
    }
    /// Changes the spin of a dynamic body at once, anticlockwise, as its inertia allows.
    XG_METHOD() static Result<> AddAngularImpulse(Physics2D& physics, Entity entity, float impulse) {
        return physics.AddAngularImpulse(entity, impulse);
    }
    /// Pushes a dynamic body during the next step.
    XG_METHOD() static Result<> AddForce(Physics2D& physics, Entity entity, Vec2 force) {
        return physics.AddForce(entity, force);
    }
    /// A force at a point in the world, which also turns the body.
    XG_METHOD() static Result<> AddForceAt(Physics2D& physics, Entity entity, Vec2 force, Vec2 point) {
        return physics.AddForceAt(entity, force, point);
    }
    /// Turns a dynamic body anticlockwise during the next step.
    XG_METHOD() static Result<> AddTorque(Physics2D& physics, Entity entity, float torque) {
        return physics.AddTorque(entity, torque);
    }
    /// A hinge's angle, a slider's travel or a distance. It is zero until the joint has taken hold.
    XG_METHOD() static Result<float> JointPosition(const Physics2D& physics, Entity entity) {
        return physics.JointPosition(entity);
    }
    /// Whether the entity's body is being simulated. One that has come to rest sleeps.
    XG_METHOD() static bool IsAwake(const Physics2D& physics, Entity entity) { return physics.IsAwake(entity); }
    /// Wakes the bodies in and beside a rectangle of the world.
    XG_METHOD() static Result<> Wake(Physics2D& physics, Vec2 min, Vec2 max) { return physics.Wake(min, max); }
    /// What began and ended in the latest step, sorted by entity.
    XG_METHOD() static Span<const Contact2D> Contacts(const Physics2D& physics) { return physics.Contacts(); }
    /// How many contacts the latest step had. With ContactAt, it reads them without making an array.
    XG_METHOD() static int32_t ContactCount(const Physics2D& physics) {
        return static_cast<int32_t>(physics.Contacts().size());
    }
    /// One of the latest step's contacts, counting from zero.
    XG_METHOD() static Result<Contact2D> ContactAt(const Physics2D& physics, int32_t index) {
        const Span<const Contact2D> contacts = physics.Contacts();
        if (static_cast<uint32_t>(index) < contacts.size()) return contacts[index];
        return Fail(Code::InvalidArgument, "there is no contact {}: the step had {}", index, contacts.size());
    }
};

} // namespace xg

#include "physics2d_methods.generated.h"
