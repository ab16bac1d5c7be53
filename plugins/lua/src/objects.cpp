// What a script can do with a struct or an array.
#include "maps.h"

#include "kept/kept.h"

#include <xg/reflect/json.h>

#include <algorithm>
#include <memory>

namespace xg::lua {
namespace {

Object& Make(lua_State* L, const Object& model, size_t extraBytes, int metatable) {
    const int parts = model.keepsParts ? static_cast<int>(model.type->fields.size()) : 0;
    const int userValues = model.keepsParts || model.parent ? kKeeper + parts : 0;
    Object& object = *new (lua_newuserdatauv(L, sizeof(Object) + extraBytes, userValues)) Object(model);
    if (object.place == Place::Own || object.place == Place::Row) object.base = &object.address;
    lua_rawgeti(L, LUA_REGISTRYINDEX, metatable);
    lua_setmetatable(L, -2);
    return object;
}

/// Metatables are hidden from scripts, so the first argument of a metamethod needs no check.
Object& Self(lua_State* L) { return *static_cast<Object*>(lua_touserdata(L, 1)); }

constexpr size_t kMostFieldsToScan = 32;

/// Finds nothing in a struct with many fields, where a scan would be slow.
const Field* FindField(const Type& type, const void* key) {
    if (type.fields.size() > kMostFieldsToScan) return nullptr;
    for (const Field& field : type.fields)
        if (field.key == key) return &field;
    return nullptr;
}

/// Lua interns only short strings, so a long name needs its text compared.
const Field* FindField(const Type& type, lua_State* L) {
    if (const Field* field = FindField(type, lua_topointer(L, 2))) return field;
    const bool mayBeMissed = lua_rawlen(L, 2) > 32 || type.fields.size() > kMostFieldsToScan;
    return mayBeMissed ? type.FindField(ToText(L, 2)) : nullptr;
}

Result<int> ReadField(Vm& vm, lua_State* L, Object& object, const Field& field) {
    if (!field.type->IsCompound()) {
        XG_TRY_ASSIGN(const uint8_t* address, Locate(vm, object, false));
        XG_TRY(PushCopy(vm, L, *field.type, address + field.offset));
        return 1;
    }
    const int slot = kFirstPart + static_cast<int>(&field - object.type->fields.data());
    if (object.keepsParts && lua_getiuservalue(L, 1, slot) != LUA_TNIL &&
        static_cast<const Object*>(lua_touserdata(L, -1))->place == Place::Field)
        return 1;
    PushPart(vm, L, FieldOf(object, field));
    if (object.keepsParts) {
        lua_pushvalue(L, -1);
        lua_setiuservalue(L, 1, slot);
    }
    return 1;
}

/// Counted from zero. Anything but a positive whole number gives a place past any end.
size_t ItemNumber(lua_State* L) { return static_cast<size_t>(lua_tointeger(L, 2)) - 1; }

Result<int> ReadItem(Vm& vm, lua_State* L, Object& array) {
    XG_TRY_ASSIGN(const uint8_t* address, Locate(vm, array, false));
    const Type& element = *array.type->element;
    const Items items = ItemsOf(vm, *array.type, address);
    const size_t at = ItemNumber(L);
    if (at >= items.count) return 0;
    if (element.IsCompound()) {
        PushPart(vm, L, ItemOf(array, at));
    } else {
        XG_TRY(PushCopy(vm, L, element, items.first + at * element.desc->size));
    }
    return 1;
}

bool IsLuaModule(const Object& object) { return object.type->role == Role::Module && object.place == Place::Own; }

/// Pushes the table of the keys that a Lua module or system has besides its fields. False for any other Object.
bool PushOtherKeys(Vm& vm, lua_State* L, const Object& object) {
    if (IsLuaModule(object)) return lua_getiuservalue(L, 1, kCompanion) == LUA_TTABLE;
    if (object.type->role != Role::System || object.place != Place::System) return false;
    const Result<uint8_t*> fields = Locate(vm, object, false);
    return fields && vm.kept->PushSystemKeys(L, *fields);
}

/// Pushes table[key] and returns whether that is anything. The table is on top, and the key is the second argument.
bool PushEntry(lua_State* L) {
    lua_pushvalue(L, 2);
    return lua_rawget(L, -2) != LUA_TNIL;
}

Result<int> ReadMember(Vm& vm, lua_State* L) {
    Object& object = Self(L);
    const Type& type = *object.type;
    if (IsKeyed(*type.desc)) return ReadEntry(vm, L, object);
    if (type.IsSequence() && lua_type(L, 2) == LUA_TNUMBER) return ReadItem(vm, L, object);
    if (const Field* field = FindField(type, L)) {
        if (vm.watchesReads && IsLuaModule(object) && ScriptId{object.key} == vm.starting) {
            vm.NoteOwnFieldRead(L);
        } else if (object.place == Place::System || IsLuaModule(object)) {
            vm.NoteRead(L);
        }
        return ReadField(vm, L, object, *field);
    }
    const bool hasOtherKeys = PushOtherKeys(vm, L, object);
    if (hasOtherKeys && PushEntry(L)) {
        if (object.place == Place::System || ScriptId{object.key} != vm.starting) vm.NoteRead(L);
        return 1;
    }
    lua_rawgeti(L, LUA_REGISTRYINDEX, type.members);
    if (PushEntry(L) || hasOtherKeys) return 1;
    return NoSuchMember(type, lua_type(L, 2) == LUA_TSTRING ? String(ToText(L, 2)) : NameOf(L, 2));
}

/// Stores the third argument in a place from FieldOf or ItemOf.
Result<> Replace(Vm& vm, lua_State* L, const Object& place) {
    const Type& type = *place.type;
    if (type.desc->kind == Kind::Text && lua_type(L, 3) == LUA_TSTRING) {
        XG_TRY(CheckPoolsBudget(vm));
        XG_TRY_ASSIGN(uint8_t* text, Locate(vm, place, true));
        return Check(xg_pools_replace_text(vm.context.pools, reinterpret_cast<Text*>(text), ToText(L, 3)));
    }
    Scratch value; // the new value may be a part of the old one, and a failure must change nothing
    XG_TRY(value.Construct(vm, L, 3, type));
    XG_TRY_ASSIGN(uint8_t* address, Locate(vm, place, true));
    if (const Object* source = type.IsCompound() ? ToUserdata<Object>(L, 3) : nullptr;
        source && source->type == &type) {
        XG_TRY_ASSIGN(const uint8_t* from, Locate(vm, *source, false));
        if (from == address) return {};
    }
    XG_TRY(Vacate(vm, L, place, address));
    xg_object_copy(type.desc, address, value.Data());
    if (place.place == Place::Item) NoteCopy(vm, L, 3, place);
    return {};
}

/// As with a table, the place after the last adds an item, and nil in the last removes it.
Result<> WriteItem(Vm& vm, lua_State* L, Object& array) {
    XG_TRY_ASSIGN(const size_t count, CountOf(vm, array));
    const size_t at = ItemNumber(L);
    const bool canResize = array.type->desc->kind != Kind::FixedArray;
    if (canResize && lua_isnil(L, 3) && at + 1 == count) return count ? RemoveItem(vm, L, array, at) : Result<>();
    if (canResize && at == count) return lua_isnil(L, 3) ? Result<>() : InsertItem(vm, L, array, at);
    if (at >= count) return Fail(Code::InvalidArgument, "an array of {} has no item {}", count, NameOf(L, 2));
    return Replace(vm, L, ItemOf(array, at));
}

/// Into the table from PushOtherKeys.
Result<> WriteOtherKey(Vm& vm, lua_State* L, const Type& type) {
    const int keys = lua_gettop(L);
    if (lua_type(L, 2) != LUA_TSTRING)
        return Fail(Code::InvalidArgument, "a key of {} is a string, not {}", NameOf(*type.desc), NameOf(L, 2));
    if (!PushEntry(L)) vm.kept->CheckSpelling(type, ToText(L, 2));
    lua_pushvalue(L, 2);
    lua_pushvalue(L, 3);
    lua_rawset(L, keys);
    return {};
}

Result<int> Write(Vm& vm, lua_State* L) {
    Object& object = Self(L);
    const Type& type = *object.type;
    if (IsKeyed(*type.desc)) {
        XG_TRY_ASSIGN(const size_t at, AddOrRemoveEntry(vm, L, object));
        if (at != kNoEntry) XG_TRY(Replace(vm, L, ItemOf(object, at)));
    } else if (type.IsSequence()) {
        XG_TRY(WriteItem(vm, L, object));
    } else if (const Field* field = FindField(type, L)) {
        if (const Result<> written = Replace(vm, L, FieldOf(object, *field)); !written)
            return Fail(written.GetCode(), "cannot set {}.{}: {}", NameOf(*type.desc), ToText(L, 2), written.Message());
    } else if (PushOtherKeys(vm, L, object)) {
        XG_TRY(WriteOtherKey(vm, L, type));
    } else {
        return NoSuchMember(type, ToText(L, 2));
    }
    return 0;
}

/// The float that the second argument names, if it takes no lookup. Most of a query's time is spent here.
XG_INLINE float* FindFloat(lua_State* L, const Object& object) {
    const Field* field = FindField(*object.type, lua_topointer(L, 2));
    if (!field || !field->isFloat || !*object.base) return nullptr;
    return reinterpret_cast<float*>(*object.base + object.offset + field->offset);
}

template <size_t kSlot>
Object& RowInSlot(lua_State* L) {
    return *Vm::Of(L).rows[kSlot];
}

template <auto kSubject>
int Index(lua_State* L) {
    const float* value = FindFloat(L, kSubject(L));
    if (!value) return Contained<ReadMember>(L);
    lua_pushnumber(L, *value);
    return 1;
}

template <auto kSubject>
int NewIndex(lua_State* L) {
    const Object& object = kSubject(L);
    float* value = FindFloat(L, object);
    if (!value || object.isReadOnly || lua_type(L, 3) != LUA_TNUMBER) return Contained<Write>(L);
    *value = static_cast<float>(lua_tonumber(L, 3));
    return 0;
}

Result<int> ObjectLength(Vm& vm, lua_State* L) {
    const Object& array = Self(L);
    if (!array.type->IsSequence()) return Fail(Code::InvalidArgument, "{} is not an array", NameOf(L, 1));
    XG_TRY_ASSIGN(const size_t count, CountOf(vm, array));
    lua_pushinteger(L, static_cast<lua_Integer>(count));
    return 1;
}

Result<String> ObjectToJson(Vm& vm, const Object& object) {
    XG_TRY_ASSIGN(const uint8_t* address, Locate(vm, object, false));
    String text;
    const JsonOptions options{.pools = vm.context.pools, .compact = true};
    XG_TRY(xg_json_write(object.type->desc, address, &text, &options));
    return text;
}

Result<int> ObjectToString(Vm& vm, lua_State* L) {
    const Result<String> json = ObjectToJson(vm, Self(L));
    PushText(L, Format("{}{}", NameOf(L, 1), json ? *json : String()));
    return 1;
}

/// Vectors and colours are equal by value, and anything else when it is the same thing.
Result<int> Equal(Vm& vm, lua_State* L) {
    const Object *a = ToUserdata<Object>(L, 1), *b = ToUserdata<Object>(L, 2);
    if (!a || !b || a->type != b->type) return 0;
    XG_TRY_ASSIGN(const uint8_t* left, Locate(vm, *a, false));
    XG_TRY_ASSIGN(const uint8_t* right, Locate(vm, *b, false));
    const auto *first = reinterpret_cast<const float*>(left), *second = reinterpret_cast<const float*>(right);
    const TypeDesc& type = *a->type->desc;
    const bool isMaths = HasAny(type.flags, TypeFlags::Tuple) && type.name.StartsWith("xg::");
    lua_pushboolean(L, isMaths ? std::equal(first, first + type.size / sizeof(float), second) : left == right);
    return 1;
}

template <Operator kOperator>
Result<int> Arithmetic(Vm& vm, lua_State* L) {
    return Calculate(vm, L, kOperator);
}

int Finalize(lua_State* L) {
    Object& object = Self(L);
    if (object.address) xg_object_destroy(object.type->desc, std::exchange(object.address, nullptr));
    return 0;
}

template <auto kSubject>
int MakeObjectMetatable(lua_State* L) {
    return MakeMetatable(L, "xg.Object",
                         {{"__index", Index<kSubject>},
                          {"__newindex", NewIndex<kSubject>},
                          {"__len", Contained<ObjectLength>},
                          {"__pairs", Contained<WalkEntries>},
                          {"__eq", Contained<Equal>},
                          {"__tostring", Contained<ObjectToString>},
                          {"__add", Contained<Arithmetic<Operator::Add>>},
                          {"__sub", Contained<Arithmetic<Operator::Subtract>>},
                          {"__mul", Contained<Arithmetic<Operator::Multiply>>},
                          {"__div", Contained<Arithmetic<Operator::Divide>>},
                          {"__unm", Contained<Arithmetic<Operator::Negate>>}});
}

} // namespace

Object& PushView(Vm& vm, lua_State* L, const Object& view, size_t extraBytes) {
    return Make(L, view, extraBytes, vm.objectMeta);
}

void PushRow(Vm& vm, lua_State* L, const Type& type, bool isReadOnly) {
    const size_t slot = vm.runningRows.size();
    Object& row = Make(L, {.place = Place::Row, .isReadOnly = isReadOnly, .keepsParts = true, .type = &type}, 0,
                       slot < Vm::kRowSlots ? vm.rowMetas[slot] : vm.objectMeta);
    if (slot < Vm::kRowSlots) vm.rows[slot] = &row;
    vm.runningRows.push_back(&row);
}

void EndRow(Vm& vm, lua_State* L, int index) {
    vm.runningRows.pop_back();
    ToUserdata<Object>(L, index)->address = nullptr;
    lua_rawgeti(L, LUA_REGISTRYINDEX, vm.objectMeta); // the script may have kept it
    lua_setmetatable(L, index);
}

Result<Object*> PushNew(Vm& vm, lua_State* L, const Type& type) {
    const TypeDesc& desc = *type.desc;
    const bool isModule = type.role == Role::Module, isTrivial = HasAny(desc.flags, TypeFlags::Trivial);
    size_t room = desc.size + (desc.align > alignof(Object) ? desc.align : 0);
    Object& object =
        Make(L, {.keepsParts = isModule, .type = &type}, room, isTrivial ? vm.objectMeta : vm.finalizedObjectMeta);
    void* memory = &object + 1;
    XG_TRY(xg_object_construct(&desc, std::align(desc.align, desc.size, memory, room)));
    object.address = static_cast<uint8_t*>(memory);
    if (isModule) {
        lua_newtable(L);
        lua_setiuservalue(L, -2, kCompanion);
    }
    return &object;
}

Result<uint8_t*> Locate(Vm& vm, const Object& object, bool toWrite) {
    const Type& type = *object.type;
    if (toWrite && object.isReadOnly) return Fail(Code::InvalidState, "the query only reads it");
    if (*object.base) return *object.base + object.offset;

    const HostContext& context = vm.context;
    void* found = nullptr;
    switch (object.place) {
    case Place::Own:
    case Place::Loose:
    case Place::Row:
        return Fail(Code::InvalidState, "this {} was a row of a query that has ended; keep its entity, or a Copy",
                    NameOf(*type.desc));
    case Place::Component: {
        const auto entity = BitCast<Entity>(object.key);
        found = toWrite ? xg_ecs_write(context.world, entity, &type.schema->info)
                        : const_cast<void*>(xg_ecs_read(context.world, entity, &type.schema->info));
        if (!found) return Fail(Code::NotFound, "entity {} no longer has a {}", entity, NameOf(*type.desc));
        break;
    }
    case Place::System: found = xg_system_get(context.scripts, ScriptId{object.key}, HashName(type.desc->name)); break;
    case Place::Module:
        found = xg_script_fields(context.scripts, ScriptId{object.key}, HashName(type.desc->name));
        break;
    case Place::Resource: XG_TRY(xg_host_resource(context.id, type.schema, &found)); break;
    case Place::Field:
    case Place::Item:
        XG_TRY_ASSIGN(uint8_t* whole, Locate(vm, *object.parent, toWrite));
        if (object.place == Place::Field) return whole + object.key;
        if (toWrite) object.copiedTo = Object::kNoItem;
        XG_TRY_ASSIGN(found, FindItem(vm, *object.parent->type, whole, object.key, toWrite));
        if (found && IsMap(*object.parent->type->desc))
            return static_cast<uint8_t*>(found) + ValueOf(*object.parent->type).offset;
    }
    if (!found) return Fail(Code::NotFound, "this {} no longer exists", NameOf(*type.desc));
    return static_cast<uint8_t*>(found);
}

void OpenObjects(Vm& vm, lua_State* L) {
    [&]<size_t... kSlot>(std::index_sequence<kSlot...>) {
        ((vm.rowMetas[kSlot] = MakeObjectMetatable<RowInSlot<kSlot>>(L)), ...);
    }(std::make_index_sequence<Vm::kRowSlots>());
    vm.parts = MakeWeakTable(L, "v");
    vm.objectMeta = MakeObjectMetatable<Self>(L);
    vm.finalizedObjectMeta = MakeObjectMetatable<Self>(L);
    lua_rawgeti(L, LUA_REGISTRYINDEX, vm.finalizedObjectMeta);
    AddFunctions(L, {{"__gc", Finalize}});
    // A module has this one during its Init, so that no read of a field goes unnoticed.
    vm.startingMeta = MakeObjectMetatable<Self>(L);
    lua_rawgeti(L, LUA_REGISTRYINDEX, vm.startingMeta);
    AddFunctions(L, {{"__index", Contained<ReadMember>}});
    lua_pop(L, 2);
}

} // namespace xg::lua
