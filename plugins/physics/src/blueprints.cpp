#include "blueprints.h"

#include <xg/scene/teleport.h>

#include <vector>

namespace xg::physics {
namespace {

bool IsDynamic(const RigidBody& body) { return body.motion == Motion::Dynamic && !IsWhollyLocked(body); }

/// Calls `visit` for each ancestor, until it returns false.
template <class Visit>
void Climb(const ecs::Entities& entities, Entity entity, Visit visit) {
    // Counted, since a cycle of parents lasts until the next update of transforms.
    uint32_t depth = 0;
    for (const auto* parent = entities.Get<const Parent>(entity); parent && depth++ < entities.Count();
         parent = entities.Get<const Parent>(parent->entity))
        if (!entities.Has<Transform>(parent->entity) || !visit(parent->entity)) return;
}

} // namespace

Entity Blueprints::CarrierOf(Entity entity) const {
    Entity carrier;
    Climb(entities, entity, [&](Entity above) {
        if (HasCharacter(above)) return false;
        if (HasBody(above)) carrier = above;
        return !carrier;
    });
    return carrier;
}

uint32_t Blueprints::CountTeleports(Entity entity) const {
    uint32_t count = 0;
    const auto add = [&](Entity holder) {
        if (const auto* teleported = entities.Get<const Teleported>(holder)) count += teleported->count;
        return true;
    };
    add(entity);
    Climb(entities, entity, add);
    return count;
}

void Blueprints::ForEachColliderBelow(Entity entity,
                                      FunctionRef<void(Entity, const Collider&, const Mat4&)> visit) const {
    Array<Entity> children;
    if (!entities.IsAlive(entity) || !GetChildren(entities, entity, children) || children.empty()) return;
    std::vector<std::pair<Entity, Mat4>> waiting;
    const auto queueChildren = [&](const Mat4& place) {
        for (size_t index = children.size(); index-- > 0;) waiting.emplace_back(children[index], place);
    };
    for (queueChildren({}); !waiting.empty();) {
        const auto [child, above] = waiting.back();
        waiting.pop_back();
        const auto* local = entities.Get<const Transform>(child);
        if (!local || HasBody(child) || HasCharacter(child)) continue;
        Transform own = LocalOf(*local);
        if (flat) own.scale = {local->scale.x, local->scale.y, 1}; // with its signs
        const Mat4 place = above * own.ToMatrix();
        if (const std::optional<Collider> collider = ColliderOf(child)) visit(child, *collider, place);
        if (GetChildren(entities, child, children)) queueChildren(place);
    }
}

// One that passes through its carrier is meant to stay apart from it, as a hit box is.
bool Blueprints::IsPart(const Collider& collider, Entity carrier) const {
    if (collider.trigger || !IsDynamic(*BodyOf(carrier))) return false;
    const std::optional<Collider> own = ColliderOf(carrier);
    return !own || (!own->trigger && (own->layer == collider.layer || layers.Meet(own->layer, collider.layer)));
}

void Blueprints::GatherParts(Blueprint& blueprint, const Collider* own) const {
    BodyRecord& record = blueprint.record;
    Array<PartRecord> parts;
    ForEachColliderBelow(record.entity, [&](Entity child, const Collider& collider, const Mat4& place) {
        if (!IsPart(collider, record.entity)) return;
        if (own && parts.empty()) parts.Push({.entity = record.entity, .collider = *own});
        parts.Push({.entity = child, .collider = collider, .place = Transform::FromMatrix(place)});
    });
    if (parts.empty()) return;
    const auto reports = [](const PartRecord& part) { return part.collider.reportContacts; };
    record.collider = {.layer = parts[0].collider.layer, .reportContacts = std::ranges::any_of(parts, reports)};
    blueprint.details = std::make_shared<Details>(Details{.parts = std::move(parts)});
}

SharedDetails Blueprints::ReadHeights(Entity entity) const {
    const auto* field = entities.Get<const HeightField>(entity);
    if (!field) return nullptr;
    Details details{.picture = field->picture, .columns = field->columns};
    details.heights.Append(HeightsOf(world, *field));
    return std::make_shared<Details>(std::move(details));
}

std::optional<Blueprint> Blueprints::Read(Entity entity) const {
    const auto* local = entities.Get<const Transform>(entity);
    const std::optional<Collider> collider = ColliderOf(entity);
    const std::optional<Character> character = CharacterOf(entity);
    const std::optional<RigidBody> body = BodyOf(entity);
    if (!local || (!collider && !character && !body)) return {};

    Blueprint blueprint{
        {.entity = entity, .local = LocalOf(*local), .pose = *local, .teleports = CountTeleports(entity)}};
    BodyRecord& record = blueprint.record;
    if (const auto* placed = entities.Has<Parent>(entity) ? entities.Get<const WorldTransform>(entity) : nullptr)
        record.pose = Transform::FromMatrix(placed->matrix);
    if (character) {
        record.kind = BodyKind::Character;
        record.character = *character;
        record.collider = CapsuleOf(*character);
        if (flat) flat->Complete(blueprint);
        return blueprint;
    }

    if (collider) record.collider = *collider;
    if (body) {
        record.kind = IsDynamic(*body) ? BodyKind::Dynamic : BodyKind::Kinematic;
        record.body = *body;
        if (record.kind == BodyKind::Dynamic) GatherParts(blueprint, collider ? &*collider : nullptr);
        if (!collider && !blueprint.details) return {};
    } else if (const Entity carrier = CarrierOf(entity)) {
        if (IsPart(*collider, carrier)) return {};
        if (const RigidBody above = *BodyOf(carrier); !IsDynamic(above) && !collider->trigger) {
            record.kind = BodyKind::Kinematic;
            record.body = {.motion = Motion::Kinematic, .fast = above.fast};
        }
    }
    if (flat) {
        flat->Complete(blueprint);
    } else if (record.collider.shape == Shape::HeightField) {
        blueprint.details = ReadHeights(entity);
    }
    return blueprint;
}

} // namespace xg::physics
