#include "fields.h"

#include "../data.h"
#include "../maps.h"

#include <xg/reflect/json.h>
#include <xg/runtime/host_support.h>

#include <cmath>

namespace xg::lua {
namespace {

/// Null for a module that Lua is not running, or a system that it does not know.
const Type* TypeOf(Vm& vm, const OwnerId& id) {
    if (!id.name.empty()) return vm.FindType(id.name);
    const auto module = vm.modules.find(id.module);
    if (module == vm.modules.end()) return nullptr;
    const Entry L(vm, {});
    lua_rawgeti(L, LUA_REGISTRYINDEX, module->second);
    return ToUserdata<Object>(L, -1)->type;
}

/// Whether Store, which has accepted the value on top of the stack, passed over keys that no array has.
bool LosesKeys(lua_State* L, const Type& type) {
    if (!lua_istable(L, -1) || !type.IsCompound()) return false;
    lua_checkstack(L, LUA_MINSTACK);
    const int table = lua_gettop(L);
    const bool isArray = type.IsSequence() && !IsKeyed(*type.desc);
    const lua_Unsigned length = lua_rawlen(L, table);
    bool loses = false;
    for (lua_pushnil(L); !loses && lua_next(L, table); lua_pop(L, 1)) {
        if (isArray && (!lua_isinteger(L, -2) || static_cast<lua_Unsigned>(lua_tointeger(L, -2)) - 1 >= length)) {
            loses = true;
        } else if (isArray || IsMap(*type.desc)) {
            loses = LosesKeys(L, ItemTypeOf(type));
        } else if (const Field* field = type.FindField(ToText(L, -2))) {
            loses = LosesKeys(L, *field->type);
        }
    }
    lua_settop(L, table);
    return loses;
}

/// Turns the value on top of the stack, which PushJson made of a saved field, into what scripts had of that field.
class Converter {
public:
    Converter(Vm& running, lua_State* thread) : vm(running), L(thread) {}

    /// After a failure, more may be left on the stack.
    bool Convert(const TypeDesc& type) {
        if (type.kind == Kind::Entity) return ConvertId<Entity>(type.kind);
        if (type.kind == Kind::Actor) return ConvertId<ActorID>(type.kind);
        if (type.kind == Kind::Float || type.kind == Kind::Double) {
            if (lua_type(L, -1) != LUA_TNUMBER) return false;
            const double value = lua_tonumber(L, -1);
            lua_pop(L, 1);
            lua_pushnumber(L, type.kind == Kind::Float ? static_cast<float>(value) : value);
        }
        if (type.kind < Kind::Struct) return true;
        if (!lua_istable(L, -1) || !lua_checkstack(L, LUA_MINSTACK)) return false;
        if (type.kind != Kind::Struct) return ConvertItems(type);
        return HasAny(type.flags, TypeFlags::Tuple) ? ConvertTuple(type) : ConvertFields(type);
    }

    /// From a table to a Value of that type.
    bool MakeValue(const Type& type) {
        const Result<Object*> value = PushNew(vm, L, type);
        if (!value || !Store(vm, L, -2, type, (*value)->address)) return false;
        lua_remove(L, -2);
        return true;
    }

private:
    template <class Id>
    bool ConvertId(Kind kind) {
        if (lua_isnil(L, -1)) return true;
        const Result<Id> id = FromJson<Id>(Format("\"{}\"", ToText(L, -1)));
        lua_pop(L, 1);
        if (id) PushPlain(L, kind, &*id);
        return static_cast<bool>(id);
    }

    /// A save does not name its type, and "xyzw" could be a Vec4 or a Quat.
    bool ConvertTuple(const TypeDesc& saved) {
        String parts;
        for (const FieldDesc& field : saved.fields) parts += field.name;
        const Type* type = nullptr;
        if (parts.View() == "xy") type = vm.FindType("xg::Vec2");
        if (parts.View() == "xyz") type = vm.FindType("xg::Vec3");
        if (parts.View() == "rgba") type = vm.FindType("xg::Color");
        return type && MakeValue(*type);
    }

    bool ConvertFields(const TypeDesc& type) {
        for (const FieldDesc& field : type.fields) {
            GetRaw(L, -1, field.name);
            if (!Convert(*field.type)) return false;
            SetRaw(L, -2, field.name);
        }
        return true;
    }

    bool ConvertItems(const TypeDesc& type) {
        const int items = lua_gettop(L), result = items + 1;
        lua_Integer last = 0; // null entities leave holes
        for (lua_pushnil(L); lua_next(L, items); lua_pop(L, 1)) last = Max(last, lua_tointeger(L, -2));
        lua_newtable(L);
        for (lua_Integer at = 1; at <= last; ++at, lua_settop(L, result)) {
            lua_rawgeti(L, items, at);
            if (!Convert(*type.element)) return false;
            if (!IsKeyed(type)) {
                lua_rawseti(L, result, at);
                continue;
            }
            if (!IsMap(type)) {
                lua_pushboolean(L, true);
            } else if (lua_istable(L, -1)) {
                GetRaw(L, -1, "key");
                GetRaw(L, -2, "value");
            } else {
                return false;
            }
            if (lua_isnil(L, -2) || lua_istable(L, -2) || std::isnan(lua_tonumber(L, -2))) return false;
            lua_rawset(L, result);
        }
        lua_remove(L, items);
        return true;
    }

    Vm& vm;
    lua_State* L;
};

/// It leaves things on the stack.
bool MoveToKey(Kept& kept, lua_State* L, const Owner& owner, StringView key, const TypeDesc& type, StringView json) {
    const int keys = lua_gettop(L) + 1, fromInit = keys + 1, value = keys + 2;
    lua_rawgeti(L, LUA_REGISTRYINDEX, owner.keys);
    if (GetRaw(L, keys, key) == LUA_TNIL) return false;
    const Form form = kept.FormOf(L, fromInit);
    const Object* object = ToUserdata<Object>(L, fromInit);
    Converter converter(kept.vm, L);
    if (form > Form::Value || !PushJson(L, json)) return false;
    const bool isTuple = object && HasAny(type.flags, TypeFlags::Tuple);
    if (!isTuple && !converter.Convert(type)) return false;
    if (object && !converter.MakeValue(*object->type)) return false;
    if (lua_type(L, value) != lua_type(L, fromInit)) return false;

    const Origin origin = form == Form::Plain ? Origin() : kept.OriginOf(L, fromInit);
    if (!origin || origin.list->maker != Maker::Init) {
        SetRaw(L, keys, key);
    } else if (object) {
        CopyIntoLua(kept.vm, L, *object->type, object->address, ToUserdata<Object>(L, value)->address);
    } else {
        ClearTable(L, fromInit);
        CopyEntries(L, value, fromInit);
    }
    return true;
}

/// Of plain values and tables of them. Its limits also stop it at a cycle.
class JsonOfCells {
public:
    explicit JsonOfCells(const stored::State& state) : saved(state) {}

    bool Write(const stored::Cell& cell, uint32_t depth = 0) {
        constexpr size_t kLongest = 1 << 20;
        if (depth == kMaxDepth || text.size() > kLongest) return false;
        switch (cell.tag) {
        case stored::Tag::Nil: return false;
        case stored::Tag::Integer: return Add(static_cast<int64_t>(cell.bits));
        case stored::Tag::Float: return Add(BitCast<double>(cell.bits));
        case stored::Tag::Text: return Add(String(cell.text));
        case stored::Tag::Node: return WriteTable(saved.nodes[cell.bits], depth);
        default: return Add(cell.tag == stored::Tag::True);
        }
    }

    String text;

private:
    template <class T>
    bool Add(const T& value) {
        const Result<String> json = ToJson(value, {.compact = true});
        if (json) text += *json;
        return static_cast<bool>(json);
    }

    bool WriteTable(const stored::Node& node, uint32_t depth) {
        if (node.sort != stored::Sort::Table) return false;
        const std::vector<stored::Cell>& cells = node.cells;
        bool isList = true;
        for (size_t at = 0; at < cells.size(); at += 2)
            isList &= cells[at].tag == stored::Tag::Integer && cells[at].bits == at / 2 + 1;
        text += isList ? "[" : "{";
        for (size_t at = 0; at < cells.size(); at += 2) {
            if (at > 0) text += ",";
            if ((!isList && !WriteKey(cells[at])) || !Write(cells[at + 1], depth + 1)) return false;
        }
        text += isList ? "]" : "}";
        return true;
    }

    bool WriteKey(const stored::Cell& key) {
        const bool isWritten = key.tag == stored::Tag::Integer ? Add(Format("{}", static_cast<int64_t>(key.bits)))
                                                               : key.tag == stored::Tag::Text && Add(String(key.text));
        text += ":";
        return isWritten;
    }

    const stored::State& saved;
};

} // namespace

String DescribeOwner(Vm& vm, const OwnerId& id) {
    const String module = ScriptEngine(vm.context.scripts).PathOf(id.module);
    return id.name.empty() ? Format("the module {}", module) : Format("the {} of {}", id.name, module);
}

const Field* FieldForKey(Vm& vm, const OwnerId& id, StringView key) {
    const Type* type = TypeOf(vm, id);
    if (!type) return nullptr;
    if (const Field* field = type->FindField(key)) return field;
    for (size_t at = 0; at < type->fields.size(); ++at) {
        const StringView names = type->desc->fields[at].meta.formerNames;
        if (!names.empty() && Format(",{},", names).View().Contains(Format(",{},", key))) return &type->fields[at];
    }
    return nullptr;
}

Result<> MoveToField(Vm& vm, lua_State* L, const OwnerId& id, const Field& field) {
    const int index = lua_gettop(L);
    Scratch value;
    Result<> stored = value.Construct(vm, L, index, *field.type);
    lua_settop(L, index);
    if (stored && LosesKeys(L, *field.type))
        stored = Fail(Code::InvalidArgument, "it has keys that {} cannot hold", NameOf(*field.type->desc));
    lua_pop(L, 1);
    XG_TRY(stored);
    const Object whole{.place = id.name.empty() ? Place::Module : Place::System,
                       .type = TypeOf(vm, id),
                       .key = static_cast<uint64_t>(id.module)};
    XG_TRY_ASSIGN(uint8_t* fields, Locate(vm, whole, true));
    xg_object_copy(field.type->desc, fields + field.offset, value.Data());
    return {};
}

void TakeLostFields(Kept& kept, lua_State* L) {
    const auto take = [&](ScriptId module, StringView system, StringView name, const TypeDesc* type, StringView json) {
        const auto owner = kept.owners.find({module, std::string(system)});
        if (owner == kept.owners.end() || !owner->second.hasStarted) return false;
        const int top = lua_gettop(L);
        const bool isTaken = MoveToKey(kept, L, owner->second, name, *type, json);
        lua_settop(L, top);
        return isTaken;
    };
    xg_scripts_offer_lost_fields(kept.vm.context.scripts, take);
}

void NoteGoneKey(Vm& vm, const stored::State& saved, const stored::Key& key) {
    if (JsonOfCells json(saved); json.Write(key.value))
        xg_scripts_note_gone_field(vm.context.scripts, key.owner.module, key.owner.name, key.name, json.text);
}

} // namespace xg::lua
