#include "script_api.h"

#include <xg/math.h>
#include <xg/reflect/keyed.h>

#include <algorithm>

namespace xg::runtime {
namespace {

template <class... Types>
Span<const TypeDesc* const> DescsOf() {
    static const TypeDesc* const kDescs[] = {DescOf<Types>()...};
    return kDescs;
}

/// Any language may give these to a field, whether or not a method or a component has one.
Span<const TypeDesc* const> LeafTypes() {
    return DescsOf<bool, int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t, float, double,
                   String, Text, Entity, ActorID, AssetRef<void>>();
}

String Author(const ScriptApi::Declared& part) {
    return part.plugin.empty() ? String("the engine") : Format("the plugin {}", part.plugin);
}

} // namespace

Span<const TypeDesc* const> MathTypes() { return DescsOf<Vec2, Vec3, Vec4, Quat, Mat4, Color, Box, Sphere, Random>(); }

String SpellType(const TypeDesc& type) {
    constexpr StringView kLeaves[] = {"bool",   "int8",   "int16",   "int32",  "int64",  "uint8",
                                      "uint16", "uint32", "uint64",  "float",  "double", "entity",
                                      "actor",  "asset",  "cstring", "string", "text",   "json"};
    if (type.kind == Kind::Asset && type.name != "void") return Format("asset<{}>", type.name);
    const StringView pool = type.kind == Kind::List ? "pool" : "";
    if (IsMap(type))
        return Format("{}map<{},{}>", pool, SpellType(KeyTypeOf(type)), SpellType(*ValueFieldOf(type).type));
    if (IsKeyed(type)) return Format("{}set<{}>", pool, SpellType(*type.element));
    if (type.kind == Kind::FixedArray) return Format("{}[{}]", SpellType(*type.element), type.count);
    if (type.kind == Kind::Array) return Format("array<{}>", SpellType(*type.element));
    if (type.kind == Kind::List) return Format("list<{}>", SpellType(*type.element));
    return type.kind < Kind::Enum ? kLeaves[static_cast<size_t>(type.kind)] : type.name;
}

Code ScriptApi::CheckJoinable(const Declared& part) const {
    const TypeDesc& type = *part.type;
    for (const Declared& earlier : parts) {
        if (earlier.type->name != type.name) continue;
        if (!type.fields.empty())
            return Fail(Code::AlreadyExists, "{} has declared the system {} already", Author(earlier), type.name);
        for (const MethodDesc& method : type.methods)
            if (earlier.type->FindMethod(method.name))
                return Fail(Code::AlreadyExists, "{} has a method {} already, from {}", type.name, method.name,
                            Author(earlier));
    }
    return Code::Ok;
}

Code ScriptApi::AddSystem(const Declared& part) {
    if (!part.type || part.type->kind != Kind::Struct) return Fail(Code::InvalidArgument, "a system is a struct");
    XG_TRY(CheckJoinable(part));
    parts.push_back(part);

    const auto known = std::ranges::find(systems, part.type->name, &TypeDesc::name);
    if (known == systems.end()) {
        systems.push_back(part.type);
        return Code::Ok;
    }
    auto whole = std::ranges::find(joined, *known, [](const Joined& each) { return &each.desc; });
    if (whole == joined.end()) {
        const TypeDesc& first = **known;
        // Not a plain copy, since another thread may be filling in the first one's cache.
        const TypeDesc desc{.flags = first.flags,
                            .size = first.size,
                            .align = first.align,
                            .name = first.name,
                            .formerNames = first.formerNames,
                            .tooltip = first.tooltip,
                            .fields = first.fields,
                            .construct = first.construct,
                            .destroy = first.destroy};
        whole = joined.insert(joined.end(), {desc, {first.methods.begin(), first.methods.end()}});
        *known = &whole->desc;
    }
    whole->methods.insert(whole->methods.end(), part.type->methods.begin(), part.type->methods.end());
    whole->desc.methods = {whole->methods.data(), whole->methods.size()};
    return Code::Ok;
}

void ScriptApi::IndexWithParts(const TypeDesc& type) {
    const bool isNamed = type.kind == Kind::Struct || type.kind == Kind::Enum;
    if (isNamed && !byName.emplace(std::string_view(type.name), &type).second) return;
    if (type.element) IndexWithParts(*type.element);
    IndexMembers(type);
}

void ScriptApi::IndexMembers(const TypeDesc& type) {
    for (const FieldDesc& field : type.fields) IndexWithParts(*field.type);
    for (const MethodDesc& method : type.methods) {
        if (method.result) IndexWithParts(*method.result);
        for (const TypeRef& parameter : method.parameters) IndexWithParts(*parameter);
    }
}

void ScriptApi::Index() {
    // The systems come first, so that a method which takes or returns one does not stand in for the whole.
    for (const TypeDesc* system : systems) byName.emplace(std::string_view(system->name), system);
    for (const TypeDesc* type : LeafTypes()) byName.emplace(SpellType(*type).c_str(), type);
    for (const TypeDesc* type : MathTypes()) IndexWithParts(*type);
    for (const TypeDesc* system : systems) IndexMembers(*system);
}

const TypeDesc* ScriptApi::Find(StringView name) const {
    const auto found = byName.find(std::string_view(name));
    return found == byName.end() ? nullptr : found->second;
}

} // namespace xg::runtime
