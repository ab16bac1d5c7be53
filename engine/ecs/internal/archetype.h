// All the entities that have the same set of components, as a table with one contiguous column a component.
#pragma once

#include <ecs/internal/storage.h>
#include <xg/ecs/api.h>

#include <atomic>
#include <memory>

namespace xg::ecs::internal {

struct Observer;

/// A type as one world knows it.
struct Component {
    TypeInfo type; ///< its name points into `name`
    String name;
    uint32_t index = 0; ///< in order of first use, which must never affect a result
    /// Its code is gone. The next type of its name takes its place, whatever the layout.
    bool isForgotten = false;

    /// While anyone watches for changes, each written row is stamped with the clock, and each look advances it.
    uint32_t watchers = 0;
    std::atomic<uint32_t> clock = 1;
    std::vector<Observer*> observers;
    /// The World's deferralsEnded when a query that writes it last began. See World::IsBeingWritten.
    uint64_t lastLentForWriting = UINT64_MAX;
    /// What it is computed from. Where a restore changes this one, that one counts as changed too.
    const Component* source = nullptr;
};

/// When each row was last written, summarised for groups of rows, for pages of groups and for the column, so that a
/// search skips the rest.
class Stamps {
public:
    static constexpr uint32_t kGroup = 16, kPage = kGroup * kGroup;
    /// Correct across the clock's wrap-around.
    static bool IsAfter(uint32_t stamp, uint32_t time) { return static_cast<int32_t>(stamp - time) > 0; }

    void Reserve(uint32_t rowCount);
    uint32_t Get(uint32_t row) const { return rows[row]; }
    /// Threads may mark different rows at once.
    void Mark(uint32_t row, uint32_t stamp);
    void MarkRange(uint32_t first, uint32_t last, uint32_t stamp);

    bool AnyAfter(uint32_t time) const { return IsAfter(latest, time); }
    /// A bit for each of kGroup pages, groups or rows, starting at a multiple of kGroup.
    uint32_t PagesAfter(uint32_t firstPage, uint32_t time) const { return MaskAfter(&pages[firstPage], time); }
    uint32_t GroupsAfter(uint32_t firstGroup, uint32_t time) const { return MaskAfter(&groups[firstGroup], time); }
    uint32_t RowsAfter(uint32_t firstRow, uint32_t time) const { return MaskAfter(&rows[firstRow], time); }

private:
    static uint32_t MaskAfter(const uint32_t* stamps, uint32_t time);

    std::vector<uint32_t> rows, groups, pages;
    uint32_t latest = 0;
};

struct Column {
    static constexpr uint64_t kNotLent = UINT64_MAX;

    Buffer values;
    uint32_t size = 0;              ///< zero for a tag
    std::unique_ptr<Stamps> stamps; ///< null while nobody watches
    /// The World's rowsVersion when a pointer to write through was last given out. It is good until that changes.
    uint64_t lentAt = kNotLent;
    Component* component = nullptr;
    /// What snapshots call its values. Zero when they have been written since; see also lentAt and hasNewRows.
    uint64_t revision = 0;
    uint64_t restoredRevision = 0; ///< the revision that a restore gave it

    uint8_t* At(size_t row) const { return values.Data() + row * size; }
    void Reserve(uint32_t rows) {
        values.Reserve(size_t{rows} * size);
        if (stamps) stamps->Reserve(rows);
    }
    /// Threads may call these three at once.
    void Lend(uint64_t rowsVersion) { Share(lentAt, rowsVersion); }
    void MarkWritten(uint32_t row) {
        Share(revision, 0);
        if (stamps) [[unlikely]]
            stamps->Mark(row, component->clock.load(std::memory_order_relaxed));
    }
    void MarkWritten(uint32_t first, uint32_t last) {
        Share(revision, 0);
        if (stamps) [[unlikely]]
            stamps->MarkRange(first, last, component->clock.load(std::memory_order_relaxed));
    }

private:
    /// It reads first, so that threads which store the same do not fight over the cache line.
    static void Share(uint64_t& field, uint64_t value) {
        const std::atomic_ref shared(field);
        if (shared.load(std::memory_order_relaxed) != value) shared.store(value, std::memory_order_relaxed);
    }
};

struct Archetype {
    /// Where an entity goes when it gains or loses one component.
    struct Edge {
        Archetype* target = nullptr;
        Column* column = nullptr; ///< the one that differs, in whichever archetype has it
        bool adds = false;
    };

    /// The components are sorted by index.
    explicit Archetype(Span<Component* const> components);

    Entity* Entities() const { return entities.Data<Entity>(); }
    Column* Find(uint64_t key) const {
        Column* const* found = columnByKey.Find(key);
        return found ? *found : nullptr;
    }

    void Reserve(uint32_t rows) {
        if (rows > capacity) [[unlikely]]
            Grow(rows);
    }
    /// Adds uninitialised rows, and returns the first.
    uint32_t Append(uint32_t rows) {
        Reserve(count + rows);
        hasNewRows = true;
        return std::exchange(count, count + rows);
    }

    uint32_t index = 0; ///< in World::archetypes
    uint32_t count = 0;
    uint32_t capacity = 0;
    /// Rows have come, gone or moved since a snapshot last looked, so no revision here holds.
    bool hasNewRows = true;
    uint64_t entitiesRevision = 0;
    KeyMap<Column*> columnByKey;
    Buffer entities;
    std::vector<Column> columns; ///< those with data, by component index, then the tags
    Span<Column> dataColumns;
    KeyMap<Edge> edges;

private:
    void Grow(uint32_t rows);
};

} // namespace xg::ecs::internal
