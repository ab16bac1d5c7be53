// xg.shared. It gives copies, so that a local module cannot change the simulation.
#include "shared.h"

#include "objects.h"

#include <xg/runtime/local.h>

namespace xg::lua {
namespace {

Result<ecs::WorldId> ToWorld(Vm& vm, lua_State* L) {
    if (!lua_istable(L, 1)) return Fail(Code::InvalidArgument, "call the functions of xg.shared with a colon");
    XG_TRY(ExpectWorld(vm));
    vm.NoteRead(L);
    return xg_simulation_world(vm.context.engine);
}

Result<Entity> CheckEntity(lua_State* L) {
    Entity entity;
    if (StorePlain(L, 2, Kind::Entity, &entity)) return entity;
    return Fail(Code::InvalidArgument, "expected an entity, got {}", NameOf(L, 2));
}

Result<int> PushCopyOrNil(Vm& vm, lua_State* L, const Type& type, const void* value) {
    if (value) {
        XG_TRY(PushCopy(vm, L, type, value));
    } else {
        lua_pushnil(L);
    }
    return 1;
}

Result<int> IsSharedAlive(Vm& vm, lua_State* L) {
    XG_TRY_ASSIGN(const ecs::WorldId world, ToWorld(vm, L));
    XG_TRY_ASSIGN(const Entity entity, CheckEntity(L));
    lua_pushboolean(L, xg_ecs_is_alive(world, entity));
    return 1;
}

Result<int> GetShared(Vm& vm, lua_State* L) {
    XG_TRY_ASSIGN(const ecs::WorldId world, ToWorld(vm, L));
    XG_TRY_ASSIGN(const Entity entity, CheckEntity(L));
    XG_TRY_ASSIGN(const Type* type, ToComponentType(vm, L, 3));
    const TypeInfo& info = type->schema->info;
    if (info.size > 0 || !xg_ecs_has(world, entity, &info))
        return PushCopyOrNil(vm, L, *type, xg_ecs_read(world, entity, &info));
    XG_TRY(PushNew(vm, L, *type));
    return 1;
}

Result<int> SharedResource(Vm& vm, lua_State* L) {
    XG_TRY_ASSIGN(const ecs::WorldId world, ToWorld(vm, L));
    XG_TRY_ASSIGN(const Type* type, ToRegisteredType(vm, L, 2));
    return PushCopyOrNil(vm, L, *type, xg_ecs_resource_find(world, &type->schema->info));
}

Result<int> With(Vm& vm, lua_State* L) {
    XG_TRY_ASSIGN(const ecs::WorldId world, ToWorld(vm, L));
    std::vector<ecs::Term> terms;
    for (int index = 2, last = lua_gettop(L); index <= last; ++index) {
        XG_TRY_ASSIGN(const Type* type, ToComponentType(vm, L, index));
        terms.push_back({&type->schema->info, ecs::Use::With});
    }
    ecs::QueryId query{};
    XG_TRY(xg_ecs_query_shared(world, terms, &query));
    Array<Entity> found;
    {
        const ecs::detail::QueryRun run(query);
        for (const ecs::Block& block : run.blocks) found.Append(Span<const Entity>(block.entities, block.count));
    }
    lua_createtable(L, static_cast<int>(found.size()), 0);
    for (lua_Integer count = 0; const Entity entity : found) {
        lua_pushinteger(L, ToInteger(entity));
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

Result<int> SendToSimulation(Vm& vm, lua_State* L) {
    XG_TRY(ToSelf(L));
    XG_TRY_ASSIGN(const Type* type, ToRegisteredType(vm, L, 2));
    Scratch message;
    XG_TRY(message.CopyOrDefault(vm, L, 2, *type));
    const Route route{.kind = Route::Kind::All};
    const bool isTrivial = HasAny(type->desc->flags, TypeFlags::Trivial);
    const Code code = xg_message_send(xg_engine_scripts(vm.context.engine), ScriptId::Root, &route, &type->schema->info,
                                      isTrivial, message.Data());
    lua_pushboolean(L, code == Code::Ok);
    return 1;
}

} // namespace

void OpenShared(Vm&, lua_State* L) {
    lua_newtable(L);
    AddFunctions(L, {{"IsAlive", Native<IsSharedAlive>},
                     {"Get", Native<GetShared>},
                     {"Resource", Native<SharedResource>},
                     {"With", Native<With>}});
    SetRaw(L, -2, "shared");
    GetRaw(L, -1, "module");
    AddFunctions(L, {{"SendToSimulation", Native<SendToSimulation>}});
    lua_pop(L, 1);
}

} // namespace xg::lua
