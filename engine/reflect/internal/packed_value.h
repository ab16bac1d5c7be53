// Values that need no type, and merging them into a type that may have changed since.
#pragma once

#include <xg/reflect/json.h>
#include <xg/reflect/snapshot_section.h>

#include <memory>

namespace xg::internal {

struct Schema;

/// One packed value with its schema, or none.
class PackedValue {
public:
    /// Of a record that holds one value. It must not outlive the snapshot.
    static PackedValue Of(const SnapshotReader& reader, size_t record);
    /// None if the object cannot be packed. It outlives the type.
    static PackedValue Of(const TypeDesc& type, const void* object, PoolsId pools);
    /// None unless the bytes are from Encode.
    static PackedValue Decode(Bytes bytes);
    Array<uint8_t> Encode() const;

    /// This value of a struct, with the fields that the text names replaced. It runs no constructor of that struct.
    Result<PackedValue> With(const TypeDesc& type, StringView json, const JsonOptions& options) const;

    explicit operator bool() const { return schema != nullptr; }
    bool operator==(const PackedValue& other) const;
    bool HasLayoutOf(const TypeDesc& type) const;
    const TypeDesc& Type() const;
    Bytes Packed() const { return packed; }

private:
    const Schema* schema = nullptr;
    std::shared_ptr<const Schema> decoded;
    Array<uint8_t> packed;
};

/// What a merge did to one field. Values are JSON.
struct FieldChange {
    enum class What {
        Retuned,     ///< it has the present content's value
        Gone,        ///< the type no longer has it, and play had not changed it
        Lost,        ///< the same, but play had
        PartlyLost,  ///< the items of a list no longer have this field
        NamedNothing ///< it is new, and held an entity that does not exist
    };
    What what;
    String path;
    String before, after;
    const TypeDesc* savedType = nullptr; ///< for Gone and Lost
};

struct FieldMerge {
    const PackedValue& saved;
    /// What content gave the object when it was saved, and what it gives it now. Either may be none.
    const PackedValue &base, &present;
    PoolsId pools{};
    /// Both may be empty.
    FunctionRef<void(const FieldChange&)> note;
    FunctionRef<bool(Entity)> exists;
};

/// Gives each field the saved value, or the present one if the saved one is the base's. It goes into structs, and takes
/// a vector or a list as one value. A field that was not saved keeps its value. With no object it only checks.
Code MergeFields(const TypeDesc& type, void* object, const FieldMerge& merge);

/// Calls visit with the path and the JSON of each field of a struct.
void ForEachStoredField(const PackedValue& value, FunctionRef<void(StringView name, StringView json)> visit);

/// Whether the type was once called so.
bool WasNamed(const TypeDesc* type, StringView name);

} // namespace xg::internal
