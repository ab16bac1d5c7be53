// The state of a world, and its structural changes in their immediate form.
#pragma once

#include <base/internal/handles.h>
#include <ecs/internal/archetype.h>
#include <ecs/internal/commands.h>

#include <mutex>

namespace xg::ecs::internal {

/// Where an entity is. A free record keeps its next generation, and the next free index in `row`.
struct Record {
    static constexpr uint32_t kFree = UINT32_MAX, kReserved = UINT32_MAX - 1;

    uint32_t generation;
    uint32_t archetype;
    uint32_t row;
};

struct Resource {
    const Component* component;
    void* object;
    void (*destroy)(void*);
};

struct World {
    static constexpr uint32_t kNoIndex = UINT32_MAX;
    static constexpr uint32_t kEntityLimit = 1u << 30;

    World();
    ~World();

    // Types and archetypes.

    /// Fails when the name is already known with another size or alignment.
    Result<Component*> Register(const TypeInfo& type);
    Component* FindComponent(uint64_t key) const;
    /// The components are distinct, in any order.
    Archetype& ArchetypeFor(std::vector<Component*> members);

    /// The archetype for a list of types, and its columns in the order of that list.
    struct Bundle {
        Archetype* archetype = nullptr;
        std::vector<Column*> columns;
    };
    /// These two return null on failure, with the reason in xg_error_message().
    XG_INLINE const Bundle* BundleFor(Types types) {
        uint64_t key = kEmptyKey;
        for (const TypeInfo* type : types) key = ExtendKey(key, type->key + type->size);
        const Bundle* found = bundles.Find(key);
        return found ? found : NewBundle(key, types);
    }
    XG_INLINE const Archetype::Edge* EdgeFor(Archetype& from, const TypeInfo& type) {
        const Archetype::Edge* found = from.edges.Find(type.key);
        return found && found->column->size == type.size ? found : NewEdge(from, type);
    }

    // Entities.

    Record* Records() const { return records.Data<Record>(); }
    /// Null unless the entity is alive.
    XG_INLINE Record* Find(Entity entity) const {
        if (entity.index >= recordCount) return nullptr;
        Record& record = Records()[entity.index];
        return record.generation == entity.generation && record.archetype < Record::kReserved ? &record : nullptr;
    }
    void ReserveRecords(size_t count);
    /// Names an entity that does not exist yet.
    XG_INLINE Entity Reserve() {
        if (firstFree == kNoIndex) {
            if ((recordCount + size_t{1}) * sizeof(Record) > records.Capacity()) ReserveRecords(recordCount + 1);
            Records()[recordCount] = {1, Record::kReserved, 0};
            return {recordCount++, 1};
        }
        Record& record = Records()[firstFree];
        record.archetype = Record::kReserved;
        return {std::exchange(firstFree, record.row), record.generation};
    }
    XG_INLINE void Release(uint32_t index) {
        Record& record = Records()[index];
        record.archetype = Record::kFree;
        if (++record.generation < kProvisionalGeneration) record.row = std::exchange(firstFree, index); // else retired
    }

    /// These three add rows at the end of the bundle's archetype, whose values the caller then fills.
    XG_INLINE Entity Create(const Bundle& bundle) {
        Archetype& archetype = *bundle.archetype;
        const Entity entity = Reserve();
        const uint32_t row = archetype.Append(1);
        archetype.Entities()[row] = entity;
        Records()[entity.index] = {entity.generation, archetype.index, row};
        Announce(archetype, row);
        return entity;
    }
    void CreateMany(const Bundle& bundle, uint32_t count);
    void Place(const Bundle& bundle, Span<const Entity> reserved);

    Code Destroy(Entity entity);
    Code Add(Entity entity, const TypeInfo& type, const void* value);
    Code Remove(Entity entity, const TypeInfo& type);
    Code AddToAll(Query& query, const TypeInfo& type, const void* value);
    Code RemoveFromAll(Query& query, const TypeInfo& type);
    void DestroyAll(Query& query);

    // Deferral.

    bool IsDeferring() const { return deferDepth.load(std::memory_order_relaxed) != 0; }
    void BeginDefer() { deferDepth.fetch_add(1, std::memory_order_acquire); }
    void EndDefer();
    /// Whether a running query may yet write the component. Its rows were stamped as it began, so no observer can tell.
    /// The caller holds cacheMutex.
    bool IsBeingWritten(const Component& component) const {
        return IsDeferring() && component.lastLentForWriting == deferralsEnded;
    }
    /// The running job's buffer, or else the world's own.
    CommandBuffer& CurrentCommands();
    /// Each job records its structural changes apart, and they are applied in job order. An entity that a job creates
    /// has a provisional name, good only for further changes in that job. Returns the first job's failure.
    Code RunJobs(uint32_t count, FunctionRef<Code(uint32_t)> job);

    // Change tracking.

    void Watch(Component& component);
    void Unwatch(Component& component);
    /// Tell observers that rows gained or lost one component, or came or went with all of theirs.
    void Report(const Component& component, Span<const Entity> changed, Events event) {
        if (!component.observers.empty()) [[unlikely]]
            Log(component, changed, event);
    }
    void Report(const Archetype& archetype, uint32_t first, uint32_t count, Events event) {
        if (!observers.empty()) [[unlikely]]
            Log(archetype, first, count, event);
    }

    // Restoring, when nothing is being deferred.

    /// Empties the world and leaves exactly these archetypes, in this order, with their memory. The caller then appends
    /// rows, and sets the records, recordCount and firstFree.
    void BeginRestore(Span<Archetype* const> order);
    /// Reports everything as added.
    void EndRestore();
    /// The other way to restore, which tells the observers that ask for it only of what differs. It leaves exactly
    /// these archetypes with these rows. The caller then sets the values, and marks those that it changes in
    /// `keptRows`.
    struct RestoredRows {
        Archetype* archetype = nullptr;
        Span<const Entity> entities;
        bool isKnownToBeSame = false;
        uint32_t keptRows = 0; ///< set here: how many rows had values before
    };
    /// `newRecords` may be the world's own.
    void RestoreRows(Span<RestoredRows> tables, Span<const Record> newRecords, uint32_t newFirstFree);
    /// Before code unloads: empties the world, destroys the resources that need that code, and forgets its types.
    /// `isLeaving` is asked about functions and TypeDescs.
    void ForgetTypes(FunctionRef<bool(const void* address)> isLeaving);

    WorldId id{};
    Buffer records;
    uint32_t recordCount = 0;
    uint32_t firstFree = kNoIndex;
    /// In iteration order, which is simulated state: empty ones count, and a snapshot must restore it.
    std::vector<std::unique_ptr<Archetype>> archetypes;
    std::vector<std::unique_ptr<Component>> components; ///< the first is Entity itself
    std::vector<Resource> resources;                    ///< in order of creation
    std::vector<Observer*> observers;                   ///< in order of creation
    Executor executor;

    uint64_t rowsVersion = 0;  ///< changes when any row comes, goes or moves
    uint64_t orderVersion = 0; ///< changes when archetypes swap places
    uint64_t restoreCount = 0;
    uint64_t revivals = 0;                    ///< entities that RestoreRows has brought back
    std::atomic<uint64_t> deferralsEnded = 0; ///< outermost ones
    uint64_t typesVersion = 0;                ///< changes when a type is forgotten, or takes a forgotten one's place
    uint32_t accessCheckers = 0;
    bool notifying = false;
    size_t nextToNotify = 0;

    /// Guards what readers on several threads may still fill in: types, resources and query caches.
    std::recursive_mutex cacheMutex;
    KeyMap<uint32_t> resourceByKey;
    KeyMap<QueryId> sharedQueryByKey;
    std::vector<QueryId> sharedQueries;

private:
    /// The rows from `first` on are new.
    void Announce(Archetype& archetype, uint32_t first) {
        ++rowsVersion;
        if (watchedComponents) [[unlikely]]
            for (Column& column : archetype.dataColumns) column.MarkWritten(first, archetype.count);
        Report(archetype, first, archetype.count - first, Events::Added);
    }
    const Bundle* NewBundle(uint64_t key, Types types);
    const Archetype::Edge* NewEdge(Archetype& from, const TypeInfo& type);
    /// Removes a row, filling its place with the last. With an edge, its values first go to `targetRow` there.
    void TakeRow(Archetype& from, uint32_t row, const Archetype::Edge* edge, uint32_t targetRow);
    uint32_t MoveRow(Entity entity, Record& record, Archetype& from, const Archetype::Edge& edge);
    uint32_t MoveAllRows(Archetype& from, const Archetype::Edge& edge);
    /// Leaves exactly these archetypes, in this order.
    void SetOrder(Span<Archetype* const> order);
    void LogLeavers(Span<const RestoredRows> tables, Span<const Record> newRecords);
    void LogComers(const RestoredRows& table);
    /// The first is for the observers that do not ask only for differences, and the second for those that do.
    void LogEverything(Events event);
    static void LogDifference(const Component& component, Entity entity, Events event);
    void Log(const Component& component, Span<const Entity> changed, Events event);
    void Log(const Archetype& archetype, uint32_t first, uint32_t count, Events event);

    KeyMap<Component*> componentByKey;
    KeyMap<Archetype*> archetypeByKey;
    KeyMap<Bundle> bundles;
    std::vector<Archetype*> restoredOrder; ///< kept for its memory
    uint32_t watchedComponents = 0;
    std::atomic<uint32_t> deferDepth = 0;
    CommandBuffer commands{*this, 0};
};

using Worlds = xg::internal::Handles<WorldId, World>;

} // namespace xg::ecs::internal
