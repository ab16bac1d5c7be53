#include "component_loaders.h"

#include <algorithm>

namespace xg::scene {
namespace {

using Token = internal::JsonReader::Token;

class ValueLoader final : public ComponentLoader {
public:
    ValueLoader(Blueprint& blueprint, const TypeSchema& type) : schema(type), index(blueprint.TypeIndex(type)) {}

    const void* Identity() const override { return &schema; }

    /// The node's parts are the last in the blueprint, so it can gain or lose one.
    void Load(const LoadTarget& target) override {
        Blueprint& blueprint = target.blueprint;
        Node& node = blueprint.nodes[target.node];
        LargeVector<Part>& parts = blueprint.parts;
        const auto inherited = std::find_if(parts.begin() + node.firstPart, parts.end(),
                                            [&](const Part& part) { return part.type == index; });
        if (target.reader.Peek() == Token::Null) {
            if (inherited != parts.end()) {
                parts.erase(inherited);
                --node.partCount;
            }
            target.reader.Skip();
            return;
        }

        const TypeDesc& desc = *schema.desc;
        void* value = inherited == parts.end() ? nullptr : inherited->value;
        if (!value) {
            value = std::memcpy(blueprint.values.Allocate(desc.size, desc.align), blueprint.types[index].defaults,
                                desc.size);
            parts.push_back({index, value});
            ++node.partCount;
        }
        target.reader.options.unknown = &unknown;
        target.reader.Read(desc, value);
        if (!unknown.empty()) blueprint.unknowns[target.node].fieldsByType[index] = std::exchange(unknown, {});
    }

private:
    const TypeSchema& schema;
    uint32_t index;
    Array<UnknownField> unknown;
};

class RefusingLoader final : public ComponentLoader {
public:
    explicit RefusingLoader(String why) : reason(std::move(why)) {}

    void Load(const LoadTarget& target) override {
        target.refuse(target.reader.KeyPlace(), reason);
        target.reader.Skip();
    }

private:
    String reason;
};

class KeepingLoader final : public ComponentLoader {
public:
    KeepingLoader(StringView key, String message) : name(key), warning(std::move(message)) {}

    void Load(const LoadTarget& target) override {
        if (++timesMet <= kMaxWarnings) target.reader.Warn(target.reader.KeyPlace(), warning);
        target.blueprint.unknowns[target.node].components.Push({{}, name, target.reader.ReadRaw()});
    }

private:
    static constexpr size_t kMaxWarnings = 10;

    String name;
    String warning;
    size_t timesMet = 0;
};

String ObstacleTo(const TypeSchema& schema) {
    const TypeDesc& desc = *schema.desc;
    if (schema.info.key == TypeOf<Parent>().key) return "write \"parent\" beside \"components\" instead";
    if (schema.info.key == TypeOf<Name>().key) return "write \"name\" beside \"components\" instead";
    if (IsImplicit(schema.info)) return Format("the engine works {} out, so a file cannot set it", desc.name);
    if (!HasAny(desc.flags, TypeFlags::Trivial))
        return Format("{} cannot be a component: it is not trivially copyable", desc.name);
    if (!desc.construct && !desc.prototype) return Format("{} has no default constructor", desc.name);
    if (desc.align > ecs::kColumnAlignment) return Format("{} is too strictly aligned for a component", desc.name);
    return {};
}

/// A key that is taken keeps its meaning.
void Refuse(ComponentLoaders& loaders, StringView key, const String& reason) {
    (void)loaders.Register(key, [reason](Blueprint&) { return Instance<ComponentLoader>(new RefusingLoader(reason)); });
}

void Offer(ComponentLoaders& loaders, StringView key, const TypeSchema& schema) {
    if (const String obstacle = ObstacleTo(schema); !obstacle.empty()) return Refuse(loaders, key, obstacle);
    (void)loaders.Register(
        key, [&schema](Blueprint& blueprint) { return Instance<ComponentLoader>(new ValueLoader(blueprint, schema)); });
}

std::string_view ShortName(std::string_view name) { return name.substr(name.rfind(':') + 1); }

using Claims = std::map<std::string_view, std::vector<const TypeSchema*>>;

void OfferUnlessShared(ComponentLoaders& loaders, const Claims& claims) {
    for (auto [name, schemas] : claims) {
        const auto unusable = [](const TypeSchema* schema) { return !ObstacleTo(*schema).empty(); };
        if (!std::all_of(schemas.begin(), schemas.end(), unusable)) std::erase_if(schemas, unusable);
        if (schemas.front() == schemas.back())
            Offer(loaders, name, *schemas[0]);
        else
            Refuse(loaders, name,
                   Format("this could be {} or {}: write the whole name", schemas.front()->info.name,
                          schemas.back()->info.name));
    }
}

} // namespace

bool IsImplicit(const TypeInfo& type) {
    for (const TypeInfo* implicit : {&TypeOf<Parent>(), &TypeOf<Name>(), &TypeOf<SceneMember>(),
                                     &TypeOf<PrefabInstance>(), &TypeOf<WorldTransform>(), &TypeOf<WorldBounds>()})
        if (implicit->key == type.key) return true;
    return false;
}

ComponentLoaders MakeComponentLoaders(TypeRegistryId types) {
    ComponentLoaders loaders;
    Claims shortNames, formerNames;
    for (size_t index = 0; const TypeSchema* schema = xg_types_at(types, index); ++index) {
        if (schema->desc->kind != Kind::Struct) continue;
        Offer(loaders, schema->info.name, *schema);
        shortNames[ShortName(schema->info.name)].push_back(schema);
        for (std::string_view rest = schema->desc->formerNames; !rest.empty();) {
            const std::string_view former = rest.substr(0, rest.find(','));
            formerNames[former].push_back(schema);
            formerNames[ShortName(former)].push_back(schema);
            rest.remove_prefix(std::min(former.size() + 1, rest.size()));
        }
    }
    OfferUnlessShared(loaders, shortNames);
    OfferUnlessShared(loaders, formerNames);
    return loaders;
}

Instance<ComponentLoader> CreateLoader(const ComponentLoaders& loaders, StringView name, Blueprint& blueprint) {
    if (loaders.Contains(name)) return *loaders.Create(name, blueprint);
    String warning = Format("unknown component \"{}\", whose data is kept", name);
    const Array<StringView> keys = loaders.Keys();
    if (const size_t nearest = xg_name_nearest(name, keys); nearest != SIZE_MAX)
        warning += Format("; did you mean \"{}\"?", keys[nearest]);
    return Instance<ComponentLoader>(new KeepingLoader(name, std::move(warning)));
}

} // namespace xg::scene
