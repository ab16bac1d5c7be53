#include <ecs/internal/pending.h>
#include <ecs/internal/world.h>

namespace xg::ecs::internal {

bool IsPending(WorldId id, Entity entity) {
    const World* world = Worlds::Find(id);
    if (!world || !world->IsDeferring()) return false;
    if (entity.generation >= kProvisionalGeneration) return true;
    if (entity.index >= world->recordCount) return false;
    const Record& record = world->Records()[entity.index];
    return record.archetype == Record::kReserved && record.generation == entity.generation;
}

Code NotAlive(WorldId world, Entity entity) {
    if (!IsPending(world, entity)) return Fail(Code::InvalidHandle, "entity {} is not alive", entity);
    return Fail(Code::InvalidState, "entity {} was made inside a query, and cannot be read until that ends", entity);
}

void PushLateCall(WorldId world, Entity entity, LateCall call, Bytes arguments) {
    Worlds::Find(world)->CurrentCommands().PushCall(entity, call, arguments);
}

} // namespace xg::ecs::internal
