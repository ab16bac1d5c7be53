// Entities that were made inside a query, and so exist only once it ends.
#pragma once

#include <xg/ecs/api.h>

namespace xg::ecs::internal {

/// Whether the entity's creation is still waiting.
bool IsPending(WorldId world, Entity entity);

/// The failure of a call that needs the entity at once. It tells a dead entity from a pending one.
Code NotAlive(WorldId world, Entity entity);

using LateCall = Code (*)(WorldId world, Entity entity, const void* arguments);

void PushLateCall(WorldId world, Entity entity, LateCall call, Bytes arguments);

/// Calls kCall(world, entity, arguments) when the query ends, in order with the structural changes, unless the entity
/// has died by then. A failure is logged.
template <auto kCall, class Arguments>
Code CallAfterQuery(WorldId world, Entity entity, const Arguments& arguments) {
    static_assert(std::is_trivially_copyable_v<Arguments>);
    const LateCall call = [](WorldId home, Entity subject, const void* stored) {
        return Guard([&] { return kCall(home, subject, *static_cast<const Arguments*>(stored)); });
    };
    PushLateCall(world, entity, call, {reinterpret_cast<const uint8_t*>(&arguments), sizeof(arguments)});
    return Code::Ok;
}

} // namespace xg::ecs::internal
