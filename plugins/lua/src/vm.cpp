#include "vm.h"

#include "data.h"
#include "kept/kept.h"
#include "player_data.h"
#include "shared.h"
#include "timers.h"

namespace xg::lua {
namespace {

constexpr StringView kCoroutines =
#include <coroutines.inc>
    ;
constexpr StringView kSandbox =
#include <sandbox.inc>
    ;
constexpr StringView kPrelude =
#include <prelude.inc>
    ;
constexpr StringView kTimers =
#include <timers.inc>
    ;

/// Runs the host's own Lua on the table at the top of the stack.
Result<> RunOwn(Vm& vm, lua_State* L, StringView code, const char* name) {
    if (luaL_loadbufferx(L, code.data(), code.size(), name, "t") != LUA_OK) return Error{Code::Failed, ToText(L, -1)};
    lua_pushvalue(L, -2);
    return vm.Call(1, 0);
}

Result<> PushChunks(lua_State* L, Span<const Chunk> chunks) {
    lua_newtable(L);
    for (const Chunk& chunk : chunks) {
        if (luaL_loadbufferx(L, chunk.bytecode.data(), chunk.bytecode.size(), chunk.name.c_str(), "b") != LUA_OK)
            return Error{Code::Failed, ToText(L, -1)};
        SetRaw(L, -2, chunk.name);
    }
    return {};
}

} // namespace

void AddFunctions(lua_State* L, std::initializer_list<luaL_Reg> functions) {
    for (const auto& [name, function] : functions) {
        lua_pushcfunction(L, function);
        SetRaw(L, -2, name);
    }
}

int MakeMetatable(lua_State* L, const char* name, std::initializer_list<luaL_Reg> functions) {
    lua_createtable(L, 0, 32); // roomy, so that __index is unlikely to collide
    AddFunctions(L, functions);
    for (const char* key : {"__name", "__metatable"}) {
        lua_pushstring(L, name);
        SetRaw(L, -2, key);
    }
    return luaL_ref(L, LUA_REGISTRYINDEX);
}

int MakeWeakTable(lua_State* L, const char* mode) {
    lua_newtable(L);
    lua_newtable(L);
    lua_pushstring(L, mode);
    SetRaw(L, -2, "__mode");
    lua_setmetatable(L, -2);
    return luaL_ref(L, LUA_REGISTRYINDEX);
}

Vm::Vm(const HostContext& hostContext, const Settings& hostSettings)
    : State(hostSettings.instructions, size_t{hostSettings.megabytes} << 20), context(hostContext),
      settings(hostSettings), kept(std::make_unique<Kept>(*this)) {}

Vm::~Vm() { Close(); } // while the types that finalizers need are still here

void Vm::NoteFirstRead(lua_State* L) {
    RunNative(L, [&] {
        kept->NoteRead(L);
        return Result<int>(0);
    });
}

void Vm::NoteOwnFieldRead(lua_State* L) {
    if (!watchesReads) return;
    RunNative(L, [&] {
        kept->NoteOwnFieldRead(L);
        return Result<int>(0);
    });
}

Result<> Vm::Load(Span<const Chunk> chunks) {
    const Entry L(*this, {});
    luaL_openlibs(L);
    lua_newtable(L);
    for (const auto open : {OpenLibrary, OpenOrder, OpenObjects, OpenArrays, OpenTypes, OpenEntities, OpenQueries,
                            OpenModules, OpenObservers, OpenSystems, OpenPlayerData, OpenTimers, OpenKept, OpenShared})
        open(*this, L);
    OpenData(*this, L);
    lua_pushboolean(L, settings.trusted);
    SetRaw(L, -2, "trusted");
    XG_TRY(PushChunks(L, chunks));
    SetRaw(L, -2, "scripts");

    XG_TRY(RunOwn(*this, L, kCoroutines, "=xg.coroutines"));
    GetRaw(L, -1, "MakeEnded");
    kept->makeEnded = luaL_ref(L, LUA_REGISTRYINDEX);
    XG_TRY(RunOwn(*this, L, kSandbox, "=xg.sandbox"));
    XG_TRY(RunOwn(*this, L, kPrelude, "=xg.prelude"));
    XG_TRY(RunOwn(*this, L, kTimers, "=xg.timers"));
    kept->BeginLoading(chunks);
    GetRaw(L, -1, "RunScripts");
    XG_TRY(Call(0, 1));
    isLoading = false;
    kept->EndLoading(L);

    for (ModuleType& module : moduleTypes) FinishModuleType(module, L);
    return {};
}

} // namespace xg::lua
