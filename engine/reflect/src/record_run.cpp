// Writing a run of records, and presenting it as ordinary ones.
#include "snapshot_data.h"

#include <new>

namespace xg::internal {
namespace {

void CopyInParallel(uint8_t* to, const uint8_t* from, size_t size, const Executor& executor) {
    constexpr size_t kShare = 1 << 19;
    if (size < 2 * kShare || executor.threadCount == 1) {
        std::memcpy(to, from, size);
        return;
    }
    executor.Run(static_cast<uint32_t>((size + kShare - 1) / kShare), [&](uint32_t job) {
        const size_t at = job * kShare;
        std::memcpy(to + at, from + at, std::min(kShare, size - at));
    });
}

/// The same blocks, in the places that another layout gives their records.
RecordRun Rearranged(const RecordRun& run, const std::shared_ptr<const RunLayout>& layout) {
    RecordRun rearranged{layout, std::vector<RunRecord>(layout->entries.size())};
    const auto take = [&](size_t index, const RunRecord& record) {
        rearranged.records[index].block.Share(record.block);
        rearranged.records[index].count = record.count;
        rearranged.records[index].revision = record.revision;
    };
    // Records mostly come and go at the end.
    const size_t common = std::min(run.records.size(), layout->entries.size());
    size_t same = 0;
    for (; same < common && run.layout->entries[same].key == layout->entries[same].key; ++same)
        take(same, run.records[same]);
    if (same == common) return rearranged;

    std::unordered_map<uint64_t, const RunRecord*> byKey;
    for (size_t index = same; index < run.records.size(); ++index)
        if (run.records[index].block) byKey[run.layout->entries[index].key] = &run.records[index];
    for (size_t index = same; index < layout->entries.size(); ++index)
        if (const auto found = byKey.find(layout->entries[index].key); found != byKey.end())
            take(index, *found->second);
    return rearranged;
}

uint64_t HashMemory(const Schema& schema, const uint8_t* memory, size_t count, size_t valueSize,
                    Array<uint8_t>& scratch) {
    if (schema.runs.empty()) return HashImage(schema, memory, count * valueSize);
    SetLength(scratch, 0);
    const size_t size = count * schema.type->size;
    GatherImage(schema, memory, count, valueSize, Extend(scratch, size));
    return HashImage(schema, scratch.data(), size);
}

class RunWriter {
public:
    RunWriter(SnapshotData& into, PoolsId valuePools, const Executor& threads)
        : snapshot(into), pools(valuePools), executor(threads), isHashOnly(into.mode == SnapshotData::Mode::Hashing) {}

    /// `before` may be the record itself.
    Code Write(const RunLayout::Entry& entry, const RunValues& given, const RunRecord& before, RunRecord& record) {
        // These two cases are the commonest, and touch neither the values nor a block.
        if (given.count == 0 && record.count == 0) return Code::Ok;
        record.count = given.count;
        if (given.revision != 0 && given.revision == before.revision && before.block) {
            record.block.Share(before.block);
            record.revision = given.revision;
            return Code::Ok;
        }

        const size_t size = given.count * entry.valueSize;
        if (size == 0 || (isHashOnly && entry.role == RecordRole::Unhashed)) {
            record.block.Reset();
        } else if (const bool isSame = HasSameMemory(given, size, before); isSame && !before.block->mayChange) {
            record.block.Share(before.block);
        } else if (entry.isImage) {
            WriteImage(entry, given, record);
        } else {
            XG_TRY(WritePacked(entry, given, isSame ? &before : nullptr, record));
        }
        record.revision = record.block && record.block->mayChange ? 0 : given.revision;
        return Code::Ok;
    }

private:
    bool HasSameMemory(const RunValues& given, size_t size, const RunRecord& before) const {
        const ValueBlock* old = before.block.Get();
        return old && old->size == size && old->capacity >= size && old->pools == pools &&
               std::memcmp(old->Memory(), given.values, size) == 0;
    }

    void WriteImage(const RunLayout::Entry& entry, const RunValues& given, RunRecord& record) {
        const size_t size = given.count * entry.valueSize;
        if (!isHashOnly || size < kLargeValues) {
            Fill(entry, given, record);
            return;
        }
        if (!record.block.IsUnshared() || record.block->capacity > 0) record.block = BlockRef(0);
        record.block->size = size;
        record.block->pools = pools;
        record.block->hash = HashMemory(*entry.schema, static_cast<const uint8_t*>(given.values), given.count,
                                        entry.valueSize, snapshot.scratch);
    }

    Code WritePacked(const RunLayout::Entry& entry, const RunValues& given, const RunRecord* alike, RunRecord& record) {
        Array<uint8_t>& packed = snapshot.scratch;
        SetLength(packed, 0);
        uint64_t hash = 0;
        const RecordDef def{.type = given.type, .values = given.values, .count = given.count, .pools = pools};
        XG_TRY(snapshot.PackAndHash(def, packed, hash));
        if (alike && AsText(alike->block->packed) == AsText(packed) &&
            alike->block->mayChange == snapshot.notes.mayChange) {
            record.block.Share(alike->block);
            return Code::Ok;
        }
        ValueBlock& block = Fill(entry, given, record);
        block.mayChange = snapshot.notes.mayChange;
        block.hash.store(hash, std::memory_order_relaxed);
        SetLength(block.packed, 0);
        ByteWriter(block.packed).Raw(packed.data(), packed.size());
        return Code::Ok;
    }

    ValueBlock& Fill(const RunLayout::Entry& entry, const RunValues& given, RunRecord& record) {
        const size_t size = given.count * entry.valueSize;
        if (!record.block.IsUnshared() || !Suits(*record.block.Get(), size)) {
            record.block.Reset();
            if (snapshot.spareBlocks && size >= kLargeValues) record.block = TakeSpare(entry.key, size);
            if (!record.block) record.block = BlockRef(CapacityFor(size));
        }
        ValueBlock& block = *record.block.Get();
        block.size = size;
        block.pools = pools;
        block.mayChange = false;
        block.hash.store(0, std::memory_order_relaxed);
        CopyInParallel(block.Memory(), static_cast<const uint8_t*>(given.values), size, executor);
        return block;
    }

    BlockRef TakeSpare(uint64_t key, size_t size) const {
        auto spare = snapshot.spareBlocks->extract(key);
        return spare && Suits(*spare.mapped().block.Get(), size) ? std::move(spare.mapped().block) : BlockRef();
    }

    SnapshotData& snapshot;
    const PoolsId pools;
    const Executor& executor;
    const bool isHashOnly;
};

} // namespace

BlockRef::BlockRef(size_t capacity)
    : block(new (xg_memory_allocate(sizeof(ValueBlock) + capacity, alignof(ValueBlock))) ValueBlock) {
    block->capacity = capacity;
}

void BlockRef::Release() {
    ValueBlock* released = std::exchange(block, nullptr);
    if (released->holders.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
    released->~ValueBlock();
    xg_memory_free(released, alignof(ValueBlock));
}

void RunLayout::Add(StringView name, const TypeDesc& type, RecordRole role, uint64_t group) {
    const SnapshotRecord record{.schema = &SchemaOf(type), .isTransient = HasAny(type.flags, TypeFlags::Transient)};
    Entry& entry = entries.emplace_back();
    entry.valueSize = record.HoldsValues() ? type.size : 0;
    entry.role = role;
    entry.isTransient = record.isTransient;
    entry.isImage = record.schema->isImage;
    entry.nameHash = HashBytes(name.data(), name.size());
    entry.key = MixHash(MixHash(MixHash(entry.nameHash, group), record.schema->layoutHash), entry.isTransient);
    entry.schema = record.schema;
    names.push_back({name, type.name});
    fingerprint = MixHash(fingerprint, entry.key);
}

uint64_t NewRevision() {
    static std::atomic<uint64_t> latest = 0;
    return latest.fetch_add(1, std::memory_order_relaxed) + 1;
}

uint64_t FoldRun(uint64_t hash, const RecordRun& run, Array<uint8_t>& scratch) {
    for (size_t index = 0; index < run.records.size(); ++index) {
        const RunRecord& record = run.records[index];
        const RunLayout::Entry& entry = run.layout->entries[index];
        if (!IsHashed(entry.role, entry.isTransient, record.count)) continue;
        const ValueBlock* block = record.block.Get();
        uint64_t values = block ? block->hash.load(std::memory_order_relaxed) : 0;
        if (values == 0 && block && entry.isImage && block->capacity > 0) {
            values = HashMemory(*entry.schema, block->Memory(), record.count, entry.valueSize, scratch);
            block->hash.store(values, std::memory_order_relaxed); // threads that race here store the same
        }
        hash = FoldRecord(hash, entry.nameHash, record.count, values);
    }
    return hash;
}

ListedRecords::ListedRecords(const RecordRun& run, Span<const SnapshotRecord> others) {
    const auto outside = [](Bytes bytes) { return Extent{0, bytes.size(), bytes.data()}; };
    records.reserve(run.records.size() + others.size());
    for (size_t index = 0; index < run.records.size(); ++index) {
        const RunLayout::Entry& entry = run.layout->entries[index];
        const RunLayout::Names& names = run.layout->names[index];
        SnapshotRecord& record = records.emplace_back();
        record.name = outside(AsBytes(names.record.View()));
        record.typeName = outside(AsBytes(names.type.View()));
        record.schema = entry.schema;
        record.count = run.records[index].count;
        record.role = entry.role;
        record.isTransient = entry.isTransient;

        const ValueBlock* block = run.records[index].block.Get();
        if (!block) {
            if (entry.valueSize > 0 && !entry.isImage) record.packedHash = HashBytes("", 0);
        } else if (!entry.isImage) {
            record.data = outside(block->packed);
            record.packedHash = block->hash.load(std::memory_order_relaxed);
        } else if (entry.schema->runs.empty()) {
            record.data = outside({block->Memory(), block->size});
        } else {
            const size_t size = record.count * entry.schema->type->size;
            uint8_t* image = images.emplace_back(std::make_unique_for_overwrite<uint8_t[]>(size)).get();
            GatherImage(*entry.schema, block->Memory(), record.count, entry.valueSize, image);
            record.data = outside({image, size});
        }
    }
    records.insert(records.end(), others.begin(), others.end());
}

Code WriteRun(const SnapshotWriter& writer, const std::shared_ptr<const RunLayout>& layout,
              Span<const RunValues> values, PoolsId pools, const Executor& executor) {
    return Snapshots::With(writer.snapshot, [&](SnapshotData& snapshot) -> Code {
        if (snapshot.mode == SnapshotData::Mode::Idle || snapshot.sections.back().recordCount > 0)
            return Fail(Code::InvalidState, "a run of records is written only at the start of a section");
        const size_t place = snapshot.runsUsed++;
        if (place == snapshot.runs.size()) snapshot.runs.push_back(std::make_unique<KeptRun>());
        RecordRun& run = *snapshot.runs[place];
        if (!run.layout || !run.layout->IsSameAs(*layout)) run = Rearranged(run, layout);

        const SnapshotData* previous = snapshot.previous;
        const RecordRun* before = previous && place < previous->runs.size() ? previous->runs[place].get() : &run;
        RecordRun rearranged;
        if (!before->layout->IsSameAs(*layout)) {
            rearranged = Rearranged(*before, layout);
            before = &rearranged;
        }

        RunWriter out(snapshot, pools, executor);
        for (size_t index = 0; index < values.size(); ++index)
            XG_TRY(out.Write(layout->entries[index], values[index], before->records[index], run.records[index]));

        SectionData& section = snapshot.sections.back();
        if (writer.hashOnly) {
            section.hashSoFar = FoldRun(section.hashSoFar, run, snapshot.scratch);
        } else {
            section.run = snapshot.runs[place].get();
            section.recordCount = values.size();
        }
        return Code::Ok;
    });
}

Code UnpackRecord(const RunRecord& record, const TypeDesc& type, void* values, PoolsId pools) {
    return Unpack(type, record.block->packed, record.count, type, values, {pools});
}

const RecordRun* RunOf(const SnapshotReader& reader) {
    const SnapshotData* snapshot = Snapshots::Find(reader.snapshot);
    return snapshot && reader.section < snapshot->sections.size() ? snapshot->sections[reader.section].run : nullptr;
}

} // namespace xg::internal
