// An index over the Parent components of one world. It holds no state of its own: it follows the ECS's events, so it
// keeps in step through a load or a restore.
#pragma once

#include <ecs/internal/world.h>
#include <xg/ecs/differences.h>
#include <xg/ecs/observer.h>
#include <xg/scene/transforms.h>

namespace xg::scene {

/// The body of a C function here: calls work(State&) on the world's resource of that type.
template <class State, class Work>
Code WithResource(ecs::WorldId id, Work&& work) {
    return ecs::internal::Worlds::With(id, [&](auto&) { return work(ecs::World(id).Get<State>()); });
}

/// Entities are named by their index.
class Hierarchy {
public:
    static constexpr uint32_t kNone = UINT32_MAX;

    explicit Hierarchy(ecs::World& world);

    /// Catches up with the world. A Parent that was written so as to close a cycle is put back, and logged.
    void Sync();

    Code SetParent(Entity child, Entity parent, Keep keep);
    Code GetChildren(Entity parent, Array<Entity>& children);
    Code DestroyRecursive(Entity root);
    Code ComputeWorldMatrix(Entity entity, Mat4& matrix);

    /// Syncs, then renews the depths. Returns the entities whose parent changed since the last call, which may be dead.
    Span<const uint32_t> TakeMoved();

    struct Node {
        uint32_t parent = kNone;
        uint32_t firstChild = kNone;
        uint32_t depth = 0; ///< right only after TakeMoved
    };
    const Node* Nodes() const { return nodes.data(); }

    template <class Visit>
    void ForEachChild(uint32_t index, Visit&& visit) const {
        for (uint32_t child = nodes[index].firstChild; child != kNone; child = links[child].nextSibling) visit(child);
    }

private:
    struct Links {
        uint32_t nextSibling = kNone;
        uint32_t previousSibling = kNone;
        bool moved = false;
    };
    struct Request {
        Entity child;
        uint32_t formerParent;
    };

    Code SyncFor(Entity entity);
    Entity EntityAt(uint32_t index) const { return {index, world.Records()[index].generation}; }
    void Detach(uint32_t child);
    void Attach(uint32_t child, uint32_t parent);
    void NoticeRevivedParents();
    void NoteMoved(uint32_t index);
    void Resolve(const Request& request);
    uint32_t NextInSubtree(uint32_t index, uint32_t root) const;
    bool IsInSubtree(uint32_t index, uint32_t root) const;
    Mat4 WorldMatrixAt(uint32_t index) const;
    void RenewDepths();

    ecs::internal::World& world;
    ecs::Entities entities;
    ecs::Observer<Parent> parents;
    ecs::Listener deaths;
    uint64_t revivals = 0;

    std::vector<Node> nodes;
    std::vector<Links> links;
    std::vector<uint32_t> moved, taken, scratch;
    std::vector<Request> requests;
    std::vector<Entity> waiting; ///< children whose parent's creation is still deferred
};

} // namespace xg::scene
