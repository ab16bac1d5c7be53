// What body an entity's components ask for.
#pragma once

#include "details.h"
#include "layers.h"

#include <optional>

namespace xg::physics {

class Blueprints {
public:
    Blueprints(ecs::World& home, const Layers& layerRules) : world(home), entities(home.Id()), layers(layerRules) {}

    /// Nothing when the entity should have no body of its own. The numbers are not checked.
    std::optional<Blueprint> Read(Entity entity) const;
    /// The nearest ancestor with a RigidBody, or null. A Character ends the search.
    Entity CarrierOf(Entity entity) const;
    /// Visits, depth first, the colliders whose carrier this is or would be, each with its place in the entity's space.
    void ForEachColliderBelow(Entity entity, FunctionRef<void(Entity, const Collider&, const Mat4&)> visit) const;

private:
    bool IsPart(const Collider& collider, Entity carrier) const;
    uint32_t CountTeleports(Entity entity) const;
    void GatherParts(Blueprint& blueprint, const Collider* own) const;
    SharedDetails ReadHeights(Entity entity) const;

    ecs::World& world;
    const ecs::Entities entities;
    const Layers& layers;
};

} // namespace xg::physics
