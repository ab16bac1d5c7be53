// The keys of maps and sets in JSON.
#pragma once

#include <xg/reflect/keyed.h>

#include <map>
#include <set>
#include <string>

namespace xg::internal {

/// The sign-extended bits of an integer or enum that is the key of an object.
Result<uint64_t> NumberOfKey(const TypeDesc& key, StringView name);
/// The reverse, for any type that HasNamedKeys takes.
String NameOfKey(const TypeDesc& key, const void* value, PoolsId pools);

/// The keys that one map or set has had so far. They are compared by what they mean, so 1 is the same as 1.0.
class SeenKeys {
public:
    /// Each is false for a key that came before.
    bool AddText(StringView text) { return keys.emplace(text).second; }
    bool AddNumber(uint64_t bits) { return AddText({reinterpret_cast<const char*>(&bits), sizeof(bits)}); }
    /// What is no valid key counts as new. So does a null entity, since every entity that is gone is written so.
    bool AddJson(const TypeDesc& key, StringView json, PoolsId pools);

private:
    std::set<std::string> keys;
    /// A scene gives each mention of an entity its own number, so entities are told apart by their ids.
    std::map<std::string, uint32_t> entities;
};

} // namespace xg::internal
