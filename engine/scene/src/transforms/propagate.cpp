// Finds the dirty rows, and sweeps them in memory order: first the roots, then the rest. That does nearly all of them,
// as parents tend to be made before their children. Those whose parent was not ready follow, a depth at a time.
#include "compose.h"
#include "hierarchy.h"

#include <xg/tasks/profile.h>
#include <xg/tasks/worker_pool.h>

#include <algorithm>
#include <numeric>

namespace xg::scene {

using ecs::internal::Column;
using ecs::internal::Stamps;

class Propagator {
public:
    explicit Propagator(ecs::World& owner)
        : world(*ecs::internal::Worlds::Find(owner.Id())), hierarchy(owner.Get<Hierarchy>()),
          transformType(**world.Register(TypeOf<Transform>())),
          lostLocal(owner, ecs::Events::Removed | ecs::kOnlyDifferences),
          gainedWorld(owner, ecs::Events::Added | ecs::kOnlyDifferences) {
        // A snapshot may be from before an update, and differ only in what that update wrote.
        (*world.Register(TypeOf<WorldTransform>()))->source = &transformType;
        world.Watch(transformType);
        lastLook = transformType.clock++; // existing entities are reported by gainedWorld instead
    }

    Code Update() {
        XG_ZONE("Update transforms");
        if (world.IsDeferring()) return Fail(Code::InvalidState, "transforms cannot be updated inside a query");
        ecs::Entities(world.id).AddToAll<ecs::With<Transform>, ecs::Without<WorldTransform>>(WorldTransform{});
        const Span<const uint32_t> moved = hierarchy.TakeMoved();
        const Span<const Entity> lost = lostLocal.Poll().removed, gained = gainedWorld.Poll().added;
        since = std::exchange(lastLook, transformType.clock++);
        nodes = hierarchy.Nodes();

        if (nextTicket > kPending / 2) {
            tickets.clear();
            nextTicket = 1;
        }
        tickets.resize(world.recordCount);

        if (const uint32_t total = FindTables(); MarkWrittenRows() != total) {
            for (const uint32_t index : moved) Reach(index);
            for (const Entity entity : gained) Reach(entity.index);
            for (const Entity entity : lost)
                if (entity.index < world.recordCount) unexpanded.push_back(entity.index);
            ReachDescendants();
        }
        Sweep(false);
        Sweep(true);
        ComposeLevels();
        return Code::Ok;
    }

private:
    static constexpr uint32_t kPerJob = 4096;
    static constexpr uint32_t kPending = UINT32_MAX;
    static constexpr Mat4 kIdentity{};

    /// One archetype's part in an update.
    struct Table {
        const Entity* entities = nullptr;
        const Transform* locals = nullptr; ///< null, like the next three, when it has no transforms
        Mat4* worlds = nullptr;
        const Stamps* written = nullptr;
        Column* worldColumn = nullptr;
        uint32_t count = 0;
        bool hasParents = false;
        std::vector<uint32_t> dirtyRows;
    };

    struct Job {
        const Table* table;
        Span<const uint32_t> rows;
        bool leftSome = false;
    };

    /// Returns the number of transforms.
    uint32_t FindTables() {
        uint32_t total = 0;
        tables.resize(world.archetypes.size());
        for (const auto& archetype : world.archetypes) {
            Table& table = tables[archetype->index];
            table = {.dirtyRows = std::move(table.dirtyRows)};
            table.dirtyRows.clear();
            const Column* local = archetype->count ? archetype->Find(TypeOf<Transform>().key) : nullptr;
            if (!local) continue;
            table.entities = archetype->Entities();
            table.locals = local->values.Data<Transform>();
            table.written = local->stamps.get();
            table.worldColumn = archetype->Find(TypeOf<WorldTransform>().key);
            table.worlds = table.worldColumn->values.Data<Mat4>();
            table.hasParents = archetype->Find(TypeOf<Parent>().key) != nullptr;
            total += table.count = archetype->count;
        }
        return total;
    }

    /// Returns how many there were.
    uint32_t MarkWrittenRows() {
        size_t total = 0;
        for (Table& table : tables) {
            if (!table.locals || !table.written->AnyAfter(since)) continue;
            FindWrittenRows(*table.written, table.count, table.dirtyRows);
            for (const uint32_t row : table.dirtyRows) tickets[table.entities[row].index] = kPending;
            total += table.dirtyRows.size();
        }
        return static_cast<uint32_t>(total);
    }

    void FindWrittenRows(const Stamps& stamps, uint32_t count, std::vector<uint32_t>& rows) {
        constexpr uint32_t kGroup = Stamps::kGroup, kWholeGroup = (1u << kGroup) - 1;
        if (scratch.size() < count + kGroup) scratch.resize(count + kGroup);
        uint32_t* end = scratch.data();
        for (uint32_t firstGroup = 0; firstGroup * kGroup < count; firstGroup += kGroup) {
            for (uint32_t groups = stamps.GroupsAfter(firstGroup, since); groups != 0; groups &= groups - 1) {
                const uint32_t firstRow = (firstGroup + LowestSetBit(groups)) * kGroup;
                if (firstRow >= count) break;
                uint32_t mask = stamps.RowsAfter(firstRow, since);
                if (mask == kWholeGroup) {
                    std::iota(end, end + kGroup, firstRow);
                    end += kGroup;
                } else {
                    for (; mask != 0; mask &= mask - 1) *end++ = firstRow + LowestSetBit(mask);
                }
            }
        }
        while (end != scratch.data() && end[-1] >= count) --end; // removed rows leave their stamps behind
        rows.assign(scratch.data(), end);
    }

    /// Makes an entity dirty. False if it was already, or has no transform.
    bool Reach(uint32_t index) {
        if (index >= world.recordCount || tickets[index] == kPending) return false;
        const ecs::internal::Record& record = world.Records()[index];
        if (record.archetype >= tables.size() || !tables[record.archetype].locals) return false;
        tickets[index] = kPending;
        tables[record.archetype].dirtyRows.push_back(record.row);
        return true;
    }

    void ReachDescendants() {
        for (const Table& table : tables)
            for (const uint32_t row : table.dirtyRows)
                if (const uint32_t index = table.entities[row].index; nodes[index].firstChild != Hierarchy::kNone)
                    unexpanded.push_back(index);
        while (!unexpanded.empty()) {
            const uint32_t index = unexpanded.back();
            unexpanded.pop_back();
            hierarchy.ForEachChild(index, [&](uint32_t child) {
                if (Reach(child)) unexpanded.push_back(child);
            });
        }
    }

    static XG_INLINE const Mat4* WorldAt(const Table* tables, const ecs::internal::Record& record) {
        const Mat4* worlds = tables[record.archetype].worlds;
        return worlds ? worlds + record.row : &kIdentity;
    }

    void Sweep(bool withParents) {
        jobs.clear();
        for (const Table& table : tables) {
            if (table.dirtyRows.empty() || table.hasParents != withParents) continue;
            const Span<const uint32_t> rows = table.dirtyRows;
            if (rows.size() == table.count) {
                table.worldColumn->MarkWritten(0, table.count);
            } else {
                for (const uint32_t row : rows) table.worldColumn->MarkWritten(row);
            }
            for (size_t first = 0; first < rows.size(); first += kPerJob)
                jobs.push_back({&table, rows.Slice(first, kPerJob)});
        }

        size_t rowCount = 0;
        for (const Job& job : jobs) rowCount += job.rows.size();
        const bool inOrder = world.executor.threadCount == 1 || rowCount <= kPerJob;
        const uint32_t firstTicket = std::exchange(nextTicket, nextTicket + static_cast<uint32_t>(jobs.size()));
        (inOrder ? Executor() : world.executor).Run(static_cast<uint32_t>(jobs.size()), [&](uint32_t job) {
            RunJob(jobs[job], firstTicket + job, inOrder ? firstTicket + job : firstTicket);
        });
        for (const Job& job : jobs)
            if (job.leftSome) QueueLeftovers(job);
    }

    /// Composes each row whose parent is clean, or was done by this job or by one that is known to have ended.
    void RunJob(Job& job, uint32_t ticket, uint32_t firstUnfinished) {
        // Copied, or the compiler would read them again after every atomic access.
        const Entity* const entities = job.table->entities;
        const Transform* const locals = job.table->locals;
        Mat4* const worlds = job.table->worlds;
        const Hierarchy::Node* const links = job.table->hasParents ? nodes : nullptr;
        const ecs::internal::Record* const records = world.Records();
        const Table* const allTables = tables.data();
        uint32_t* const allTickets = tickets.data();

        Composition batch[32];
        Composition* next = batch;
        for (const uint32_t row : job.rows) {
            const uint32_t index = entities[row].index, parent = links ? links[index].parent : Hierarchy::kNone;
            const Mat4* above = &kIdentity;
            if (parent != Hierarchy::kNone) {
                const uint32_t parentTicket = std::atomic_ref(allTickets[parent]).load(std::memory_order_relaxed);
                if ((parentTicket >= firstUnfinished) & (parentTicket != ticket)) [[unlikely]] {
                    job.leftSome = true;
                    continue;
                }
                above = WorldAt(allTables, records[parent]);
            }
            std::atomic_ref(allTickets[index]).store(ticket, std::memory_order_relaxed);
            Prefetch(locals + row);
            Prefetch(worlds + row);
            *next++ = {locals + row, above, worlds + row};
            if (next == std::end(batch)) {
                Compose(batch);
                next = batch;
            }
        }
        Compose({batch, static_cast<size_t>(next - batch)});
    }

    void QueueLeftovers(const Job& job) {
        for (const uint32_t row : job.rows) {
            const uint32_t index = job.table->entities[row].index;
            if (tickets[index] != kPending) continue;
            tickets[index] = 0; // the sweeps are over
            const Hierarchy::Node node = nodes[index];
            if (node.depth >= levels.size()) levels.resize(node.depth + 1);
            if (levels[node.depth].empty()) usedLevels.push_back(node.depth);
            levels[node.depth].push_back({job.table->locals + row, WorldAt(tables.data(), world.Records()[node.parent]),
                                          job.table->worlds + row});
        }
    }

    void ComposeLevels() {
        std::sort(usedLevels.begin(), usedLevels.end());
        for (const uint32_t depth : usedLevels) {
            std::vector<Composition>& level = levels[depth];
            ParallelRanges(world.executor, level.size(), kPerJob,
                           [&](size_t begin, size_t end) { Compose({level.data() + begin, end - begin}); });
            level.clear();
        }
        usedLevels.clear();
    }

    ecs::internal::World& world;
    Hierarchy& hierarchy;
    ecs::internal::Component& transformType;
    ecs::Observer<Transform> lostLocal;
    ecs::Observer<WorldTransform> gainedWorld;
    uint32_t lastLook = 0; ///< on the clock of Transform's stamps
    /// By entity: kPending while it is dirty, and otherwise the number of the job that last composed it.
    std::vector<uint32_t> tickets;
    uint32_t nextTicket = 1;

    // Good for one update, and kept for their memory.
    uint32_t since = 0;
    const Hierarchy::Node* nodes = nullptr;
    std::vector<Table> tables;
    std::vector<Job> jobs;
    std::vector<uint32_t> scratch;
    std::vector<uint32_t> unexpanded; ///< dirty, but their children not yet
    std::vector<std::vector<Composition>> levels;
    std::vector<uint32_t> usedLevels;
};

} // namespace xg::scene

xg::Code xg_scene_update_transforms(xg::ecs::WorldId world) {
    using xg::scene::Propagator;
    return xg::scene::WithResource<Propagator>(world, [](Propagator& propagator) { return propagator.Update(); });
}
