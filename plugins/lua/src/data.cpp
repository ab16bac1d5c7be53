// Data files as plain tables. A Vm makes each once, so every script that asks gets the same table.
#include "data.h"

#include "kept/kept.h"
#include "maps.h"

#include <xg/data.h>
#include <xg/platform/path.h>
#include <xg/reflect/json_walk.h>

#include <charconv>
#include <limits>

namespace xg::lua {
namespace {

/// Its address is the key, in Lua's registry, of the tables that have been made.
constexpr char kLoaded = 0;

/// Whole if it was written so, and fits. The engine reads the rest, since Lua would ask the C library's locale.
void PushNumber(lua_State* L, StringView text) {
    lua_Integer whole = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), whole);
    if (error == std::errc() && end == text.end()) return lua_pushinteger(L, whole);
    const Result<double> real = FromJson<double>(text);
    constexpr double kHuge = std::numeric_limits<double>::infinity();
    lua_pushnumber(L, real ? *real : text.StartsWith("-") ? -kHuge : kHuge);
}

Result<> PushAsTables(Vm& vm, lua_State* L, const Type& type, const void* value);

/// A table by key. In a set, each key's value is true.
Result<> PushEntries(Vm& vm, lua_State* L, const Type& type, const Items& entries) {
    lua_createtable(L, 0, static_cast<int>(entries.count));
    const TypeDesc& entryDesc = *type.element->desc;
    for (size_t at = 0; at < entries.count; ++at) {
        const void* entry = entries.first + at * entryDesc.size;
        if (IsMap(*type.desc)) {
            XG_TRY(PushAsTables(vm, L, KeyOf(type), entryDesc.fields[0].In(entry)));
            XG_TRY(PushAsTables(vm, L, *ValueOf(type).type, entryDesc.fields[1].In(entry)));
        } else {
            XG_TRY(PushAsTables(vm, L, KeyOf(type), entry));
            lua_pushboolean(L, true);
        }
        if (lua_isnil(L, -2)) return Fail(Code::InvalidData, "a key is null");
        lua_rawset(L, -3);
    }
    return {};
}

/// Structs become tables, since the text in an Object that no field holds would last only for the tick.
Result<> PushAsTables(Vm& vm, lua_State* L, const Type& type, const void* value) {
    if (!lua_checkstack(L, LUA_MINSTACK)) return Fail(Code::LimitExceeded, "Lua's stack is full");
    const TypeDesc& desc = *type.desc;
    if (desc.kind == Kind::Struct && !HasAny(desc.flags, TypeFlags::Tuple)) {
        lua_createtable(L, 0, static_cast<int>(desc.fields.size()));
        for (size_t at = 0; at < desc.fields.size(); ++at) {
            XG_TRY(PushAsTables(vm, L, *type.fields[at].type, desc.fields[at].In(value)));
            SetRaw(L, -2, desc.fields[at].name);
        }
        return {};
    }
    if (desc.kind != Kind::FixedArray && desc.kind != Kind::Array && desc.kind != Kind::List)
        return PushCopy(vm, L, type, value);
    const Items items = ItemsOf(vm, type, value);
    if (IsKeyed(desc)) return PushEntries(vm, L, type, items);
    lua_createtable(L, static_cast<int>(items.count), 0);
    for (size_t at = 0; at < items.count; ++at) {
        XG_TRY(PushAsTables(vm, L, *type.element, items.first + at * type.element->desc->size));
        lua_rawseti(L, -2, static_cast<lua_Integer>(at) + 1);
    }
    return {};
}

/// Gives a hash of what it pushed. With no type, the values are as the file has them.
Result<uint64_t> PushContents(Vm& vm, lua_State* L, StringView file, const Type* type) {
    const HostContext& context = vm.context;
    DataRequest request{.engine = context.engine, .catalog = context.catalog, .file = file, .pools = context.pools};
    String json;
    if (!type) {
        request.type = DescOf<RawJson>();
        XG_TRY(xg_data_load(&request, [&](void* value) { json = std::move(static_cast<RawJson*>(value)->text); }));
        XG_TRY(PushJson(L, json.empty() ? "null" : json.View()));
        return HashName(json);
    }
    request.type = type->desc;
    request.asRows = xg_data_has_rows(&request);
    if (request.asRows) lua_newtable(L);
    const JsonOptions compact{.pools = context.pools, .compact = true};
    Result<> pushed;
    lua_Integer count = 0;
    XG_TRY(xg_data_load(&request, [&](void* value) {
        if (pushed) pushed = Check(xg_json_write(type->desc, value, &json, &compact));
        if (pushed) pushed = PushAsTables(vm, L, *type, value);
        if (pushed && request.asRows) lua_rawseti(L, -2, ++count);
    }));
    XG_TRY(pushed);
    return HashName(json);
}

Result<> PushDataFile(Vm& vm, lua_State* L, StringView file, const Type* type) {
    if (type && type->role != Role::Value && type->role != Role::Enum)
        return Fail(Code::InvalidArgument, "{} is a module or a system, which no data file holds", NameOf(*type->desc));
    const String name = type ? Format("{}:{}", NormalizePath(file), NameOf(*type->desc)) : NormalizePath(file);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &kLoaded);
    const int loaded = lua_gettop(L);
    if (GetRaw(L, loaded, name) == LUA_TNIL) {
        const Result<uint64_t> hash = PushContents(vm, L, file, type);
        if (!hash) {
            lua_settop(L, loaded - 1);
            return hash.GetError();
        }
        if (lua_istable(L, -1)) vm.kept->AddFile(L, name, *hash);
        lua_pushvalue(L, -1);
        SetRaw(L, loaded, name);
    }
    lua_copy(L, -1, loaded);
    lua_settop(L, loaded);
    return {};
}

/// By the name that a snapshot holds: "FILE" or "FILE:TYPE".
Result<> PushStoredFile(Vm& vm, lua_State* L, StringView name) {
    const size_t colon = name.Find(":");
    if (colon == StringView::kNotFound) return PushDataFile(vm, L, name, nullptr);
    XG_TRY_ASSIGN(const Type* type, vm.ExpectType(name.Slice(colon + 1)));
    return PushDataFile(vm, L, name.Slice(0, colon), type);
}

/// (file, type?)
Result<int> LoadFile(Vm& vm, lua_State* L) {
    if (lua_type(L, 1) != LUA_TSTRING)
        return Fail(Code::InvalidArgument, "expected the name of a file under assets/, got {}", NameOf(L, 1));
    const Type* type = nullptr;
    if (!lua_isnoneornil(L, 2)) {
        XG_TRY_ASSIGN(type, ToType(vm, L, 2));
    }
    XG_TRY(PushDataFile(vm, L, ToText(L, 1), type));
    return 1;
}

} // namespace

Result<> PushJson(lua_State* L, StringView json) {
    // Each open table is on the stack, and so is the key that the next value is for.
    if (!lua_checkstack(L, 2 * kMaxDepth + LUA_MINSTACK)) return Fail(Code::LimitExceeded, "Lua's stack is full");
    constexpr lua_Integer kIsObject = -1;
    std::vector<lua_Integer> itemCounts;
    return WalkJson(json, [&](JsonPart part, StringView text) {
        switch (part) {
        case JsonPart::Key: return PushText(L, text);
        case JsonPart::Object:
        case JsonPart::Array: lua_newtable(L); return itemCounts.push_back(part == JsonPart::Object ? kIsObject : 0);
        case JsonPart::End: itemCounts.pop_back(); break;
        case JsonPart::Null: lua_pushnil(L); break;
        case JsonPart::True:
        case JsonPart::False: lua_pushboolean(L, part == JsonPart::True); break;
        case JsonPart::String: PushText(L, text); break;
        case JsonPart::Number: PushNumber(L, text);
        }
        if (itemCounts.empty()) return;
        itemCounts.back() == kIsObject ? lua_rawset(L, -3) : lua_rawseti(L, -2, ++itemCounts.back());
    });
}

void OpenData(Vm& vm, lua_State* L) {
    vm.kept->pushFile = [&vm](lua_State* thread, StringView name) { return PushStoredFile(vm, thread, name); };
    lua_newtable(L);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &kLoaded);
    AddFunctions(L, {{"LoadData", Native<LoadFile>}});
}

} // namespace xg::lua
