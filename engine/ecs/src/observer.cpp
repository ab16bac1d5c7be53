#include "access.h"
#include "query.h"

#include <xg/ecs/differences.h>
#include <xg/ecs/observer_state.h>

#include <algorithm>

namespace xg::ecs::internal {

struct Observer {
    void Note(Span<const Entity> entities, Events event) {
        for (const Entity entity : entities)
            log.push_back({uint64_t{entity.index} << 32 | log.size(), entity.generation, event == Events::Added});
    }

    bool WatchesValues() const {
        return HasAny(events, Events::Changed) && component->index != 0 && component->type.size;
    }

    Changes Poll(const World& world) {
        SettleLog();
        changed.clear();
        if (WatchesValues()) FindChanged(world);
        if (!HasAny(events, Events::Added)) added.clear();
        if (!HasAny(events, Events::Removed)) removed.clear();
        return {removed, added, changed};
    }

    void ListKnown(const World& world, Array<Entity>& known) {
        if (!HasAny(events, Events::Removed)) return;
        std::vector<Entry> unheard = log;
        SettleLog();
        log = std::move(unheard);
        const size_t first = known.size();
        known.Append(removed);
        holders.Match(world);
        for (const Archetype* archetype : holders.matches)
            for (const Entity entity : Span<const Entity>(archetype->Entities(), archetype->count))
                if (!std::ranges::binary_search(added, entity.index, {}, &Entity::index)) known.Push(entity);
        std::ranges::sort(known.begin() + first, known.end(), {}, &Entity::index);
    }

    WorldId worldId{};
    Component* component = nullptr;
    Events events{};
    std::shared_ptr<ChangeCallback> callback; ///< shared, so that it survives destroying its own observer
    Query holders;
    uint32_t lastPoll = 0;

private:
    /// A gain or a loss. The key sorts by entity index, then by time.
    struct Entry {
        uint64_t key;
        uint32_t generation;
        bool gained;

        Entity GetEntity() const { return {static_cast<uint32_t>(key >> 32), generation}; }
    };

    /// One entity at a time holds an index, so only an index's first and last entries matter.
    void SettleLog() {
        added.clear();
        removed.clear();
        if (!std::ranges::is_sorted(log, {}, &Entry::key)) std::ranges::sort(log, {}, &Entry::key);
        for (size_t at = 0; at < log.size(); ++at) {
            const Entity entity = log[at].GetEntity();
            const bool isFirst = at == 0 || log[at - 1].GetEntity().index != entity.index;
            const bool isLast = at + 1 == log.size() || log[at + 1].GetEntity().index != entity.index;
            if (isFirst && !log[at].gained) removed.push_back(entity);
            if (isLast && log[at].gained) added.push_back(entity);
        }
        log.clear();
    }

    void FindChanged(const World& world) {
        holders.Match(world);
        for (const Archetype* archetype : holders.matches) {
            const ChangedSince column{archetype->Find(component->type.key)->stamps.get(), lastPoll};
            VisitChangedRuns({&column, 1}, archetype->count, [&](uint32_t first, uint32_t last) {
                changed.insert(changed.end(), archetype->Entities() + first, archetype->Entities() + last);
            });
        }
        if (!added.empty())
            std::erase_if(changed, [&](Entity entity) {
                return std::ranges::binary_search(added, entity.index, {}, &Entity::index);
            });
        lastPoll = component->clock.fetch_add(1);
    }

    std::vector<Entry> log;
    std::vector<Entity> removed, added, changed;
};

using Observers = xg::internal::Handles<ObserverId, Observer>;

void World::Log(const Component& component, Span<const Entity> changed, Events event) {
    for (Observer* observer : component.observers) observer->Note(changed, event);
}

void World::Log(const Archetype& archetype, uint32_t first, uint32_t count, Events event) {
    const Span<const Entity> rows(archetype.Entities() + first, count);
    Log(*components[0], rows, event);
    for (const Column& column : archetype.columns) Log(*column.component, rows, event);
}

void World::LogEverything(Events event) {
    for (Observer* observer : observers) {
        if (HasAny(observer->events, kOnlyDifferences)) continue;
        observer->holders.Match(*this);
        for (const Archetype* archetype : observer->holders.matches)
            observer->Note({archetype->Entities(), archetype->count}, event);
    }
}

void World::LogDifference(const Component& component, Entity entity, Events event) {
    for (Observer* observer : component.observers)
        if (HasAny(observer->events, kOnlyDifferences)) observer->Note({&entity, 1}, event);
}

} // namespace xg::ecs::internal

using namespace xg;
using namespace xg::ecs::internal;
using xg::ecs::ObserverId;

Code xg_ecs_observer_create(ecs::WorldId worldId, const TypeInfo* type, ecs::Events events,
                            ecs::ChangeCallback* callback, ObserverId* id) {
    return Worlds::With(worldId, [&](World& world) -> Code {
        const std::lock_guard lock(world.cacheMutex);
        XG_TRY_ASSIGN(Component * component, world.Register(*type));
        *id = Observers::Adopt(std::make_unique<Observer>());
        Observer& observer = *Observers::Find(*id);
        observer.worldId = worldId;
        observer.component = component;
        observer.events = events;
        if (callback && *callback) observer.callback = std::make_shared<ecs::ChangeCallback>(std::move(*callback));
        observer.holders.conditions.push_back({component, ecs::Use::Read});
        observer.holders.Match(world);
        for (const Archetype* archetype : observer.holders.matches)
            observer.Note({archetype->Entities(), archetype->count}, ecs::Events::Added);
        if (observer.WatchesValues()) world.Watch(*component);
        observer.lastPoll = component->clock.fetch_add(1);
        component->observers.push_back(&observer);
        world.observers.push_back(&observer);
        return Code::Ok;
    });
}

void xg_ecs_observer_destroy(ObserverId id) {
    const auto observer = Observers::Take(id);
    World* world = observer ? Worlds::Find(observer->worldId) : nullptr;
    if (!world) return;
    const std::lock_guard lock(world->cacheMutex);
    if (observer->WatchesValues()) world->Unwatch(*observer->component);
    std::erase(observer->component->observers, observer.get());
    const auto at = std::ranges::find(world->observers, observer.get());
    if (static_cast<size_t>(at - world->observers.begin()) < world->nextToNotify) --world->nextToNotify;
    world->observers.erase(at);
}

Code xg_ecs_observer_poll(ObserverId id, ecs::Changes* changes) {
    return Observers::With(id, [&](Observer& observer) {
        return Worlds::With(observer.worldId, [&](const World& world) {
            if (observer.WatchesValues()) CheckAccess(world, observer.component->type, Touch::ReadComponent);
            *changes = observer.Poll(world);
        });
    });
}

Code xg_ecs_observer_known(ObserverId id, Array<Entity>* entities) {
    return Observers::With(id, [&](Observer& observer) {
        return Worlds::With(observer.worldId, [&](const World& world) { observer.ListKnown(world, *entities); });
    });
}

Code xg_ecs_notify(ecs::WorldId id) {
    return Worlds::With(id, [](World& world) -> Code {
        if (JobScope::Current(world))
            return Fail(Code::InvalidState, "observers cannot be notified from a parallel job");
        // An observer called this. The call that is already running will deliver the new events.
        if (std::exchange(world.notifying, true)) return Code::Ok;
        Error firstFailure;
        for (world.nextToNotify = 0; world.nextToNotify < world.observers.size();) {
            Observer& observer = *world.observers[world.nextToNotify++];
            const auto callback = observer.callback;
            if (!callback) continue;
            const Component& component = *observer.component;
            const ecs::Changes changes = observer.Poll(world);
            if (changes.empty()) continue;
            const Code code = Guard([&] { (*callback)(changes); });
            if (code != Code::Ok && firstFailure.code == Code::Ok)
                firstFailure = Fail(code, "an observer of {}: {}", component.name, xg_error_message());
        }
        world.notifying = false;
        return firstFailure;
    });
}
