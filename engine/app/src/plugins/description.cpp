#include "description.h"

#include "project.h"

#include <xg/reflect/dynamic_object.h>
#include <xg/reflect/json.h>
#include <xg/reflect/keyed.h>

#include <map>
#include <set>
#include <string_view>

namespace xg::runtime {
namespace {

String Quoted(StringView text) { return *ToJson(String(text), {.compact = true}); }

template <class Items, class Write>
String JsonList(const Items& items, Write write) {
    String text;
    for (const auto& item : items) {
        if (!text.empty()) text += ",";
        text += write(item);
    }
    return Format("[{}]", text);
}

/// The key "default" of an optional parameter. It is left out when the value is the default of its type.
String DescribeDefault(const MethodDesc& method, uint32_t parameter) {
    if (!method.setDefault) return {};
    const DynamicObject plain(*method.parameters[parameter]);
    DynamicObject given(*method.parameters[parameter]);
    method.SetDefault(parameter, given.Data());
    const Result<String> usual = plain.ToJson({.compact = true}), value = given.ToJson({.compact = true});
    return usual && value && *usual != *value ? Format(R"(,"default":{})", *value) : String();
}

String DescribeMethod(const MethodDesc& method) {
    StringView names = method.parameterNames;
    const String parameters = JsonList(method.parameters, [&](const TypeRef& type) {
        const StringView name = names.Slice(0, names.Find(","));
        names = names.Slice(name.size() + 1);
        const auto index = static_cast<uint32_t>(&type - method.parameters.data());
        return Format(R"({{"name":{},"type":{},"optional":{}{}}})", Quoted(name.Slice(0, name.Find("?"))),
                      Quoted(SpellType(*type)), name.EndsWith("?"), DescribeDefault(method, index));
    });
    return Format(R"({{"name":{},"static":{},"result":{},"parameters":{},"doc":{}}})", Quoted(method.name),
                  method.isStatic, Quoted(method.result ? SpellType(*method.result) : String()), parameters,
                  Quoted(method.meta.tooltip));
}

class Description {
public:
    /// A type's origin is that of the first thing that mentions it, so the engine's own come first.
    explicit Description(const Project& project) {
        const ScriptApi& api = project.plugins.api;
        std::set<const TypeDesc*> ofPlugins;
        for (const ScriptApi::Declared& each : api.registered)
            if (each.isLoaded) ofPlugins.insert(each.type);

        for (const TypeDesc* type : MathTypes()) Add(*type, "engine");
        for (const ScriptApi::Declared& part : api.parts)
            if (!part.isLoaded) AddSystemPart(*part.type, "engine");
        for (size_t index = 0; const TypeSchema* schema = xg_types_at(project.types.Id(), index); ++index)
            if (schema->owner == 0 && !ofPlugins.contains(schema->desc)) AddRegistered(*schema->desc, "engine");

        for (const ScriptApi::Declared& part : api.parts)
            if (part.isLoaded) AddSystemPart(*part.type, "plugin");
        for (size_t index = 0; const TypeSchema* schema = xg_types_at(project.types.Id(), index); ++index) {
            if (ofPlugins.contains(schema->desc)) AddRegistered(*schema->desc, "plugin");
            if (schema->owner != 0) AddRegistered(*schema->desc, HostOf(*schema, project.config));
        }
        for (const TypeDesc* system : api.Systems()) types.at(system->name).type = system;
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

    /// Types name their hosts only by a hash.
    static StringView HostOf(const TypeSchema& schema, const ProjectConfig& config) {
        for (const String& host : config.hosts)
            if (HashName(host) == schema.owner) return host;
        return schema.owner == HashName("native") ? "native" : "script";
    }

    void AddRegistered(const TypeDesc& type, StringView origin) {
        Entry* entry = Add(type, origin);
        entry->origin = origin;
        entry->isRegistered = true;
    }

    void AddSystemPart(const TypeDesc& part, StringView origin) {
        Add(part, origin)->isSystem = true;
        AddMembers(part, origin); // Add does that only for the first part of a system
    }

    /// With every named type that it mentions. Null for a type that has no name.
    Entry* Add(const TypeDesc& type, StringView origin) {
        if (IsMap(type)) {
            AddMembers(*type.element, origin);
        } else if (type.element) {
            Add(*type.element, origin);
        }
        if (type.kind != Kind::Struct && type.kind != Kind::Enum) return nullptr;
        const auto [place, isNew] = types.try_emplace(type.name, Entry{&type, origin});
        if (isNew) AddMembers(type, origin);
        return &place->second;
    }

    void AddMembers(const TypeDesc& type, StringView origin) {
        for (const FieldDesc& field : type.fields) Add(*field.type, origin);
        for (const MethodDesc& method : type.methods) {
            if (method.result) Add(*method.result, origin);
            for (const TypeRef& parameter : method.parameters) Add(*parameter, origin);
        }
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
                          Quoted(SpellType(*field.type)), field.offset, value, Quoted(field.meta.tooltip));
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
                      isEnum ? SpellType(*type.element) : String(), enumerators, DescribeFields(type),
                      JsonList(type.methods, DescribeMethod));
    }

    std::map<std::string_view, Entry> types;
    Pools pools;
};

} // namespace

Result<String> DescribeProject(const Project& project) { return Description(project).Write(); }

} // namespace xg::runtime
