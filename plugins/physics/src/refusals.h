#pragma once

#include <xg/base/ids.h>
#include <xg/base/log.h>

#include <map>
#include <set>

namespace xg::physics {

struct ByIndex {
    bool operator()(Entity a, Entity b) const {
        return std::pair(a.index, a.generation) < std::pair(b.index, b.generation);
    }
};

/// The entities that ask for a body and have none, so that each is tried again as soon as it could succeed. A restored
/// game tries them all, so this need not be saved.
class Refusals {
public:
    /// Logs the reason, unless it is the one that this entity was given last.
    void Note(Entity entity, const Error& why, bool usesAssets, bool hasParts) {
        String& known = reasons[entity];
        if (known != why.message) LogError("entity {} has no body: {}", entity, why.message);
        known = why.message;
        if (why.code == Code::LimitExceeded) needRoom.insert(entity);
        if (usesAssets) useAssets.insert(entity);
        if (hasParts && why.code != Code::LimitExceeded) haveParts.insert(entity);
    }
    /// For one that is about to be tried again.
    void Reconsider(Entity entity) {
        needRoom.erase(entity);
        useAssets.erase(entity);
        haveParts.erase(entity);
    }
    void Forget(Entity entity) {
        Reconsider(entity);
        reasons.erase(entity);
    }

    std::map<Entity, String, ByIndex> reasons;
    std::set<Entity, ByIndex> needRoom;
    std::set<Entity, ByIndex> useAssets;
    std::set<Entity, ByIndex> haveParts; ///< the part at fault may leave, and nothing then leads from it to them
};

} // namespace xg::physics
