// Single packed values and the parts of a snapshot, for a stored form that is put together from them.
#pragma once

#include "../src/bytes.h"

#include <xg/reflect/snapshot.h>

#include <memory>

namespace xg::internal {

struct Schema;

/// What stored references become. Either may be unset.
struct Replacements {
    FunctionRef<Entity(Entity)> entity;
    FunctionRef<String(StringView name)> asset;

    explicit operator bool() const { return entity || asset; }
};

/// The type of packed values, as it was when they were stored.
class StoredType {
public:
    /// What the constructor takes. It lives as long as the process.
    static Bytes Encode(const TypeDesc& type);

    explicit StoredType(Bytes encoded);
    ~StoredType();

    /// False when the bytes were not a type, and then nothing else may be called.
    explicit operator bool() const { return schema != nullptr; }
    /// The next values. Malformed ones invalidate the reader.
    Bytes Take(ByteReader& in, size_t count = 1) const;
    /// Converts one value that Take gave. One that the type cannot hold leaves the object as it was.
    Code Read(Bytes value, const TypeDesc& type, void* object, PoolsId pools, const Replacements& replace) const;

private:
    std::unique_ptr<Schema> schema;
};

/// The field of a struct that has or had this name, or null.
const FieldDesc* FindStoredField(const TypeDesc& type, StringView name);

/// It has no records when the snapshot lacks the section.
SnapshotReader ReaderOf(const Snapshot& snapshot, StringView section);
/// A section of one record.
struct StandIn {
    StringView section;
    uint32_t version = 1;
    RecordDef record;
};
/// As Snapshot::Encode, with the stand-in where that section was.
Result<Array<uint8_t>> EncodeReplacing(const Snapshot& snapshot, StringView section, const StandIn& standIn);
/// Changes what a restore reads from the section. The snapshot's hash means nothing afterwards.
void ReplaceInSection(Snapshot& snapshot, StringView section, const Replacements& replace);

} // namespace xg::internal
