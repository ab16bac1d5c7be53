// Putting a world's rows back as they were, and finding which of them differ.
#include <ecs/internal/world.h>

#include <algorithm>

namespace xg::ecs::internal {
namespace {

bool IsInRow(Span<const Entity> entities, uint32_t row, Entity entity) {
    return row < entities.size() && entities[row] == entity;
}

Span<const Entity> RowsOf(const Archetype& archetype) { return {archetype.Entities(), archetype.count}; }

bool HasSameRows(const World::RestoredRows& table) {
    const Span<const Entity> present = RowsOf(*table.archetype);
    return AsText(AsBytes(present)) == AsText(AsBytes(table.entities));
}

/// Every value of a row that gets another entity counts as written, which covers those that nobody has polled yet.
void ReplaceRows(Archetype& archetype, Span<const Entity> entities, bool isWatched) {
    const auto count = static_cast<uint32_t>(entities.size());
    const uint32_t kept = std::min(count, archetype.count);
    archetype.count = 0;
    archetype.Append(count);
    for (uint32_t row = 0; isWatched && row < kept; ++row)
        if (archetype.Entities()[row] != entities[row])
            for (Column& column : archetype.dataColumns) column.MarkWritten(row);
    for (Column& column : archetype.dataColumns) column.MarkWritten(kept, count);
    if (count > 0) std::memcpy(archetype.Entities(), entities.data(), count * sizeof(Entity));
}

} // namespace

void World::LogLeavers(Span<const RestoredRows> tables, Span<const Record> newRecords) {
    const auto log = [&](const Archetype& from, Span<const Entity> staying) {
        for (uint32_t row = 0; row < from.count; ++row) {
            const Entity entity = from.Entities()[row];
            if (IsInRow(staying, row, entity)) continue;
            const Record* record = entity.index < newRecords.size() ? &newRecords[entity.index] : nullptr;
            const bool lives = record && record->generation == entity.generation && record->archetype < tables.size();
            const Archetype* to = lives ? tables[record->archetype].archetype : nullptr;
            if (!to) LogDifference(*components[0], entity, Events::Removed);
            for (const Column& column : from.columns)
                if (!to || !to->Find(column.component->type.key))
                    LogDifference(*column.component, entity, Events::Removed);
        }
    };
    for (const RestoredRows& table : tables)
        if (!table.isKnownToBeSame) log(*table.archetype, table.entities);
    if (tables.size() == archetypes.size()) return;

    std::vector<bool> stays(archetypes.size());
    for (const RestoredRows& table : tables) stays[table.archetype->index] = true;
    for (const auto& archetype : archetypes)
        if (!stays[archetype->index]) log(*archetype, {});
}

void World::LogComers(const RestoredRows& table) {
    for (uint32_t row = 0; row < table.entities.size(); ++row) {
        const Entity entity = table.entities[row];
        if (IsInRow(RowsOf(*table.archetype), row, entity)) continue;
        const Record* record = Find(entity);
        const Archetype* from = record ? archetypes[record->archetype].get() : nullptr;
        if (!from) {
            LogDifference(*components[0], entity, Events::Added);
            ++revivals;
        }
        for (const Column& column : table.archetype->columns)
            if (!from || !from->Find(column.component->type.key))
                LogDifference(*column.component, entity, Events::Added);
    }
}

void World::RestoreRows(Span<RestoredRows> tables, Span<const Record> newRecords, uint32_t newFirstFree) {
    XG_ASSERT(!IsDeferring(), "a world cannot be restored while a query runs");
    restoredOrder.clear();
    for (RestoredRows& table : tables) {
        table.isKnownToBeSame = table.isKnownToBeSame || HasSameRows(table);
        table.keptRows = std::min(table.archetype->count, static_cast<uint32_t>(table.entities.size()));
        restoredOrder.push_back(table.archetype);
    }
    if (!observers.empty()) {
        LogEverything(Events::Removed);
        LogLeavers(tables, newRecords); // all of them first, since another entity may come to the same index
        for (const RestoredRows& table : tables)
            if (!table.isKnownToBeSame) LogComers(table);
    }

    for (const RestoredRows& table : tables)
        if (!table.isKnownToBeSame) ReplaceRows(*table.archetype, table.entities, watchedComponents > 0);
    if (newRecords.data() != Records() && !newRecords.empty()) {
        ReserveRecords(newRecords.size());
        std::memcpy(Records(), newRecords.data(), newRecords.size() * sizeof(Record));
    }
    recordCount = static_cast<uint32_t>(newRecords.size());
    firstFree = newFirstFree;
    ++rowsVersion;
    ++restoreCount;
    SetOrder(restoredOrder);
    LogEverything(Events::Added);
}

} // namespace xg::ecs::internal
