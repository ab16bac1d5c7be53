#pragma once

#include <xg/physics/physics.h>
#include <xg/runtime/scene_graphs.h>

namespace xg {

/// Actors as bodies. One also needs a place in the TransformGraph, and has its body from the next step on.
class PhysicsGraph : public ComponentGraph<Collider> {
public:
    XG_DECLARE_BASE_SYSTEM(PhysicsGraph)
    XG_INJECT(ActorRegistry, EcsGraph, Physics)

    PhysicsGraph(ActorRegistry& registry, EcsGraph& base, Physics& simulation)
        : ComponentGraph(registry, base), physics(simulation) {}

    using ComponentGraph::Add;
    Result<> Add(ActorID actor, const Collider& collider, const RigidBody& body) {
        XG_TRY(Add(actor, collider));
        entities.Add(ecsGraph.EntityOf(actor), body);
        return {};
    }
    /// Null for a static body.
    RigidBody* BodyOf(ActorID actor) { return entities.Get<RigidBody>(ecsGraph.EntityOf(actor)); }
    /// Null unless the first thing hit is an actor's.
    ActorID CastRay(Vec3 from, Vec3 travel, const PhysicsFilter& filter = {}) const {
        return ecsGraph.ActorOf(physics.CastRay(from, travel, filter).entity);
    }

    void Remove(ActorID actor) override { Drop<Collider, RigidBody>(actor); }

private:
    Physics& physics;
};

} // namespace xg
