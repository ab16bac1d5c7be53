#include <scene/internal/entity_index.h>
#include <xg/ecs/differences.h>

#include <algorithm>

namespace xg::scene {
namespace {

using ecs::internal::World;
using ecs::internal::Worlds;

/// Not xg_ecs_resource_find, which would have an ECS system declare what only the index uses.
void* ResourceOf(const World& world, const TypeInfo& type) {
    const uint32_t* place = world.resourceByKey.Find(type.key);
    return place ? world.resources[*place].object : nullptr;
}

PoolsId PoolsOf(const World& world) {
    const auto* pools = static_cast<const Pools*>(ResourceOf(world, TypeOf<Pools>()));
    return pools ? pools->Id() : PoolsId();
}

uint64_t PlaceInQueries(const World& world, Entity entity) {
    const ecs::internal::Record& record = *world.Find(entity);
    return uint64_t{record.archetype} << 32 | record.row;
}

/// Looks at the first rows of a query, and gives those with the key to `found` until that returns false.
Code Scan(const World& world, const EntityIndex::Kind& kind, uint64_t key, size_t rows,
          FunctionRef<bool(Entity)> found) {
    ecs::QueryId query{};
    Span<const ecs::Block> blocks;
    XG_TRY(xg_ecs_query_shared(world.id, {{&kind.component, ecs::Use::Read}}, &query));
    XG_TRY(xg_ecs_query_begin(query, &blocks));
    const PoolsId pools = PoolsOf(world);
    for (const ecs::Block& block : blocks) {
        for (size_t row = 0; row < block.count && rows > 0; ++row) {
            bool hasKey = false;
            const void* value = static_cast<const uint8_t*>(block.columns[0]) + row * kind.component.size;
            kind.keysOf(value, pools, [&](uint64_t own) { hasKey |= own == key; });
            rows = hasKey && !found(block.entities[row]) ? 0 : rows - 1;
        }
    }
    xg_ecs_query_end(query);
    return Code::Ok;
}

} // namespace

uint64_t EntityIndex::KeyOfText(PoolsId pools, Text text) {
    size_t length = 0;
    const char* first = xg_pools_read_text(pools, text, &length);
    return HashName({first, length});
}

Result<const EntityIndex*> EntityIndex::Current(World& world, const Kind& kind, bool mayCreate) {
    const ecs::internal::Component* component = world.FindComponent(kind.component.key);
    auto* index = static_cast<EntityIndex*>(ResourceOf(world, kind.tag));
    if ((component && world.IsBeingWritten(*component)) || (!index && !mayCreate)) return nullptr;
    if (!index) {
        std::unique_ptr<EntityIndex> made(index = new EntityIndex(world, kind));
        ecs::ChangeCallback follow = [index](const ecs::Changes& changes) { index->Apply(changes); };
        const ecs::Events events = ecs::Events::All | ecs::kOnlyDifferences;
        XG_TRY(xg_ecs_observer_create(world.id, &kind.component, events, &follow, &index->observer));
        XG_TRY(xg_ecs_resource_insert(world.id, &kind.tag, made.release(),
                                      [](void* self) { delete static_cast<EntityIndex*>(self); }));
    }
    ecs::Changes changes;
    XG_TRY(xg_ecs_observer_poll(index->observer, &changes));
    index->Apply(changes);
    return index;
}

void EntityIndex::Apply(const ecs::Changes& changes) {
    for (const Entity entity : changes.removed) Remove(entity.index);
    const PoolsId pools = PoolsOf(world);
    for (const Span<const Entity>& written : {changes.added, changes.changed}) {
        for (const Entity entity : written) {
            Remove(entity.index);
            if (const void* value = xg_ecs_read(world.id, entity, &kind.component))
                kind.keysOf(value, pools, [&](uint64_t key) { Add(key, entity); });
        }
    }
}

void EntityIndex::Add(uint64_t key, Entity entity) {
    if (firstOfEntity.size() <= entity.index) firstOfEntity.resize(world.recordCount, kNone);
    if (firstUnused == kNone) {
        firstUnused = static_cast<uint32_t>(links.size());
        links.push_back({.nextOfEntity = kNone});
    }
    const uint32_t added = std::exchange(firstUnused, links[firstUnused].nextOfEntity);
    Chain& chain = chains[key];
    links[added] = {key, entity, chain.first, kNone, std::exchange(firstOfEntity[entity.index], added)};
    if (chain.first != kNone) links[chain.first].previous = added;
    chain = {added, chain.length + 1};
}

void EntityIndex::Remove(uint32_t entityIndex) {
    while (entityIndex < firstOfEntity.size() && firstOfEntity[entityIndex] != kNone) {
        const uint32_t removed = firstOfEntity[entityIndex];
        Link& link = links[removed];
        Chain& chain = chains[link.key];
        (link.previous == kNone ? chain.first : links[link.previous].next) = link.next;
        if (link.next != kNone) links[link.next].previous = link.previous;
        if (--chain.length == 0) chains.erase(link.key);
        firstOfEntity[entityIndex] = std::exchange(link.nextOfEntity, firstUnused);
        firstUnused = removed;
    }
}

EntityIndex::Chain EntityIndex::ChainOf(uint64_t key) const {
    const auto found = chains.find(key);
    return found == chains.end() ? Chain() : found->second;
}

Result<Entity> EntityIndex::FindFirst(ecs::WorldId id, const Kind& kind, uint64_t key) {
    Entity first;
    XG_TRY(Worlds::With(id, [&](World& world) -> Code {
        const std::lock_guard lock(world.cacheMutex);
        XG_TRY_ASSIGN(const EntityIndex* index, Current(world, kind, true));
        const auto take = [&](Entity entity) {
            first = entity;
            return false;
        };
        if (!index) return Scan(world, kind, key, SIZE_MAX, take);

        // When many have the key, one of them is likely to be among the first rows.
        const Chain chain = index->ChainOf(key);
        if (chain.length > 1) XG_TRY(Scan(world, kind, key, chain.length, take));
        if (first) return Code::Ok;
        for (uint32_t at = chain.first; at != kNone; at = index->links[at].next) {
            const Entity entity = index->links[at].entity;
            if (!first || PlaceInQueries(world, entity) < PlaceInQueries(world, first)) first = entity;
        }
        return Code::Ok;
    }));
    return first;
}

Result<std::vector<Entity>> EntityIndex::FindAll(ecs::WorldId id, const Kind& kind, uint64_t key) {
    std::vector<Entity> all;
    XG_TRY(Worlds::With(id, [&](World& world) -> Code {
        const std::lock_guard lock(world.cacheMutex);
        XG_TRY_ASSIGN(const EntityIndex* index, Current(world, kind, true));
        const auto take = [&](Entity entity) {
            all.push_back(entity);
            return true;
        };
        if (!index) return Scan(world, kind, key, SIZE_MAX, take);

        for (uint32_t at = index->ChainOf(key).first; at != kNone; at = index->links[at].next)
            take(index->links[at].entity);
        std::ranges::sort(all, {}, [&](Entity entity) { return PlaceInQueries(world, entity); });
        all.erase(std::unique(all.begin(), all.end()), all.end()); // an entity may have one key twice
        return Code::Ok;
    }));
    return all;
}

void EntityIndex::CatchUp(ecs::WorldId id, const Kind& kind) {
    Worlds::With(id, [&](World& world) {
        const std::lock_guard lock(world.cacheMutex);
        if (!world.IsDeferring()) (void)Current(world, kind, false);
    });
}

} // namespace xg::scene
