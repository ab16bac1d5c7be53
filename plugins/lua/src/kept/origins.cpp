#include "origins.h"

#include <cstring>

namespace xg::lua {
namespace {

std::string KeyOf(uint32_t parent, StringView step) {
    std::string key(reinterpret_cast<const char*>(&parent), sizeof(parent));
    return key.append(step.data(), step.size());
}

} // namespace

void Origins::Clear(lua_State* L) {
    for (uint32_t place = 1; place <= keys.size(); ++place) {
        Push(L, place);
        const auto found = all.find(lua_topointer(L, -1));
        if (found != all.end() && found->second.list == this) all.erase(found);
        lua_pop(L, 1);
    }
    luaL_unref(L, LUA_REGISTRYINDEX, std::exchange(things, LUA_NOREF));
    keys.clear();
    places.clear();
}

uint32_t Origins::Find(uint32_t parent, StringView step) const {
    const auto found = places.find(KeyOf(parent, step));
    return found == places.end() ? kNone : found->second;
}

uint32_t Origins::FindOrAdd(uint32_t parent, StringView step) {
    const auto [found, isNew] = places.try_emplace(KeyOf(parent, step), static_cast<uint32_t>(keys.size() + 1));
    if (isNew) keys.push_back(&found->first);
    return found->second;
}

void Origins::Put(lua_State* L, uint32_t place, int index) {
    index = lua_absindex(L, index);
    if (things == LUA_NOREF) things = NewTableReference(L);
    lua_rawgeti(L, LUA_REGISTRYINDEX, things);
    lua_pushvalue(L, index);
    lua_rawseti(L, -2, place);
    lua_pop(L, 1);
    all.try_emplace(lua_topointer(L, index), Origin{this, place});
}

int Origins::Push(lua_State* L, uint32_t place) const {
    if (things == LUA_NOREF) {
        lua_pushnil(L);
        return LUA_TNIL;
    }
    lua_rawgeti(L, LUA_REGISTRYINDEX, things);
    const int type = lua_rawgeti(L, -1, place);
    lua_remove(L, -2);
    return type;
}

uint32_t Origins::ParentOf(uint32_t place) const {
    uint32_t parent = 0;
    std::memcpy(&parent, keys[place - 1]->data(), sizeof(parent));
    return parent;
}

StringView Origins::StepTo(uint32_t place) const { return StringView(*keys[place - 1]).Slice(sizeof(uint32_t)); }

String Origins::Describe(uint32_t place) const {
    constexpr size_t kLongest = 200;
    String path;
    for (; place != kRoot && path.size() < kLongest; place = ParentOf(place))
        path = Format("{}{}", StepTo(place), path);
    return place == kRoot ? path : Format("...{}", path);
}

} // namespace xg::lua
