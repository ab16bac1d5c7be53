// A type as stored data describes it, and what follows from its layout.
#pragma once

#include "bytes.h"
#include "stored_layout.h"

#include <deque>
#include <map>
#include <memory>
#include <string_view>
#include <vector>

namespace xg::internal {

inline constexpr size_t kLargestImage = 1 << 14;

/// Immutable, and independent of the module that declared the type. It omits transient fields and type names.
struct Schema {
    Array<uint8_t> encoded;
    uint64_t hash = 0;
    uint64_t layoutHash = 0;        ///< also covers where Reserved bytes lie in memory
    const TypeDesc* type = nullptr; ///< has sizes and offsets, but cannot construct

    bool usesPools = false;
    /// Equal memory means equal values: it points to nothing but Text and assets' names, which never change.
    bool followsFromMemory = true;
    /// Its values can be stored as their memory. The members below apply only then.
    bool isImage = false;
    bool packsAsImage = false; ///< the packed form is that memory too
    /// The bits of a run of values that are state, and those that a hash covers. Empty when all are.
    std::vector<uint8_t> stateMask;
    std::vector<uint8_t> hashMask;
    std::vector<uint32_t> actorOffsets;
    std::vector<uint32_t> assetOffsets;
    /// Set when the image leaves out Reserved bytes: where its parts lie in memory.
    std::vector<StoredRun> runs;

    /// For a long enum: the place of the first enumerator of each name and value.
    std::map<std::string_view, size_t> enumeratorByName;
    std::map<uint64_t, size_t> enumeratorByValue;

    std::deque<TypeDesc> types;
    std::deque<std::vector<FieldDesc>> fields;
    std::deque<std::vector<Enumerator>> enumerators;
};

/// Worked out once for each layout, and kept for the life of the process.
Result<const Schema*> FindSchema(const TypeDesc& type);
/// The same, for a type that FindSchema has accepted or that the compiler has.
const Schema& SchemaOf(const TypeDesc& type);

/// By name, or else by former name. Null when there is none.
const Enumerator* FindEnumerator(const TypeDesc& type, StringView name);
const Enumerator* FindEnumerator(const TypeDesc& type, uint64_t value);

/// Null when the bytes are not a schema.
std::unique_ptr<Schema> DecodeSchema(Bytes encoded);

} // namespace xg::internal
