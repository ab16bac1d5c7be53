// A snapshot as bytes: its schemas, the names of its assets, then its sections.
#include "snapshot_data.h"

#include <reflect/internal/save_file.h>
#include <xg/platform/file.h>

#include <map>
#include <set>

using namespace xg;
using namespace xg::internal;

namespace {

constexpr Envelope kEnvelope{"XGES", 1, "snapshot"};

/// Those of every section in turn. Unlike RecordsOf, it leaves nothing cached in a snapshot that may be kept for long.
struct AllRecords {
    explicit AllRecords(const SnapshotData& snapshot) {
        for (const SectionData& section : snapshot.sections) {
            Span<const SnapshotRecord> own = snapshot.RecordsAfterRun(section);
            if (section.run) own = listed.emplace_back(*section.run, own).records;
            records.insert(records.end(), own.begin(), own.end());
        }
    }

    std::deque<ListedRecords> listed;
    std::vector<SnapshotRecord> records;
};

/// Images hold only the ids, which another process cannot turn back into names.
std::set<AssetId> AssetsInImages(const SnapshotData& snapshot, Span<const SnapshotRecord> records) {
    std::set<AssetId> assets;
    for (const SnapshotRecord& record : records) {
        if (!record.schema->isImage) continue;
        const Bytes image = snapshot.At(record.data);
        for (const uint32_t offset : record.schema->assetOffsets)
            for (size_t at = offset; at < image.size(); at += record.schema->type->size)
                assets.insert(Load<AssetId>(&image[at]));
    }
    return assets;
}

/// Padding and transient fields are written as zeros, so equal states give equal files.
void EncodeData(const SnapshotRecord& record, Bytes data, Array<uint8_t>& out) {
    const std::vector<uint8_t>& mask = record.schema->stateMask;
    if (mask.empty()) return ByteWriter(out).Block(data);
    ByteWriter(out).Count(data.size());
    uint8_t* to = Extend(out, data.size());
    ForEachRun(mask, data.size(), [&](size_t at, size_t size) { CopyMasked(to + at, &data[at], mask.data(), size); });
}

void Encode(const SnapshotData& snapshot, Array<uint8_t>& out) {
    const AllRecords all(snapshot);
    size_t size = 0;
    for (const SnapshotRecord& record : all.records) size += record.name.size + record.typeName.size + record.data.size;
    out.Reserve(out.size() + size + size / 8);
    const size_t start = kEnvelope.Begin(out);
    ByteWriter writer(out);

    std::map<const Schema*, size_t> indexOf;
    std::vector<const Schema*> schemas;
    for (const SnapshotRecord& record : all.records)
        if (indexOf.emplace(record.schema, schemas.size()).second) schemas.push_back(record.schema);
    writer.Count(schemas.size());
    for (const Schema* schema : schemas) writer.Block(schema->encoded);

    const std::set<AssetId> assets = AssetsInImages(snapshot, all.records);
    writer.Count(assets.size());
    for (const AssetId asset : assets) writer.Name(xg_asset_id_name(asset));

    writer.Count(snapshot.sections.size());
    Span<const SnapshotRecord> unwritten = all.records;
    for (const SectionData& section : snapshot.sections) {
        writer.Name(snapshot.TextAt(section.name));
        writer.Count(section.version);
        writer.Count(section.recordCount);
        for (const SnapshotRecord& record : unwritten.Slice(0, section.recordCount)) {
            writer.Name(snapshot.TextAt(record.name));
            writer.Name(snapshot.TextAt(record.typeName));
            writer.Count(indexOf[record.schema]);
            writer.Count(record.count);
            writer.Fixed(record.role);
            writer.Fixed(record.isTransient);
            if (!record.schema->isImage) writer.Fixed(record.packedHash);
            EncodeData(record, snapshot.At(record.data), out);
        }
        unwritten = unwritten.Slice(section.recordCount);
    }
    Envelope::Seal(out, start);
}

bool HoldsItsCount(const SnapshotRecord& record, Bytes data) {
    const TypeDesc& type = *record.schema->type;
    if (!record.HoldsValues()) return data.empty();
    if (record.schema->isImage) return data.size() % type.size == 0 && data.size() / type.size == record.count;
    ByteReader in(data);
    for (size_t row = 0; row < record.count; ++row)
        if (!SkipPacked(type, in)) return false;
    return in.Remaining() == 0;
}

bool DecodeRecord(ByteReader& in, SnapshotData& snapshot) {
    SnapshotRecord record{snapshot.Keep(in.Block()), snapshot.Keep(in.Block())};
    const uint64_t schemaIndex = in.Number();
    if (schemaIndex >= snapshot.decodedSchemas.size()) return false;
    record.schema = snapshot.decodedSchemas[schemaIndex].get();
    record.count = in.Number();
    record.role = in.Fixed<RecordRole>();
    record.isTransient = in.Fixed<uint8_t>() != 0;
    if (!record.schema->isImage) record.packedHash = in.Fixed<uint64_t>();
    const Bytes data = in.Block();
    if (!in.Ok() || record.role > RecordRole::Default || !HoldsItsCount(record, data)) return false;
    record.data = snapshot.Keep(data, kImageAlign);
    return static_cast<bool>(snapshot.Append(record));
}

bool DecodeContents(ByteReader& in, SnapshotData& snapshot) {
    snapshot.wasDecoded = true;
    snapshot.bytes.Reserve(in.Remaining() + in.Remaining() / 8);
    for (size_t left = in.Length(); left > 0; --left)
        if (!snapshot.decodedSchemas.emplace_back(DecodeSchema(in.Block()))) return false;
    for (size_t left = in.Length(); left > 0; --left) xg_asset_id_from_name(in.Name());
    for (size_t sections = in.CountUpTo(kMaxSnapshotSections); sections > 0; --sections) {
        const StringView name = in.Name();
        if (snapshot.FindSection(name)) return false;
        snapshot.BeginSection(name, static_cast<uint32_t>(in.CountUpTo(UINT32_MAX)));
        for (size_t left = in.Length(); left > 0; --left)
            if (!DecodeRecord(in, snapshot)) return false;
    }
    return in.Ok() && in.Remaining() == 0;
}

} // namespace

Code xg_snapshot_encode(SnapshotId snapshot, Array<uint8_t>* out) {
    return Snapshots::With(snapshot, [&](const SnapshotData& data) { Encode(data, *out); });
}

Code xg_snapshot_decode(SnapshotId snapshot, Bytes bytes) {
    return Snapshots::With(snapshot, [&](SnapshotData& data) -> Result<> {
        if (data.mode != SnapshotData::Mode::Idle) return Fail(Code::InvalidState, "the snapshot is being captured");
        XG_TRY_ASSIGN(const Bytes contents, kEnvelope.Open(bytes));
        ByteReader in(contents);
        SnapshotData decoded;
        if (!DecodeContents(in, decoded)) return kEnvelope.Malformed();
        data = std::move(decoded);
        return {};
    });
}

Code xg_snapshot_save(SnapshotId snapshot, StringView path) {
    Array<uint8_t> bytes;
    XG_TRY(xg_snapshot_encode(snapshot, &bytes));
    return xg_file_write(path, bytes, WriteMode::Durable);
}

Code xg_snapshot_load(SnapshotId snapshot, StringView path) {
    XG_TRY_ASSIGN(const MappedFile file, MappedFile::Open(path));
    const Code code = Guard([&]() -> Code {
        if (!SaveFile::IsPacked(file.Contents())) return xg_snapshot_decode(snapshot, file.Contents());
        XG_TRY_ASSIGN(const SaveFile save, SaveFile::Open(file.Contents()));
        XG_TRY_ASSIGN(const Array<uint8_t> state, save.State());
        return xg_snapshot_decode(snapshot, state);
    });
    return code == Code::Ok ? code : Fail(code, "{}: {}", path, xg_error_message());
}
