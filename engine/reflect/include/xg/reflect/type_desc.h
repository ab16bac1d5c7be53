// The description of a type, as plain data. Generated code fills it in, and every form and tool reads it.
#pragma once

#include <xg/base/result.h>
#include <xg/base/type_info.h>

namespace xg {

/// Stored data depends on these values.
enum class Kind : uint8_t {
    Bool,
    Int8,
    Int16,
    Int32,
    Int64,
    UInt8,
    UInt16,
    UInt32,
    UInt64,
    Float,
    Double,
    Entity,
    Actor,
    Asset,
    CString, ///< const char*; loaded text stays for the life of the process
    String,
    Text,
    Json, ///< RawJson
    Enum,
    Struct,
    FixedArray,
    Array,
    List,
};

enum class FieldFlags : uint32_t {
    None = 0,
    Replicated = 1 << 0,
    Interpolated = 1 << 1,
    Transient = 1 << 2, ///< never stored, hashed or compared
};
XG_FLAGS(FieldFlags)

enum class TypeFlags : uint32_t {
    None = 0,
    Flags = 1 << 0,     ///< an enum whose values are sets of bits
    Tuple = 1 << 1,     ///< a struct that JSON shows as an array, such as Vec3
    Transient = 1 << 2, ///< a derived component or resource: its values stay out of snapshots and hashes
    Trivial = 1 << 3,   ///< trivially copyable
    Reserves = 1 << 4,  ///< a struct with Reserved bytes, which later fields may take
};
XG_FLAGS(TypeFlags)

/// A type found on first use, so that a type can contain an array of itself.
struct TypeRef {
    const TypeDesc* (*find)() = nullptr;
    const TypeDesc* known = nullptr;

    explicit operator bool() const { return find || known; }
    const TypeDesc* operator->() const { return find ? find() : known; }
    const TypeDesc& operator*() const { return *operator->(); }
};

struct FieldMeta {
    FieldFlags flags = FieldFlags::None;
    /// Applies to every number in the field when minimum < maximum. Both ends are allowed.
    double minimum = 0;
    double maximum = 0;
    double quantum = 0; ///< the step that a network may round to; zero for exact
    StringView tooltip;
    StringView formerNames; ///< separated by commas, with no spaces
    Reserved<16> reserved{};

    constexpr bool HasRange() const { return minimum < maximum; }
};

struct FieldDesc {
    StringView name;
    const TypeDesc* type = nullptr;
    uint32_t offset = 0;
    FieldMeta meta;

    constexpr bool IsTransient() const { return HasAny(meta.flags, FieldFlags::Transient); }
    void* In(void* object) const { return static_cast<uint8_t*>(object) + offset; }
    const void* In(const void* object) const { return static_cast<const uint8_t*>(object) + offset; }
};

struct Enumerator {
    StringView name;
    uint64_t value = 0; ///< sign-extended
    StringView formerNames;
};

struct MethodDesc {
    /// Each argument points to a value of its parameter's type, and result to a constructed value or nothing. An
    /// exception, or a Result that failed, comes back as a Code.
    using Thunk = Code (*)(void* self, void* const* arguments, void* result);

    StringView name;
    Thunk call = nullptr;
    TypeRef result; ///< null for void; T for Result<T>
    Span<const TypeRef> parameters;
    StringView parameterNames; ///< separated by commas; one that may be left out ends in '?'
    bool isConst = false;
    bool isStatic = false;
    uint32_t selfOffset = 0; ///< of the base that declares it
    FieldMeta meta;
    /// Null when each optional parameter has the default of its type.
    void (*setDefault)(uint32_t parameter, void* value) = nullptr;
    Reserved<16> reserved{};

    /// Turns a newly constructed value into the argument for an optional parameter that was left out.
    void SetDefault(uint32_t parameter, void* value) const {
        if (setDefault) setDefault(parameter, value);
    }
    Result<> Call(void* object, void* const* arguments = nullptr, void* resultValue = nullptr) const {
        return Check(call(isStatic ? nullptr : static_cast<uint8_t*>(object) + selfOffset, arguments, resultValue));
    }
};

struct TypeDesc {
    Kind kind = Kind::Struct;
    TypeFlags flags = TypeFlags::None;
    uint32_t size = 0; ///< sizeof, so never zero
    uint32_t align = 1;
    /// The qualified name of a struct or enum; for an Asset, that of the asset's type.
    StringView name;
    StringView formerNames;
    StringView tooltip;
    /// What an array or List holds, or the integer under an Enum.
    TypeRef element;
    /// The length of a FixedArray. For a Tuple, how many trailing values JSON may leave out.
    uint32_t count = 0;
    /// Inherited fields come first, with offsets from the start of this struct.
    Span<const FieldDesc> fields;
    Span<const Enumerator> enumerators;
    Span<const MethodDesc> methods;

    // Set for native types only. Call xg_object_construct and its kin, which serve run-time types too.
    void (*construct)(void* memory) = nullptr;
    void (*destroy)(void* object) = nullptr;
    void (*resize)(void* array, size_t length) = nullptr;
    /// An object that holds a run-time struct's defaults.
    const void* prototype = nullptr;

    /// The engine's, for what it works out on first use.
    mutable const void* cache = nullptr;
    Reserved<32> reserved{};

    const FieldDesc* FindField(StringView wanted) const { return FindNamed(fields, wanted); }
    const MethodDesc* FindMethod(StringView wanted) const { return FindNamed(methods, wanted); }

private:
    template <class Item>
    static const Item* FindNamed(Span<const Item> items, StringView wanted) {
        for (const Item& item : items)
            if (item.name == wanted) return &item;
        return nullptr;
    }
};

/// A field that takes any JSON value, kept as it was written for someone else to read. Empty stands for null.
struct RawJson {
    String text;
    /// Where it was read from, to give to JsonOptions. Zero when unknown.
    uint32_t line = 0;
    uint32_t column = 0;
};

/// Text in a trivially copyable component: an id in a world's Pools. Equal texts in one Pools have equal ids.
struct Text {
    uint32_t index = 0;
    uint32_t stamp = 0; ///< zero for the empty text

    constexpr bool empty() const { return stamp == 0; }
    friend constexpr bool operator==(Text, Text) = default;
};

/// A List of any type, as the C functions see it.
struct ListId {
    uint32_t index = 0;
    uint32_t stamp = 0;
    uint32_t count = 0;
};

/// A growable array in a trivially copyable component: an id in a world's Pools. It is a value: changing a List never
/// changes a copy of it.
template <class T>
struct List {
    ListId id;

    constexpr size_t size() const { return id.count; }
    constexpr bool empty() const { return id.count == 0; }
};

} // namespace xg
