#include "json_keys.h"

#include "names.h"
#include "schema.h"

#include <reflect/internal/json_reader.h>
#include <xg/reflect/dynamic_object.h>

#include <charconv>

namespace xg::internal {

Result<uint64_t> NumberOfKey(const TypeDesc& key, StringView name) {
    const bool isEnum = key.kind == Kind::Enum;
    if (const Enumerator* named = isEnum ? FindEnumerator(key, name) : nullptr) return uint64_t{named->value};

    const TypeDesc& integer = isEnum ? *key.element : key;
    Integer value{.negative = name.StartsWith("-")};
    const auto [end, error] = std::from_chars(name.begin() + value.negative, name.end(), value.magnitude);
    const bool isWhole = end == name.end() && error != std::errc::invalid_argument;
    if (isWhole && error == std::errc() && value.Fits(integer)) return value.Bits();
    const StringView shown = name.Slice(0, 40);
    if (isWhole) return Fail(Code::InvalidData, "the key {} is outside the range of {}", shown, NameOf(integer));
    if (!isEnum) return Fail(Code::InvalidData, "expected a whole number as the key, found \"{}\"", shown);

    std::vector<StringView> names;
    for (const Enumerator& enumerator : key.enumerators) names.push_back(enumerator.name);
    return Fail(Code::InvalidData, "{} has no \"{}\"{}", key.name, shown, Suggestion(name, names));
}

String NameOfKey(const TypeDesc& key, const void* value, PoolsId pools) {
    if (IsTextual(key.kind)) return TextOf(key, value, pools);
    if (key.kind != Kind::Enum) return ToString(LoadInteger(key, value));
    const Enumerator* named = FindEnumerator(key, LoadBits(*key.element, value));
    return named ? String(named->name) : NameOfKey(*key.element, value, pools);
}

bool SeenKeys::AddJson(const TypeDesc& key, StringView json, PoolsId pools) {
    const auto ignore = [](StringView) {};
    const auto readEntity = [&](StringView id, Entity* entity) {
        *entity = {entities.emplace(std::string(id), static_cast<uint32_t>(entities.size())).first->second, 1};
        return Code::Ok;
    };
    const bool isText = IsTextual(key.kind) && key.kind != Kind::Asset;
    DynamicObject value(isText ? *DescOf<String>() : key);
    JsonReader reader(json, {.pools = pools, .warn = ignore, .readEntity = readEntity});
    if (!reader.Read(value.Type(), value.Data())) return true;
    if (key.kind == Kind::Entity && !Load<Entity>(value.Data())) return true;
    return AddText(AsText(KeyBytes({key.size, isText ? 0 : key.size}, value.Data())));
}

} // namespace xg::internal
