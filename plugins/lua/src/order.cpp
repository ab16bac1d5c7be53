// Walking a table in the same order in every run, which Lua's hashes do not give.
#include "maps.h"

#include <algorithm>
#include <optional>

namespace xg::lua {
namespace {

/// Up to this many keys, searching at each step is as quick as sorting once.
constexpr size_t kMostKeysToSearch = 8;

/// A key of a table, in a form that sorts the same way in every run.
struct SortKey {
    enum class Rank { Number, Text, Boolean, Table } rank = Rank::Number;
    double number = 0;
    int64_t whole = 0; ///< orders large integers that round to the same double
    std::string_view text;

    friend auto operator<=>(const SortKey&, const SortKey&) = default;
};

Result<SortKey> KeyAt(lua_State* L, int index) {
    switch (lua_type(L, index)) {
    case LUA_TNUMBER: return SortKey{SortKey::Rank::Number, lua_tonumber(L, index), lua_tointeger(L, index), {}};
    case LUA_TSTRING: return SortKey{SortKey::Rank::Text, 0, 0, ToText(L, index)};
    case LUA_TBOOLEAN: return SortKey{SortKey::Rank::Boolean, 0, lua_toboolean(L, index), {}};
    case LUA_TTABLE: return SortKey{SortKey::Rank::Table, 0, static_cast<int64_t>(AgeOf(L, index)), {}};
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

/// Pushes a list of the keys of the first argument.
Result<> PushSortedKeys(lua_State* L) {
    lua_newtable(L);
    const int list = lua_gettop(L);
    std::vector<std::pair<SortKey, lua_Integer>> keys;
    for (lua_pushnil(L); lua_next(L, 1);) {
        lua_copy(L, -2, -1);
        XG_TRY_ASSIGN(const SortKey key, KeyAt(L, -1));
        lua_rawseti(L, list, keys.emplace_back(key, keys.size() + 1).second);
    }
    if (std::is_sorted(keys.begin(), keys.end())) return {};

    std::sort(keys.begin(), keys.end());
    lua_createtable(L, static_cast<int>(keys.size()), 0);
    for (lua_Integer place = 0; const auto& [key, found] : keys) {
        lua_rawgeti(L, list, found);
        lua_rawseti(L, -2, ++place);
    }
    lua_remove(L, list);
    return {};
}

Result<int> SortedKeys(Vm&, lua_State* L) {
    XG_TRY(ExpectTable(L));
    XG_TRY(PushSortedKeys(L));
    return 1;
}

// The stack of `next`.
constexpr int kTable = 1, kPrevious = 2, kWalks = 3, kWalk = 4;

/// Pushes the least key above the previous one, and its value. Returns how many keys there are.
Result<size_t> Search(lua_State* L) {
    std::optional<SortKey> previous, least;
    if (!lua_isnil(L, kPrevious)) {
        XG_TRY_ASSIGN(previous, KeyAt(L, kPrevious));
    }
    const int results = lua_gettop(L) + 1;
    lua_settop(L, results + 1);
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, kTable); lua_pop(L, 1), ++count) {
        XG_TRY_ASSIGN(const SortKey key, KeyAt(L, -2));
        if ((previous && key <= *previous) || (least && *least < key)) continue;
        least = key;
        lua_copy(L, -2, results);
        lua_copy(L, -1, results + 1);
    }
    return count;
}

/// Pushes a table that leads from each key to the next.
Result<> PushSuccessors(lua_State* L) {
    XG_TRY(PushSortedKeys(L));
    const auto count = static_cast<lua_Integer>(lua_rawlen(L, -1));
    lua_createtable(L, 0, static_cast<int>(count));
    for (lua_Integer at = 1; at < count; ++at) {
        lua_rawgeti(L, -2, at);
        lua_rawgeti(L, -3, at + 1);
        lua_rawset(L, -3);
    }
    lua_remove(L, -2);
    return {};
}

/// Pushes the first successor that is still in the table, and its value, or returns false.
bool FollowSuccessors(lua_State* L) {
    lua_pushvalue(L, kPrevious);
    while (lua_rawget(L, kWalk) != LUA_TNIL) {
        lua_pushvalue(L, -1);
        if (lua_rawget(L, kTable) != LUA_TNIL) return true;
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    return false;
}

/// Pushes what is known of the tables that `next` is walking. No snapshot holds that, so it lasts for one call from
/// the engine.
void PushWalks(Vm& vm, lua_State* L) {
    if (std::exchange(vm.callOfWalks, vm.CallNumber()) != vm.CallNumber()) {
        luaL_unref(L, LUA_REGISTRYINDEX, vm.walks);
        vm.walks = MakeWeakTable(L, "k");
    }
    lua_rawgeti(L, LUA_REGISTRYINDEX, vm.walks);
}

/// Pops what to remember about the walk.
void SetWalk(lua_State* L) {
    lua_pushvalue(L, kTable);
    lua_insert(L, -2);
    lua_rawset(L, kWalks);
}

/// The first two steps of a walk search the table. One that goes further sorts the keys, once. As in plain Lua, a key
/// that is added during a walk may be missed.
Result<int> Next(Vm& vm, lua_State* L) {
    if (IsKeyedObject(L, 1)) return NextEntry(vm, L);
    XG_TRY(ExpectTable(L));
    lua_settop(L, kPrevious);
    PushWalks(vm, L);
    lua_pushvalue(L, kTable);
    const bool isUnderWay = lua_rawget(L, kWalks) != LUA_TNIL && !lua_isnil(L, kPrevious);
    if (isUnderWay && lua_isboolean(L, kWalk)) {
        XG_TRY(PushSuccessors(L));
        lua_copy(L, -1, kWalk);
        SetWalk(L);
    }
    if (isUnderWay && FollowSuccessors(L)) return 2;

    XG_TRY_ASSIGN(const size_t count, Search(L));
    const bool goesOn = count > kMostKeysToSearch && !lua_isnil(L, kPrevious) && !lua_isnil(L, -1);
    if (isUnderWay && goesOn) return 2; // from a key that is newer than the sorting
    goesOn ? lua_pushboolean(L, true) : lua_pushnil(L);
    SetWalk(L);
    return 2;
}

} // namespace

void OpenOrder(Vm&, lua_State* L) {
    AddFunctions(L, {{"SortedKeys", Contained<SortedKeys>}, {"Next", Contained<Next>}});
}

} // namespace xg::lua
