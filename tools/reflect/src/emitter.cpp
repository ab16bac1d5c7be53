#include "model.h"

#include <algorithm>

namespace xg::generator {
namespace {

std::string Join(const std::vector<std::string>& parts, std::string_view separator) {
    std::string joined;
    for (const std::string& part : parts) joined += Concat(&part == parts.data() ? "" : separator, part);
    return joined;
}

std::string QualifiedPrefix(const Type& type) {
    std::string prefix;
    for (const std::string& opener : type.namespaces)
        prefix += Concat(opener.substr(opener.find("namespace ") + 10), "::");
    return prefix;
}

/// Adjacent literals, which the compiler joins.
std::string CommaSeparated(const std::vector<std::string>& literals) { return Join(literals, " \",\" "); }

bool IsNetFlag(const std::string& name) {
    return name != "Replicated" && name != "Interpolated" && name != "Transient";
}

bool HasInput(const Type& type) {
    return std::ranges::any_of(
        type.members, [](const Declaration& field) { return std::ranges::any_of(field.options.meta, IsNetFlag); });
}

bool HasRpcs(const Type& type) {
    return std::ranges::any_of(
        type.methods, [](const Method& method) { return std::ranges::any_of(method.options.meta, IsNetFlag); });
}

std::string FieldMeta(const Options& options) {
    std::vector<std::string> flags, parts;
    for (const std::string& flag : options.meta)
        flags.push_back((IsNetFlag(flag) ? "::xg::NetFlags::" : "::xg::FieldFlags::") + flag);
    if (options.transient) flags.emplace_back("::xg::FieldFlags::Transient");
    if (!flags.empty()) parts.push_back(".flags = " + Join(flags, " | "));
    if (!options.min.empty() || !options.max.empty()) {
        parts.push_back(
            Concat(".minimum = double(", options.min.empty() ? "-::xg::detail::kUnbounded" : options.min, ")"));
        parts.push_back(
            Concat(".maximum = double(", options.max.empty() ? "::xg::detail::kUnbounded" : options.max, ")"));
    }
    if (!options.quantize.empty()) parts.push_back(Concat(".quantum = double(", options.quantize, ")"));
    if (!options.tooltip.empty()) parts.push_back(".tooltip = " + options.tooltip);
    if (!options.formerNames.empty()) parts.push_back(".formerNames = " + CommaSeparated(options.formerNames));
    return Concat("{", Join(parts, ", "), "}");
}

std::string TypeMeta(const Type& type) {
    const Options& options = type.options;
    std::vector<std::string> parts, formerNames;
    if (options.flags) parts.emplace_back(".flags = ::xg::TypeFlags::Flags");
    if (options.transient) parts.emplace_back(".flags = ::xg::TypeFlags::Transient");
    if (!options.tooltip.empty()) parts.push_back(".tooltip = " + options.tooltip);
    // A former name with no scope of its own had the scope that the type has now.
    const std::string scope = QualifiedPrefix(type) + type.name.substr(0, type.name.rfind(':') + 1);
    for (const std::string& name : options.formerNames) {
        if (name.starts_with("\"::"))
            formerNames.push_back(Concat("\"", name.substr(3)));
        else
            formerNames.push_back(name.find("::") == name.npos ? Concat(Quote(scope), " ", name) : name);
    }
    if (!formerNames.empty()) parts.push_back(".formerNames = " + CommaSeparated(formerNames));
    return Concat("{", Join(parts, ", "), "}");
}

std::string ParameterNames(const Method& method) {
    std::vector<std::string> names;
    for (const Parameter& parameter : method.parameters)
        names.push_back(parameter.name + (parameter.fallback.empty() ? "" : "?"));
    return Quote(Join(names, ","));
}

std::string Extended(const Type& type) { return type.options.extends.empty() ? "void" : "XgExtended"; }

/// The function for MethodDesc::setDefault. Parameters are counted from the last, since scripts may not see the first.
std::string DefaultSetter(const Type& type, const Method& method) {
    std::string cases;
    for (size_t i = 0; i < method.parameters.size(); ++i) {
        const std::string& value = method.parameters[i].fallback;
        if (value.empty() || value == "{}" || value == "0" || value == "false") continue;
        const std::string index = "XgCall::kCount - " + std::to_string(method.parameters.size() - i);
        cases += Concat(" if (xgIndex == ", index, ") XgCall::SetArgument<", index, ">(xgValue, ", value, ");");
    }
    if (cases.empty()) return "nullptr";
    return Concat("[](uint32_t xgIndex, void* xgValue) { using XgCall = ::xg::detail::CalleeFor<decltype(&XgSelf::",
                  method.name, "), ", Extended(type), ">;", cases, " }");
}

class Writer {
public:
    void Line(const std::string& line) { text += line + "\n"; }

    void When(const std::string& condition, const std::string& lines) {
        Line(condition.empty() ? lines : Concat("#if ", condition, "\n", lines, "\n#endif"));
    }

    /// Writes what each type needs, inside its namespace and its #if.
    template <class Write>
    void ForEachType(const std::vector<Type>& types, const Write& write) {
        for (const Type& type : types) {
            if (!type.condition.empty()) Line("#if " + type.condition);
            if (!type.namespaces.empty()) Line(Join(type.namespaces, " { ") + " {");
            write(type);
            if (!type.namespaces.empty()) Line(std::string(type.namespaces.size(), '}'));
            if (!type.condition.empty()) Line("#endif");
        }
    }

    std::string text = "// Written by xge-reflect. Changes here are lost.\n#pragma once\n\n";
};

class HeaderWriter : Writer {
public:
    explicit HeaderWriter(const Source& header) : source(header) {}

    std::string Run(const Header& header) {
        const std::vector<Type>& types = header.types;
        if (types.empty()) return text;
        if (!header.apartFrom.empty()) Line(Concat("#include \"", header.apartFrom, "\""));
        if (std::ranges::any_of(types, HasInput)) Line("#include <xg/net/flags.h>");
        if (std::ranges::any_of(types, HasRpcs)) Line("#include <xg/net/stubs.h>");
        Line("#include <xg/reflect/annotations.h>\n");
        Line("#if defined(__GNUC__)\n#pragma GCC diagnostic push");
        Line("#pragma GCC diagnostic ignored \"-Winvalid-offsetof\"");
        Line("#pragma GCC diagnostic ignored \"-Wmissing-field-initializers\"");
        Line("#pragma GCC diagnostic ignored \"-Wdeprecated-declarations\"\n#endif\n");
        ForEachType(types, [&](const Type& type) { Declare(type); });
        ForEachType(types, [&](const Type& type) {
            if (type.kind == Type::Kind::Struct) DefineStruct(type);
            if (HasRpcs(type)) DefineStubs(type);
            if (type.kind == Type::Kind::Enum) DefineEnum(type);
            if (type.kind == Type::Kind::Entity) DefineEntity(type);
        });
        Line("\n#if defined(__GNUC__)\n#pragma GCC diagnostic pop\n#endif");
        return text;
    }

private:
    static std::string Signature(const Type& type) {
        return Concat("inline const ::xg::TypeDesc* XgDescribe(::xg::detail::TypeTag<", type.name, ">)");
    }

    /// Code about a declaration. The compiler blames the header's line for anything wrong in it.
    void About(const Declaration& declaration, const std::string& code) {
        const std::string line = std::to_string(source.Locate(declaration.offset).line);
        When(declaration.condition, Concat("#line ", line, " ", Quote(source.Path()), "\n", code));
    }

    void Require(const Declaration& declaration, const std::string& test, const std::string& problem) {
        const std::string message = Quote(Concat(source.Where(declaration.offset), ": ", problem));
        About(declaration, Concat("    static_assert(", test, ", ", message, ");"));
    }

    void Declare(const Type& type) {
        if (type.kind == Type::Kind::Entity) return Line(Concat("struct ", type.name, "Entity;"));
        Line(Signature(type) + ";");
        if (type.kind == Type::Kind::Struct) Line(Concat("void XgReflected(const ", type.name, "*);"));
    }

    void CheckStruct(const Type& type) {
        for (const Base& base : type.bases) {
            const std::string lost = Concat("the base '", base.name, "' has reflected fields, which would be lost: ");
            if (base.hasOffset)
                Require(base, Concat("::xg::detail::PassesOnFields<", base.name, ">"), lost + "give it XG_STRUCT()");
            else
                Require(base, Concat("!::xg::detail::HasFields<", base.name, ">"),
                        lost + "it must be public, not virtual");
        }
        for (const Declaration& field : type.members) {
            const Options& options = field.options;
            Require(field, Concat("::xg::Reflectable<decltype(XgSelf::", field.name, ")>"),
                    Concat("cannot reflect the type of the field '", field.name,
                           "'. A struct needs XG_STRUCT, an enum XG_ENUM, text xg::String or xg::Text, and a growable "
                           "array xg::Array or xg::List"));
            if (!options.min.empty() && !options.max.empty())
                Require(field, Concat("double(", options.min, ") < double(", options.max, ")"),
                        Concat("the range of '", field.name, "' must run from less to more"));
        }
        for (const Method& method : type.methods)
            Require(method,
                    Concat("::xg::detail::kCallable<decltype(&XgSelf::", method.name, "), ", Extended(type), ">"),
                    Concat("cannot reflect a parameter or the result of the method '", method.name, "'"));
    }

    void DefineStruct(const Type& type) {
        Line(Concat(Signature(type), " {\n    using XgSelf = ", type.name, ";"));
        if (!type.options.extends.empty()) About(type, Concat("    using XgExtended = ", type.options.extends, ";"));
        CheckStruct(type);
        if (type.options.extends.empty())
            BeginStructDesc(type);
        else
            Line(Concat("    static const ::xg::ExtensionDesc<XgExtended> xgDesc(", TypeMeta(type), ", {"));
        for (const Method& method : type.methods)
            About(method, Concat("        ::xg::Method<&XgSelf::", method.name, ", ", Extended(type), ">(",
                                 Quote(method.ScriptName()), ", ", ParameterNames(method), ", ",
                                 FieldMeta(method.options), ", ", DefaultSetter(type, method), "),"));
        Line("    });\n    return &xgDesc;\n}");
    }

    /// Up to the list of its methods.
    void BeginStructDesc(const Type& type) {
        Line(Concat("    static const ::xg::StructDesc<XgSelf> xgDesc(", TypeMeta(type), ", {"));
        for (const Base& base : type.bases)
            if (base.hasOffset) About(base, Concat("        ::xg::BaseOf<XgSelf, ", base.name, ">(),"));
        Line("    }, {");
        for (const Declaration& field : type.members)
            About(field, Concat("        ::xg::Field<decltype(XgSelf::", field.name, ")>(", Quote(field.name),
                                ", offsetof(XgSelf, ", field.name, "), ", FieldMeta(field.options), "),"));
        Line("    }, {");
    }

    void DefineStubs(const Type& type) {
        Line(Concat("struct ", type.name.substr(type.name.rfind(':') + 1), "Rpc {"));
        for (const Method& method : type.methods) {
            if (method.options.RpcTargets() == 0) continue;
            About(method, Concat("    static constexpr ::xg::RpcStub<", type.name, ", decltype(&", type.name,
                                 "::", method.name, ")> ", method.name, "{", Quote(method.ScriptName()), "};"));
        }
        Line("};");
    }

    void DefineEnum(const Type& type) {
        Line(Signature(type) + " {");
        Line(Concat("    static const ::xg::EnumDesc<", type.name, "> xgDesc(", TypeMeta(type), ", {"));
        for (const Declaration& value : type.members) {
            const std::vector<std::string>& former = value.options.formerNames;
            About(value, Concat("        ::xg::EnumValue(", Quote(value.name), ", ", type.name, "::", value.name,
                                former.empty() ? "" : ", ", CommaSeparated(former), "),"));
        }
        Line("    });\n    return &xgDesc;\n}");
    }

    void DefineEntity(const Type& type) {
        std::vector<std::string> components;
        for (const Declaration& component : type.members) components.push_back(component.name);
        const std::string entity = type.name + "Entity";
        About(type,
              Concat("struct ", entity, " : ::xg::ecs::TypedEntity<", entity, ", ", Join(components, ", "), "> {"));
        for (size_t i = 0; i < components.size(); ++i) {
            const std::string accessor = "Get" + components[i].substr(components[i].find_last_of(": ") + 1);
            Line(Concat("    auto& ", accessor, "() const { return Get<ComponentAt<", std::to_string(i), ">>(); }"));
        }
        Line("\n    template <class Factory>\n    struct Creator {");
        Line(Concat("        auto Create", type.name, "() { return static_cast<Factory*>(this)->template Begin<",
                    entity, ">(); }\n    };\n};"));
        Line(Concat(entity, " XgTypedEntity(::xg::detail::TypeTag<", type.name, ">);"));
        Line(Concat("using ", type.name, "Factory = ::xg::ecs::Factory<", type.name, ">;"));
    }

    const Source& source;
};

} // namespace

std::string Quote(std::string_view text) {
    std::string literal = "\"";
    for (const char c : text) {
        if (c == '"' || c == '\\' || c == '?' || c == '\n') literal += '\\';
        literal += c == '\n' ? 'n' : c;
    }
    return literal + '"';
}

std::string EmitHeader(const Source& source, const Header& header) { return HeaderWriter(source).Run(header); }

std::string EmitIndex(const std::vector<Header>& headers, std::string_view function) {
    // A game's source may count on this file to include its entity types.
    const auto isUsed = [](const Type& type) { return type.IsRegistered() || type.kind == Type::Kind::Entity; };
    Writer out;
    for (const Header& header : headers)
        if (std::ranges::any_of(header.types, isUsed)) out.Line(Concat("#include \"", header.path, "\""));
    out.Line("\n#include <xg/base/result.h>\n\n/// Registers every reflected struct and enum of the target in a "
             "TypeRegistry.");
    out.Line(Concat("template <class Registry>\n::xg::Result<> ", function,
                    "([[maybe_unused]] Registry&& registry, [[maybe_unused]] uint64_t owner = 0) {"));
    for (const Header& header : headers)
        for (const Type& type : header.types)
            if (type.IsRegistered())
                out.When(type.condition,
                         Concat("    XG_TRY(registry.template Add<::", QualifiedPrefix(type), type.name, ">(owner));"));
    out.Line("    return {};\n}");
    return out.text;
}

} // namespace xg::generator
