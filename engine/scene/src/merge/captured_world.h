#pragma once

#include "content.h"

#include <scene/internal/world_merge.h>

namespace xg::scene {

/// Where an entity came from.
struct Origin {
    const Content* content = nullptr; ///< null for one that play made
    SceneId scene;
    Entity root; ///< of a spawned instance; null in a scene
    uint32_t node = kNone;
};

/// Gives an entity's component, or null.
using ComponentFinder = FunctionRef<const void*(Entity entity, const TypeInfo& type)>;

struct CapturedWorld {
    /// Two entities give the same answer if the game has copied a SceneMember.
    Origin OriginOf(Entity entity, ComponentFinder find, PoolsId pools) const;

    std::map<uint32_t, SharedContent> scenes; ///< by id; the loads of one file share theirs
    std::map<std::string, SharedContent, std::less<>> prefabs;
    std::map<uint64_t, TypeInfo> types; ///< by key, and without their names
    /// For each type's key and the place of a leaf in it, the entities in which that leaf is driven.
    std::map<std::pair<uint64_t, size_t>, std::vector<Entity>> driven;
    Array<uint8_t> resources;
};

} // namespace xg::scene
