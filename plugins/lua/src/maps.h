// Maps and sets as scripts hold them. An Object for a map's value is an Item, whose key is the place of its entry.
#pragma once

#include "objects.h"

namespace xg::lua {

inline const Type& KeyOf(const Type& keyed) {
    return IsMap(*keyed.desc) ? *keyed.element->fields[0].type : *keyed.element;
}
inline const Field& ValueOf(const Type& map) { return map.element->fields[1]; }

// In these, the map is the first argument and the key the second.

Result<int> ReadEntry(Vm& vm, lua_State* L, Object& map);
/// Adds or removes the entry, as the third argument says. Where that is to replace a value, it only gives the place;
/// otherwise kNoEntry.
Result<size_t> AddOrRemoveEntry(Vm& vm, lua_State* L, Object& map);
/// As `next`.
Result<int> NextEntry(Vm& vm, lua_State* L);
/// As `pairs`.
Result<int> WalkEntries(Vm& vm, lua_State* L);

bool IsKeyedObject(lua_State* L, int index);
/// As Store, from a table or from a map, set or array of another type.
Result<> StoreEntries(Vm& vm, lua_State* L, int index, const Type& type, void* to, uint32_t depth);

} // namespace xg::lua
