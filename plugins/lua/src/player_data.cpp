#include "player_data.h"

#include "objects.h"

#include <xg/base/log.h>
#include <xg/base/utf8.h>
#include <xg/reflect/json.h>
#include <xg/runtime/player_data.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace xg::lua {
namespace {

Result<PlayerData> ToPlayerData(Vm& vm, lua_State* L) {
    const Object* self = ToUserdata<Object>(L, 1);
    if (!self || self->type->desc->name != TypeName<PlayerData>())
        return Fail(Code::InvalidArgument, "expected xg.PlayerData first, got {}; call it with a colon", NameOf(L, 1));
    if (lua_type(L, 2) != LUA_TSTRING)
        return Fail(Code::InvalidArgument, "expected a string as the key, got {}", NameOf(L, 2));
    XG_TRY_ASSIGN(const uint8_t* address, Locate(vm, *self, false));
    return *reinterpret_cast<const PlayerData*>(address);
}

/// Of an Object or of a type's handle. Null for any other value.
const Type* ReflectedType(lua_State* L, int index) {
    if (const Object* object = ToUserdata<Object>(L, index)) return object->type;
    const TypeHandle* handle = ToUserdata<TypeHandle>(L, index);
    return handle ? handle->type : nullptr;
}

/// A Lua value as JSON.
class ValueWriter {
public:
    ValueWriter(Vm& of, lua_State* thread) : vm(of), L(thread) {}

    Result<> Write(int index, const String& path, uint32_t depth) {
        if (json.size() > kMaxPlayerValueBytes) return Fail(Code::LimitExceeded, "{}: the value passes 1 MiB", path);
        if (lua_istable(L, index)) return WriteTable(lua_absindex(L, index), path, depth);
        if (const Object* object = ToUserdata<Object>(L, index)) {
            XG_TRY_ASSIGN(const uint8_t* address, Locate(vm, *object, false));
            const JsonOptions options{.pools = vm.context.pools, .compact = true};
            return Check(xg_json_write(object->type->desc, address, &json, &options));
        }
        switch (lua_type(L, index)) {
        case LUA_TBOOLEAN: json += lua_toboolean(L, index) ? "true" : "false"; return {};
        case LUA_TSTRING: return WriteText(ToText(L, index), path);
        case LUA_TNUMBER: return WriteNumber(index, path, depth);
        default: return Fail(Code::InvalidArgument, "{}: {} cannot be stored", path, NameOf(L, index));
        }
    }

    String json;

private:
    Result<> WriteText(StringView text, const String& path) {
        if (!IsUtf8(text)) return Fail(Code::InvalidArgument, "{}: only UTF-8 text can be stored", path);
        XG_TRY_ASSIGN(const String quoted, ToJson(String(text), {.compact = true}));
        json += quoted;
        return {};
    }

    Result<> WriteNumber(int index, const String& path, uint32_t depth) {
        if (lua_isinteger(L, index)) {
            json += Format("{}", lua_tointeger(L, index));
            return {};
        }
        // JSON has these only as text, which nothing in a table would turn back into a number.
        const double number = lua_tonumber(L, index);
        if (depth > 0 && !std::isfinite(number))
            return Fail(Code::InvalidArgument, "{}: a table cannot be stored with {} in it", path, number);
        XG_TRY_ASSIGN(const String digits, ToJson(number, {.compact = true}));
        json += digits;
        if (std::string_view(digits.View()).find_first_of(".eE\"") == std::string_view::npos) json += ".0";
        return {};
    }

    Result<> WriteTable(int table, const String& path, uint32_t depth) {
        if (depth >= kMaxDepth || !lua_checkstack(L, 8))
            return Fail(Code::LimitExceeded, "{}: the table holds itself, or nests too deeply",
                        path.View().Slice(0, 80));
        std::vector<StringView> names; // the table keeps them alive
        lua_Integer count = 0, highest = 0;
        for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
            ++count;
            if (lua_type(L, -2) == LUA_TSTRING) {
                names.push_back(ToText(L, -2));
            } else {
                const bool isPlace = lua_isinteger(L, -2) && lua_tointeger(L, -2) > 0;
                highest = isPlace ? Max(highest, lua_tointeger(L, -2)) : LUA_MAXINTEGER;
            }
        }
        if (names.empty() ? highest != count : highest != 0)
            return Fail(Code::InvalidArgument, "{}: a stored table is a list with no holes, or has only string keys",
                        path);

        std::ranges::sort(names, {}, [](StringView name) { return std::string_view(name); });
        json += names.empty() ? "[" : "{";
        for (lua_Integer at = 0; at < count; ++at) {
            if (at > 0) json += ",";
            if (names.empty()) {
                lua_rawgeti(L, table, at + 1);
                XG_TRY(Write(-1, Format("{}[{}]", path, at + 1), depth + 1));
            } else {
                const StringView name = names[static_cast<size_t>(at)];
                XG_TRY(WriteText(name, path));
                json += ":";
                GetRaw(L, table, name);
                XG_TRY(Write(-1, Format("{}.{}", path, name), depth + 1));
            }
            lua_pop(L, 1);
        }
        json += names.empty() ? "]" : "}";
        return {};
    }

    Vm& vm;
    lua_State* L;
};

/// Strict JSON as a Lua value. Each function pushes one value, and `fallback` is the place of one that may be nil.
class ValueReader {
public:
    ValueReader(Vm& of, lua_State* thread, StringView name) : vm(of), L(thread), key(name) {}

    Result<> Push(StringView json, int fallback) {
        if (!lua_checkstack(L, 8)) return Fail(Code::LimitExceeded, "the player's \"{}\" nests too deeply", key);
        if (const Type* type = ReflectedType(L, fallback)) return PushReflected(json, *type, fallback);
        if (lua_type(L, fallback) == LUA_TNUMBER && json.StartsWith("\"") && FromJson<double>(json))
            return PushNumber(json);
        XG_TRY(PushAny(json, fallback));
        if (lua_isnil(L, fallback) || lua_type(L, fallback) == lua_type(L, -1)) return {};
        LogWarning("the player's \"{}\" has a {} where a {} is wanted; that part is left out", key,
                   luaL_typename(L, -1), luaL_typename(L, fallback));
        lua_copy(L, fallback, -1);
        return {};
    }

private:
    Result<> PushAny(StringView json, int fallback) {
        if (json.StartsWith("{")) return PushMembers(json, fallback);
        if (json.StartsWith("[")) return PushItems(json, fallback);
        if (json.StartsWith("\"")) {
            XG_TRY_ASSIGN(const String text, FromJson<String>(json));
            PushText(L, text);
        } else if (json == "true" || json == "false") {
            lua_pushboolean(L, json == "true");
        } else if (json == "null") {
            lua_pushnil(L);
        } else {
            return PushNumber(json);
        }
        return {};
    }

    Result<> PushNumber(StringView json) {
        lua_Integer whole = 0;
        const auto [end, problem] = std::from_chars(json.begin(), json.end(), whole);
        if (problem == std::errc() && end == json.end()) {
            lua_pushinteger(L, whole);
            return {};
        }
        XG_TRY_ASSIGN(const double number, FromJson<double>(json));
        lua_pushnumber(L, number);
        return {};
    }

    Result<> PushReflected(StringView json, const Type& type, int fallback) {
        Scratch value;
        XG_TRY(value.CopyOrDefault(vm, L, fallback, type));
        const JsonOptions options{.file = key, .pools = vm.context.pools};
        if (xg_json_read(type.desc, value.Data(), json, &options) != Code::Ok)
            LogWarning("the player's {}; that part is left out", xg_error_message());
        return PushCopy(vm, L, type, value.Data());
    }

    Result<> PushItems(StringView json, int fallback) {
        XG_TRY_ASSIGN(const Array<RawJson> items, FromJson<Array<RawJson>>(json));
        lua_createtable(L, static_cast<int>(items.size()), 0);
        const int table = lua_gettop(L);
        lua_pushnil(L);
        for (lua_Integer at = 0; const RawJson& item : items) {
            XG_TRY(Push(item.text, table + 1));
            lua_rawseti(L, table, ++at);
        }
        lua_pop(L, 1);
        if (items.empty()) AddMissing(table, fallback); // an empty table is stored as a list
        return {};
    }

    Result<> PushMembers(StringView json, int fallback) {
        // To a struct with no fields, every key is an unknown one.
        static const TypeDesc kNoFields{.kind = Kind::Struct, .flags = TypeFlags::Trivial, .size = 1, .align = 1};
        Array<UnknownField> members;
        const auto ignore = [](StringView) {};
        const JsonOptions options{.unknown = &members, .warn = ignore};
        char nothing = 0;
        XG_TRY(xg_json_read(&kNoFields, &nothing, json, &options));

        lua_newtable(L);
        const int table = lua_gettop(L);
        for (const UnknownField& member : members) {
            if (lua_istable(L, fallback)) GetRaw(L, fallback, member.key);
            lua_settop(L, table + 1);
            XG_TRY(Push(member.json, table + 1));
            SetRaw(L, table, member.key);
            lua_pop(L, 1);
        }
        AddMissing(table, fallback);
        return {};
    }

    /// As a struct's new field has its default.
    void AddMissing(int table, int fallback) {
        if (!lua_istable(L, fallback)) return;
        for (lua_pushnil(L); lua_next(L, fallback); lua_pop(L, 1)) {
            if (lua_type(L, -2) != LUA_TSTRING) continue;
            const StringView name = ToText(L, -2);
            const bool isMissing = GetRaw(L, table, name) == LUA_TNIL;
            lua_pop(L, 1);
            if (!isMissing) continue;
            lua_pushvalue(L, -1);
            SetRaw(L, table, name);
        }
    }

    Vm& vm;
    lua_State* L;
    StringView key;
};

/// (self, key, fallback?)
Result<int> GetPlayerValue(Vm& vm, lua_State* L) {
    vm.NoteRead(L);
    XG_TRY_ASSIGN(const PlayerData data, ToPlayerData(vm, L));
    const StringView key = ToText(L, 2);
    lua_settop(L, 3);
    if (const Type* type = ReflectedType(L, 3)) {
        Scratch value;
        XG_TRY(value.CopyOrDefault(vm, L, 3, *type));
        XG_TRY(xg_player_data_get(data.Id(), key, type->desc, value.Data()));
        XG_TRY(PushCopy(vm, L, *type, value.Data()));
        return 1;
    }
    XG_TRY_ASSIGN(const String json, data.GetJson(key));
    if (!json.empty()) XG_TRY(ValueReader(vm, L, key).Push(json, 3));
    return 1;
}

/// (self, key, value)
Result<int> SetPlayerValue(Vm& vm, lua_State* L) {
    XG_TRY_ASSIGN(PlayerData data, ToPlayerData(vm, L));
    const StringView key = ToText(L, 2);
    if (lua_isnoneornil(L, 3)) {
        XG_TRY(data.Remove(key));
    } else if (const Object* object = ToUserdata<Object>(L, 3)) {
        XG_TRY_ASSIGN(const uint8_t* address, Locate(vm, *object, false));
        XG_TRY(xg_player_data_set(data.Id(), key, object->type->desc, address));
    } else {
        ValueWriter writer(vm, L);
        XG_TRY(writer.Write(3, key, 0));
        XG_TRY(data.SetJson(key, writer.json));
    }
    return 0;
}

} // namespace

void OpenPlayerData(Vm& vm, lua_State* L) {
    const Type* type = vm.FindType(TypeName<PlayerData>());
    if (!type) return;
    lua_rawgeti(L, LUA_REGISTRYINDEX, type->members);
    AddFunctions(L, {{"Get", Native<GetPlayerValue>}, {"Set", Native<SetPlayerValue>}});
    lua_pop(L, 1);
}

} // namespace xg::lua
