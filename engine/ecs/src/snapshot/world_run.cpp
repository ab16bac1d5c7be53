#include "world_run.h"

#include <algorithm>
#include <string_view>

namespace xg::ecs::internal {
namespace {

using xg::internal::kLargeValues;
using xg::internal::NewRevision;
using xg::internal::RecordRun;
using xg::internal::RunRecord;
using xg::internal::ValueBlock;

uint64_t Renewed(uint64_t& revision) {
    if (revision == 0) revision = NewRevision();
    return revision;
}

uint64_t RevisionOfEntities(Archetype& archetype) {
    if (archetype.hasNewRows) {
        archetype.hasNewRows = false;
        archetype.entitiesRevision = 0;
        for (Column& column : archetype.dataColumns) column.revision = 0;
    }
    return Renewed(archetype.entitiesRevision);
}

/// A small column stays lent, since comparing it costs little, and also catches a pointer that is kept for too long.
void EndOldLoan(const World& world, const Archetype& archetype, Column& column) {
    if (column.lentAt != world.rowsVersion && size_t{archetype.count} * column.size >= kLargeValues)
        column.lentAt = Column::kNotLent;
}

/// Call it after RevisionOfEntities. A column that is lent can be written at any time, so it has no revision.
uint64_t RevisionOfColumn(const World& world, const Archetype& archetype, Column& column) {
    if (column.size == 0) return 0;
    if (column.lentAt != Column::kNotLent) {
        column.revision = 0;
        EndOldLoan(world, archetype, column);
    }
    return column.lentAt == Column::kNotLent ? Renewed(column.revision) : 0;
}

template <class T>
Span<const T> ItemsIn(const RunRecord& record) {
    if (!record.block) return {};
    return {reinterpret_cast<const T*>(record.block->Memory()), record.block->size / sizeof(T)};
}

} // namespace

/// Names give the order of columns, since the order of their first use is not state.
void WorldRun::FollowArchetypes(const World& world) {
    if (layout && archetypeCount == world.archetypes.size() && orderVersion == world.orderVersion &&
        typesVersion == world.typesVersion)
        return;
    archetypeCount = world.archetypes.size();
    orderVersion = world.orderVersion;
    typesVersion = world.typesVersion;

    const auto made = std::make_shared<xg::internal::RunLayout>();
    made->Add(kAllocator, *DescOf<uint64_t>(), RecordRole::Internal, 0);
    made->Add(kRecords, *DescOf<uint32_t>(), RecordRole::Unhashed, 0);
    sources.clear();
    std::vector<Column*> columns;
    for (const auto& archetype : world.archetypes) {
        columns.clear();
        for (Column& column : archetype->columns) columns.push_back(&column);
        std::ranges::sort(columns, {},
                          [](const Column* column) -> std::string_view { return column->component->type.name; });
        uint64_t group = kEmptyKey;
        for (const Column* column : columns) group = ExtendKey(group, column->component->type.key);

        made->Add("entities", *DescOf<Entity>(), RecordRole::Rows, group);
        sources.push_back({archetype.get(), nullptr, DescOf<Entity>(), true});
        for (Column* column : columns) {
            const TypeDesc* reflected = Reflected(column->component->type);
            // An empty archetype needs only its place in the order.
            const TypeDesc* type = reflected ? reflected : DescOf<uint8_t>();
            made->Add(column->component->type.name, *type, RecordRole::Column, group);
            sources.push_back({archetype.get(), column, type, reflected != nullptr});
        }
    }
    layout = made;
}

/// The records hold archetype numbers, which derived data can shift, so the hash covers a summary of them.
void WorldRun::FollowAllocator(const World& world) {
    if (std::exchange(rowsVersion, world.rowsVersion) == world.rowsVersion) return;
    size_t alive = 0;
    for (const auto& archetype : world.archetypes) alive += archetype->count;
    uint64_t freeList = kEmptyKey;
    const Record* records = world.Records();
    for (uint32_t index = 0; alive < world.recordCount && index < world.recordCount; ++index) {
        const Record& record = records[index];
        if (record.archetype == Record::kFree)
            freeList += ExtendKey(ExtendKey(kEmptyKey, uint64_t{record.generation} << 32 | record.row), index);
    }
    allocator[0] = world.recordCount;
    allocator[1] = world.firstFree;
    allocator[2] = freeList;
    recordsRevision = 0;
}

Code WorldRun::Write(World& world, const SnapshotWriter& writer, PoolsId pools) {
    FollowArchetypes(world);
    FollowAllocator(world);
    values.resize(kAllocatorRecords + sources.size());
    values[0] = {DescOf<uint64_t>(), allocator, std::size(allocator)};
    values[1] = {DescOf<uint32_t>(), world.Records(), world.recordCount * kWordsPerRecord, Renewed(recordsRevision)};
    xg::internal::RunValues* next = values.data() + kAllocatorRecords;
    for (const auto& [archetype, column, type, isReflected] : sources) {
        if (archetype->count == 0) {
            *next++ = {};
        } else if (!column) {
            *next++ = {type, archetype->Entities(), archetype->count, RevisionOfEntities(*archetype)};
        } else if (isReflected) {
            *next++ = {type, column->At(0), archetype->count, RevisionOfColumn(world, *archetype, *column)};
        } else {
            return Fail(Code::Unsupported,
                        "the component {} of entity {} is not reflected: mark it XG_STRUCT, or "
                        "XG_TRANSIENT if it is derived from other state",
                        column->component->type.name, archetype->Entities()[0]);
        }
    }
    return xg::internal::WriteRun(writer, layout, values, pools, world.executor);
}

bool WorldRun::CanRead(const World& world, const RecordRun& run) {
    FollowArchetypes(world);
    return layout->IsSameAs(*run.layout);
}

const StoredBits& WorldRun::BitsOf(const World& world, const Component& component) {
    if (std::exchange(bitsVersion, world.typesVersion) != world.typesVersion) bits.clear();
    if (component.index >= bits.size()) bits.resize(world.components.size());
    std::unique_ptr<StoredBits>& known = bits[component.index];
    if (!known) known = std::make_unique<StoredBits>(*Reflected(component.type));
    return *known;
}

Code WorldRun::ReadColumn(const World& world, const Source& source, const RunRecord& record, uint32_t keptRows,
                          PoolsId pools) {
    Archetype& archetype = *source.archetype;
    Column& column = *source.column;
    const bool isUnwritten = !archetype.hasNewRows && column.lentAt == Column::kNotLent && record.revision != 0 &&
                             record.revision == column.revision;
    if (isUnwritten && column.restoredRevision == record.revision) return Code::Ok;

    const StoredBits& stored = BitsOf(world, *column.component);
    const size_t size = record.count * column.size;
    const ValueBlock* block = record.block.Get();
    if (!block || isUnwritten) {
        stored.ResetRest(column.At(0), size);
    } else if (block->packed.empty()) {
        Overwrite(archetype, column, stored, block->Memory(), keptRows);
    } else if (block->pools == pools && !block->mayChange && keptRows == record.count &&
               std::memcmp(column.At(0), block->Memory(), size) == 0) {
        stored.ResetRest(column.At(0), size);
    } else {
        unpacked.Reserve(size);
        stored.Construct(unpacked.Data(), size);
        XG_TRY(xg::internal::UnpackRecord(record, *source.type, unpacked.Data(), pools));
        Overwrite(archetype, column, stored, unpacked.Data(), keptRows);
        if (unpacked.Capacity() > kLargeValues) unpacked = {};
    }
    column.revision = column.restoredRevision = record.revision;
    EndOldLoan(world, archetype, column);
    return Code::Ok;
}

Code WorldRun::Read(World& world, const RecordRun& run, PoolsId pools) {
    const RunRecord* stored = run.records.data() + kAllocatorRecords;
    tables.clear();
    for (size_t index = 0; index < sources.size(); index += 1 + sources[index].archetype->columns.size()) {
        Archetype* archetype = sources[index].archetype;
        const uint64_t revision = stored[index].revision;
        const bool isSame = !archetype->hasNewRows && revision != 0 && revision == archetype->entitiesRevision;
        tables.push_back({archetype, ItemsIn<Entity>(stored[index]), isSame});
    }
    const RunRecord& records = run.records[1];
    const bool hasSameRecords =
        rowsVersion == world.rowsVersion && records.revision != 0 && records.revision == recordsRevision;
    std::ranges::copy(ItemsIn<uint64_t>(run.records[0]), allocator);
    world.RestoreRows(
        tables, hasSameRecords ? Span<const Record>(world.Records(), world.recordCount) : ItemsIn<Record>(records),
        static_cast<uint32_t>(allocator[1]));
    rowsVersion = world.rowsVersion;
    recordsRevision = records.revision;

    size_t first = 0;
    for (const World::RestoredRows& table : tables) {
        Archetype& archetype = *table.archetype;
        const size_t entitiesAt = std::exchange(first, first + 1 + archetype.columns.size());
        if (archetype.count == 0) continue;
        for (size_t index = entitiesAt + 1; index < first; ++index)
            if (sources[index].column->size > 0)
                XG_TRY(ReadColumn(world, sources[index], stored[index], table.keptRows, pools));
        archetype.hasNewRows = false;
        archetype.entitiesRevision = stored[entitiesAt].revision;
    }
    return Code::Ok;
}

} // namespace xg::ecs::internal
