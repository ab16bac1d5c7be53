// Writing, hashing and reading a snapshot's records.
#include "snapshot_data.h"

#include <mutex>

using namespace xg;
using namespace xg::internal;

namespace {

uint64_t HashText(StringView text) { return HashBytes(text.data(), text.size()); }

Bytes ImageOf(const RecordDef& def) { return {static_cast<const uint8_t*>(def.values), def.count * def.type->size}; }

uint64_t Fold(uint64_t hash, StringView name, size_t count, uint64_t values) {
    return FoldRecord(hash, HashText(name), count, values);
}

/// Most runs are a few words, for which a call to memcpy costs more than the copy.
XG_INLINE void CopyRun(uint8_t* to, const uint8_t* from, size_t size) {
    constexpr size_t kStep = 16;
    if (size >= kStep) {
        for (size_t at = 0; at + kStep < size; at += kStep) std::memcpy(to + at, from + at, kStep);
        std::memcpy(to + size - kStep, from + size - kStep, kStep);
    } else {
        std::memcpy(to, from, size);
    }
}

/// Takes the bits under the mask from the image, and the rest from `others`, which may be the destination.
void Blend(uint8_t* to, const uint8_t* __restrict image, const uint8_t* others, const uint8_t* __restrict mask,
           size_t size) {
    for (size_t i = 0; i < size; ++i) to[i] = (image[i] & mask[i]) | (others[i] & ~mask[i]);
}

/// Where a byte of a stored image lies in the value's memory.
uint32_t OffsetInMemory(const Schema& schema, uint32_t stored) {
    for (const StoredRun& run : schema.runs)
        if (stored < run.stored + run.size) return run.inMemory + (stored - run.stored);
    return stored;
}

/// One record, during a restore.
class RecordReader {
public:
    RecordReader(const SnapshotData& from, const SnapshotRecord& stored, const TypeDesc& as, const UnpackOptions& how)
        : snapshot(from), record(stored), schema(*stored.schema), type(as), options(how), data(from.At(stored.data)),
          holdsValues(stored.HoldsValues() && !HasAny(as.flags, TypeFlags::Transient)), inMemory(SchemaOf(as)),
          isUnchanged(schema.hash == inMemory.hash) {}

    Code Check() const {
        const bool isCertain = isUnchanged && (schema.isImage || !snapshot.wasDecoded);
        return isCertain ? Code::Ok : Read(nullptr);
    }

    Code Read(void* objects) const {
        if (!holdsValues) return Code::Ok;
        if (!schema.isImage)
            return Unpack(isUnchanged ? type : *schema.type, data, record.count, type, objects, options);
        if (isUnchanged) {
            CopyImage(static_cast<uint8_t*>(objects), nullptr);
            return Code::Ok;
        }
        Array<uint8_t> packed;
        for (size_t row = 0; row < record.count; ++row) {
            packed.Clear();
            PackImage(*schema.type, data.data() + row * schema.type->size, packed);
            XG_TRY(Unpack(*schema.type, packed, 1, type, Offset(objects, row * type.size), options));
        }
        return Code::Ok;
    }

    Code ReadNew(uint8_t* memory) const {
        if (!IsTrivial(type)) return Fail(Code::InvalidArgument, "{} is not trivially copyable", NameOf(type));
        if (record.count == 0) return Code::Ok;
        const bool isCopied = holdsValues && isUnchanged && schema.isImage && inMemory.runs.empty();
        if (isCopied && schema.stateMask.empty()) return Read(memory);

        // With no default constructor, zeros stand for the defaults.
        if (xg_object_construct(&type, memory) != Code::Ok) std::memset(memory, 0, type.size);
        const size_t size = record.count * type.size;
        const size_t wanted = isCopied ? std::min(size, schema.stateMask.size()) : size;
        for (size_t filled = type.size; filled < wanted;) {
            const size_t step = std::min({filled, wanted - filled, size_t{type.size} * 256});
            std::memcpy(memory + filled, memory, step);
            filled += step;
        }
        if (!isCopied) return Read(memory);
        CopyImage(memory, memory);
        return Code::Ok;
    }

    const void* View() const {
        const bool isMemory = schema.isImage && schema.stateMask.empty() && inMemory.runs.empty();
        return holdsValues && isUnchanged && isMemory ? data.data() : nullptr;
    }

private:
    /// Bits that are not state keep their values, or come from a run of defaults. Blending leaves those bits of a run
    /// as they were, so the first run of the destination can serve as the defaults.
    void CopyImage(uint8_t* to, const uint8_t* defaults) const {
        if (data.empty()) return;
        if (!inMemory.runs.empty()) {
            SpreadImage(to);
        } else if (schema.stateMask.empty()) {
            std::memcpy(to, data.data(), data.size());
        } else {
            ForEachRun(schema.stateMask, data.size(), [&](size_t at, size_t length) {
                Blend(to + at, data.data() + at, defaults ? defaults : to + at, schema.stateMask.data(), length);
            });
        }
        if (options.actorPrefix == 0) return;
        for (const uint32_t offset : schema.actorOffsets)
            for (size_t at = OffsetInMemory(inMemory, offset); at < record.count * type.size; at += type.size)
                Store(to + at, WithPrefix(Load<ActorID>(to + at), options.actorPrefix));
    }

    /// For values whose memory has Reserved bytes, which stay as they are.
    void SpreadImage(uint8_t* to) const {
        for (const uint8_t* image = data.begin(); image < data.end(); image += schema.type->size, to += type.size) {
            for (const StoredRun& run : inMemory.runs) {
                uint8_t* place = to + run.inMemory;
                if (schema.stateMask.empty()) {
                    CopyRun(place, image + run.stored, run.size);
                } else {
                    Blend(place, image + run.stored, place, &schema.stateMask[run.stored], run.size);
                }
            }
        }
    }

    const SnapshotData& snapshot;
    const SnapshotRecord& record;
    const Schema& schema;
    const TypeDesc& type;
    UnpackOptions options;
    Bytes data;
    bool holdsValues;
    const Schema& inMemory; ///< of `type`
    bool isUnchanged;
};

template <class Work>
Code WithRecord(const SnapshotReader* reader, size_t index, Work&& work) {
    return Snapshots::With(reader->snapshot, [&](const SnapshotData& snapshot) -> Code {
        if (reader->section >= snapshot.sections.size() || index >= snapshot.sections[reader->section].recordCount)
            return Fail(Code::NotFound, "the section has no record {}", index);
        return work(snapshot, snapshot.RecordAt(snapshot.sections[reader->section], index));
    });
}

template <class Work>
Code WithReader(const SnapshotReader* reader, size_t index, const TypeDesc* type, PoolsId pools, Work&& work) {
    if (!type) return Fail(Code::InvalidArgument, "reading a record needs a type");
    return WithRecord(reader, index, [&](const SnapshotData& snapshot, const SnapshotRecord& record) {
        return work(RecordReader(snapshot, record, *type, {pools, reader->options.actorPrefix}));
    });
}

} // namespace

namespace xg::internal {

uint64_t HashImage(const Schema& schema, const uint8_t* values, size_t size) {
    if (schema.hashMask.empty()) return HashBytes(values, size);
    uint64_t hash = 0;
    ForEachRun(schema.hashMask, size, [&](size_t at, size_t length) {
        uint8_t masked[kLargestImage];
        CopyMasked(masked, values + at, schema.hashMask.data(), length);
        hash = MixHash(hash, HashBytes(masked, length));
    });
    return hash;
}

void GatherImage(const Schema& schema, const uint8_t* memory, size_t count, size_t valueSize, uint8_t* image) {
    const size_t storedSize = schema.type->size;
    for (const StoredRun run : schema.runs)
        for (size_t row = 0; row < count; ++row)
            CopyRun(image + row * storedSize + run.stored, memory + row * valueSize + run.inMemory, run.size);
}

void SnapshotData::Clear() {
    BeginCapture(mode);
    runs.clear();
}

void SnapshotData::BeginCapture(Mode how) {
    mode = how;
    wasDecoded = false;
    SetLength(bytes, 0);
    sections.clear();
    records.clear();
    decodedSchemas.clear();
    retained.clear();
    for (const std::unique_ptr<KeptRun>& run : runs) run->DropListed();
    memosUsed = runsUsed = 0;
}

void SnapshotData::EndCapture() {
    mode = Mode::Idle;
    runs.resize(runsUsed);
}

Extent SnapshotData::Keep(Bytes data, size_t align) {
    const size_t padding = (0 - bytes.size()) & (align - 1);
    uint8_t* to = Extend(bytes, padding + data.size());
    if (!data.empty()) std::memcpy(to + padding, data.data(), data.size());
    return {bytes.size() - data.size(), data.size()};
}

void SnapshotData::BeginSection(StringView name, uint32_t version) {
    sections.push_back({Keep(AsBytes(name)), version, records.size(), 0, HashText(name)});
    rowCount = SIZE_MAX;
}

const SectionData* SnapshotData::FindSection(StringView name) const {
    for (const SectionData& section : sections)
        if (TextAt(section.name) == name) return &section;
    return nullptr;
}

size_t SnapshotData::FindRecord(const SectionData& section, StringView name) const {
    // Most searches are for one of a section's first records, and need no index.
    constexpr size_t kMostScanned = 32;
    const Span<const SnapshotRecord> all = RecordsOf(section);
    for (size_t index = 0; index < std::min(all.size(), kMostScanned); ++index)
        if (TextAt(all[index].name) == name) return index;
    if (all.size() <= kMostScanned) return SIZE_MAX;

    static std::mutex indexing; // several threads may restore one snapshot
    const std::lock_guard lock(indexing);
    if (section.recordByName.empty())
        for (size_t index = 0; index < all.size(); ++index)
            section.recordByName.emplace(std::string(TextAt(all[index].name)), index);
    const auto found = section.recordByName.find(std::string(name));
    return found == section.recordByName.end() ? SIZE_MAX : found->second;
}

const char* SnapshotData::Admit(const SnapshotRecord& record) {
    if (record.role == RecordRole::Rows) {
        if (record.schema->type->kind != Kind::Entity || record.isTransient) return "the rows \"{}\" are not entities";
        rowCount = record.count;
    }
    if (record.role == RecordRole::Column)
        return rowCount == SIZE_MAX || record.count != rowCount ? "the column \"{}\" needs as many rows before it"
                                                                : nullptr;
    return !record.HoldsValues() && record.count > 1 ? "\"{}\" is a list of a type with no state" : nullptr;
}

Result<> SnapshotData::Append(SnapshotRecord record) {
    if (const char* objection = Admit(record)) return Fail(Code::InvalidArgument, objection, TextAt(record.name));
    records.push_back(record);
    ++sections.back().recordCount;
    return {};
}

void SnapshotData::AppendCopy(const SnapshotData& from, const SnapshotRecord& record) {
    SectionData& section = sections.back();
    if (mode == Mode::Hashing) {
        if (IsHashed(record.role, record.isTransient, record.count))
            section.hashSoFar =
                Fold(section.hashSoFar, from.TextAt(record.name), record.count, from.HashValues(record));
        return;
    }
    SnapshotRecord& copy = records.emplace_back(record);
    copy.name = Keep(from.At(record.name));
    copy.typeName = Keep(from.At(record.typeName));
    copy.data = Keep(from.At(record.data), kImageAlign);
    copy.schema = decodedSchemas.emplace_back(DecodeSchema(record.schema->encoded)).get();
    wasDecoded |= from.wasDecoded; // so that the values are still checked when they are read
    ++section.recordCount;
}

Code SnapshotData::Write(const RecordDef& def) {
    if (mode != Mode::Capturing && mode != Mode::Hashing)
        return Fail(Code::InvalidState, "records are written only during a capture");
    if (!def.type) return Fail(Code::InvalidArgument, "the record \"{}\" has no type", def.name);

    SnapshotRecord record{.schema = &SchemaOf(*def.type), .count = def.count, .role = def.role};
    record.isTransient = HasAny(def.type->flags, TypeFlags::Transient);
    if (record.HoldsValues() && !def.values && def.count)
        return Fail(Code::InvalidArgument, "the record \"{}\" has no values", def.name);
    if (mode == Mode::Hashing) return HashInPlace(def, record);

    record.name = Keep(AsBytes(def.name));
    record.typeName = Keep(AsBytes(def.type->name));
    if (record.HoldsValues() && record.schema->isImage) record.data = KeepImage(def, *record.schema);
    if (record.HoldsValues() && !record.schema->isImage) XG_TRY(WritePacked(def, record));
    return Append(record).GetError();
}

/// An Engine that records does this every tick, so it keeps nothing, and packs only what has changed.
Code SnapshotData::HashInPlace(const RecordDef& def, SnapshotRecord& record) {
    if (const char* objection = Admit(record)) return Fail(Code::InvalidArgument, objection, def.name);
    if (!IsHashed(record.role, record.isTransient, record.count)) return Code::Ok;
    const Schema& schema = *record.schema;
    const Bytes image = ImageOf(def);
    if (record.HoldsValues() && schema.isImage && schema.runs.empty()) {
        record.packedHash = HashImage(schema, image.data(), image.size());
    } else if (record.HoldsValues() && schema.isImage) {
        const Extent kept = KeepImage(def, schema);
        record.packedHash = HashImage(schema, At(kept).data(), kept.size);
        SetLength(bytes, kept.offset);
    } else if (record.HoldsValues() && schema.followsFromMemory) {
        if (memosUsed == memos.size()) memos.emplace_back();
        Memo& memo = memos[memosUsed++];
        const uint64_t memory =
            MixHash(MixHash(schema.layoutHash, uint64_t(def.pools)), HashBytes(image.data(), image.size()));
        if (memo.memory != memory) {
            XG_TRY(WritePacked(def, record));
            memo = {memory, record.packedHash};
        }
        record.packedHash = memo.packed;
    } else if (record.HoldsValues()) {
        XG_TRY(WritePacked(def, record));
    }
    sections.back().hashSoFar = Fold(sections.back().hashSoFar, def.name, record.count, record.packedHash);
    return Code::Ok;
}

Extent SnapshotData::KeepImage(const RecordDef& def, const Schema& schema) {
    if (schema.runs.empty()) return Keep(ImageOf(def), kImageAlign);
    const Extent kept{Keep({}, kImageAlign).offset, def.count * schema.type->size};
    GatherImage(schema, static_cast<const uint8_t*>(def.values), def.count, def.type->size, Extend(bytes, kept.size));
    return kept;
}

Code SnapshotData::PackAndHash(const RecordDef& def, Array<uint8_t>& out, uint64_t& hash) {
    const size_t start = out.size();
    notes.actors.Clear();
    notes.mayChange = false;
    XG_TRY(Pack(*def.type, def.values, def.count, def.pools, out, &notes));
    for (const PackedActor& packed : notes.actors) Store(&out[packed.offset], packed.actor.Counter());
    hash = HashBytes(out.data() + start, out.size() - start);
    for (const PackedActor& packed : notes.actors) Store(&out[packed.offset], packed.actor);
    return Code::Ok;
}

Code SnapshotData::WritePacked(const RecordDef& def, SnapshotRecord& record) {
    const size_t start = bytes.size();
    XG_TRY(PackAndHash(def, bytes, record.packedHash));
    record.data = {start, bytes.size() - start};
    return Code::Ok;
}

uint64_t SnapshotData::HashValues(const SnapshotRecord& record) const {
    const bool isKept = record.schema->isImage && record.data.size > 0;
    return isKept ? HashImage(*record.schema, At(record.data).data(), record.data.size) : record.packedHash;
}

uint64_t SnapshotData::Hash(const SectionData& section) const {
    Array<uint8_t> image;
    uint64_t hash = section.run ? FoldRun(section.hashSoFar, *section.run, image) : section.hashSoFar;
    for (const SnapshotRecord& record : RecordsAfterRun(section))
        if (IsHashed(record.role, record.isTransient, record.count))
            hash = Fold(hash, TextAt(record.name), record.count, HashValues(record));
    return hash;
}

uint64_t SnapshotData::Hash() const {
    uint64_t sum = 0; // so that the order of registration does not matter
    for (const SectionData& section : sections) sum += Hash(section);
    return sum;
}

} // namespace xg::internal

SnapshotId xg_snapshot_create() { return Snapshots::Adopt(std::make_unique<SnapshotData>()); }
Code xg_snapshot_destroy(SnapshotId snapshot) { return Snapshots::Take(snapshot) ? Code::Ok : Snapshots::Invalid(); }

Code xg_snapshot_hash(SnapshotId snapshot, uint64_t* hash) {
    return Snapshots::With(snapshot, [&](const SnapshotData& data) { *hash = data.Hash(); });
}

Code xg_snapshot_write(SnapshotId snapshot, const RecordDef* record) {
    return Snapshots::With(snapshot, [&](SnapshotData& data) { return data.Write(*record); });
}

Code xg_snapshot_retain(SnapshotId snapshot, Function<void()>* kept) {
    return Snapshots::With(snapshot, [&](SnapshotData& data) { data.retained.push_back(std::move(*kept)); });
}

Code xg_snapshot_record_info(const SnapshotReader* reader, size_t index, RecordInfo* info) {
    return WithRecord(reader, index, [&](const SnapshotData& snapshot, const SnapshotRecord& record) {
        *info = {snapshot.TextAt(record.name),
                 snapshot.TextAt(record.typeName),
                 record.count,
                 record.role,
                 record.schema->hash,
                 record.isTransient};
        return Code::Ok;
    });
}

size_t xg_snapshot_record_find(const SnapshotReader* reader, StringView name) {
    const SnapshotData* snapshot = Snapshots::Find(reader->snapshot);
    if (!snapshot || reader->section >= snapshot->sections.size()) return SIZE_MAX;
    return snapshot->FindRecord(snapshot->sections[reader->section], name);
}

Code xg_snapshot_check(const SnapshotReader* reader, size_t record, const TypeDesc* type) {
    return WithReader(reader, record, type, {}, [](const RecordReader& from) { return from.Check(); });
}

Code xg_snapshot_read(const SnapshotReader* reader, size_t record, const TypeDesc* type, void* objects, PoolsId pools) {
    return WithReader(reader, record, type, pools,
                      [&](const RecordReader& from) { return objects ? from.Read(objects) : from.Check(); });
}

Code xg_snapshot_read_new(const SnapshotReader* reader, size_t record, const TypeDesc* type, void* memory,
                          PoolsId pools) {
    return WithReader(reader, record, type, pools,
                      [&](const RecordReader& from) { return from.ReadNew(static_cast<uint8_t*>(memory)); });
}

const void* xg_snapshot_view(const SnapshotReader* reader, size_t record, const TypeDesc* type) {
    const void* values = nullptr;
    WithReader(reader, record, type, {}, [&](const RecordReader& from) {
        values = from.View();
        return Code::Ok;
    });
    return values;
}
