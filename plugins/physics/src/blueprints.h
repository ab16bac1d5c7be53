// What body an entity's components ask for.
#pragma once

#include "details.h"
#include "flat_components.h"
#include "layers.h"

#include <optional>

namespace xg::physics {

class Blueprints {
public:
    /// With `components2d` it reads those, and otherwise the 3D ones.
    Blueprints(ecs::World& home, const Layers& layerRules, const FlatComponents* components2d)
        : world(home), entities(home.Id()), layers(layerRules), flat(components2d) {}

    bool HasCollider(Entity entity) const {
        return flat ? entities.Has<Collider2D>(entity) : entities.Has<Collider>(entity);
    }
    bool HasBody(Entity entity) const {
        return flat ? entities.Has<RigidBody2D>(entity) : entities.Has<RigidBody>(entity);
    }
    bool HasCharacter(Entity entity) const {
        return flat ? entities.Has<Character2D>(entity) : entities.Has<Character>(entity);
    }
    std::optional<Joint> JointOf(Entity entity) const { return flat ? flat->JointOf(entity) : Copy<Joint>(entity); }

    /// Nothing when the entity should have no body of its own. The numbers are not checked.
    std::optional<Blueprint> Read(Entity entity) const;
    /// The nearest ancestor with a RigidBody, or null. A Character ends the search.
    Entity CarrierOf(Entity entity) const;
    /// Visits, depth first, the colliders whose carrier this is or would be, each with its place in the entity's space.
    void ForEachColliderBelow(Entity entity, FunctionRef<void(Entity, const Collider&, const Mat4&)> visit) const;

private:
    template <class Component>
    std::optional<Component> Copy(Entity entity) const {
        const auto* component = entities.Get<const Component>(entity);
        return component ? std::optional(*component) : std::nullopt;
    }
    std::optional<Collider> ColliderOf(Entity entity) const {
        return flat ? flat->ColliderOf(entity) : Copy<Collider>(entity);
    }
    std::optional<RigidBody> BodyOf(Entity entity) const {
        return flat ? flat->BodyOf(entity) : Copy<RigidBody>(entity);
    }
    std::optional<Character> CharacterOf(Entity entity) const {
        return flat ? flat->CharacterOf(entity) : Copy<Character>(entity);
    }
    Transform LocalOf(const Transform& local) const { return flat ? flat->LocalOf(local) : local; }

    bool IsPart(const Collider& collider, Entity carrier) const;
    uint32_t CountTeleports(Entity entity) const;
    void GatherParts(Blueprint& blueprint, const Collider* own) const;
    SharedDetails ReadHeights(Entity entity) const;

    ecs::World& world;
    const ecs::Entities entities;
    const Layers& layers;
    const FlatComponents* flat;
};

} // namespace xg::physics
