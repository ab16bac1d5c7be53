#include "names.h"
#include "snapshot_data.h"

#include <reflect/internal/stored_values.h>

namespace xg::internal {
namespace {

/// Copies a packed value, which must be well-formed.
void CopyPacked(const TypeDesc& type, ByteReader& in, ByteWriter& out, const Replacements& replace) {
    const Bytes start = in.Rest();
    if (type.kind == Kind::Struct) {
        for (const FieldDesc& field : type.fields) CopyPacked(*field.type, in, out, replace);
        if (in.Remaining() == start.size()) out.Fixed(in.Fixed<uint8_t>());
    } else if (IsSequence(type.kind)) {
        const size_t count = type.kind == Kind::FixedArray ? type.count : in.Length();
        if (type.kind != Kind::FixedArray) out.Count(count);
        for (size_t index = 0; index < count; ++index) CopyPacked(*type.element, in, out, replace);
    } else if (IsTextual(type.kind)) {
        const PackedText stored(type.kind, in);
        const bool isNamed = type.kind == Kind::Asset && replace.asset && !stored.text.empty();
        if (const String name = isNamed ? replace.asset(stored.text) : String(); !name.empty()) return out.Name(name);
        out.Raw(start.data(), start.size() - in.Remaining());
    } else if (type.kind == Kind::Entity && replace.entity) {
        out.Fixed(replace.entity(in.Fixed<Entity>()));
    } else {
        out.Raw(in.Raw(type.size).data(), type.size);
    }
}

void ReplaceInImage(const TypeDesc& type, uint8_t* value, const Replacements& replace) {
    for (const FieldDesc& field : type.fields) ReplaceInImage(*field.type, value + field.offset, replace);
    if (type.kind == Kind::FixedArray)
        for (size_t at = 0; at < type.size; at += type.element->size)
            ReplaceInImage(*type.element, value + at, replace);
    if (type.kind == Kind::Entity && replace.entity) Store(value, replace.entity(Load<Entity>(value)));
    if (type.kind != Kind::Asset || !replace.asset) return;
    if (const StringView name = xg_asset_id_name(Load<AssetId>(value)); !name.empty())
        Store(value, xg_asset_id_from_name(replace.asset(name)));
}

} // namespace

Bytes StoredType::Encode(const TypeDesc& type) { return SchemaOf(type).encoded; }

StoredType::StoredType(Bytes encoded) : schema(DecodeSchema(encoded)) {}
StoredType::~StoredType() = default;

Bytes StoredType::Take(ByteReader& in, size_t count) const {
    const Bytes start = in.Rest();
    if (schema->packsAsImage) return in.Raw(count * schema->type->size);
    for (; count > 0 && in.Ok(); --count)
        if (!SkipPacked(*schema->type, in)) in.Invalidate();
    return in.Ok() ? start.Slice(0, start.size() - in.Remaining()) : Bytes();
}

Code StoredType::Read(Bytes value, const TypeDesc& type, void* object, PoolsId pools,
                      const Replacements& replace) const {
    Array<uint8_t> replaced;
    if (replace) {
        ByteReader in(value);
        ByteWriter out(replaced);
        CopyPacked(*schema->type, in, out, replace);
        value = replaced;
    }
    if (schema->hash == SchemaOf(type).hash) return Unpack(type, value, 1, type, object, {pools});
    XG_TRY(Unpack(*schema->type, value, 1, type, nullptr, {}));
    return Unpack(*schema->type, value, 1, type, object, {pools});
}

const FieldDesc* FindStoredField(const TypeDesc& type, StringView name) { return FindByAnyName(type.fields, name); }

SnapshotReader ReaderOf(const Snapshot& snapshot, StringView name) {
    const SnapshotData& data = *Snapshots::Find(snapshot.Id());
    const SectionData* section = data.FindSection(name);
    if (!section) return {snapshot.Id(), UINT32_MAX};
    return {snapshot.Id(), static_cast<uint32_t>(section - data.sections.data()), section->version,
            section->recordCount, data.wasDecoded};
}

Result<Array<uint8_t>> EncodeReplacing(const Snapshot& snapshot, StringView leftOut, const StandIn& standIn) {
    const SnapshotData& from = *Snapshots::Find(snapshot.Id());
    const Snapshot rest; // it borrows the schemas
    SnapshotData& to = *Snapshots::Find(rest.Id());
    to.mode = SnapshotData::Mode::Capturing;
    for (const SectionData& section : from.sections) {
        if (from.TextAt(section.name) == leftOut) {
            to.BeginSection(standIn.section, standIn.version);
            XG_TRY(to.Write(standIn.record));
            continue;
        }
        to.BeginSection(from.TextAt(section.name), section.version);
        for (SnapshotRecord record : from.RecordsOf(section)) {
            record.name = to.Keep(from.At(record.name));
            record.typeName = to.Keep(from.At(record.typeName));
            record.data = to.Keep(from.At(record.data), kImageAlign);
            XG_TRY(to.Append(record));
        }
    }
    return rest.Encode();
}

void ReplaceInSection(Snapshot& snapshot, StringView name, const Replacements& replace) {
    SnapshotData& data = *Snapshots::Find(snapshot.Id());
    const SectionData* section = data.FindSection(name);
    if (!section || !replace) return;
    XG_ASSERT(!section->run, "other snapshots may share the values of a run");
    for (SnapshotRecord& record : Span(data.records.data() + section->firstRecord, section->recordCount)) {
        if (!record.HoldsValues()) continue;
        const TypeDesc& type = *record.schema->type;
        if (record.schema->isImage) {
            for (size_t at = 0; at < record.data.size; at += type.size)
                ReplaceInImage(type, &data.bytes[record.data.offset + at], replace);
            continue;
        }
        Array<uint8_t> replaced;
        ByteReader in(data.At(record.data));
        ByteWriter out(replaced);
        for (size_t row = 0; row < record.count; ++row) CopyPacked(type, in, out, replace);
        record.data = data.Keep(replaced, kImageAlign);
    }
}

} // namespace xg::internal
