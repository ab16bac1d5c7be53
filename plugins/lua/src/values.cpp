// Any reflected value, to and from Lua.
#include "maps.h"

#include <xg/reflect/json.h>

#include <algorithm>
#include <cstring>

namespace xg::lua {
namespace {

template <class T>
T Load(const void* from) {
    return *static_cast<const T*>(from);
}

template <class Visit>
auto WithInteger(Kind kind, Visit visit) {
    switch (kind) {
    case Kind::Int8: return visit(int8_t{});
    case Kind::Int16: return visit(int16_t{});
    case Kind::Int32: return visit(int32_t{});
    case Kind::UInt8: return visit(uint8_t{});
    case Kind::UInt16: return visit(uint16_t{});
    case Kind::UInt32: return visit(uint32_t{});
    default: return visit(int64_t{}); // Lua has no unsigned integers, so a uint64 keeps its bits
    }
}

lua_Integer LoadInteger(Kind kind, const void* from) {
    return WithInteger(kind, [&]<class T>(T) -> lua_Integer { return Load<T>(from); });
}

bool StoreInteger(Kind kind, lua_Integer value, void* to) {
    return WithInteger(kind, [&]<class T>(T) {
        if (std::in_range<T>(value)) *static_cast<T*>(to) = static_cast<T>(value);
        return std::in_range<T>(value);
    });
}

String Hint(StringView name, Span<const StringView> candidates) {
    const size_t nearest = xg_name_nearest(name, candidates);
    return nearest == SIZE_MAX ? String() : Format("; did you mean \"{}\"?", candidates[nearest]);
}

Error Mismatch(lua_State* L, int index, const Type& type) {
    const bool wantsInteger = type.desc->kind >= Kind::Int8 && type.desc->kind <= Kind::UInt64;
    const bool isFraction = lua_type(L, index) == LUA_TNUMBER && !lua_isinteger(L, index);
    return Fail(Code::InvalidArgument, "expected {}, got {}{}", NameOf(*type.desc), NameOf(L, index),
                wantsInteger && isFraction ? " (a field is a float if its default has a decimal point)" : "");
}

Result<> Descend(lua_State* L, uint32_t depth) {
    if (depth < kMaxDepth && lua_checkstack(L, 8)) return {};
    return Fail(Code::LimitExceeded, "a value may nest at most {} deep", kMaxDepth);
}

Result<> Within(StringView part, const Result<>& stored) {
    return stored ? stored : Fail(stored.GetCode(), "{}: {}", part, stored.Message());
}

void PushEnum(lua_State* L, const Type& enumeration, const void* from) {
    const TypeDesc& type = *enumeration.desc;
    const auto value = static_cast<uint64_t>(LoadInteger(type.element->kind, from));
    if (HasAny(type.flags, TypeFlags::Flags)) {
        lua_newtable(L);
        for (lua_Integer count = 0; const Enumerator& flag : type.enumerators)
            if (flag.value && (value & flag.value) == flag.value) {
                PushText(L, flag.name);
                lua_rawseti(L, -2, ++count);
            }
        return;
    }
    const auto named = enumeration.valueNames.find(value);
    const bool isId = type.name == TypeName<ScriptId>();
    if (named != enumeration.valueNames.end() && !isId) return PushText(L, named->second);
    lua_pushinteger(L, static_cast<lua_Integer>(value));
}

Result<lua_Integer> ToEnumerator(lua_State* L, int index, const Type& type) {
    if (lua_isinteger(L, index)) return lua_tointeger(L, index);
    if (lua_type(L, index) != LUA_TSTRING) return Mismatch(L, index, type);
    const StringView name = ToText(L, index);
    if (const auto found = type.places.find(name); found != type.places.end())
        return static_cast<lua_Integer>(type.desc->enumerators[found->second].value);
    std::vector<StringView> names;
    for (const Enumerator& item : type.desc->enumerators) names.push_back(item.name);
    return Fail(Code::NotFound, "{} has no value \"{}\"{}", NameOf(*type.desc), name, Hint(name, names));
}

Result<> StoreEnum(lua_State* L, int index, const Type& type, void* to) {
    lua_Integer value = 0;
    if (lua_istable(L, index) && HasAny(type.desc->flags, TypeFlags::Flags)) {
        for (lua_Integer at = 1; lua_rawgeti(L, index, at) != LUA_TNIL; ++at, lua_pop(L, 1)) {
            XG_TRY_ASSIGN(const lua_Integer flag, ToEnumerator(L, -1, type));
            value |= flag;
        }
        lua_pop(L, 1);
    } else {
        XG_TRY_ASSIGN(value, ToEnumerator(L, index, type));
    }
    return StoreInteger(type.desc->element->kind, value, to) ? Result<>() : Mismatch(L, index, type);
}

void PushAnyText(Vm& vm, lua_State* L, Kind kind, const void* from) {
    switch (kind) {
    case Kind::Asset: return PushText(L, xg_asset_id_name(Load<AssetId>(from)));
    case Kind::CString: return PushText(L, Load<const char*>(from));
    case Kind::String: return PushText(L, *static_cast<const String*>(from));
    case Kind::Json: return PushText(L, static_cast<const RawJson*>(from)->text);
    default: return xg_pools_peek_text(vm.context.pools, Load<Text>(from), [L](StringView text) { PushText(L, text); });
    }
}

Result<> StoreText(Vm& vm, Kind kind, StringView text, void* to) {
    switch (kind) {
    case Kind::Asset:
        XG_TRY(CheckInProject(vm, text));
        *static_cast<AssetId*>(to) = xg_asset_id_from_name(text);
        return {};
    case Kind::String: *static_cast<String*>(to) = text; return {};
    case Kind::Json: *static_cast<RawJson*>(to) = {text}; return {};
    case Kind::Text:
        XG_TRY(CheckPoolsBudget(vm));
        return Check(xg_pools_intern(vm.context.pools, text, static_cast<Text*>(to)));
    default: return Fail(Code::Unsupported, "a script cannot set a const char*");
    }
}

Result<> StoreFields(Vm& vm, lua_State* L, int table, const Type& type, void* to, uint32_t depth) {
    const std::vector<Field>& fields = type.fields;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        const Field* field = type.FindField(ToText(L, -2));
        if (lua_isinteger(L, -2) && HasAny(type.desc->flags, TypeFlags::Tuple))
            if (const auto place = static_cast<size_t>(lua_tointeger(L, -2)) - 1; place < fields.size())
                field = &fields[place];
        if (!field) return NoSuchMember(type, lua_type(L, -2) == LUA_TSTRING ? String(ToText(L, -2)) : NameOf(L, -2));
        const FieldDesc& described = type.desc->fields[field - fields.data()];
        XG_TRY(Within(described.name, Store(vm, L, -1, *field->type, described.In(to), depth + 1)));
    }
    return {};
}

Result<> FillItems(Vm& vm, lua_State* L, int table, const Type& element, const Items& items, uint32_t depth) {
    for (size_t at = 0; at < items.count; ++at, lua_pop(L, 1)) {
        lua_rawgeti(L, table, static_cast<lua_Integer>(at) + 1);
        const Result<> stored = Store(vm, L, -1, element, items.first + at * element.desc->size, depth + 1);
        if (!stored) return Within(Format("item {}", at + 1), stored);
    }
    return {};
}

Result<> StoreList(Vm& vm, lua_State* L, int table, const Type& type, ListId& list, uint32_t depth) {
    const TypeDesc& element = *type.element->desc;
    const size_t count = lua_rawlen(L, table);
    XG_TRY(CheckCount(type, count));
    XG_TRY(CheckPoolsBudget(vm));
    std::vector<uint8_t> items(count * element.size);
    for (size_t at = 0; at < count; ++at) XG_TRY(xg_object_construct(&element, &items[at * element.size]));
    XG_TRY(FillItems(vm, L, table, *type.element, {items.data(), count}, depth));
    list = {};
    return Check(xg_pools_append(vm.context.pools, &list, items.data(), count, element.size));
}

Result<> StoreItems(Vm& vm, lua_State* L, int table, const Type& type, void* to, uint32_t depth) {
    if (type.desc->kind == Kind::List) return StoreList(vm, L, table, type, *static_cast<ListId*>(to), depth);
    const size_t count = lua_rawlen(L, table);
    if (type.desc->kind == Kind::Array) {
        XG_TRY(ResizeArray(type, to, 0));
        XG_TRY(ResizeArray(type, to, count));
    }
    const Items items = ItemsOf(vm, type, to);
    if (count > items.count)
        return Fail(Code::InvalidArgument, "expected at most {} items, got {}", items.count, count);
    return FillItems(vm, L, table, *type.element, {items.first, count}, depth);
}

void CopyValue(Vm& vm, const Type& type, void* to, const void* from) {
    if (type.mayHoldLists) vm.unsharedLists.clear();
    xg_object_copy(type.desc, to, from);
}

Result<> StoreObject(Vm& vm, lua_State* L, int index, const Type& type, void* to, uint32_t depth) {
    const Object* object = ToUserdata<Object>(L, index);
    if (IsKeyed(*type.desc) && !(object && object->type == &type)) return StoreEntries(vm, L, index, type, to, depth);
    const bool areArrays = object && object->type->IsSequence() && !IsKeyed(*object->type->desc) && type.IsSequence();
    if (!object || (object->type != &type && !areArrays)) return Mismatch(L, index, type);
    XG_TRY_ASSIGN(const uint8_t* from, Locate(vm, *object, false));
    if (object->type == &type) {
        CopyValue(vm, type, to, from);
        return {};
    }

    XG_TRY(PushCopy(vm, L, *object->type, from, depth)); // another kind of array
    XG_TRY(StoreItems(vm, L, lua_gettop(L), type, to, depth));
    lua_pop(L, 1);
    return {};
}

/// The memory that a value holds outside itself.
size_t HeapBytes(Vm& vm, const Type& type, const uint8_t* value) {
    if (HasAny(type.desc->flags, TypeFlags::Trivial)) return 0;
    if (type.desc->kind == Kind::String) return reinterpret_cast<const String*>(value)->size();
    size_t total = 0;
    for (const Field& field : type.fields) total += HeapBytes(vm, *field.type, value + field.offset);
    if (!type.IsSequence()) return total;
    const Items items = ItemsOf(vm, type, value);
    const size_t size = type.element->desc->size;
    for (size_t at = 0; at < items.count; ++at) total += size + HeapBytes(vm, *type.element, items.first + at * size);
    return total;
}

} // namespace

String NameOf(const TypeDesc& type) {
    static constexpr const char* kNames[] = {"bool",   "int8",   "int16",  "int32",  "int64",  "uint8",
                                             "uint16", "uint32", "uint64", "float",  "double", "entity",
                                             "actor",  "asset",  "string", "string", "text",   "string"};
    if (type.kind < Kind::Enum) return kNames[static_cast<size_t>(type.kind)];
    if (IsMap(type)) return Format("map<{}, {}>", NameOf(KeyTypeOf(type)), NameOf(*ValueFieldOf(type).type));
    if (IsKeyed(type)) return Format("set<{}>", NameOf(*type.element));
    if (type.kind >= Kind::FixedArray) return Format("{}[]", NameOf(*type.element));
    std::string name(type.name);
    for (size_t at = 0; (at = name.find("::", at)) != name.npos;) name.replace(at, 2, ".");
    return StringView(name);
}

String NameOf(lua_State* L, int index) {
    if (const Object* object = ToUserdata<Object>(L, index)) return NameOf(*object->type->desc);
    if (const TypeHandle* handle = ToUserdata<TypeHandle>(L, index))
        return Format("the type {}", NameOf(*handle->type->desc));
    if (lua_isinteger(L, index)) return Format("{}", lua_tointeger(L, index));
    return lua_type(L, index) == LUA_TNUMBER ? Format("{}", lua_tonumber(L, index)) : luaL_typename(L, index);
}

Error NoSuchMember(const Type& type, StringView name) {
    std::vector<StringView> names;
    for (const FieldDesc& field : type.desc->fields) names.push_back(field.name);
    for (const MethodDesc& method : type.desc->methods) names.push_back(method.name);
    for (const MethodDesc& method : VectorMethods(type.desc->name)) names.push_back(method.name);
    return Fail(Code::NotFound, "{} has no \"{}\"{}", NameOf(*type.desc), name, Hint(name, names));
}

void PushPlain(lua_State* L, Kind kind, const void* from) {
    switch (kind) {
    case Kind::Bool: return lua_pushboolean(L, Load<bool>(from));
    case Kind::Float: return lua_pushnumber(L, Load<float>(from));
    case Kind::Double: return lua_pushnumber(L, Load<double>(from));
    case Kind::Entity: return Load<Entity>(from) ? lua_pushinteger(L, ToInteger(Load<Entity>(from))) : lua_pushnil(L);
    case Kind::Actor: return Load<ActorID>(from) ? lua_pushinteger(L, Load<lua_Integer>(from)) : lua_pushnil(L);
    default: return lua_pushinteger(L, LoadInteger(kind, from));
    }
}

bool StorePlain(lua_State* L, int index, Kind kind, void* to) {
    const int given = lua_type(L, index);
    if (kind == Kind::Bool) return given == LUA_TBOOLEAN && (*static_cast<bool*>(to) = lua_toboolean(L, index), true);
    if (kind == Kind::Entity || kind == Kind::Actor) {
        if (given > LUA_TNIL && !lua_isinteger(L, index)) return false;
        const lua_Integer bits = lua_tointeger(L, index);
        std::memcpy(to, &bits, sizeof(bits));
        return true;
    }
    if (given != LUA_TNUMBER) return false;
    if (kind == Kind::Float) {
        *static_cast<float*>(to) = static_cast<float>(lua_tonumber(L, index));
        return true;
    }
    if (kind == Kind::Double) {
        *static_cast<double*>(to) = lua_tonumber(L, index);
        return true;
    }
    int isWhole = 0;
    const lua_Integer value = lua_tointegerx(L, index, &isWhole);
    return isWhole && StoreInteger(kind, value, to);
}

void CopyIntoLua(Vm& vm, lua_State* L, const Type& type, void* to, const void* from) {
    CopyValue(vm, type, to, from);
    // The collector paces itself by what it allocates, and would let a great many large copies pile up.
    if (const size_t kilobytes = HeapBytes(vm, type, static_cast<const uint8_t*>(to)) >> 10)
        lua_gc(L, LUA_GCSTEP, static_cast<int>(kilobytes));
}

Result<> PushCopy(Vm& vm, lua_State* L, const Type& type, const void* from, uint32_t depth) {
    const Kind kind = type.desc->kind;
    if (IsPlain(kind)) {
        PushPlain(L, kind, from);
    } else if (kind < Kind::Enum) {
        PushAnyText(vm, L, kind, from);
    } else if (kind == Kind::Enum) {
        PushEnum(L, type, from);
    } else if (kind == Kind::Struct || IsKeyed(*type.desc)) {
        XG_TRY_ASSIGN(const Object* copy, PushNew(vm, L, type));
        CopyIntoLua(vm, L, type, copy->address, from);
    } else {
        XG_TRY(Descend(L, depth));
        const Items items = ItemsOf(vm, type, from);
        lua_createtable(L, static_cast<int>(items.count), 0);
        for (size_t at = 0; at < items.count; ++at) {
            XG_TRY(PushCopy(vm, L, *type.element, items.first + at * type.element->desc->size, depth + 1));
            lua_rawseti(L, -2, static_cast<lua_Integer>(at) + 1);
        }
    }
    return {};
}

Result<> Store(Vm& vm, lua_State* L, int index, const Type& type, void* to, uint32_t depth) {
    const Kind kind = type.desc->kind;
    if (IsPlain(kind)) return StorePlain(L, index, kind, to) ? Result<>() : Mismatch(L, index, type);
    if (kind < Kind::Enum)
        return lua_type(L, index) == LUA_TSTRING ? StoreText(vm, kind, ToText(L, index), to) : Mismatch(L, index, type);

    index = lua_absindex(L, index);
    XG_TRY(Descend(L, depth));
    if (kind == Kind::Enum) return StoreEnum(L, index, type, to);
    if (!lua_istable(L, index) || IsKeyed(*type.desc)) return StoreObject(vm, L, index, type, to, depth);
    return type.IsSequence() ? StoreItems(vm, L, index, type, to, depth) : StoreFields(vm, L, index, type, to, depth);
}

Scratch::~Scratch() {
    if (!type) return;
    xg_object_destroy(type, memory);
    if (memory != storage) xg_memory_free(memory, type->align);
}

Result<> Scratch::Construct(const Type& of) {
    const TypeDesc& desc = *of.desc;
    memory = desc.size <= sizeof(storage) && desc.align <= 16 ? storage : xg_memory_allocate(desc.size, desc.align);
    const Code code = xg_object_construct(&desc, memory);
    if (code == Code::Ok) type = &desc;
    if (code != Code::Ok && memory != storage) xg_memory_free(memory, desc.align);
    return Check(code);
}

Result<> Scratch::Construct(Vm& vm, lua_State* L, int index, const Type& of) {
    XG_TRY(Construct(of));
    return Store(vm, L, index, of, memory);
}

} // namespace xg::lua
