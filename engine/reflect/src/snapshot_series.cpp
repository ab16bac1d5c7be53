#include "snapshot_data.h"

#include <reflect/internal/snapshot_series.h>

#include <optional>
#include <unordered_set>

namespace xg::internal {
namespace {

SnapshotData& DataOf(const Snapshot& snapshot) { return *Snapshots::Find(snapshot.Id()); }

size_t CapacityOf(const Array<uint8_t>& bytes) { return Load<RawArray>(&bytes).capacity; }

Code CaptureWithSpares(const Snapshotter& sections, Snapshot& into, const Snapshot* previous, SpareBlocks* spares) {
    SnapshotData& data = DataOf(into);
    data.previous = previous ? &DataOf(*previous) : &data;
    data.spareBlocks = spares;
    const Code code = xg_snapshotter_capture(sections.Id(), into.Id());
    data.previous = nullptr;
    data.spareBlocks = nullptr;
    if (CapacityOf(data.scratch) > kLargeValues * 4) data.scratch = {};
    return code;
}

/// Calls visit(key, record) for each record that has a large block.
template <class Visit>
void ForEachLargeRecord(const SnapshotData& snapshot, Visit visit) {
    for (const std::unique_ptr<KeptRun>& run : snapshot.runs)
        for (size_t index = 0; index < run->records.size(); ++index)
            if (RunRecord& record = run->records[index]; record.block && record.block->size >= kLargeValues)
                visit(run->layout->entries[index].key, record);
}

/// Goes on through the pages from `touched`, for at most `allowance` bytes, and takes those from it.
void TouchPages(uint8_t* memory, size_t size, size_t& touched, size_t& allowance) {
    constexpr size_t kPage = 4096;
    for (; touched < size && allowance > 0; touched += kPage) {
        memory[touched] = 0;
        allowance -= std::min(allowance, kPage);
    }
}

} // namespace

Code CaptureAfter(const Snapshotter& sections, Snapshot& into, const Snapshot* previous) {
    return CaptureWithSpares(sections, into, previous, nullptr);
}

bool IsInSeries(const SnapshotWriter& writer) {
    const SnapshotData* snapshot = Snapshots::Find(writer.snapshot);
    return snapshot && snapshot->previous;
}

size_t BytesBeyond(const Snapshot& snapshot, const Snapshot* previous) {
    const SnapshotData& data = DataOf(snapshot);
    size_t bytes = CapacityOf(data.bytes) + CapacityOf(data.scratch) + data.records.capacity() * sizeof(SnapshotRecord);
    for (size_t place = 0; place < data.runs.size(); ++place) {
        const RecordRun& run = *data.runs[place];
        const bool hasEarlier = previous && place < DataOf(*previous).runs.size();
        const RecordRun* earlier = hasEarlier ? DataOf(*previous).runs[place].get() : nullptr;
        const bool isAlike = earlier && earlier->layout->IsSameAs(*run.layout);
        std::unordered_set<const ValueBlock*> elsewhere;
        if (earlier && !isAlike)
            for (const RunRecord& record : earlier->records) elsewhere.insert(record.block.Get());

        bytes += run.records.capacity() * sizeof(RunRecord);
        if (!isAlike) bytes += run.records.size() * (sizeof(RunLayout::Entry) + sizeof(RunLayout::Names));
        for (size_t index = 0; index < run.records.size(); ++index) {
            const ValueBlock* block = run.records[index].block.Get();
            const bool isShared = isAlike ? block == earlier->records[index].block.Get() : elsewhere.contains(block);
            if (block && !isShared) bytes += sizeof(ValueBlock) + block->capacity + CapacityOf(block->packed);
        }
    }
    return bytes;
}

void DropReadingCaches(const Snapshot& snapshot) {
    for (const std::unique_ptr<KeptRun>& run : DataOf(snapshot).runs) run->DropListed();
}

struct SnapshotSeries::Memory {
    /// One becomes `next`, and the large blocks that only they hold become spare.
    void TakeBackDropped(bool takesBlocks) {
        std::unique_lock lock(mutex);
        std::vector<Snapshot> taken = std::exchange(dropped, {});
        lock.unlock();
        for (Snapshot& snapshot : taken) {
            if (takesBlocks)
                ForEachLargeRecord(DataOf(snapshot), [&](uint64_t key, RunRecord& record) {
                    if (record.block.IsUnshared()) Offer(key, record.block);
                    record.block.Reset();
                });
            if (!next) next = std::move(snapshot);
        }
    }

    void Offer(uint64_t key, BlockRef& block) {
        const size_t touched = block->size;
        if (!spares.contains(key)) spares[key] = {std::move(block), touched};
    }

    /// Keeps a spare for each large block of that snapshot, and no others.
    void Plan(const SnapshotData& like) {
        SpareBlocks planned;
        ForEachLargeRecord(like, [&](uint64_t key, const RunRecord& record) {
            auto spare = spares.extract(key);
            const bool suits = spare && Suits(*spare.mapped().block.Get(), record.block->size);
            planned[key] = suits ? std::move(spare.mapped()) : SpareBlock{BlockRef(CapacityFor(record.block->size))};
        });
        spares = std::move(planned);
        bytesTouched = 0;
        bytesWanted = like.bytes.size() >= kLargeValues * 4 ? CapacityFor(like.bytes.size()) : 0;
    }

    /// True once there is no more to touch.
    bool Touch(size_t allowance) {
        for (auto& [key, spare] : spares)
            TouchPages(spare.block->Memory(), spare.block->capacity, spare.touched, allowance);
        if (bytesWanted == 0) return allowance > 0;
        if (!next) next.emplace();
        Array<uint8_t>& bytes = DataOf(*next).bytes;
        if (CapacityOf(bytes) < bytesWanted) bytes = {}; // or it would double
        bytes.Reserve(bytesWanted);
        TouchPages(bytes.data(), bytesWanted, bytesTouched, allowance);
        return allowance > 0;
    }

    std::mutex mutex;
    std::vector<Snapshot> dropped; ///< by any thread

    std::optional<Snapshot> next;
    SpareBlocks spares;
    size_t bytesWanted = 0, bytesTouched = 0; ///< for the ordinary records of `next`
    bool isPlanned = false, isReady = false;
};

SnapshotSeries::SnapshotSeries() : memory(std::make_shared<Memory>()) {}
SnapshotSeries::~SnapshotSeries() = default;

Result<std::shared_ptr<const Snapshot>> SnapshotSeries::Capture(const Snapshotter& sections) {
    memory->TakeBackDropped(latest != nullptr);
    auto snapshot = memory->next ? std::make_unique<Snapshot>(std::move(*memory->next)) : std::make_unique<Snapshot>();
    memory->next.reset();
    memory->isPlanned = memory->isReady = false;
    XG_TRY(CaptureWithSpares(sections, *snapshot, latest.get(), &memory->spares));
    retained = std::exchange(DataOf(*snapshot).retained, {});
    wholeBytes = BytesBeyond(*snapshot, nullptr);

    const auto drop = [home = std::weak_ptr(memory)](Snapshot* unused) {
        const std::unique_ptr<Snapshot> owned(unused);
        const std::shared_ptr<Memory> series = home.lock();
        if (!series) return;
        const std::lock_guard lock(series->mutex);
        series->dropped.push_back(std::move(*owned));
    };
    latest = std::shared_ptr<Snapshot>(snapshot.release(), drop);
    return latest;
}

Result<std::shared_ptr<const Snapshot>> SnapshotSeries::CaptureOverLatest(const Snapshotter& sections) {
    DropSpareMemory();
    latest = nullptr;
    return Capture(sections);
}

void SnapshotSeries::GetReady() {
    // It is done well within the usual hundred ticks between snapshots.
    constexpr size_t kSteps = 64, kSmallestStep = 1 << 16;
    if (!latest) return;
    memory->TakeBackDropped(true);
    if (memory->isReady) return;
    if (!std::exchange(memory->isPlanned, true)) memory->Plan(DataOf(*latest));
    memory->isReady = memory->Touch(std::max(wholeBytes / kSteps, kSmallestStep));
}

void SnapshotSeries::DropSpareMemory() {
    memory->TakeBackDropped(false);
    memory->next.reset();
    memory->spares.clear();
    memory->isPlanned = memory->isReady = false;
}

void SnapshotSeries::Forget() {
    latest = nullptr;
    retained.clear();
    wholeBytes = 0;
    DropSpareMemory();
}

} // namespace xg::internal
