// Shows a world's 2D components as the 3D ones in metres that the rest of the module works with, and writes back to
// them.
#pragma once

#include "details.h"

#include <xg/ecs/observer.h>
#include <xg/physics/physics2d.h>

#include <optional>
#include <vector>

namespace xg::physics {

class Simulation;

class FlatComponents {
public:
    FlatComponents(ecs::World& home, float pixelsPerMetre) : pixels(pixelsPerMetre), world(home), entities(home.Id()) {}

    std::optional<Collider> ColliderOf(Entity entity) const;
    std::optional<RigidBody> BodyOf(Entity entity) const;
    std::optional<Character> CharacterOf(Entity entity) const;
    std::optional<Joint> JointOf(Entity entity) const;
    /// With no z, and no signs in its scale, so that changing those is no teleport.
    Transform LocalOf(const Transform& local) const;
    /// Gives a blueprint its pose in the world, and the corners of its polygons.
    void Complete(Blueprint& blueprint) const;

    /// Adds the entities whose 2D components have changed. `lostCarriers` gets those that lost a body or a character.
    void GatherChanges(std::vector<Entity>& touched, std::vector<Entity>& lostCarriers);
    /// Discards the change events of the step's own writes.
    void IgnoreOwnWrites();
    bool HaveJointsChanged() { return !jointChanges.Poll().empty(); }

    /// Afterwards the record holds just what reading the components would give, whatever the scale did to the last
    /// bits.
    void WriteBack(BodyRecord& record);
    void Walk(Simulation& simulation, uint32_t slot, float seconds, bool isAlone);
    /// For a character that was teleported.
    void Arrive(Entity entity);
    /// Adds to a RigidBody2D's velocities, or else to its force and torque, what is given in metres.
    void Add(Entity entity, bool isImpulse, Vec3 linear, Vec3 angular);
    Span<const Contact2D> Contacts() const { return contacts; }
    void TakeContacts(Span<const Contact> inMetres);

    const float pixels; ///< in a metre

private:
    ecs::World& world;
    ecs::Entities entities;
    Array<Contact2D> contacts;

    ecs::Query<Entity, ecs::Changed<Collider2D>, ecs::Changed<Transform>> changedColliders{world};
    ecs::Query<Entity, ecs::Changed<RigidBody2D>> changedBodies{world};
    ecs::Query<Entity, ecs::Changed<WorldTransform>, ecs::With<Collider2D>, ecs::With<Parent>> carriedColliders{world};
    ecs::Query<Entity, ecs::Changed<Transform>, ecs::With<RigidBody2D>, ecs::Without<Collider2D>> movedCompounds{world};
    ecs::Query<Entity, ecs::With<Character2D>> allCharacters{world};
    ecs::Observer<Collider2D> lostColliders{world, ecs::Events::Removed};
    ecs::Observer<RigidBody2D> lostBodies{world, ecs::Events::Removed};
    ecs::Observer<Character2D> lostCharacters{world, ecs::Events::Removed};
    ecs::Observer<Joint2D> jointChanges{world};
};

} // namespace xg::physics
