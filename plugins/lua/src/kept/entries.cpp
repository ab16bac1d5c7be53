#include "entries.h"

#include <algorithm>

namespace xg::lua {
namespace {

/// Most tables are small, and then need no list to be made.
constexpr int kMostOnStack = 16;

/// None unless the value is a Lua module that is in the tree.
ScriptId ModuleAt(lua_State* L, int index) {
    const Object* object = ToUserdata<Object>(L, index);
    return object && object->place == Place::Own ? ScriptId{object->key} : ScriptId();
}

} // namespace

Entries::Entries(const Kept& kept, lua_State* thread, int table) : L(thread), list(lua_gettop(L) + 1) {
    table = lua_absindex(L, table);
    lua_checkstack(L, 2 * kMostOnStack + 2 * LUA_MINSTACK);
    order.reserve(kMostOnStack / 2);
    lua_pushnil(L);
    for (lua_pushnil(L); lua_next(L, table);) {
        Key& key = order.emplace_back(KeyAt(kept, -2));
        key.found = static_cast<lua_Integer>(order.size()) - 1;
        lua_pushvalue(L, -2);
        if (key.found < kMostOnStack) continue;
        if (key.found == kMostOnStack) {
            lua_newtable(L);
            lua_replace(L, list);
        }
        lua_rawseti(L, list, 2 * (key.found - kMostOnStack) + 1);
        lua_rawseti(L, list, 2 * (key.found - kMostOnStack) + 2);
    }
    if (!std::is_sorted(order.begin(), order.end())) std::sort(order.begin(), order.end());
}

void Entries::Push(size_t at) const {
    const lua_Integer found = order[at].found;
    for (int half = 1; half <= 2; ++half) {
        if (found < kMostOnStack) {
            lua_pushvalue(L, list + 2 * static_cast<int>(found) + half);
        } else {
            lua_rawgeti(L, list, 2 * (found - kMostOnStack) + half);
        }
    }
}

Entries::Key Entries::KeyAt(const Kept& kept, int index) const {
    switch (lua_type(L, index)) {
    case LUA_TNUMBER: return {Rank::Number, lua_tonumber(L, index), lua_tointeger(L, index)};
    case LUA_TSTRING: return {Rank::Text, 0, 0, ToText(L, index)};
    case LUA_TBOOLEAN: return {Rank::Boolean, 0, lua_toboolean(L, index)};
    case LUA_TTABLE: return {Rank::Other, 0, static_cast<int64_t>(AgeOf(L, index))};
    default: break;
    }
    if (const ScriptId module = ModuleAt(L, index); module != ScriptId())
        return {Rank::Module, 0, static_cast<int64_t>(module)};
    if (const TypeHandle* handle = ToUserdata<TypeHandle>(L, index))
        return {Rank::Type, 0, static_cast<int64_t>(handle->type->desc->kind), handle->type->desc->name};
    if (const Origin origin = kept.OriginOf(L, index)) {
        const OwnerId& maker = origin.list->id;
        return {Rank::Named, static_cast<double>(static_cast<uint64_t>(maker.module)), origin.place, maker.name};
    }
    return {Rank::Other, 0, static_cast<int64_t>(AgeOf(L, index))};
}

String StepFor(lua_State* L, int key) {
    switch (lua_type(L, key)) {
    case LUA_TSTRING: return Format(".{}", ToText(L, key));
    case LUA_TNUMBER: return Format("[{}]", NameOf(L, key));
    case LUA_TBOOLEAN: return lua_toboolean(L, key) ? "[true]" : "[false]";
    default: break;
    }
    if (const ScriptId module = ModuleAt(L, key); module != ScriptId()) return Format("[module {}]", module);
    return ToUserdata<TypeHandle>(L, key) ? Format("[{}]", NameOf(L, key)) : String();
}

} // namespace xg::lua
