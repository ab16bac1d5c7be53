// What one scene file gives its entities: the base of a merge.
#pragma once

#include "../files/library.h"

#include <mutex>

namespace xg::scene {

/// Never changes, so any thread may read it.
class Content {
public:
    /// Of a node's digest, a save keeps this much.
    static constexpr size_t kDigestBytes = 3;

    struct Digests {
        uint64_t whole = 0;
        std::vector<uint32_t> ofNode;
    };

    Content(SharedBlueprint file, uint64_t revision) : blueprint(std::move(file)), typesRevision(revision) {}

    /// kNone also for a node that an override removed.
    uint32_t Find(Key key) const;
    /// The components that a node is made with. Those of a group are the same.
    std::vector<const TypeInfo*> TypesOf(uint32_t node) const;
    /// These tell whether a later version of the file, or of its types' defaults, means anything else.
    const Digests& GetDigests() const;

    const SharedBlueprint blueprint;
    const uint64_t typesRevision; ///< of the registry, when the file was read

private:
    mutable std::once_flag digested;
    mutable Digests digests;
};

using SharedContent = std::shared_ptr<const Content>;

/// One load of a scene, or one spawned instance of a prefab.
struct Placement {
    const Content* content = nullptr;
    SceneId scene;
    bool isInstance = false;
    Span<const Entity> entities; ///< by node; if there are none, every reference is null

    /// Writes a component as loading or spawning would. False when the node has none of that type.
    bool Write(uint32_t node, const TypeInfo& type, void* to, PoolsId pools) const;
};

} // namespace xg::scene
