// Types as scripts see them: finding, declaring, constructing, and giving them methods.
#include "objects.h"

#include <xg/reflect/json.h>
#include <xg/runtime/host_maps.h>

#include <algorithm>

namespace xg::lua {
namespace {

/// Scripts write "game.Ball" for what every language knows as "game::Ball".
String EngineName(StringView name) {
    String result;
    for (const char& c : name) result += c == '.' ? StringView("::") : StringView(&c, 1);
    return result;
}

Type& SelfType(lua_State* L) { return *static_cast<TypeHandle*>(lua_touserdata(L, 1))->type; }

int PushHandle(lua_State* L, const Type& type) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, type.handle);
    return 1;
}

/// Also xg.Copy, since every name on a map is a key.
Result<int> Copy(Vm& vm, lua_State* L) {
    const Object* object = ToUserdata<Object>(L, 1);
    if (!object)
        return Fail(Code::InvalidArgument, "call Copy with a colon, or give xg.Copy one of the engine's values");
    XG_TRY_ASSIGN(const uint8_t* address, Locate(vm, *object, false));
    XG_TRY(PushCopy(vm, L, *object->type, address));
    return 1;
}

/// Ball{radius = 2}, Ball(other) or Vec3(1, 2, 3).
Result<int> Construct(Vm& vm, lua_State* L) {
    const Type& type = SelfType(L);
    const auto count = static_cast<size_t>(lua_gettop(L) - 1);
    const bool byPlace = count > 1 || lua_type(L, 2) == LUA_TNUMBER;
    if (type.desc->kind != Kind::Struct || type.role != Role::Value)
        return Fail(Code::Unsupported, "a script cannot construct a {}", NameOf(*type.desc));
    if (byPlace && (!HasAny(type.desc->flags, TypeFlags::Tuple) || count > type.fields.size()))
        return Fail(Code::InvalidArgument, "{} takes a table of its fields{}", NameOf(*type.desc),
                    HasAny(type.desc->flags, TypeFlags::Tuple) ? ", or a value for each" : "");

    XG_TRY_ASSIGN(const Object* made, PushNew(vm, L, type));
    for (size_t at = 0; at < count; ++at) {
        const Result<> stored = Store(vm, L, static_cast<int>(at + 2), byPlace ? *type.fields[at].type : type,
                                      made->address + (byPlace ? type.fields[at].offset : 0));
        if (!stored) return Fail(stored.GetCode(), "{}: {}", NameOf(*type.desc), stored.Message());
    }
    return 1;
}

Result<int> GetMember(Vm&, lua_State* L) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, SelfType(L).members);
    if (GetRaw(L, -1, ToText(L, 2)) != LUA_TNIL) return 1;
    return NoSuchMember(SelfType(L), ToText(L, 2));
}

Result<int> SetMember(Vm& vm, lua_State* L) {
    const Type& type = SelfType(L);
    const StringView name = ToText(L, 2);
    if (!vm.isLoading) return Fail(Code::InvalidState, "{} is a type, and not a value of it", NameOf(*type.desc));
    if (name.empty() || type.FindField(name))
        return Fail(Code::InvalidArgument, "a method of {} needs a name that no field has", NameOf(*type.desc));
    const bool isImplementation = type.role == Role::System && type.desc->FindMethod(name);
    lua_rawgeti(L, LUA_REGISTRYINDEX, isImplementation ? type.implementations : type.members);
    lua_pushvalue(L, 3);
    SetRaw(L, -2, name);
    return 0;
}

/// The name of a type, or of the type of an Object.
Result<int> GetName(Vm&, lua_State* L) {
    const Object* object = ToUserdata<Object>(L, 1);
    const TypeHandle* handle = ToUserdata<TypeHandle>(L, 1);
    if (!object && !handle) return 0;
    PushText(L, NameOf(*(object ? object->type : handle->type)->desc));
    lua_pushboolean(L, object != nullptr);
    return 2;
}

Result<int> GetMembers(Vm& vm, lua_State* L) {
    XG_TRY_ASSIGN(const Type* type, ToType(vm, L, 1));
    lua_rawgeti(L, LUA_REGISTRYINDEX, type->members);
    if (type->implementations == LUA_NOREF) return 1;
    lua_rawgeti(L, LUA_REGISTRYINDEX, type->implementations);
    return 2;
}

Result<int> GetType(Vm& vm, lua_State* L) {
    XG_TRY_ASSIGN(const Type* type, ToType(vm, L, 1));
    return PushHandle(L, *type);
}

Result<int> FindType(Vm& vm, lua_State* L) {
    const Type* type = vm.FindType(ToText(L, 1));
    return type ? PushHandle(L, *type) : 0;
}

StringView Trimmed(StringView name) {
    while (name.StartsWith(" ")) name = name.Slice(1);
    while (name.EndsWith(" ")) name = name.Slice(0, name.size() - 1);
    return name;
}

Result<const TypeDesc*> PartType(Vm& vm, StringView name, bool pooled);

/// "map<KEY, VALUE>" or "set<KEY>". No key has a comma in its name.
Result<const TypeDesc*> KeyedType(Vm& vm, StringView name, bool pooled) {
    const bool isMap = name.StartsWith("map<");
    const StringView inside = name.Slice(4, name.size() - 5), keyName = inside.Slice(0, inside.Find(","));
    if (isMap != inside.Contains(","))
        return Fail(Code::InvalidArgument, "expected map<KEY, VALUE> or set<KEY>, got {}", name);
    XG_TRY_ASSIGN(const TypeDesc* key, PartType(vm, Trimmed(keyName), pooled));
    const TypeDesc *value = nullptr, *made = nullptr;
    if (isMap) {
        XG_TRY_ASSIGN(value, PartType(vm, Trimmed(inside.Slice(keyName.size() + 1)), pooled));
    }
    XG_TRY(xg_host_define_map(vm.context.id, pooled ? Kind::List : Kind::Array, key, value, &made));
    return made;
}

/// By a name that may be of an array, a map or a set, for a field or parameter.
Result<const TypeDesc*> PartType(Vm& vm, StringView name, bool pooled) {
    const bool isKeyed = (name.StartsWith("map<") || name.StartsWith("set<")) && name.EndsWith(">");
    if (!name.EndsWith("[]") && !isKeyed) {
        XG_TRY_ASSIGN(const Type* type, vm.ExpectType(pooled && name == "string" ? "text" : name));
        return type->desc;
    }
    if (name.size() > 256) return Fail(Code::LimitExceeded, "the name of a type may be at most 256 bytes");
    if (isKeyed) return KeyedType(vm, name, pooled);
    XG_TRY_ASSIGN(const TypeDesc* element, PartType(vm, name.Slice(0, name.size() - 2), pooled));
    const TypeDesc* container = nullptr;
    XG_TRY(xg_host_define_container(vm.context.id, pooled ? Kind::List : Kind::Array, element, 0, &container));
    return container;
}

/// (typeName, value): the JSON of a field's default.
Result<int> DefaultToJson(Vm& vm, lua_State* L) {
    XG_TRY_ASSIGN(const TypeDesc* type, PartType(vm, ToText(L, 1), false));
    Scratch value;
    XG_TRY(value.Construct(vm, L, 2, vm.TypeFor(*type)));
    String text;
    const JsonOptions options{.pools = vm.context.pools, .omitDefaults = true, .compact = true};
    XG_TRY(xg_json_write(type, value.Data(), &text, &options));
    PushText(L, text);
    return 1;
}

Result<FieldDef> ToDef(Vm& vm, const FieldSpec& field, bool pooled) {
    XG_TRY_ASSIGN(const TypeDesc* type, PartType(vm, field.type, pooled));
    if (pooled && !HasAny(type->flags, TypeFlags::Trivial))
        return Fail(Code::Unsupported, "a component cannot hold a {}; declare that with xg.Struct", NameOf(*type));
    if (type->kind == Kind::Text && !field.defaultJson.empty())
        return Fail(Code::Unsupported, "the texts of a component start empty");
    if (pooled && IsKeyed(*type) && !field.defaultJson.empty())
        return Fail(Code::Unsupported, "the maps and sets of a component start empty");
    const FieldMeta meta{FieldFlags{field.flags}, field.range[0], field.range[1],
                         field.quantum,           field.tooltip,  field.formerly};
    return FieldDef{field.name, type, field.defaultJson, meta};
}

Result<MethodDef> ToDef(Vm& vm, const MethodSpec& method, std::vector<const TypeDesc*>& parameters) {
    if (method.parameters.size() > kMaxParameters)
        return Fail(Code::LimitExceeded, "a method takes at most {} parameters", kMaxParameters);
    for (const String& name : method.parameters) {
        XG_TRY_ASSIGN(parameters.emplace_back(), PartType(vm, name, false));
    }
    MethodDef def{.name = method.name, .parameters = parameters, .parameterNames = method.parameterNames};
    def.tooltip = method.tooltip;
    if (method.returns.empty()) return def;
    XG_TRY_ASSIGN(def.result, PartType(vm, method.returns, false));
    return def;
}

Result<const TypeSchema*> Define(Vm& vm, const TypeSpec& spec) {
    const auto blame = [&](StringView member, const Error& error) {
        return Fail(error.code, "{}.{}: {}", spec.name, member, error.message);
    };
    std::vector<FieldDef> fields;
    for (const FieldSpec& field : spec.fields) {
        const Result<FieldDef> def = ToDef(vm, field, spec.pooled);
        if (!def) return blame(field.name, def.GetError());
        fields.push_back(*def);
    }
    std::vector<MethodDef> methods;
    std::deque<std::vector<const TypeDesc*>> parameters;
    for (const MethodSpec& method : spec.methods) {
        const Result<MethodDef> def = ToDef(vm, method, parameters.emplace_back());
        if (!def) return blame(method.name, def.GetError());
        methods.push_back(*def);
    }
    std::vector<Enumerator> enumerators;
    for (const String& name : spec.enumerators) enumerators.push_back({name, enumerators.size(), {}});

    const String name = EngineName(spec.name), formerly = EngineName(spec.formerly);
    const TypeDef def{name, fields, spec.role == Role::Enum ? vm.FindType("int32")->desc : nullptr, enumerators,
                      TypeMeta{spec.transient ? TypeFlags::Transient : TypeFlags::None, spec.tooltip, formerly}};
    const TypeSchema* schema = nullptr;
    XG_TRY(xg_host_define(vm.context.id, &def, methods, &schema));
    return schema;
}

Result<int> Declare(Vm& vm, lua_State* L) {
    if (!vm.isLoading) return Fail(Code::InvalidState, "types are declared at the top level of a script");
    TypeSpec spec;
    XG_TRY(Store(vm, L, 1, vm.TypeFor(*DescOf<TypeSpec>()), &spec));
    XG_TRY_ASSIGN(const TypeSchema* schema, Define(vm, spec));
    Type& type = vm.Learn(*schema->desc);
    type.schema = schema;
    type.role = spec.role;
    if (spec.role == Role::System) type.implementations = NewTableReference(L);
    if (spec.role == Role::Module) {
        vm.moduleTypes.push_back({vm, type, spec.group, spec.after, {}});
        vm.moduleTypesByName.emplace(type.desc->name, &vm.moduleTypes.back());
    }
    return PushHandle(L, type);
}

} // namespace

Type& Vm::Learn(const TypeDesc& desc) {
    Type*& known = typesByAddress[&desc];
    if (known) return *known;
    const bool isNamed = (desc.kind == Kind::Struct || desc.kind == Kind::Enum) && !desc.name.empty();
    const auto namesake = isNamed ? typesByName.find(std::string_view(desc.name)) : typesByName.end();
    if (namesake != typesByName.end() && xg_type_layout_hash(namesake->second->desc) == xg_type_layout_hash(&desc))
        return *(known = namesake->second);

    Type& type = *(known = &types.emplace_back());
    type.desc = &desc;
    if (isNamed) {
        typesByName.emplace(std::string_view(desc.name), &type);
        const TypeSchema* schema = xg_types_find(context.types, desc.name);
        if (schema && schema->desc->size == desc.size) type.schema = schema;
    }
    lua_State* L = Thread();
    lua_checkstack(L, 8);
    new (lua_newuserdatauv(L, sizeof(TypeHandle), 0)) TypeHandle{.type = &type};
    lua_rawgeti(L, LUA_REGISTRYINDEX, typeMeta);
    lua_setmetatable(L, -2);
    type.handle = luaL_ref(L, LUA_REGISTRYINDEX);
    lua_newtable(L);
    AddFunctions(L, {{"Copy", Native<Copy>}});
    type.members = luaL_ref(L, LUA_REGISTRYINDEX);

    if (type.IsSequence()) type.element = &Learn(*desc.element);
    for (const FieldDesc& field : desc.fields) {
        PushText(L, field.name);
        const void* key = lua_topointer(L, -1);
        luaL_ref(L, LUA_REGISTRYINDEX); // so that the name keeps its address
        const Type& part = Learn(*field.type);
        type.places.emplace(field.name, type.fields.size());
        type.fields.push_back({key, field.offset, field.type->kind == Kind::Float, &part});
    }
    for (size_t place = 0; const Enumerator& item : desc.enumerators) {
        type.places.emplace(item.name, place++);
        type.valueNames.emplace(item.value, item.name);
    }
    type.mayHoldLists = desc.kind == Kind::List || (type.element && type.element->mayHoldLists) ||
                        std::ranges::any_of(type.fields, [](const Field& field) { return field.type->mayHoldLists; });
    type.mayHoldIds = desc.kind == Kind::Entity || desc.kind == Kind::Actor ||
                      (type.element && type.element->mayHoldIds) ||
                      std::ranges::any_of(type.fields, [](const Field& field) { return field.type->mayHoldIds; });
    for (const Span<const MethodDesc>& methods : {desc.methods, VectorMethods(desc.name)})
        for (const MethodDesc& method : methods) AddMethod(*this, L, type, method);
    return type;
}

const Type* Vm::FindType(StringView name) {
    const TypeDesc* desc = xg_host_find_type(context.id, EngineName(name));
    return desc ? &Learn(*desc) : nullptr;
}

Result<const Type*> Vm::ExpectType(StringView name) {
    if (const Type* type = FindType(name)) return type;
    std::vector<StringView> names{"bool", "int32", "float", "string", "entity", "actor", "asset"};
    std::deque<String> kept;
    const auto add = [&](const TypeDesc* desc) { names.push_back(kept.emplace_back(NameOf(*desc))); };
    for (size_t index = 0; const TypeSchema* schema = xg_types_at(context.types, index); ++index) add(schema->desc);
    xg_host_visit_engine_systems(context.id, add);
    const size_t nearest = xg_name_nearest(name, names);
    return Fail(Code::NotFound, "there is no type \"{}\"{}", name,
                nearest == SIZE_MAX ? String() : Format("; did you mean \"{}\"?", names[nearest]));
}

Result<const Type*> ToType(Vm& vm, lua_State* L, int index) {
    if (const TypeHandle* handle = ToUserdata<TypeHandle>(L, index)) return static_cast<const Type*>(handle->type);
    if (lua_type(L, index) == LUA_TSTRING) return vm.ExpectType(ToText(L, index));
    return Fail(Code::InvalidArgument, "expected a type, got {}", NameOf(L, index));
}

Result<const Type*> ToRegisteredType(Vm& vm, lua_State* L, int index) {
    const Object* value = ToUserdata<Object>(L, index);
    XG_TRY_ASSIGN(const Type* type, value ? Result<const Type*>(value->type) : ToType(vm, L, index));
    if (type->schema && type->desc->kind == Kind::Struct && type->role == Role::Value) return type;
    return Fail(Code::InvalidArgument, "{} is not a component, message or resource", NameOf(*type->desc));
}

void OpenTypes(Vm& vm, lua_State* L) {
    vm.typeMeta = MakeMetatable(L, "xg.Type",
                                {{"__index", Native<GetMember>},
                                 {"__newindex", Native<SetMember>},
                                 {"__call", Native<Construct>},
                                 {"__tostring", Native<GetName>}});
    AddFunctions(L, {{"Declare", Native<Declare>},
                     {"Copy", Native<Copy>},
                     {"DefaultToJson", Native<DefaultToJson>},
                     {"Type", Native<GetType>},
                     {"FindType", Native<FindType>},
                     {"TypeName", Native<GetName>},
                     {"Members", Native<GetMembers>}});
}

} // namespace xg::lua
