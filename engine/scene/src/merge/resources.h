// A world's reflected resources, whose content is the defaults of their types.
#pragma once

#include "report.h"

#include <ecs/internal/world.h>

#include <set>

namespace xg::scene {

/// For each resource: its name, a digest of its defaults, and each leaf with its type and value if that has changed.
Result<> EncodeResources(const ecs::internal::World& world, Array<uint8_t>& out);

class ResourceMerge {
public:
    /// False when the bytes, which must outlive it, are malformed.
    bool Decode(Bytes encoded);
    /// Finds the types. Returns whether any has other defaults now.
    bool Plan(const ecs::internal::World& world, TypeRegistryId types, Report& report);
    /// Resources keep their addresses. One that was not stored returns to its defaults.
    void Commit(ecs::internal::World& world, const internal::Replacements& replace, Report& report) const;

private:
    struct Value {
        StringView path;
        Bytes type, packed;
    };
    struct Stored {
        StringView name;
        uint64_t defaults = 0;
        std::set<std::string_view> paths;
        std::vector<Value> changed;
        const TypeInfo* type = nullptr;
    };

    std::vector<Stored> resources;
};

} // namespace xg::scene
