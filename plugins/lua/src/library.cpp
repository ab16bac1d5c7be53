// The native half of sandbox.lua: what replaces the parts of Lua's library that differ from run to run.
#include "vm.h"

#include <xg/base/log.h>

#include <algorithm>
#include <cmath>
#include <optional>

namespace xg::lua {
namespace {

/// A key of a table, in a form that sorts the same way in every run.
struct Key {
    enum class Rank { Number, Text, Boolean, Table } rank = Rank::Number;
    double number = 0;
    int64_t whole = 0; ///< parts the integers that one double stands for
    std::string_view text;

    friend auto operator<=>(const Key&, const Key&) = default;
};

Result<Key> KeyAt(lua_State* L, int index) {
    switch (lua_type(L, index)) {
    case LUA_TNUMBER: return Key{Key::Rank::Number, lua_tonumber(L, index), lua_tointeger(L, index), {}};
    case LUA_TSTRING: return Key{Key::Rank::Text, 0, 0, ToText(L, index)};
    case LUA_TBOOLEAN: return Key{Key::Rank::Boolean, 0, lua_toboolean(L, index), {}};
    case LUA_TTABLE: return Key{Key::Rank::Table, 0, static_cast<int64_t>(AgeOfTable(L, index)), {}};
    default:
        return Fail(Code::Unsupported, "a table with a {} for a key cannot be walked in the same order in every run",
                    luaL_typename(L, index));
    }
}

Result<> ExpectTable(lua_State* L) {
    if (lua_istable(L, 1)) return {};
    return Fail(Code::InvalidArgument, "expected a table, got {}{}", luaL_typename(L, 1),
                lua_isuserdata(L, 1) ? "; use ipairs for the engine's arrays" : "");
}

Result<int> SortedKeys(Vm&, lua_State* L) {
    XG_TRY(ExpectTable(L));
    lua_settop(L, 1);
    lua_newtable(L);
    std::vector<std::pair<Key, lua_Integer>> keys;
    for (lua_pushnil(L); lua_next(L, 1);) {
        lua_copy(L, -2, -1);
        XG_TRY_ASSIGN(const Key key, KeyAt(L, -1));
        lua_rawseti(L, 2, keys.emplace_back(key, keys.size() + 1).second);
    }
    if (std::is_sorted(keys.begin(), keys.end())) return 1;

    std::sort(keys.begin(), keys.end());
    lua_createtable(L, static_cast<int>(keys.size()), 0);
    for (lua_Integer place = 0; const auto& [key, found] : keys) {
        lua_rawgeti(L, 2, found);
        lua_rawseti(L, 3, ++place);
    }
    return 1;
}

Result<int> Next(Vm&, lua_State* L) {
    XG_TRY(ExpectTable(L));
    lua_settop(L, 2);
    std::optional<Key> previous, least;
    if (!lua_isnil(L, 2)) {
        XG_TRY_ASSIGN(previous, KeyAt(L, 2));
    }
    lua_settop(L, 4); // the results
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
        XG_TRY_ASSIGN(const Key key, KeyAt(L, -2));
        if ((previous && key <= *previous) || (least && *least < key)) continue;
        least = key;
        lua_copy(L, -2, 3);
        lua_copy(L, -1, 4);
    }
    return 2;
}

// Functions that hold nothing to destroy may raise, as Lua's own do.

float FloatAt(lua_State* L, int index) { return static_cast<float>(luaL_checknumber(L, index)); }

int Return(lua_State* L, lua_Number value) {
    lua_pushnumber(L, value);
    return 1;
}

template <float (*kFunction)(float)>
int Unary(lua_State* L) {
    return Return(L, kFunction(FloatAt(L, 1)));
}

int ArcTangent(lua_State* L) { return Return(L, Atan2(FloatAt(L, 1), lua_isnoneornil(L, 2) ? 1 : FloatAt(L, 2))); }

/// Whole exponents and square roots keep the precision of a double.
double Power(double base, double exponent) {
    if (exponent == 0.5) return std::sqrt(base);
    if (exponent != std::floor(exponent) || std::fabs(exponent) > 1e9)
        return Pow(static_cast<float>(base), static_cast<float>(exponent));
    double result = 1;
    for (auto bits = static_cast<uint32_t>(std::fabs(exponent)); bits; bits >>= 1, base *= base)
        if (bits & 1) result *= base;
    return exponent < 0 ? 1 / result : result;
}

int Logarithm(lua_State* L) {
    const double natural = Log(FloatAt(L, 1));
    if (lua_isnoneornil(L, 2)) return Return(L, natural);
    const double ratio = natural / Log(FloatAt(L, 2)), whole = std::floor(ratio + 0.5);
    return Return(L, Power(lua_tonumber(L, 2), whole) == lua_tonumber(L, 1) ? whole : ratio);
}

/// The two halves of a ^ false ^ b, which is what sources.cpp makes of a ^ b.
int PowerStep(lua_State* L) {
    const bool takesExponent = lua_isboolean(L, 1) && !lua_isboolean(L, 2);
    const int operand = takesExponent ? 2 : 1;
    if (!lua_isnumber(L, operand)) return luaL_error(L, "attempt to raise a %s value", luaL_typename(L, operand));
    if (!takesExponent) return Return(L, Power(lua_tonumber(L, 1), Vm::Of(L).pendingExponent));
    Vm::Of(L).pendingExponent = lua_tonumber(L, 2);
    lua_pushboolean(L, true);
    return 1;
}

Random& StreamOf(lua_State* L) {
    Vm& vm = Vm::Of(L);
    const bool isSimulating = vm.running != ScriptId() && !vm.isDrawing;
    Random* stream = isSimulating ? xg_script_random(vm.context.scripts, vm.running) : nullptr;
    return stream ? *stream : vm.spareRandom;
}

int RandomNumber(lua_State* L) {
    const int arguments = lua_gettop(L);
    if (arguments == 0) return Return(L, static_cast<double>(StreamOf(L).Next() >> 11) * 0x1p-53);
    const lua_Integer low = arguments == 1 ? 1 : luaL_checkinteger(L, 1);
    const lua_Integer high = luaL_checkinteger(L, arguments == 1 ? 1 : 2);
    const bool wantsAllBits = arguments == 1 && high == 0;
    luaL_argcheck(L, low <= high || wantsAllBits, arguments, "interval is empty");
    const uint64_t count = static_cast<uint64_t>(high) - static_cast<uint64_t>(low) + 1, bits = StreamOf(L).Next();
    lua_pushinteger(L, static_cast<lua_Integer>(count ? static_cast<uint64_t>(low) + bits % count : bits));
    return 1;
}

int SeedRandom(lua_State* L) {
    StreamOf(L).state = static_cast<uint64_t>(luaL_checkinteger(L, 1));
    return 0;
}

int IsStopping(lua_State* L) {
    lua_pushboolean(L, State::Of(L).IsStopping());
    return 1;
}

template <LogLevel kLevel>
int WriteLog(lua_State* L) {
    xg_log_write(kLevel, ToText(L, 1));
    return 0;
}

/// An error that points at the project's code, and not at the host's own Lua.
Result<int> Raise(Vm&, lua_State* L) { return Error{Code::InvalidArgument, ToText(L, 1)}; }

} // namespace

void OpenLibrary(Vm&, lua_State* L) {
    AddFunctions(L, {{"SortedKeys", Native<SortedKeys>},
                     {"Next", Native<Next>},
                     {"IsStopping", IsStopping},
                     {"Raise", Native<Raise>},
                     {"LogInfo", WriteLog<LogLevel::Info>},
                     {"LogWarning", WriteLog<LogLevel::Warning>}});
    lua_newtable(L);
    AddFunctions(L, {{"sin", Unary<Sin>},
                     {"cos", Unary<Cos>},
                     {"tan", Unary<Tan>},
                     {"asin", Unary<Asin>},
                     {"acos", Unary<Acos>},
                     {"atan", ArcTangent},
                     {"exp", Unary<Exp>},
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
