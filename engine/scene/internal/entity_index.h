// Finds entities by something in one of their components, without visiting the others.
#pragma once

#include <ecs/internal/world.h>
#include <xg/reflect/pools.h>

#include <unordered_map>
#include <vector>

namespace xg::scene {

/// It holds no state of its own: it follows the ECS's events, as a resource that the first search makes.
class EntityIndex {
public:
    using NoteKey = FunctionRef<void(uint64_t key)>;
    using KeysOf = void (*)(const void* component, PoolsId pools, NoteKey note);

    struct Kind {
        /// A type that stands for this index among the world's resources.
        const TypeInfo& tag;
        const TypeInfo& component;
        KeysOf keysOf;
    };

    /// The HashName of what it says.
    static uint64_t KeyOfText(PoolsId pools, Text text);

    /// The first entity with the key, in the order of a query; or null.
    static Result<Entity> FindFirst(ecs::WorldId world, const Kind& kind, uint64_t key);
    /// All of them, in that order.
    static Result<std::vector<Entity>> FindAll(ecs::WorldId world, const Kind& kind, uint64_t key);
    /// Keeps events from piling up in a world that is never notified. It makes no index.
    static void CatchUp(ecs::WorldId world, const Kind& kind);

    EntityIndex(const EntityIndex&) = delete;
    EntityIndex& operator=(const EntityIndex&) = delete;
    ~EntityIndex() { xg_ecs_observer_destroy(observer); }

private:
    static constexpr uint32_t kNone = UINT32_MAX;

    /// One key of one entity.
    struct Link {
        uint64_t key;
        Entity entity;
        uint32_t next, previous; ///< with the same key
        uint32_t nextOfEntity;   ///< or the next unused link
    };
    struct Chain {
        uint32_t first = kNone, length = 0;
    };

    EntityIndex(ecs::internal::World& home, const Kind& what) : world(home), kind(what) {}

    /// Up to date; or null while a query is writing the component, when only a scan is right.
    static Result<const EntityIndex*> Current(ecs::internal::World& world, const Kind& kind, bool mayCreate);
    void Apply(const ecs::Changes& changes);
    void Add(uint64_t key, Entity entity);
    void Remove(uint32_t entityIndex);
    Chain ChainOf(uint64_t key) const;

    ecs::internal::World& world;
    Kind kind;
    ecs::ObserverId observer{};
    std::unordered_map<uint64_t, Chain> chains;
    std::vector<Link> links;
    std::vector<uint32_t> firstOfEntity;
    uint32_t firstUnused = kNone;
};

} // namespace xg::scene
