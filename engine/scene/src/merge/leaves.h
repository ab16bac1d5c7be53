// The units of a merge. A struct merges field by field; a vector, a rotation or a list is one value.
#pragma once

#include <xg/reflect/pools.h>

#include <set>
#include <string>
#include <vector>

namespace xg::scene {

struct Leaf {
    std::string path; ///< such as "now.speed"; empty for a type that is one value
    const TypeDesc* type = nullptr;
    uint32_t offset = 0;
    bool isPlain = false; ///< its bytes are its value, in any world

    void* In(void* object) const { return static_cast<uint8_t*>(object) + offset; }
    const void* In(const void* object) const { return static_cast<const uint8_t*>(object) + offset; }
    bool IsSameIn(const void* one, const void* other, PoolsId pools) const;
};

/// None for a type that is not reflected or is transient.
std::vector<Leaf> LeavesOf(const TypeInfo& type);

/// Where a stored path leads now, following former names. Its type is null when that field is gone or transient.
/// `storedPaths` are all that the type had: a former name is ignored if the present one is among them.
Leaf FindLeaf(const TypeInfo& type, StringView path, const std::set<std::string_view>& storedPaths);

} // namespace xg::scene
