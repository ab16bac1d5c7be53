#include "json_schemas.h"

#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/reflect/json.h>
#include <xg/reflect/keyed.h>
#include <xg/runtime/project.h>

#include <map>
#include <string_view>

namespace xg::tool {
namespace {

String Quoted(StringView text) { return *ToJson(String(text), {.compact = true}); }

void AddItem(String& list, StringView item) { (list += list.empty() ? "" : ",") += item; }

String ObjectWith(StringView properties) {
    return Format(R"("type":"object","additionalProperties":false,"properties":{{{}}})", properties);
}

/// One file, in draft 7. Each function gives the members of a schema, without their braces.
class Schema {
public:
    String Of(const TypeDesc& type, const FieldMeta& meta = {}) {
        const String range =
            meta.HasRange() ? Format(R"(,"minimum":{},"maximum":{})", meta.minimum, meta.maximum) : String();
        if (IsKeyed(type)) return Keyed(type, meta);
        switch (type.kind) {
        case Kind::Bool: return R"("type":"boolean")";
        case Kind::Float:
        case Kind::Double: return Format(R"("type":["number","string"],"pattern":"^(NaN|-?Infinity)$"{})", range);
        case Kind::Entity:
        case Kind::Actor:
        case Kind::Asset:
        case Kind::CString: return R"("type":["string","null"])";
        case Kind::String:
        case Kind::Text: return R"("type":"string")";
        case Kind::Json: return R"("$comment":"any value")";
        case Kind::FixedArray:
            return Format(R"("type":"array","maxItems":{},"items":{{{}}})", type.count, Of(*type.element, meta));
        case Kind::Array:
        case Kind::List: return Format(R"("type":"array","items":{{{}}})", Of(*type.element, meta));
        case Kind::Enum:
        case Kind::Struct: return ReferenceTo(type);
        default: return Format(R"("type":"integer"{})", range);
        }
    }

    /// Names a schema, which may then refer to itself.
    String Define(std::string_view name, FunctionRef<String()> describe) {
        if (definitions.try_emplace(name).second) definitions[name] = describe();
        return Format(R"("allOf":[{{"$ref":{}}}])", Quoted(Format("#/definitions/{}", StringView(name))));
    }

    Result<> Write(StringView folder, StringView name, StringView root) const {
        String all;
        for (const auto& [key, members] : definitions) AddItem(all, Format("{}:{{{}}}", Quoted(key), members));
        const String text =
            Format(R"({{"$schema":"http://json-schema.org/draft-07/schema#",{},"definitions":{{{}}}}})", root, all);
        XG_TRY_ASSIGN(const RawJson whole, FromJson<RawJson>(text));
        XG_TRY_ASSIGN(const String tidy, ToJson(whole));
        return WriteTextFile(JoinPath(folder, Format("{}.schema.json", name)), tidy);
    }

private:
    String ReferenceTo(const TypeDesc& type) {
        return Define(type.name, [&] { return type.kind == Kind::Enum ? Enum(type) : Struct(type); });
    }

    String Keyed(const TypeDesc& type, const FieldMeta& meta) {
        const TypeDesc& key = KeyTypeOf(type);
        if (!IsMap(type)) return Format(R"("type":"array","uniqueItems":true,"items":{{{}}})", Of(key, meta));
        const String value = Of(*ValueFieldOf(type).type, meta);
        const String entry = ObjectWith(Format(R"("key":{{{}}},"value":{{{}}})", Of(key), value));
        const String items = Format(R"("items":{{{},"required":["key"]}})", entry);
        if (!HasNamedKeys(type)) return Format(R"("type":"array",{})", items);

        String names = R"({"pattern":"^-?[0-9]+$"})";
        for (const Enumerator& item : key.enumerators) AddItem(names, Format(R"({{"const":{}}})", Quoted(item.name)));
        const bool isText = key.kind == Kind::String || key.kind == Kind::Text;
        return Format(R"("type":["object","array"],"additionalProperties":{{{}}},{}{})", value, items,
                      isText ? String() : Format(R"(,"propertyNames":{{"anyOf":[{}]}})", names));
    }

    static String Enum(const TypeDesc& type) {
        String names;
        for (const Enumerator& item : type.enumerators) AddItem(names, Quoted(item.name));
        const String one = Format(R"("anyOf":[{{"enum":[{}]}},{{"type":"integer"}}])", names);
        return HasAny(type.flags, TypeFlags::Flags) ? Format(R"("type":"array","items":{{{}}})", one) : one;
    }

    String Struct(const TypeDesc& type) {
        String properties, items;
        for (const FieldDesc& field : type.fields) {
            if (field.IsTransient()) continue;
            const String value = Of(*field.type, field.meta);
            AddItem(items, Format("{{{}}}", value));
            AddItem(properties,
                    Format(R"({}:{{{},"description":{}}})", Quoted(field.name), value, Quoted(field.meta.tooltip)));
        }
        if (!HasAny(type.flags, TypeFlags::Tuple)) return ObjectWith(properties);
        return Format(R"("anyOf":[{{"type":"array","items":[{}],"minItems":{},"maxItems":{}}},{{{}}}])", items,
                      type.fields.size() - type.count, type.fields.size(), ObjectWith(properties));
    }

    std::map<std::string_view, String> definitions;
};

Result<> WriteSchemaOf(const TypeDesc& type, StringView folder, StringView name) {
    Schema schema;
    const String root = schema.Of(type);
    return schema.Write(folder, name, root);
}

/// Each goes by its qualified name, and by its short one if no other has that.
String Components(Schema& schema, TypeRegistryId types) {
    std::multimap<std::string_view, const TypeDesc*> byName;
    for (size_t index = 0; const TypeSchema* each = xg_types_at(types, index); ++index) {
        const TypeDesc* type = each->desc;
        if (type->kind != Kind::Struct || !HasAny(type->flags, TypeFlags::Trivial)) continue;
        const std::string_view name = type->name;
        byName.emplace(name, type);
        if (const size_t colon = name.rfind(':'); colon != name.npos) byName.emplace(name.substr(colon + 1), type);
    }
    String properties;
    for (const auto& [name, type] : byName)
        if (byName.count(name) == 1)
            AddItem(properties, Format(R"({}:{{"anyOf":[{{{}}},{{"type":"null"}}]}})", Quoted(name), schema.Of(*type)));
    // Other names pass, as they do when a scene loads: their code may be newer than this file.
    return Format(R"("type":"object","properties":{{{}}})", properties);
}

Result<> WriteSceneSchema(TypeRegistryId types, StringView folder) {
    Schema schema;
    const String shared = Format(R"("name":{{"type":["string","null"]}},"parent":{{"type":["string","null"]}},)"
                                 R"("components":{{{}}})",
                                 schema.Define("components", [&] { return Components(schema, types); }));
    const String entity =
        ObjectWith(Format(R"("id":{{"type":"string"}},"prefab":{{"type":"string"}},{},"overrides":{{"type":"object",)"
                          R"("additionalProperties":{{"anyOf":[{{{}}},{{"type":"null"}}]}}}})",
                          shared, ObjectWith(shared)));
    const String root =
        ObjectWith(Format(R"("version":{{"const":1}},"entities":{{"type":"array","items":{{{}}}}})", entity));
    return schema.Write(folder, "scene", Format(R"({},"required":["version","entities"])", root));
}

} // namespace

Result<> WriteJsonSchemas(const PluginCatalog& project, StringView folder) {
    XG_TRY(CreateFolders(folder));
    TypeDesc whole = *DescOf<ProjectConfig>();
    Array<FieldDesc> keys(whole.fields);
    project.ForEachSettings([&](StringView key, const TypeDesc* type) { keys.Push({key, type}); });
    whole.fields = keys;
    Result<> written = WriteSchemaOf(whole, folder, "project");
    project.ForEachFile([&](const PluginFile& file) {
        if (written && file.type) written = WriteSchemaOf(*file.type, folder, file.key);
    });
    XG_TRY(written);
    return WriteSceneSchema(project.Types(), folder);
}

} // namespace xg::tool
