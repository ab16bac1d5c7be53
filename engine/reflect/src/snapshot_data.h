// What a snapshot holds.
#pragma once

#include "packing.h"
#include "schema.h"

#include <base/internal/handles.h>
#include <reflect/internal/record_run.h>
#include <xg/reflect/snapshot.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <string>
#include <unordered_map>

namespace xg::internal {

/// Part of a snapshot's bytes.
struct Extent {
    size_t offset = 0;
    size_t size = 0;
    const uint8_t* outside = nullptr; ///< for a record of a run, where they are instead
};

/// Its values are an image of their memory when the schema allows that, and packed otherwise.
struct SnapshotRecord {
    Extent name;
    Extent typeName;
    Extent data;
    const Schema* schema = nullptr;
    size_t count = 0;
    uint64_t packedHash = 0; ///< of packed values
    RecordRole role = RecordRole::Values;
    bool isTransient = false;

    bool HoldsValues() const {
        return !isTransient && (schema->type->kind != Kind::Struct || !schema->type->fields.empty());
    }
};

/// The records of a section that begins with a run, as ordinary ones.
struct ListedRecords {
    ListedRecords(const RecordRun& run, Span<const SnapshotRecord> others);

    std::vector<SnapshotRecord> records;
    std::vector<std::unique_ptr<uint8_t[]>> images; ///< of the values whose memory is not their stored form
};

class KeptRun : public RecordRun {
public:
    /// Made by the first call. Several threads may restore one snapshot.
    const ListedRecords& Listed(Span<const SnapshotRecord> others) const {
        const std::lock_guard lock(listing);
        if (!listed) listed = std::make_unique<ListedRecords>(*this, others);
        return *listed;
    }
    void DropListed() { listed.reset(); }

private:
    mutable std::mutex listing;
    mutable std::unique_ptr<ListedRecords> listed;
};

struct SpareBlock {
    BlockRef block;
    size_t touched = 0; ///< bytes
};
/// By the key of the record that each is for.
using SpareBlocks = std::map<uint64_t, SpareBlock>;

/// With room to grow a little.
inline size_t CapacityFor(size_t size) { return size + (size < kLargeValues ? size / 2 : size / 32); }
/// A block that is far too large is not reused, so that a snapshot's memory follows its contents.
inline bool Suits(const ValueBlock& block, size_t size) {
    return block.capacity >= size && block.capacity <= size + size / 4 + kLargeValues;
}

struct SectionData {
    Extent name;
    uint32_t version = 0;
    size_t firstRecord = 0;
    size_t recordCount = 0;       ///< with those of its run
    uint64_t hashSoFar = 0;       ///< of its name, and of the records that were hashed and not kept
    const KeptRun* run = nullptr; ///< its first records, which are not among the snapshot's `records`
    /// Filled by the first search of a long section.
    mutable std::unordered_map<std::string, size_t> recordByName;
};

class SnapshotData {
public:
    enum class Mode { Idle, Capturing, Hashing };

    void Clear();
    /// Clears all but the blocks of its runs, which a capture may reuse.
    void BeginCapture(Mode how);
    void EndCapture();
    void BeginSection(StringView name, uint32_t version);
    Code Write(const RecordDef& def);
    /// Adds a record whose data is in its stored form, after checking that it may come next.
    Result<> Append(SnapshotRecord record);
    /// Adds a record of values from another snapshot, which need not outlive this one.
    void AppendCopy(const SnapshotData& from, const SnapshotRecord& record);

    Extent Keep(Bytes data, size_t align = 1);
    Bytes At(Extent extent) const {
        return {extent.outside ? extent.outside : bytes.data() + extent.offset, extent.size};
    }
    StringView TextAt(Extent extent) const { return AsText(At(extent)); }
    Span<const SnapshotRecord> RecordsOf(const SectionData& section) const {
        const Span<const SnapshotRecord> others = RecordsAfterRun(section);
        return section.run ? Span<const SnapshotRecord>(section.run->Listed(others).records) : others;
    }
    Span<const SnapshotRecord> RecordsAfterRun(const SectionData& section) const {
        const size_t inRun = section.run ? section.run->records.size() : 0;
        return {records.data() + section.firstRecord, section.recordCount - inRun};
    }
    const SnapshotRecord& RecordAt(const SectionData& section, size_t index) const {
        const size_t inRun = section.run ? section.run->records.size() : 0;
        return index < inRun ? RecordsOf(section)[index] : records[section.firstRecord + index - inRun];
    }
    const SectionData* FindSection(StringView name) const;
    /// The place in the section of the first record of that name, or SIZE_MAX.
    size_t FindRecord(const SectionData& section, StringView name) const;

    uint64_t Hash() const;
    uint64_t Hash(const SectionData& section) const;
    uint64_t HashValues(const SnapshotRecord& record) const;
    /// Appends the values to `out`, and fills `notes`.
    Code PackAndHash(const RecordDef& def, Array<uint8_t>& out, uint64_t& hash);

    Mode mode = Mode::Idle;
    bool wasDecoded = false;
    Array<uint8_t> bytes;
    std::vector<SectionData> sections;
    std::vector<SnapshotRecord> records;
    std::vector<std::unique_ptr<Schema>> decodedSchemas;
    std::vector<Function<void()>> retained;
    std::vector<Function<void()>> outgoing; ///< what the previous state retained, during a capture
    std::vector<std::unique_ptr<KeptRun>> runs;

    // For a capture.
    size_t runsUsed = 0;
    const SnapshotData* previous = nullptr; ///< what to share blocks with
    SpareBlocks* spareBlocks = nullptr;
    Array<uint8_t> scratch;
    PackNotes notes;

private:
    /// The hash of a packed record, and of the memory that it was packed from.
    struct Memo {
        uint64_t memory = 0, packed = 0;
    };

    /// Why the record may not come next, with {} for its name; or null.
    const char* Admit(const SnapshotRecord& record);
    /// Keeps values as their stored image.
    Extent KeepImage(const RecordDef& def, const Schema& schema);
    Code WritePacked(const RecordDef& def, SnapshotRecord& record);
    Code HashInPlace(const RecordDef& def, SnapshotRecord& record);

    size_t rowCount = SIZE_MAX; ///< of the section's latest Rows
    std::vector<Memo> memos;    ///< from the previous hashing, in the order they were met
    size_t memosUsed = 0;
};

using Snapshots = Handles<SnapshotId, SnapshotData>;

inline constexpr size_t kImageAlign = 16;

/// Changing either argument changes the result.
inline uint64_t MixHash(uint64_t hash, uint64_t more) {
    hash = (hash ^ more) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 29;
}

inline bool IsHashed(RecordRole role, bool isTransient, size_t count) {
    return role != RecordRole::Unhashed && role != RecordRole::Default && !isTransient && count > 0;
}

/// These two extend a section's hash.
inline uint64_t FoldRecord(uint64_t hash, uint64_t name, size_t count, uint64_t values) {
    return MixHash(hash, MixHash(MixHash(name, count), values));
}
uint64_t FoldRun(uint64_t hash, const RecordRun& run, Array<uint8_t>& scratch);

uint64_t HashImage(const Schema& schema, const uint8_t* values, size_t size);
/// Makes the stored image of values whose memory has Reserved bytes.
void GatherImage(const Schema& schema, const uint8_t* memory, size_t count, size_t valueSize, uint8_t* image);

/// Calls visit(offset, size) on pieces no longer than the mask, which is a whole number of values.
template <class Visit>
void ForEachRun(const std::vector<uint8_t>& mask, size_t size, Visit&& visit) {
    for (size_t at = 0; at < size; at += mask.size()) visit(at, std::min(mask.size(), size - at));
}

inline void CopyMasked(uint8_t* __restrict to, const uint8_t* __restrict from, const uint8_t* mask, size_t size) {
    for (size_t i = 0; i < size; ++i) to[i] = from[i] & mask[i];
}

} // namespace xg::internal
