#include "names.h"
#include "snapshot_data.h"

#include <reflect/internal/packed_value.h>

namespace xg::internal {
namespace {

/// Memory laid out as a struct, in which only the reflected fields are constructed.
class BareFields {
public:
    explicit BareFields(const TypeDesc& of) : type(of), memory(xg_memory_allocate(of.size, of.align)) {
        std::memset(memory, 0, type.size);
    }
    BareFields(const BareFields&) = delete;
    BareFields& operator=(const BareFields&) = delete;
    ~BareFields() {
        for (const FieldDesc& field : type.fields.Slice(0, constructed))
            xg_object_destroy(field.type, field.In(memory));
        xg_memory_free(memory, type.align);
    }

    Code Construct() {
        for (const FieldDesc& field : type.fields) {
            XG_TRY(xg_object_construct(field.type, field.In(memory)));
            ++constructed;
        }
        return Code::Ok;
    }
    void* Data() const { return memory; }

private:
    const TypeDesc& type;
    void* memory;
    size_t constructed = 0;
};

} // namespace

PackedValue PackedValue::Of(const SnapshotReader& reader, size_t record) {
    const SnapshotData& snapshot = *Snapshots::Find(reader.snapshot);
    const SnapshotRecord& stored = snapshot.RecordsOf(snapshot.sections[reader.section])[record];
    PackedValue value;
    if (stored.count != 1 || !stored.HoldsValues()) return value;
    value.schema = stored.schema;
    if (stored.schema->isImage) {
        PackImage(*stored.schema->type, snapshot.At(stored.data).data(), value.packed);
    } else {
        value.packed.Append(snapshot.At(stored.data));
    }
    return value;
}

PackedValue PackedValue::Of(const TypeDesc& type, const void* object, PoolsId pools) {
    PackedValue value;
    if (Pack(type, object, 1, pools, value.packed) == Code::Ok) value.schema = &SchemaOf(type);
    return value;
}

PackedValue PackedValue::Decode(Bytes bytes) {
    ByteReader in(bytes);
    PackedValue value;
    value.decoded = DecodeSchema(in.Block());
    const Bytes contents = in.Block();
    ByteReader checked(contents);
    if (!value.decoded || !in.Ok() || !SkipPacked(*value.decoded->type, checked) || checked.Remaining() > 0) return {};
    value.schema = value.decoded.get();
    value.packed.Append(contents);
    return value;
}

Array<uint8_t> PackedValue::Encode() const {
    Array<uint8_t> bytes;
    if (!schema) return bytes;
    ByteWriter(bytes).Block(schema->encoded);
    ByteWriter(bytes).Block(packed);
    return bytes;
}

Result<PackedValue> PackedValue::With(const TypeDesc& type, StringView json, const JsonOptions& options) const {
    BareFields fields(type);
    XG_TRY(fields.Construct());
    if (schema) XG_TRY(Unpack(Type(), packed, 1, type, fields.Data(), {options.pools}));
    XG_TRY(xg_json_read(&type, fields.Data(), json, &options));
    return Of(type, fields.Data(), options.pools);
}

bool PackedValue::operator==(const PackedValue& other) const {
    if (!schema || !other.schema) return schema == other.schema;
    return schema->hash == other.schema->hash && AsText(packed) == AsText(other.packed);
}

bool PackedValue::HasLayoutOf(const TypeDesc& type) const { return schema->hash == SchemaOf(type).hash; }

const TypeDesc& PackedValue::Type() const { return *schema->type; }

bool WasNamed(const TypeDesc* type, StringView name) { return type && ListsName(type->formerNames, name); }

} // namespace xg::internal
