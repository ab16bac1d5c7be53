// Scoped systems: finding any language's, and offering Lua's.
#include "systems.h"

#include "kept/kept.h"
#include "objects.h"

namespace xg::lua {
namespace {

int PushSystem(Vm& vm, lua_State* L, const Type& type, ScriptId scope) {
    PushView(vm, L, {.place = Place::System, .type = &type, .key = static_cast<uint64_t>(scope)});
    return 1;
}

/// What is behind the reflected methods of a Lua system. Its fields belong to the engine.
struct Implementation {
    Vm& vm;
    const Type& type;
    ScriptId owner;
    const void* fields = nullptr;

    ~Implementation() { vm.kept->RemoveSystem(Entry(vm, {}), fields); }

    Result<> Call(const MethodDesc& method, void* const* arguments, void* result) const {
        const Entry L(vm, owner);
        lua_rawgeti(L, LUA_REGISTRYINDEX, type.implementations);
        GetRaw(L, -1, method.name);
        PushSystem(vm, L, type, owner);
        for (const TypeRef& parameter : method.parameters)
            XG_TRY(PushCopy(vm, L, vm.TypeFor(*parameter), *arguments++));
        XG_TRY(vm.Call(1 + static_cast<int>(method.parameters.size()), 1));
        if (!method.result || !result) return {};
        const Result<> stored = Store(vm, L, -1, vm.TypeFor(*method.result), result);
        return stored ? stored : Fail(stored.GetCode(), "the result of {}: {}", method.name, stored.Message());
    }
};

/// The name in Lua's registry of the systems that the engine had made again: their owners, by their fields.
constexpr const char* kRemade = "xg.remade systems";

/// True the first time that it is asked about such a system.
bool TakeRemade(Vm& vm, lua_State* L, ScriptId owner, const Type& type) {
    const void* fields = xg_system_get(vm.context.scripts, owner, HashName(type.desc->name));
    luaL_getsubtable(L, LUA_REGISTRYINDEX, kRemade);
    const bool isRemade = lua_rawgetp(L, -1, fields) == LUA_TNUMBER && ScriptId(lua_tointeger(L, -1)) == owner;
    if (isRemade) {
        lua_pushnil(L);
        lua_rawsetp(L, -3, fields);
    }
    lua_pop(L, 2);
    return isRemade;
}

/// (type, fields?)
Result<int> RegisterSystem(Vm& vm, lua_State* L) {
    XG_TRY_ASSIGN(const ScriptId self, ToSelf(L));
    XG_TRY_ASSIGN(const Type* type, ToType(vm, L, 2));
    if (type->role != Role::System) return Fail(Code::InvalidArgument, "{} is not from xg.System", NameOf(*type->desc));
    if (TakeRemade(vm, L, self, *type)) return PushSystem(vm, L, *type, self);
    const HostSystem table{
        .self = new Implementation{vm, *type, self},
        .destroy = [](void* system) { delete static_cast<Implementation*>(system); },
        .call =
            [](void* system, uint32_t method, void* const* arguments, void* result) {
                const auto& target = *static_cast<const Implementation*>(system);
                return Guard([&] { return target.Call(target.type.desc->methods[method], arguments, result); });
            }};
    void* fields = nullptr;
    XG_TRY(xg_host_register_system(vm.context.id, self, type->schema, &table, &fields));
    static_cast<Implementation*>(table.self)->fields = fields;
    vm.kept->AddSystem(L, {self, std::string(type->desc->name)}, fields);
    if (!lua_isnoneornil(L, 3)) XG_TRY(Store(vm, L, 3, *type, fields));
    return PushSystem(vm, L, *type, self);
}

Result<int> GetSystem(Vm& vm, lua_State* L) {
    XG_TRY_ASSIGN(const ScriptId self, ToSelf(L));
    XG_TRY_ASSIGN(const Type* type, ToType(vm, L, 2));
    if (!xg_system_get(vm.context.scripts, self, HashName(type->desc->name))) {
        lua_pushnil(L);
        return 1;
    }
    return PushSystem(vm, L, *type, self);
}

Result<int> Require(Vm& vm, lua_State* L) {
    XG_TRY_ASSIGN(const ScriptId self, ToSelf(L));
    XG_TRY_ASSIGN(const Type* type, ToType(vm, L, 2));
    const TypeInfo need{.key = HashName(type->desc->name), .name = type->desc->name};
    void* found = nullptr;
    XG_TRY(xg_system_require(vm.context.scripts, self, {}, {&need, 1}, &found));
    return PushSystem(vm, L, *type, self);
}

} // namespace

Result<> RegisterSystemAgain(Vm& vm, ScriptId module, const TypeSchema& type) {
    const auto self = vm.modules.find(module);
    if (self == vm.modules.end()) return Fail(Code::NotFound, "the module is not one of Lua's");
    const Entry L(vm, module);
    lua_pushcfunction(L, Native<RegisterSystem>);
    lua_rawgeti(L, LUA_REGISTRYINDEX, self->second);
    lua_rawgeti(L, LUA_REGISTRYINDEX, vm.TypeFor(*type.desc).handle);
    XG_TRY(vm.Call(2, 0));
    luaL_getsubtable(L, LUA_REGISTRYINDEX, kRemade);
    lua_pushinteger(L, static_cast<lua_Integer>(module));
    lua_rawsetp(L, -2, xg_system_get(vm.context.scripts, module, type.info.key));
    return {};
}

void OpenSystems(Vm&, lua_State* L) {
    GetRaw(L, -1, "module");
    AddFunctions(
        L,
        {{"RegisterSystem", Native<RegisterSystem>}, {"GetSystem", Native<GetSystem>}, {"Require", Native<Require>}});
    lua_pop(L, 1);
}

} // namespace xg::lua
