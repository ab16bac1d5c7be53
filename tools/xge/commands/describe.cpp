// What scripts can reach, as JSON. Bindings and editors' annotations are generated from it.
#include "../project_code.h"

#include <xg/math.h>
#include <xg/platform/file.h>
#include <xg/runtime/project_check.h>
#include <xg/runtime/project_code.h>
#include <xg/runtime/script_host.h>

#include <map>
#include <string_view>

namespace xg::tool {
namespace {

String Quoted(StringView text) { return *ToJson(String(text), {.compact = true}); }

template <class Items, class Write>
String JsonList(const Items& items, Write write) {
    String text;
    for (const auto& item : items) (text += text.empty() ? "" : ",") += write(item);
    return Format("[{}]", text);
}

String Spell(const TypeDesc& type) {
    constexpr StringView kLeaves[] = {"bool",   "int8",   "int16",   "int32",  "int64",  "uint8",
                                      "uint16", "uint32", "uint64",  "float",  "double", "entity",
                                      "actor",  "asset",  "cstring", "string", "text",   "json"};
    if (type.kind == Kind::Asset && type.name != "void") return Format("asset<{}>", type.name);
    if (type.kind == Kind::FixedArray) return Format("{}[{}]", Spell(*type.element), type.count);
    if (type.kind == Kind::Array) return Format("array<{}>", Spell(*type.element));
    if (type.kind == Kind::List) return Format("list<{}>", Spell(*type.element));
    return type.kind < Kind::Enum ? kLeaves[static_cast<size_t>(type.kind)] : type.name;
}

String DescribeMethod(const MethodDesc& method) {
    StringView names = method.parameterNames;
    const String parameters = JsonList(method.parameters, [&](const TypeRef& type) {
        const StringView name = names.Slice(0, names.Find(","));
        names = names.Slice(name.size() + 1);
        return Format(R"({{"name":{},"type":{},"optional":{}}})", Quoted(name.Slice(0, name.Find("?"))),
                      Quoted(Spell(*type)), name.EndsWith("?"));
    });
    return Format(R"({{"name":{},"static":{},"result":{},"parameters":{},"doc":{}}})", Quoted(method.name),
                  method.isStatic, Quoted(method.result ? Spell(*method.result) : String()), parameters,
                  Quoted(method.meta.tooltip));
}

class Description {
public:
    Description() {
        for (const TypeDesc* type : {DescOf<Vec2>(), DescOf<Vec3>(), DescOf<Vec4>(), DescOf<Quat>(), DescOf<Mat4>(),
                                     DescOf<Color>(), DescOf<Box>(), DescOf<Sphere>(), DescOf<Random>()})
            Add(*type, "engine");
        xg_host_visit_engine_systems([&](const TypeDesc* system) { Add(*system, "engine")->isSystem = true; });
    }

    /// Types name their hosts only by a hash.
    void AddRegistry(TypeRegistryId registry, Span<const String> hosts) {
        for (size_t index = 0; const TypeSchema* schema = xg_types_at(registry, index); ++index) {
            StringView origin = schema->owner == 0 ? "engine" : "script";
            for (const String& host : hosts)
                if (HashName(host) == schema->owner) origin = host;
            Entry* entry = Add(*schema->desc, origin);
            entry->origin = origin;
            entry->isRegistered = true;
        }
    }

    Result<String> Write() const {
        const String list = JsonList(types, [&](const auto& named) { return DescribeType(named.second); });
        XG_TRY_ASSIGN(const RawJson whole, FromJson<RawJson>(Format(R"({{"version":1,"types":{}}})", list)));
        return ToJson(whole);
    }

private:
    struct Entry {
        const TypeDesc* type;
        String origin;
        bool isSystem = false, isRegistered = false;
    };

    /// With every named type that it mentions. Null for a type that has no name.
    Entry* Add(const TypeDesc& type, StringView origin) {
        if (type.element) Add(*type.element, origin);
        if (type.kind != Kind::Struct && type.kind != Kind::Enum) return nullptr;
        const auto [place, isNew] = types.try_emplace(type.name, Entry{&type, origin});
        if (!isNew) return &place->second;
        for (const FieldDesc& field : type.fields) Add(*field.type, origin);
        for (const MethodDesc& method : type.methods) {
            if (method.result) Add(*method.result, origin);
            for (const TypeRef& parameter : method.parameters) Add(*parameter, origin);
        }
        return &place->second;
    }

    String DescribeFields(const TypeDesc& type) const {
        const bool hasDefault = !type.fields.empty() && (type.construct || type.prototype);
        const DynamicObject defaults = hasDefault ? DynamicObject(type) : DynamicObject();
        const JsonOptions options{.pools = pools.Id(), .compact = true};
        return JsonList(type.fields, [&](const FieldDesc& field) {
            String value;
            if (!defaults || xg_json_write(field.type, field.In(defaults.Data()), &value, &options) != Code::Ok)
                value = "null";
            return Format(R"({{"name":{},"type":{},"offset":{},"default":{},"doc":{}}})", Quoted(field.name),
                          Quoted(Spell(*field.type)), field.offset, value, Quoted(field.meta.tooltip));
        });
    }

    String DescribeType(const Entry& entry) const {
        const TypeDesc& type = *entry.type;
        const bool isEnum = type.kind == Kind::Enum;
        const String enumerators = JsonList(type.enumerators, [&](const Enumerator& item) {
            const bool isSigned = type.element->kind <= Kind::Int64;
            return Format(R"({{"name":{},"value":{}}})", Quoted(item.name),
                          isSigned ? Format("{}", static_cast<int64_t>(item.value)) : Format("{}", item.value));
        });
        const StringView kind = isEnum ? "enum" : entry.isSystem ? "system" : "struct";
        return Format(R"({{"name":{},"kind":"{}","origin":{},"size":{},"align":{},"layoutHash":"{:x}","trivial":{},)"
                      R"("flags":{},"tuple":{},"registered":{},"doc":{},"underlying":"{}","enumerators":{},)"
                      R"("fields":{},"methods":{}}})",
                      Quoted(type.name), kind, Quoted(entry.origin), type.size, type.align, xg_type_layout_hash(&type),
                      HasAny(type.flags, TypeFlags::Trivial), HasAny(type.flags, TypeFlags::Flags),
                      HasAny(type.flags, TypeFlags::Tuple), entry.isRegistered, Quoted(type.tooltip),
                      isEnum ? Spell(*type.element) : String(), enumerators, DescribeFields(type),
                      JsonList(type.methods, DescribeMethod));
    }

    std::map<std::string_view, Entry> types;
    Pools pools;
};

Result<String> DescribeTypes(TypeRegistryId types, Span<const String> hosts) {
    Description description;
    description.AddRegistry(types, hosts);
    return description.Write();
}

Result<String> DescribeEngine() {
    XG_TRY_ASSIGN(const PluginCatalog engine, PluginCatalog::Open());
    return DescribeTypes(engine.Types(), {});
}

Result<String> DescribeProject(StringView folder, String library) {
    if (library.empty()) {
        XG_TRY_ASSIGN(library, PrepareGameLibrary(folder));
    }
    String json;
    Array<SceneProblem> problems;
    XG_TRY(CheckProject(folder, library, problems, [&](const PluginCatalog& project) -> Code {
        Array<String> hosts = project.Config().hosts;
        hosts.Push("native");
        XG_TRY_ASSIGN(json, DescribeTypes(project.Types(), hosts));
        return Code::Ok;
    }));
    for (const SceneProblem& problem : problems)
        if (problem.code != Code::Ok) return Error{problem.code, problem.message};
    return json;
}

Outcome Describe(const Arguments& arguments) {
    XG_TRY_ASSIGN(const String json, arguments.operands.empty()
                                         ? DescribeEngine()
                                         : DescribeProject(arguments.Operand(0), arguments.Text("--library")));
    if (arguments.Has("--out")) return WriteTextFile(arguments.Text("--out"), json, WriteMode::Cache);
    Print(json);
    return {};
}

} // namespace

Command DescribeCommand() {
    return {.name = "describe",
            .summary = "print the types and systems that scripts can reach, as JSON; with no project, the engine's",
            .operands = "[PROJECT]",
            .options = {Option::Text("--out", "FILE.json", "write it here"), LibraryOption()},
            .run = Describe,
            .example = "my_game --out api.json"};
}

} // namespace xg::tool
