#include "entries.h"

#include <xg/reflect/keyed.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace xg::editor {
namespace {

std::string KeyAsValue(const TypeDesc& key, const std::string& name) {
    const bool isName = key.kind == Kind::String || key.kind == Kind::Text ||
                        std::ranges::count(key.enumerators, StringView(name), &Enumerator::name) > 0;
    return isName ? json::Quote(name) : name;
}

} // namespace

std::string WithMapsAsLists(const TypeDesc& type, json::View value) {
    if (type.kind < Kind::Struct || value.find('{') == value.npos) return std::string(value);
    const bool isStruct = type.kind == Kind::Struct, hasNames = IsMap(type) && value.starts_with('{');
    std::string text;
    for (const json::Member& member : json::Members(value)) {
        if (!text.empty()) text += ", ";
        if (isStruct) {
            const FieldDesc* field = type.FindField(member.key);
            text += json::Quote(member.key) + ": ";
            text += field ? WithMapsAsLists(*field->type, member.value) : std::string(member.value);
        } else if (hasNames) {
            text += "{\"key\": " + KeyAsValue(KeyTypeOf(type), member.key) + ", \"value\": ";
            text += WithMapsAsLists(*ValueFieldOf(type).type, member.value) + "}";
        } else {
            text += WithMapsAsLists(*type.element, member.value);
        }
    }
    return isStruct ? "{" + text + "}" : "[" + text + "]";
}

std::string UnusedKey(const TypeDesc& keyed, json::View entries, double least) {
    std::set<json::View> used;
    for (const json::Member& entry : json::Members(entries))
        used.insert(IsMap(keyed) ? json::Find(entry.value, {"key"}) : entry.value);

    const TypeDesc& key = KeyTypeOf(keyed);
    if (key.kind == Kind::Bool) return used.contains("false") ? "true" : "false";
    if (!HasNamedKeys(keyed)) return {};
    const auto candidate = [&](size_t number) -> std::string {
        if (number < key.enumerators.size()) return json::Quote(key.enumerators[number].name);
        if (!key.enumerators.empty()) return {};
        if (key.kind == Kind::String || key.kind == Kind::Text) return "\"key " + std::to_string(number + 1) + "\"";
        return std::to_string(static_cast<uint64_t>(std::ceil(std::clamp(least, 0.0, 0x1p53))) + number);
    };
    size_t number = 0;
    while (used.contains(candidate(number))) ++number;
    return candidate(number);
}

} // namespace xg::editor
