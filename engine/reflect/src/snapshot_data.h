// What a snapshot holds.
#pragma once

#include "packing.h"
#include "schema.h"

#include <base/internal/handles.h>
#include <xg/reflect/snapshot.h>

#include <algorithm>
#include <string>
#include <unordered_map>

namespace xg::internal {

/// Part of a snapshot's bytes.
struct Extent {
    size_t offset = 0;
    size_t size = 0;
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

struct SectionData {
    Extent name;
    uint32_t version = 0;
    size_t firstRecord = 0;
    size_t recordCount = 0;
    uint64_t hashSoFar = 0; ///< of its name, and of the records that were hashed and not kept
    /// Filled by the first search of a long section.
    mutable std::unordered_map<std::string, size_t> recordByName;
};

class SnapshotData {
public:
    enum class Mode { Idle, Capturing, Hashing };

    void Clear();
    void BeginSection(StringView name, uint32_t version);
    Code Write(const RecordDef& def);
    /// Adds a record whose data is in its stored form, after checking that it may come next.
    Result<> Append(SnapshotRecord record);
    /// Adds a record of values from another snapshot, which need not outlive this one.
    void AppendCopy(const SnapshotData& from, const SnapshotRecord& record);

    Extent Keep(Bytes data, size_t align = 1);
    Bytes At(Extent extent) const { return {bytes.data() + extent.offset, extent.size}; }
    StringView TextAt(Extent extent) const { return AsText(At(extent)); }
    Span<const SnapshotRecord> RecordsOf(const SectionData& section) const {
        return {records.data() + section.firstRecord, section.recordCount};
    }
    const SectionData* FindSection(StringView name) const;
    /// The place in the section of the first record of that name, or SIZE_MAX.
    size_t FindRecord(const SectionData& section, StringView name) const;

    uint64_t Hash() const;
    uint64_t Hash(const SectionData& section) const;
    uint64_t HashValues(const SnapshotRecord& record) const;

    Mode mode = Mode::Idle;
    bool wasDecoded = false;
    Array<uint8_t> bytes;
    std::vector<SectionData> sections;
    std::vector<SnapshotRecord> records;
    std::vector<std::unique_ptr<Schema>> decodedSchemas;
    std::vector<Function<void()>> retained;
    std::vector<Function<void()>> outgoing; ///< what the previous state retained, during a capture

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
    Array<PackedActor> actors;
    std::vector<Memo> memos; ///< from the previous hashing, in the order they were met
    size_t memosUsed = 0;
};

using Snapshots = Handles<SnapshotId, SnapshotData>;

inline constexpr size_t kImageAlign = 16;

/// Calls visit(offset, size) on pieces no longer than the mask, which is a whole number of values.
template <class Visit>
void ForEachRun(const std::vector<uint8_t>& mask, size_t size, Visit&& visit) {
    for (size_t at = 0; at < size; at += mask.size()) visit(at, std::min(mask.size(), size - at));
}

inline void CopyMasked(uint8_t* __restrict to, const uint8_t* __restrict from, const uint8_t* mask, size_t size) {
    for (size_t i = 0; i < size; ++i) to[i] = from[i] & mask[i];
}

} // namespace xg::internal
