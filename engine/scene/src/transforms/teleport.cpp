#include <scene/internal/jumps.h>
#include <xg/ecs/pending.h>
#include <xg/scene/teleport.h>

using namespace xg;

namespace {

Code TeleportLate(ecs::WorldId world, Entity entity, Vec3 position) {
    return xg_scene_teleport(world, entity, position);
}

Result<Vec3> InParentSpace(const ecs::Entities& entities, Entity entity, Vec3 position) {
    const auto* parent = entities.Get<const Parent>(entity);
    if (!parent || !entities.IsAlive(parent->entity)) return position;
    XG_TRY_ASSIGN(const Mat4 above, ComputeWorldMatrix(entities, parent->entity));
    return TransformPoint(Inverse(above), position);
}

} // namespace

Code xg_scene_teleport(ecs::WorldId world, Entity entity, Vec3 position) {
    return Guard([&]() -> Result<> {
        if (ecs::IsPending(world, entity)) return ecs::CallAfterQuery<TeleportLate>(world, entity, position);
        XG_TRY(ecs::ExpectAlive(world, entity));
        ecs::Entities entities(world);
        if (!entities.Has<Transform>(entity))
            return Fail(Code::InvalidArgument, "entity {} cannot be teleported: it has no Transform", entity);
        XG_TRY_ASSIGN(const Vec3 local, InParentSpace(entities, entity, position));
        if (!IsFinite(local.x + local.y + local.z))
            return Fail(Code::InvalidArgument,
                        "entity {} cannot be teleported: the position is not finite, or its parent's scale is zero",
                        entity);
        entities.Get<Transform>(entity)->position = local;
        if (auto* teleported = entities.Get<Teleported>(entity)) {
            ++teleported->count;
        } else {
            entities.Add(entity, Teleported{1});
        }
        return DrawAsJump(entities, entity);
    });
}

Code xg_scene_draw_as_jump(ecs::WorldId id, Entity entity) {
    return Guard([&]() -> Result<> {
        XG_TRY(ecs::ExpectAlive(id, entity));
        ecs::World world(id);
        auto& jumps = world.Get<scene::Jumps>();
        Array<Entity> children;
        for (std::vector<Entity> waiting = {entity}; !waiting.empty();) {
            const Entity next = waiting.back();
            waiting.pop_back();
            jumps.Note(next);
            XG_TRY(GetChildren(world, next, children));
            waiting.insert(waiting.end(), children.begin(), children.end());
        }
        return {};
    });
}
