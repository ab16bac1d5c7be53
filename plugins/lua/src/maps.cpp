#include "maps.h"

#include <algorithm>

namespace xg::lua {
namespace {

Object& MapArgument(lua_State* L) { return *ToUserdata<Object>(L, 1); }

size_t FindKey(Vm& vm, const Type& type, const void* map, const void* key) {
    const EntryLayout layout = EntryLayoutOf(*type.desc);
    if (type.desc->kind == Kind::Array) return xg_map_find(map, layout, KeyBytes(layout, key));
    return xg_pools_find_key(vm.context.pools, *static_cast<const ListId*>(map), layout, key);
}

/// The place of the second argument in the first. It adds nothing to the pools for a text.
Result<size_t> FindEntry(Vm& vm, lua_State* L, const Object& map) {
    XG_TRY_ASSIGN(const uint8_t* address, Locate(vm, map, false));
    const Type &type = *map.type, &key = KeyOf(type);
    const Kind kind = key.desc->kind;
    if (lua_isnil(L, 2)) return size_t{kNoEntry};
    if (lua_type(L, 2) == LUA_TSTRING && kind == Kind::String)
        return xg_map_find(address, EntryLayoutOf(*type.desc), AsBytes(ToText(L, 2)));
    if (Text text; lua_type(L, 2) == LUA_TSTRING && kind == Kind::Text)
        return xg_pools_find_text(vm.context.pools, ToText(L, 2), &text) ? FindKey(vm, type, address, &text) : kNoEntry;

    Scratch value;
    const Result<> made = value.Construct(vm, L, 2, key);
    if (made) return FindKey(vm, type, address, value.Data());
    const bool isOutOfRange = kind >= Kind::Int8 && kind <= Kind::UInt64 && lua_type(L, 2) == LUA_TNUMBER;
    if (isOutOfRange) return size_t{kNoEntry};
    return Fail(made.GetCode(), "a key of {}: {}", NameOf(*type.desc), made.Message());
}

/// A key cannot be nil, so a null entity or actor is 0.
Result<> PushKey(Vm& vm, lua_State* L, const Type& type, const uint8_t* entry, uint32_t depth = 0) {
    XG_TRY(PushCopy(vm, L, KeyOf(type), entry, depth));
    if (!lua_isnil(L, -1)) return {};
    lua_pop(L, 1);
    lua_pushinteger(L, 0);
    return {};
}

/// The map is the first argument.
Result<> PushValue(Vm& vm, lua_State* L, Object& map, size_t at) {
    if (!IsMap(*map.type->desc)) {
        lua_pushboolean(L, true);
        return {};
    }
    const Object place = ItemOf(map, at);
    if (place.type->IsCompound()) {
        PushPart(vm, L, place);
        return {};
    }
    XG_TRY_ASSIGN(const uint8_t* value, Locate(vm, place, false));
    return PushCopy(vm, L, *place.type, value);
}

/// From the Lua values at those places. A set ignores the second.
Result<> MakeEntry(Vm& vm, lua_State* L, const Type& type, int key, int value, Scratch& entry, uint32_t depth) {
    if (lua_isnil(L, key)) return Fail(Code::InvalidArgument, "a key of {} cannot be nil", NameOf(*type.desc));
    XG_TRY(entry.Construct(*type.element));
    if (const Result<> stored = Store(vm, L, key, KeyOf(type), entry.Data(), depth + 1); !stored)
        return Fail(stored.GetCode(), "a key of {}: {}", NameOf(*type.desc), stored.Message());
    if (!IsMap(*type.desc)) return {};
    const Field& field = ValueOf(type);
    if (field.type->desc->kind == Kind::String && lua_type(L, value) == LUA_TNUMBER) { // as in { count = 3 }
        *reinterpret_cast<String*>(static_cast<uint8_t*>(entry.Data()) + field.offset) = NameOf(L, value);
        return {};
    }
    const Result<> stored =
        Store(vm, L, value, *field.type, static_cast<uint8_t*>(entry.Data()) + field.offset, depth + 1);
    if (stored) return {};
    const String shown = lua_type(L, key) == LUA_TSTRING ? Format("\"{}\"", ToText(L, key)) : NameOf(L, key);
    return Fail(stored.GetCode(), "the value for {}: {}", shown, stored.Message());
}

Result<> Append(Vm& vm, const Type& type, void* map, const Scratch& entry) {
    XG_TRY(CheckCount(type, ItemsOf(vm, type, map).count + 1));
    if (type.desc->kind == Kind::List) XG_TRY(CheckPoolsBudget(vm));
    return Check(xg_map_append(type.desc, map, vm.context.pools, entry.Data()));
}

Result<> RemoveEntry(Vm& vm, lua_State* L, Object& map, size_t at) {
    const Type& type = *map.type;
    XG_TRY_ASSIGN(uint8_t* address, Locate(vm, map, true));
    const Items entries = ItemsOf(vm, type, address);
    const size_t last = entries.count - 1;
    const bool hasValues = IsMap(*type.desc);
    if (hasValues)
        XG_TRY(Vacate(vm, L, ItemOf(map, at), entries.first + at * type.element->desc->size + ValueOf(type).offset));
    XG_TRY(xg_map_remove_at(type.desc, address, vm.context.pools, at));
    if (hasValues && at < last) ShiftParts(vm, L, map, last, last + 1, -static_cast<int>(last - at));
    return {};
}

// The upvalues of a walk.
constexpr int kWalked = lua_upvalueindex(1), kKeys = lua_upvalueindex(2), kStepsTaken = lua_upvalueindex(3);

/// Gives the next of the keys that the map had at the start, and still has.
Result<int> Step(Vm& vm, lua_State* L) {
    for (lua_Integer step = lua_tointeger(L, kStepsTaken) + 1;; ++step) {
        lua_settop(L, 0);
        lua_pushvalue(L, kWalked);
        if (lua_rawgeti(L, kKeys, step) == LUA_TNIL) return 1;
        XG_TRY_ASSIGN(const size_t at, FindEntry(vm, L, MapArgument(L)));
        if (at == kNoEntry) continue;
        lua_pushinteger(L, step);
        lua_replace(L, kStepsTaken);
        XG_TRY(PushValue(vm, L, MapArgument(L), at));
        return 2;
    }
}

/// Takes a key and a value off the stack. A key that is there already keeps its value.
Result<> Put(Vm& vm, lua_State* L, const Type& type, void* map, uint32_t depth) {
    const int value = lua_gettop(L);
    Scratch entry;
    XG_TRY(MakeEntry(vm, L, type, value - 1, value, entry, depth));
    lua_settop(L, value - 2);
    return FindKey(vm, type, map, entry.Data()) == kNoEntry ? Append(vm, type, map, entry) : Result<>();
}

/// A key of a plain table. They sort as `pairs` gives them, which is the same in every run.
struct TableKey {
    enum class Rank { Number, Text, Boolean } rank;
    lua_Integer number;
    std::string_view text;

    friend auto operator<=>(const TableKey&, const TableKey&) = default;

    void Push(lua_State* L) const {
        if (rank == Rank::Text) return PushText(L, text);
        rank == Rank::Number ? lua_pushinteger(L, number) : lua_pushboolean(L, number != 0);
    }
};

Result<std::vector<TableKey>> SortedKeysOf(lua_State* L, int table) {
    std::vector<TableKey> keys;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        if (lua_isinteger(L, -2)) {
            keys.push_back({TableKey::Rank::Number, lua_tointeger(L, -2), {}});
        } else if (lua_type(L, -2) == LUA_TSTRING) {
            keys.push_back({TableKey::Rank::Text, 0, ToText(L, -2)});
        } else if (lua_isboolean(L, -2)) {
            keys.push_back({TableKey::Rank::Boolean, lua_toboolean(L, -2), {}});
        } else {
            return Fail(Code::InvalidArgument,
                        "a table for a map or a set has strings, integers or booleans as its keys, not {}; add other "
                        "keys one at a time",
                        NameOf(L, -2));
        }
    }
    std::sort(keys.begin(), keys.end());
    return keys;
}

/// A set takes both { "a", "b" } and { a = true, b = true }.
Result<> StoreTable(Vm& vm, lua_State* L, int table, const Type& type, void* to, uint32_t depth) {
    XG_TRY_ASSIGN(const std::vector<TableKey> keys, SortedKeysOf(L, table));
    for (const TableKey& key : keys) {
        key.Push(L);
        lua_pushvalue(L, -1);
        const bool isBoolean = lua_rawget(L, table) == LUA_TBOOLEAN;
        const bool isListed =
            key.rank == TableKey::Rank::Number && (!isBoolean || KeyOf(type).desc->kind == Kind::Bool);
        if (!IsMap(*type.desc) && isListed) {
            lua_copy(L, -1, -2);
        } else if (!IsMap(*type.desc) && !(isBoolean && lua_toboolean(L, -1))) {
            if (!isBoolean) return Fail(Code::InvalidArgument, "a set takes true or false, not {}", NameOf(L, -1));
            lua_pop(L, 2);
            continue;
        }
        XG_TRY(Put(vm, L, type, to, depth));
    }
    return {};
}

/// Keeps the order.
Result<> StoreOtherObject(Vm& vm, lua_State* L, const Object& source, const Type& type, void* to, uint32_t depth) {
    const Type& from = *source.type;
    XG_TRY_ASSIGN(const uint8_t* address, Locate(vm, source, false));
    for (size_t at = 0; at < ItemsOf(vm, from, address).count; ++at) {
        const uint8_t* entry = ItemsOf(vm, from, address).first + at * from.element->desc->size;
        XG_TRY(PushKey(vm, L, from, entry, depth + 1));
        if (IsMap(*from.desc)) {
            XG_TRY(PushCopy(vm, L, *ValueOf(from).type, entry + ValueOf(from).offset, depth + 1));
        } else {
            lua_pushboolean(L, true);
        }
        XG_TRY(Put(vm, L, type, to, depth));
    }
    return {};
}

} // namespace

bool IsKeyedObject(lua_State* L, int index) {
    const Object* object = ToUserdata<Object>(L, index);
    return object && IsKeyed(*object->type->desc);
}

Result<int> ReadEntry(Vm& vm, lua_State* L, Object& map) {
    XG_TRY_ASSIGN(const size_t at, FindEntry(vm, L, map));
    if (at == kNoEntry) return 0;
    XG_TRY(PushValue(vm, L, map, at));
    return 1;
}

Result<size_t> AddOrRemoveEntry(Vm& vm, lua_State* L, Object& map) {
    const Type& type = *map.type;
    const bool isSet = !IsMap(*type.desc);
    if (isSet && !lua_isnil(L, 3) && !lua_isboolean(L, 3))
        return Fail(Code::InvalidArgument, "a set takes true, false or nil, not {}", NameOf(L, 3));
    XG_TRY_ASSIGN(size_t at, FindEntry(vm, L, map));
    const bool removes = isSet ? !lua_toboolean(L, 3) : lua_isnil(L, 3);
    if (!removes && at != kNoEntry && !isSet) return at;

    if (removes && at != kNoEntry) XG_TRY(RemoveEntry(vm, L, map, at));
    if (!removes && at == kNoEntry) {
        Scratch entry;
        XG_TRY(MakeEntry(vm, L, type, 2, 3, entry, 0));
        XG_TRY_ASSIGN(uint8_t* address, Locate(vm, map, true));
        at = ItemsOf(vm, type, address).count;
        XG_TRY(Append(vm, type, address, entry));
        if (!isSet) NoteCopy(vm, L, 3, ItemOf(map, at));
    }
    return size_t{kNoEntry};
}

Result<int> NextEntry(Vm& vm, lua_State* L) {
    lua_settop(L, 2);
    Object& map = MapArgument(L);
    XG_TRY_ASSIGN(const size_t previous, FindEntry(vm, L, map));
    if (previous == kNoEntry && !lua_isnil(L, 2))
        return Fail(Code::NotFound, "the key given to next is not in the {}; use pairs to remove entries while walking",
                    NameOf(*map.type->desc));
    XG_TRY_ASSIGN(const uint8_t* address, Locate(vm, map, false));
    const Items entries = ItemsOf(vm, *map.type, address);
    const size_t size = map.type->element->desc->size;
    for (size_t at = previous + 1; at < entries.count; ++at) {
        if (FindKey(vm, *map.type, address, entries.first + at * size) != at) continue; // a second null entity
        XG_TRY(PushKey(vm, L, *map.type, entries.first + at * size));
        XG_TRY(PushValue(vm, L, map, at));
        return 2;
    }
    lua_pushnil(L);
    return 1;
}

Result<int> WalkEntries(Vm& vm, lua_State* L) {
    if (!IsKeyedObject(L, 1))
        return Fail(Code::InvalidArgument, "expected a table, got userdata; use ipairs for the engine's arrays");
    lua_settop(L, 1);
    const Type& type = *MapArgument(L).type;
    XG_TRY_ASSIGN(const uint8_t* address, Locate(vm, MapArgument(L), false));
    const Items entries = ItemsOf(vm, type, address);
    lua_createtable(L, static_cast<int>(entries.count), 0);
    for (size_t at = 0; at < entries.count; ++at) {
        XG_TRY(PushKey(vm, L, type, entries.first + at * type.element->desc->size));
        lua_rawseti(L, 2, static_cast<lua_Integer>(at) + 1);
    }
    lua_pushinteger(L, 0);
    lua_pushcclosure(L, Contained<Step>, 3);
    return 1;
}

Result<> StoreEntries(Vm& vm, lua_State* L, int index, const Type& type, void* to, uint32_t depth) {
    const Object* source = ToUserdata<Object>(L, index);
    const bool isAlike = source && source->type->IsSequence() && IsMap(*source->type->desc) == IsMap(*type.desc);
    if (!isAlike && !lua_istable(L, index))
        return Fail(Code::InvalidArgument, "expected {}, got {}", NameOf(*type.desc), NameOf(L, index));
    xg_object_destroy(type.desc, to); // it may have defaults
    XG_TRY(xg_object_construct(type.desc, to));
    return source ? StoreOtherObject(vm, L, *source, type, to, depth) : StoreTable(vm, L, index, type, to, depth);
}

} // namespace xg::lua
