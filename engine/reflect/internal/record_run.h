// Records that a section writes all at once, and the same ones time after time, such as a world's columns. Each one's
// values are a block of their own, which snapshots share for as long as those values stay the same.
#pragma once

#include <xg/base/executor.h>
#include <xg/reflect/snapshot_section.h>

#include <atomic>
#include <memory>
#include <utility>
#include <vector>

namespace xg::internal {

struct Schema;

/// Smaller values are compared at each capture, which costs little. For larger ones a revision is worth keeping.
inline constexpr size_t kLargeValues = 1 << 14;

/// A copy of some values' memory. It does not change while more than one snapshot holds it.
struct alignas(16) ValueBlock {
    std::atomic<uint32_t> holders = 1;
    /// The values point to something that can be written without their memory changing.
    bool mayChange = false;
    size_t size = 0;
    size_t capacity = 0; ///< zero when only the hash was wanted
    PoolsId pools{};
    mutable std::atomic<uint64_t> hash = 0; ///< zero until it is asked for
    Array<uint8_t> packed;                  ///< the stored form, unless the values are an image

    uint8_t* Memory() { return reinterpret_cast<uint8_t*>(this + 1); }
    const uint8_t* Memory() const { return reinterpret_cast<const uint8_t*>(this + 1); }
};

/// Not a shared_ptr, which cannot safely tell that another thread has let go.
class BlockRef {
public:
    BlockRef() = default;
    explicit BlockRef(size_t capacity);
    BlockRef(BlockRef&& other) noexcept : block(std::exchange(other.block, nullptr)) {}
    BlockRef& operator=(BlockRef&& other) noexcept {
        std::swap(block, other.block);
        return *this;
    }
    ~BlockRef() { Reset(); }

    ValueBlock* Get() const { return block; }
    ValueBlock* operator->() const { return block; }
    explicit operator bool() const { return block != nullptr; }
    bool IsUnshared() const { return block && block->holders.load(std::memory_order_acquire) == 1; }

    void Share(const BlockRef& other) {
        if (block == other.block) return;
        Reset();
        block = other.block;
        if (block) block->holders.fetch_add(1, std::memory_order_relaxed);
    }
    void Reset() {
        if (block) Release();
    }

private:
    void Release();

    ValueBlock* block = nullptr;
};

/// All that the records of a run are, apart from their values. It outlives the types.
class RunLayout {
public:
    struct Entry {
        uint32_t valueSize = 0; ///< zero when the type has no state
        RecordRole role = RecordRole::Values;
        bool isTransient = false;
        bool isImage = false;
        uint64_t key = 0;
        uint64_t nameHash = 0;
        const Schema* schema = nullptr;
    };
    struct Names {
        String record, type;
    };

    /// `group` and the name together tell the record from all others, and find it in another layout.
    void Add(StringView name, const TypeDesc& type, RecordRole role, uint64_t group);
    bool IsSameAs(const RunLayout& other) const {
        return fingerprint == other.fingerprint && entries.size() == other.entries.size();
    }

    std::vector<Entry> entries;
    std::vector<Names> names;

private:
    uint64_t fingerprint = 0;
};

/// Values of a trivially copyable type.
struct RunValues {
    const TypeDesc* type = nullptr;
    const void* values = nullptr;
    size_t count = 0;
    /// Zero, or a number from NewRevision that has stood only for exactly these values.
    uint64_t revision = 0;
};

struct RunRecord {
    BlockRef block; ///< null when there are no values
    size_t count = 0;
    uint64_t revision = 0;
};

struct RecordRun {
    std::shared_ptr<const RunLayout> layout;
    std::vector<RunRecord> records;
};

uint64_t NewRevision();

/// Before the section's other records, with values for each entry of the layout. The executor shares large copies.
Code WriteRun(const SnapshotWriter& writer, const std::shared_ptr<const RunLayout>& layout,
              Span<const RunValues> values, PoolsId pools, const Executor& executor);

/// The run that the section begins with, or null. Its records can also be read as any others are, which is slower.
const RecordRun* RunOf(const SnapshotReader& reader);
/// Reads a record that is not an image over constructed values, whose layout is the one that was written.
Code UnpackRecord(const RunRecord& record, const TypeDesc& type, void* values, PoolsId pools);

} // namespace xg::internal
