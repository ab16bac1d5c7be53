// Entities that were made inside a query, and so exist only once it ends.
#pragma once

#include <xg/ecs/api.h>

namespace xg::ecs {
using LateCall = Code (*)(WorldId world, Entity entity, const void* arguments);
} // namespace xg::ecs

XG_API bool xg_ecs_is_pending(xg::ecs::WorldId world, xg::Entity entity);
XG_API xg::Code xg_ecs_expect_alive(xg::ecs::WorldId world, xg::Entity entity);
XG_API xg::Code xg_ecs_call_after_query(xg::ecs::WorldId world, xg::Entity entity, xg::ecs::LateCall call,
                                        xg::Bytes arguments);

namespace xg::ecs {

/// Whether the entity's creation is still waiting.
inline bool IsPending(WorldId world, Entity entity) { return xg_ecs_is_pending(world, entity); }

/// For a call that needs the entity at once. The failure tells a dead entity from a pending one.
inline Result<> ExpectAlive(WorldId world, Entity entity) { return Check(xg_ecs_expect_alive(world, entity)); }

/// Calls kCall(world, entity, arguments) when the query ends, in order with the structural changes, unless the entity
/// has died by then. A failure of that call is logged. Outside a query, this fails and calls nothing.
template <auto kCall, class Arguments>
Result<> CallAfterQuery(WorldId world, Entity entity, const Arguments& arguments) {
    static_assert(std::is_trivially_copyable_v<Arguments>);
    const LateCall call = [](WorldId home, Entity subject, const void* stored) {
        return Guard([&] { return kCall(home, subject, *static_cast<const Arguments*>(stored)); });
    };
    const Bytes copied{reinterpret_cast<const uint8_t*>(&arguments), sizeof(arguments)};
    return Check(xg_ecs_call_after_query(world, entity, call, copied));
}

} // namespace xg::ecs
