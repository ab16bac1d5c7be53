// Annotations for the Lua language server: api.lua, then a class for each type that a script can meet.
#include "objects.h"

#include <algorithm>

namespace xg::lua {
namespace {

constexpr StringView kApi =
#include <api.inc>
    ;

constexpr StringView kKeywords = " and break do else elseif end false for function goto if in local nil not or repeat "
                                 "return then true until while ";

class Writer {
public:
    explicit Writer(Vm& of) : vm(of) {}

    String Write() {
        for (const char* name : {"xg.Vec2", "xg.Vec3", "xg.Vec4", "xg.Quat", "xg.Color", "xg.Mat4"})
            if (const Type* type = vm.FindType(name)) Mention(*type->desc);
        xg_host_visit_engine_systems(vm.context.id, [&](const TypeDesc* system) { Mention(*system); });
        for (size_t index = 0; const TypeSchema* schema = xg_types_at(vm.context.types, index); ++index)
            Mention(*schema->desc);
        for (size_t index = 0; index < waiting.size(); ++index) {
            const TypeDesc& type = *waiting[index];
            type.kind == Kind::Enum ? WriteEnum(type) : WriteStruct(type);
        }
        String whole = kApi;
        for (const auto& [name, part] : parts) whole += part;
        return whole;
    }

private:
    template <class... Arguments>
    void Line(StringView format, const Arguments&... arguments) {
        *text += Format(format, arguments...);
        *text += "\n";
    }

    static String OnOneLine(StringView prose) {
        std::string line(prose);
        std::ranges::replace_if(line, [](char c) { return c == '\n' || c == '\r'; }, ' ');
        return StringView(line);
    }

    void Comment(StringView prose) {
        if (!prose.empty()) Line("---{}", OnOneLine(prose));
    }

    /// The annotation for a type. A struct or enum is written later, once.
    String Mention(const TypeDesc& type) {
        if (type.kind == Kind::Bool) return "boolean";
        if (type.kind == Kind::Float || type.kind == Kind::Double) return "number";
        if (type.kind == Kind::Entity) return "xg.Entity";
        if (type.kind == Kind::Actor) return "xg.ActorID";
        if (IsPlain(type.kind)) return "integer";
        if (type.kind < Kind::Enum) return "string";
        if (IsMap(type)) return Format("table<{}, {}>", Accepted(KeyTypeOf(type)), Mention(*ValueFieldOf(type).type));
        if (IsKeyed(type)) return Format("table<{}, boolean>", Accepted(*type.element));
        if (type.kind >= Kind::FixedArray) return Format("{}[]", Mention(*type.element));
        if (type.name == TypeName<ScriptId>()) return "xg.ModuleId";
        const String name = NameOf(type);
        if (parts.try_emplace(name.c_str()).second) waiting.push_back(&type);
        return HasAny(type.flags, TypeFlags::Flags) ? Format("{}[]", name) : name;
    }

    /// The same where a script gives the value, and so may give a table for a struct.
    String Accepted(const TypeDesc& type) {
        if (type.kind == Kind::Entity || type.kind == Kind::Actor) return Format("{}?", Mention(type));
        if (IsMap(type)) return Format("table<{}, {}>", Accepted(KeyTypeOf(type)), Accepted(*ValueFieldOf(type).type));
        if (IsKeyed(type)) return Format("{}|({})[]", Mention(type), Accepted(*type.element));
        if (type.kind >= Kind::FixedArray) return Format("({})[]", Accepted(*type.element));
        if (type.kind != Kind::Struct) return Mention(type);
        const String name = Mention(type);
        return HasAny(type.flags, TypeFlags::Tuple) ? Format("{}|number[]", name) : Format("{}|{}.Fields", name, name);
    }

    void Begin(const TypeDesc& type) {
        text = &parts[NameOf(type).c_str()];
        Line("");
        Comment(type.tooltip);
    }

    void WriteEnum(const TypeDesc& type) {
        Begin(type);
        Line("---@alias {} {}", NameOf(type), type.enumerators.empty() ? "integer" : "");
        for (const Enumerator& item : type.enumerators) Line("---| \"{}\"", item.name);
    }

    void WriteStruct(const TypeDesc& type) {
        const String name = NameOf(type);
        const Role role = vm.TypeFor(type).role;
        const bool isTuple = HasAny(type.flags, TypeFlags::Tuple);
        Begin(type);
        Line("---@class {} : {}", name,
             role == Role::Module   ? "xg.Module"
             : role == Role::System ? "xg.System"
                                    : "xg.Value");
        String places;
        for (const FieldDesc& field : type.fields) {
            const bool mayBeNil = field.type->kind == Kind::Entity || field.type->kind == Kind::Actor;
            Line("---@field {} {}{} {}", field.name, Mention(*field.type), mayBeNil ? "?" : "",
                 OnOneLine(field.meta.tooltip));
            places += Format("{}{}?: {}", places.empty() ? "" : ", ", field.name, Mention(*field.type));
        }
        if (role == Role::Value) Line("---@overload fun(fields?: {}): {}", Accepted(type), name);
        if (isTuple) Line("---@overload fun({}): {}", places, name);
        if (type.name.StartsWith("xg::Vec"))
            Line("---@operator add({}): {}\n---@operator sub({}): {}\n---@operator mul({}|number): {}\n"
                 "---@operator div({}|number): {}\n---@operator unm: {}",
                 name, name, name, name, name, name, name, name, name);
        if (name == "xg.Quat") Line("---@operator mul(xg.Quat): xg.Quat\n---@operator mul(xg.Vec3): xg.Vec3");

        // Only the engine's types are in a global. A Lua system's methods are in its own script.
        StringView last = name;
        while (last.Contains(".")) last = last.Slice(last.Find(".") + 1);
        const String variable = name.View().StartsWith("xg.") ? Format("xg.{}", last) : String("Type");
        Line("{} = {{}}", variable);
        if (role != Role::System)
            for (const Span<const MethodDesc>& methods : {type.methods, VectorMethods(type.name)})
                for (const MethodDesc& method : methods) WriteMethod(variable, method);

        Line("\n---@class {}.Fields", name);
        for (const FieldDesc& field : type.fields) Line("---@field {}? {}", field.name, Accepted(*field.type));
    }

    void WriteMethod(StringView variable, const MethodDesc& method) {
        const bool takesSelf = method.isStatic && ParameterOf(method, 0).name == "self";
        String names;
        Comment(method.meta.tooltip);
        for (size_t at = takesSelf; at < method.parameters.size(); ++at) {
            const auto [plain, isOptional] = ParameterOf(method, at);
            const String name = Format("{}{}", plain, kKeywords.Contains(Format(" {} ", plain)) ? "_" : "");
            Line("---@param {}{} {}", name, isOptional ? "?" : "", Accepted(*method.parameters[at]));
            names += Format("{}{}", names.empty() ? "" : ", ", name);
        }
        if (method.result) Line("---@return {}", Mention(*method.result));
        Line("function {}{}{}({}) end", variable, method.isStatic && !takesSelf ? "." : ":", method.name, names);
    }

    Vm& vm;
    std::map<std::string, String> parts;
    std::vector<const TypeDesc*> waiting;
    String* text = nullptr;
};

} // namespace

String DescribeForEditors(Vm& vm) {
    const Entry entry(vm, {});
    return Writer(vm).Write();
}

} // namespace xg::lua
