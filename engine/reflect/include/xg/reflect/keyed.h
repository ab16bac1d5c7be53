// Maps and sets, for code that knows a type only by its description. <xg/reflect/map.h> has the C++ containers.
//
// Each is described as an Array or a List with a flag. A map's items are structs of a `key` and a `value`, and a set's
// are its keys. The index that finds a key is derived from the items, and is no part of the state.
#pragma once

#include <xg/reflect/pools.h>
#include <xg/reflect/type_registry.h>

namespace xg {

struct KeyedFlags {
    static constexpr TypeFlags Map{1 << 8};
    static constexpr TypeFlags Set{1 << 9};

    static constexpr TypeFlags kAny = Map | Set;
};

inline constexpr size_t kNoEntry = SIZE_MAX;

/// All that finding a key needs to know. The key is at the start of its entry.
struct EntryLayout {
    uint32_t entrySize = 0;
    uint32_t keySize = 0; ///< zero for a String, whose characters are the key
};

/// Whether it is a map or a set.
inline bool IsKeyed(const TypeDesc& type) { return HasAny(type.flags, KeyedFlags::kAny); }
inline bool IsMap(const TypeDesc& type) { return HasAny(type.flags, KeyedFlags::Map); }

inline const TypeDesc& KeyTypeOf(const TypeDesc& keyed) {
    return IsMap(keyed) ? *keyed.element->fields[0].type : *keyed.element;
}
inline const FieldDesc& ValueFieldOf(const TypeDesc& map) { return map.element->fields[1]; }

/// Whether its keys are text, integers or the names of an enum. JSON shows such a map as an object.
inline bool HasNamedKeys(const TypeDesc& keyed) {
    const TypeDesc& key = KeyTypeOf(keyed);
    return key.kind == Kind::String || key.kind == Kind::Text || (key.kind >= Kind::Int8 && key.kind <= Kind::UInt64) ||
           (key.kind == Kind::Enum && !HasAny(key.flags, TypeFlags::Flags));
}

inline EntryLayout EntryLayoutOf(const TypeDesc& keyed) {
    const TypeDesc& key = KeyTypeOf(keyed);
    return {keyed.element->size, key.kind == Kind::String ? 0 : key.size};
}

/// Keys are equal when these bytes are. It takes an entry, or a key alone.
inline Bytes KeyBytes(EntryLayout layout, const void* entry) {
    if (layout.keySize == 0) return AsBytes(static_cast<const String*>(entry)->View());
    return {static_cast<const uint8_t*>(entry), layout.keySize};
}

} // namespace xg

/// The kind is Array, or List for a component. With no value type it is a set.
XG_API xg::Code xg_types_define_map(xg::TypeRegistryId types, xg::Kind kind, const xg::TypeDesc* key,
                                    const xg::TypeDesc* value, const xg::TypeDesc** desc);

/// The place of the key in a map or set of the kind Array, or kNoEntry. Any number of threads may ask while none
/// changes it.
XG_API size_t xg_map_find(const void* map, xg::EntryLayout layout, xg::Bytes key);
/// The same for the kind List. The pools keep its index in step with every change.
XG_API size_t xg_pools_find_key(xg::PoolsId pools, xg::ListId list, xg::EntryLayout layout, const void* key);
/// As xg_pools_intern, but false when the pools do not have the text. It changes nothing.
XG_API bool xg_pools_find_text(xg::PoolsId pools, xg::StringView text, xg::Text* out);

/// Adds a copy of an entry, whose key must be new, at the end. The pools are for the kind List.
XG_API xg::Code xg_map_append(const xg::TypeDesc* type, void* map, xg::PoolsId pools, const void* entry);
/// The last entry takes its place.
XG_API xg::Code xg_map_remove_at(const xg::TypeDesc* type, void* map, xg::PoolsId pools, size_t at);

// Code that writes the keys of the kind Array itself must call one of these afterwards.

/// After an entry was added at this place, or removed from it as by xg_map_remove_at.
XG_API void xg_map_update_index(void* map, xg::EntryLayout layout, size_t at);
/// After any other change. It frees the index, which the next search makes again.
XG_API void xg_map_drop_index(void* map);
