// The native half of sandbox.lua: what replaces the parts of Lua's library that differ from run to run.
#include "maths.h"
#include "vm.h"

#include <xg/base/log.h>
#include <xg/runtime/together.h>

namespace xg::lua {
namespace {

// Functions that hold nothing to destroy may raise, as Lua's own do.

int Return(lua_State* L, lua_Number value) {
    lua_pushnumber(L, value);
    return 1;
}

template <double (*kFunction)(double)>
int Unary(lua_State* L) {
    return Return(L, kFunction(luaL_checknumber(L, 1)));
}

int ArcTangent(lua_State* L) {
    const double y = luaL_checknumber(L, 1);
    return Return(L, maths::Atan2(y, luaL_optnumber(L, 2, 1)));
}

int Logarithm(lua_State* L) {
    const double value = luaL_checknumber(L, 1);
    return Return(L, lua_isnoneornil(L, 2) ? maths::Log(value) : maths::Log(value, luaL_checknumber(L, 2)));
}

/// The two halves of a ^ false ^ b, which is what sources.cpp makes of a ^ b.
int PowerStep(lua_State* L) {
    const bool takesExponent = lua_isboolean(L, 1) && !lua_isboolean(L, 2);
    const int operand = takesExponent ? 2 : 1;
    if (!lua_isnumber(L, operand)) return luaL_error(L, "attempt to raise a %s value", luaL_typename(L, operand));
    if (!takesExponent) return Return(L, maths::Pow(lua_tonumber(L, 1), Vm::Of(L).pendingExponent));
    Vm::Of(L).pendingExponent = lua_tonumber(L, 2);
    lua_pushboolean(L, true);
    return 1;
}

Random& StreamOf(lua_State* L) {
    Vm& vm = Vm::Of(L);
    vm.NoteRead(L);
    const bool isSimulating = vm.running != ScriptId() && !vm.isDrawing;
    Random* stream = isSimulating ? xg_script_random(vm.context.scripts, vm.running) : nullptr;
    return stream ? *stream : vm.spareRandom;
}

int RandomNumber(lua_State* L) {
    const int arguments = lua_gettop(L);
    if (arguments > 2) return luaL_error(L, "wrong number of arguments");
    if (arguments == 0) return Return(L, static_cast<double>(StreamOf(L).Next() >> 11) * 0x1p-53);
    const lua_Integer low = arguments == 1 ? 1 : luaL_checkinteger(L, 1);
    const lua_Integer high = luaL_checkinteger(L, arguments == 1 ? 1 : 2);
    const bool wantsAllBits = arguments == 1 && high == 0;
    luaL_argcheck(L, low <= high || wantsAllBits, arguments, "interval is empty");
    const uint64_t count = static_cast<uint64_t>(high) - static_cast<uint64_t>(low) + 1, bits = StreamOf(L).Next();
    lua_pushinteger(L, static_cast<lua_Integer>(count ? static_cast<uint64_t>(low) + bits % count : bits));
    return 1;
}

/// Any number will do.
lua_Integer SeedAt(lua_State* L, int index) {
    int isWhole = 0;
    const lua_Integer whole = lua_tointegerx(L, index, &isWhole);
    return isWhole ? whole : BitCast<lua_Integer>(luaL_checknumber(L, index));
}

/// With no argument the seed comes from the stream itself, since a replay must get the same one.
int SeedRandom(lua_State* L) {
    const lua_Integer first = lua_isnone(L, 1) ? static_cast<lua_Integer>(StreamOf(L).Next()) : SeedAt(L, 1);
    const lua_Integer second = lua_isnoneornil(L, 2) ? 0 : SeedAt(L, 2);
    StreamOf(L).state = static_cast<uint64_t>(first) + (second ? Random{static_cast<uint64_t>(second)}.Next() : 0);
    lua_pushinteger(L, first);
    lua_pushinteger(L, second);
    return 2;
}

int IsStopping(lua_State* L) {
    lua_pushboolean(L, State::Of(L).IsStopping());
    return 1;
}

template <LogLevel kLevel>
Result<int> WriteLog(Vm& vm, lua_State* L) {
    Function<void()> write = [text = String(ToText(L, 1))] { xg_log_write(kLevel, text); };
    xg_together_when_confirmed(vm.context.engine, &write);
    return 0;
}

/// An error that points at the project's code, and not at the host's own Lua.
Result<int> Raise(Vm&, lua_State* L) { return Error{Code::InvalidArgument, ToText(L, 1)}; }

} // namespace

void OpenLibrary(Vm&, lua_State* L) {
    AddFunctions(L, {{"IsStopping", IsStopping},
                     {"Raise", Native<Raise>},
                     {"LogInfo", Native<WriteLog<LogLevel::Info>>},
                     {"LogWarning", Native<WriteLog<LogLevel::Warning>>}});
    lua_newtable(L);
    AddFunctions(L, {{"sin", Unary<maths::Sin>},
                     {"cos", Unary<maths::Cos>},
                     {"tan", Unary<maths::Tan>},
                     {"asin", Unary<maths::Asin>},
                     {"acos", Unary<maths::Acos>},
                     {"atan", ArcTangent},
                     {"exp", Unary<maths::Exp>},
                     {"log", Logarithm},
                     {"random", RandomNumber},
                     {"randomseed", SeedRandom}});
    SetRaw(L, -2, "math");

    lua_pushboolean(L, false);
    lua_rawgeti(L, LUA_REGISTRYINDEX, MakeMetatable(L, "boolean", {{"__pow", PowerStep}}));
    lua_setmetatable(L, -2);
    lua_pop(L, 1);
}

} // namespace xg::lua
