#include "components.h"

#include <xg/reflect/keyed.h>
#include <xg/scene/components.h>
#include <xg/scene/membership.h>
#include <xg/scene/placed_model.h>

#include <algorithm>

namespace xg::editor {
namespace {

bool AnyFormerName(std::string_view names, FunctionRef<bool(std::string_view)> matches) {
    for (; !names.empty(); names.remove_prefix(std::min(names.find(','), names.size() - 1) + 1))
        if (matches(names.substr(0, names.find(',')))) return true;
    return false;
}

bool IsNamed(const FieldDesc& field, std::string_view key) {
    return field.name == StringView(key) ||
           AnyFormerName(field.meta.formerNames, [&](std::string_view former) { return former == key; });
}

void FindReferences(const TypeDesc& type, json::View value, std::vector<json::View>& found) {
    if (type.kind == Kind::Entity) return found.push_back(value);
    for (const json::Member& member : json::Members(value)) {
        if (IsMap(type) && value.starts_with('{')) {
            FindReferences(*ValueFieldOf(type).type, member.value, found);
        } else if (type.kind != Kind::Struct && type.element) {
            FindReferences(*type.element, member.value, found);
        }
        for (const FieldDesc& field : type.fields)
            if (IsNamed(field, member.key)) FindReferences(*field.type, member.value, found);
    }
}

void FindEntryReferences(const TypeRegistry& types, json::View entry, std::vector<json::View>& found) {
    for (const json::Member& key : json::Members(entry)) {
        if (key.key == "parent") found.push_back(key.value);
        for (const json::Member& inner : json::Members(key.value)) {
            if (key.key == "overrides") FindEntryReferences(types, inner.value, found);
            const TypeSchema* type = key.key == "components" ? FindComponent(types, inner.key) : nullptr;
            if (type) FindReferences(*type->desc, inner.value, found);
        }
    }
}

} // namespace

std::string_view ShortName(std::string_view qualified) { return qualified.substr(qualified.rfind(':') + 1); }

const TypeSchema* FindComponent(const TypeRegistry& types, std::string_view key) {
    if (const TypeSchema* exact = types.Find(key)) return exact;
    const auto matches = [&](std::string_view name) { return ShortName(name) == key; };
    const TypeSchema* found = nullptr;
    size_t count = 0;
    types.ForEach([&](const TypeSchema& schema) {
        if (schema.desc->kind != Kind::Struct) return;
        if (matches(schema.info.name) || AnyFormerName(schema.desc->formerNames, matches)) {
            found = &schema;
            ++count;
        }
    });
    return count == 1 ? found : nullptr;
}

bool IsEditable(const TypeInfo& type) {
    for (const TypeInfo* implicit :
         {&TypeOf<Parent>(), &TypeOf<Name>(), &TypeOf<SceneMember>(), &TypeOf<SceneId>(), &TypeOf<PrefabInstance>(),
          &TypeOf<WorldTransform>(), &TypeOf<WorldBounds>(), &TypeOf<PlacedNodes>(), &TypeOf<PlacedNode>()})
        if (implicit->key == type.key) return false;
    const TypeDesc* desc = type.described ? type.described : type.describe ? type.describe() : nullptr;
    return desc && desc->kind == Kind::Struct && HasAny(desc->flags, TypeFlags::Trivial) &&
           !HasAny(desc->flags, TypeFlags::Transient | TypeFlags::Tuple) && (desc->construct || desc->prototype);
}

std::string ComponentKey(const TypeRegistry& types, json::View components, const TypeSchema& type) {
    for (const json::Member& member : json::Members(components))
        if (FindComponent(types, member.key) == &type) return member.key;
    const std::string_view brief = ShortName(type.info.name);
    return FindComponent(types, brief) == &type ? Str(brief) : Str(type.info.name);
}

std::string FieldKeyIn(json::View object, const FieldDesc& field) {
    for (const json::Member& member : json::Members(object))
        if (IsNamed(field, member.key)) return member.key;
    return Str(field.name);
}

json::Path PlaceInEntry(std::string_view id) {
    const size_t slash = id.find('/');
    return slash == id.npos ? json::Path() : json::Path{"overrides", Str(id.substr(slash + 1))};
}

std::string ChangeReferences(const TypeRegistry& types, json::View entry,
                             FunctionRef<std::string(const std::string& id)> change) {
    std::vector<json::View> found;
    FindEntryReferences(types, entry, found);
    std::string text(entry);
    for (size_t index = found.size(); index-- > 0;)
        text.replace(size_t(found[index].data() - entry.data()), found[index].size(),
                     json::ChangeStrings(found[index], change));
    return text;
}

} // namespace xg::editor
