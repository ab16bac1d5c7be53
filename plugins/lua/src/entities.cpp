// xg.entities. Its functions are called with a colon, so their arguments start at the second.
#include "objects.h"

#include <cstring>

namespace xg::lua {
namespace {

Result<> ExpectCall(Vm& vm, lua_State* L) {
    if (!lua_istable(L, 1)) return Fail(Code::InvalidArgument, "call the functions of xg.entities with a colon");
    return ExpectWorld(vm);
}

Result<Entity> ToEntity(Vm& vm, lua_State* L) {
    XG_TRY(ExpectCall(vm, L));
    Entity entity;
    if (StorePlain(L, 2, Kind::Entity, &entity)) return entity;
    return Fail(Code::InvalidArgument, "expected an entity, got {}", NameOf(L, 2));
}

Result<int> Create(Vm& vm, lua_State* L) {
    XG_TRY(ExpectCall(vm, L));
    std::vector<const TypeInfo*> types;
    std::deque<Scratch> values; // copies, since creating may move a component that an argument stands for
    for (int index = 2, last = lua_gettop(L); index <= last; ++index) {
        XG_TRY_ASSIGN(const Type* type, ToComponentType(vm, L, index));
        XG_TRY(values.emplace_back().CopyOrDefault(vm, L, index, *type));
        types.push_back(&type->schema->info);
    }
    std::vector<void*> slots(types.size());
    Entity entity;
    XG_TRY(xg_ecs_create(vm.context.world, types, slots.data(), &entity));
    for (size_t at = 0; at < types.size(); ++at)
        if (types[at]->size) std::memcpy(slots[at], values[at].Data(), types[at]->size);
    lua_pushinteger(L, ToInteger(entity));
    return 1;
}

Result<int> Destroy(Vm& vm, lua_State* L) {
    XG_TRY_ASSIGN(const Entity entity, ToEntity(vm, L));
    XG_TRY(xg_ecs_destroy(vm.context.world, entity));
    return 0;
}

Result<int> Add(Vm& vm, lua_State* L) {
    XG_TRY_ASSIGN(const Entity entity, ToEntity(vm, L));
    XG_TRY_ASSIGN(const Type* type, ToComponentType(vm, L, 3));
    Scratch value;
    XG_TRY(value.CopyOrDefault(vm, L, 3, *type));
    XG_TRY(xg_ecs_add(vm.context.world, entity, &type->schema->info, value.Data()));
    return 0;
}

Result<int> Remove(Vm& vm, lua_State* L) {
    XG_TRY_ASSIGN(const Entity entity, ToEntity(vm, L));
    XG_TRY_ASSIGN(const Type* type, ToComponentType(vm, L, 3));
    XG_TRY(xg_ecs_remove(vm.context.world, entity, &type->schema->info));
    return 0;
}

Result<int> Has(Vm& vm, lua_State* L) {
    vm.NoteRead(L);
    XG_TRY_ASSIGN(const Entity entity, ToEntity(vm, L));
    XG_TRY_ASSIGN(const Type* type, ToComponentType(vm, L, 3));
    lua_pushboolean(L, xg_ecs_has(vm.context.world, entity, &type->schema->info));
    return 1;
}

Result<int> Get(Vm& vm, lua_State* L) {
    vm.NoteRead(L);
    XG_TRY_ASSIGN(const Entity entity, ToEntity(vm, L));
    XG_TRY_ASSIGN(const Type* type, ToComponentType(vm, L, 3));
    if (!xg_ecs_has(vm.context.world, entity, &type->schema->info)) {
        lua_pushnil(L);
        return 1;
    }
    PushView(vm, L, {.place = Place::Component, .type = type, .key = BitCast<uint64_t>(entity)});
    return 1;
}

Result<int> IsAlive(Vm& vm, lua_State* L) {
    vm.NoteRead(L);
    XG_TRY_ASSIGN(const Entity entity, ToEntity(vm, L));
    lua_pushboolean(L, xg_ecs_is_alive(vm.context.world, entity));
    return 1;
}

Result<int> Count(Vm& vm, lua_State* L) {
    vm.NoteRead(L);
    XG_TRY(ExpectWorld(vm));
    lua_pushinteger(L, xg_ecs_entity_count(vm.context.world));
    return 1;
}

Result<int> Resource(Vm& vm, lua_State* L) {
    vm.NoteRead(L);
    XG_TRY(ExpectCall(vm, L));
    XG_TRY_ASSIGN(const Type* type, ToRegisteredType(vm, L, 2));
    const Object& resource = PushView(vm, L, {.place = Place::Resource, .type = type});
    XG_TRY(Locate(vm, resource, false));
    return 1;
}

} // namespace

Result<> ExpectWorld(Vm& vm) {
    if (!vm.isLoading) return {};
    return Fail(Code::InvalidState, "the top level of a script cannot use the world; do that in a module's Init");
}

Result<const Type*> ToComponentType(Vm& vm, lua_State* L, int index) {
    XG_TRY_ASSIGN(const Type* type, ToRegisteredType(vm, L, index));
    if (HasAny(type->desc->flags, TypeFlags::Trivial)) return type;
    return Fail(Code::InvalidArgument, "{} is not a component: it is not trivially copyable", NameOf(*type->desc));
}

void OpenEntities(Vm&, lua_State* L) {
    lua_newtable(L);
    AddFunctions(L, {{"Create", Native<Create>},
                     {"Destroy", Native<Destroy>},
                     {"Add", Native<Add>},
                     {"Remove", Native<Remove>},
                     {"Has", Native<Has>},
                     {"Get", Native<Get>},
                     {"IsAlive", Native<IsAlive>},
                     {"Count", Native<Count>},
                     {"Resource", Native<Resource>}});
    SetRaw(L, -2, "entities");
}

} // namespace xg::lua
