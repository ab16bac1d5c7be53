// Follows a merge of new content. A step would take a moved body for one that the game is steering, and until then
// queries would find the old level.
#include "world_link.h"

#include <xg/scene/transforms.h>

#include <algorithm>

namespace xg::physics {
namespace {

bool IsAlike(const BodyRecord& present, const BodyRecord& wanted) {
    constexpr float kRounding = 1e-3f; // a pose that went through a parent's matrix wavers in its last bits
    const bool isTurned = present.kind != BodyKind::Character &&
                          Abs(Dot(Normalize(present.pose.rotation), Normalize(wanted.pose.rotation))) < 1 - 1e-6f;
    return Build(present) == Build(wanted) && present.local == wanted.local && present.body == wanted.body &&
           !isTurned && Distance(present.pose.position, wanted.pose.position) < kRounding &&
           Distance(present.pose.scale, wanted.pose.scale) < kRounding;
}

} // namespace

std::vector<Entity> WorldLink::FindAltered() {
    std::vector<Entity> altered;
    const auto check = [&](Entity entity) {
        const std::optional<Blueprint> blueprint = Describe(entity);
        const uint32_t slot = simulation->SlotOf(entity);
        if (slot == Simulation::kNoSlot ? blueprint.has_value()
                                        : !blueprint || !IsAlike(simulation->bodies[slot], blueprint->record) ||
                                              !AreSame(simulation->details[slot], blueprint->details))
            altered.push_back(entity);
    };
    for (const BodyRecord& record : simulation->bodies)
        if (record.entity) check(record.entity);
    const auto checkNew = [&](Entity entity) {
        if (simulation->SlotOf(entity) == Simulation::kNoSlot) check(entity);
    };
    if (flat) {
        entities.ForEach<ecs::With<Collider2D>>(checkNew);
        entities.ForEach<ecs::With<Character2D>>(checkNew);
        entities.ForEach<ecs::With<RigidBody2D>, ecs::Without<Collider2D>>(checkNew);
    } else {
        entities.ForEach<ecs::With<Collider>>(checkNew);
        entities.ForEach<ecs::With<Character>>(checkNew);
        entities.ForEach<ecs::With<RigidBody>, ecs::Without<Collider>>(checkNew);
    }
    return altered;
}

Result<> WorldLink::Rebuild(FunctionRef<void()> prepare) {
    XG_TRY(UpdateTransforms(world));
    if (FindAltered().empty()) return {};
    if (prepare) prepare();
    XG_TRY(UpdateTransforms(world));

    // The others stay, so that no trigger reports again what is already inside it, and no hinge forgets its zero.
    touched = FindAltered();
    for (const Entity entity : touched)
        if (const uint32_t slot = simulation->SlotOf(entity); slot != Simulation::kNoSlot) simulation->Remove(slot);
    RemoveStaleBodies();
    AddAndSteerBodies(1); // they are all new, so none is steered
    ReconcileJoints();
    for (uint32_t slot = 0; slot < simulation->bodies.size(); ++slot)
        if (simulation->bodies[slot].entity && simulation->bodies[slot].kind == BodyKind::Dynamic)
            simulation->Bodies().ActivateBody(simulation->IdOf(slot));
    distrustsRecords = true;
    return {};
}

} // namespace xg::physics
