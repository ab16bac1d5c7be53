#pragma once

#include "blueprints.h"
#include "job_system.h"
#include "refusals.h"
#include "simulation.h"

#include <Jolt/Core/TempAllocator.h>
#include <xg/ecs/observer.h>
#include <xg/scene/teleport.h>

#include <memory>

namespace xg::physics {

/// An impulse or a force, in world space.
struct Push {
    bool isImpulse = false;
    Vec3 linear, angular;
    bool isAtPoint = false; ///< or else at the centre of mass
    Vec3 point;
};

/// Keeps a Simulation and a world in step, at a cost that follows what changed.
///
/// Change events only say where to look. What happens is decided by comparing components with the records, in order of
/// entity, so a restored game, in which everything is reported as changed, takes the same steps as one that never
/// stopped. For the same reason, whatever can have a body gets it in the first step in which it can.
class WorldLink {
public:
    /// With a scale in pixels, it follows the world's 2D components in place of the 3D ones.
    WorldLink(ecs::WorldId home, const PhysicsConfig& settings, WorkerPoolId pool, float pixelsPerMetre = 0);

    Result<> Step(float seconds);
    Result<> StepCharacter(Entity entity, float seconds);
    Result<> Rebuild(FunctionRef<void()> prepare);
    Result<> Apply(Entity entity, const Push& push);
    /// A restore's two halves. The first fills `spare`, and the second goes on from it.
    Result<> Prepare(const SnapshotReader& reader);
    void Adopt();
    std::unique_ptr<Simulation> NewSimulation() { return std::make_unique<Simulation>(config, shapes); }

    ecs::World world;
    PhysicsConfig config;
    std::unique_ptr<FlatComponents> flat; ///< null in 3D
    Shapes shapes;
    std::unique_ptr<Simulation> simulation = NewSimulation();
    /// What the last restore replaced. Rolling back again mostly finds its bodies here, and need not make them.
    std::unique_ptr<Simulation> spare;

private:
    void GatherChanges();
    void GatherRefused();
    void GatherReshaped();
    /// Adds those whose bodies depend on what is in `touched`: parents and children in compound and kinematic bodies.
    void GatherRelatives();
    bool HasOldShape(uint32_t slot) const;
    /// Nothing when the entity should have no body, or cannot.
    std::optional<Blueprint> Describe(Entity entity);
    /// These three, in this order, bring the bodies of `touched` up to date. They say whether any went or came.
    bool RemoveStaleBodies();
    void WantThoseThatNeededRoom();
    bool AddAndSteerBodies(float seconds);
    /// For those that the game moved by a jump.
    void FinishTeleports();
    void ReconcileJoints();
    /// Those whose body is missing, left over, or unlike their components.
    std::vector<Entity> FindAltered();
    void Walk(uint32_t slot, float seconds, bool isAlone);
    void WriteBack(uint32_t slot);
    void RemoveRunaways();

    ecs::Entities entities;
    Layers layers{config.passThrough};
    Blueprints blueprints{world, layers, flat.get()};
    PoolJobSystem jobs;
    JPH::TempAllocatorImplWithMallocFallback scratch{32 << 20};

    ecs::Query<Entity, ecs::Changed<Collider>, ecs::Changed<Transform>> changedColliders{world};
    ecs::Query<Entity, ecs::Changed<RigidBody>> changedBodies{world};
    ecs::Query<Entity, ecs::Changed<WorldTransform>, ecs::With<Collider>, ecs::With<Parent>> carriedColliders{world};
    ecs::Query<Entity, ecs::Changed<Transform>, ecs::With<RigidBody>, ecs::Without<Collider>> movedCompounds{world};
    ecs::Query<Entity, ecs::Changed<HeightField>> changedFields{world};
    ecs::Query<Entity, ecs::With<Character>> allCharacters{world};
    ecs::Observer<Collider> lostColliders{world, ecs::Events::Removed};
    ecs::Observer<RigidBody> lostBodies{world, ecs::Events::Removed};
    ecs::Observer<Character> lostCharacters{world, ecs::Events::Removed};
    ecs::Observer<Transform> lostTransforms{world, ecs::Events::Removed};
    ecs::Observer<Parent> lostParents{world, ecs::Events::Removed};
    ecs::Observer<HeightField> lostFields{world, ecs::Events::Removed};
    ecs::Observer<Joint> jointChanges{world};

    bool distrustsRecords = false;
    Refusals refusals;
    uint64_t assetRevision = 0;       ///< when the refused that use assets were last tried
    std::vector<uint32_t> runaways;   ///< the slots of bodies that have just moved out of range
    std::vector<Entity> toRemake;     ///< runaways that have been removed
    std::set<AssetId> replacedAssets; ///< whose bodies still have the old shape
    std::vector<Entity> touched;
    std::vector<Entity> lostCarriers; ///< their children may now have other bodies
    std::vector<Blueprint> wanted;
    std::map<Entity, BodyRecord, ByIndex>
        remade; ///< kinematic bodies as they were, so that the new ones move on from there
    std::vector<uint32_t> teleported, jerked; ///< slots, by rising entity
};

} // namespace xg::physics
