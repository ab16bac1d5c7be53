#include <ecs/internal/world.h>
#include <xg/ecs/pending.h>

using namespace xg;
using namespace xg::ecs;
using namespace xg::ecs::internal;

bool xg_ecs_is_pending(WorldId id, Entity entity) {
    const auto* world = Worlds::Find(id);
    if (!world || !world->IsDeferring()) return false;
    if (entity.generation >= kProvisionalGeneration) return true;
    if (entity.index >= world->recordCount) return false;
    const Record& record = world->Records()[entity.index];
    return record.archetype == Record::kReserved && record.generation == entity.generation;
}

Code xg_ecs_expect_alive(WorldId id, Entity entity) {
    if (auto* world = Worlds::Find(id); world && world->Find(entity)) return Code::Ok;
    if (!IsPending(id, entity)) return Fail(Code::InvalidHandle, "entity {} is not alive", entity);
    return Fail(Code::InvalidState, "entity {} was made inside a query, and cannot be read until that ends", entity);
}

Code xg_ecs_call_after_query(WorldId id, Entity entity, LateCall call, Bytes arguments) {
    return Worlds::With(id, [&](auto& world) -> Code {
        if (!world.IsDeferring()) return Fail(Code::InvalidState, "no query is running, so make the call at once");
        world.CurrentCommands().PushCall(entity, call, arguments);
        return Code::Ok;
    });
}
