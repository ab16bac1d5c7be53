// Types by stable name, native or defined at run time, and objects of them.
#pragma once

#include <xg/base/handle.h>
#include <xg/reflect/describe.h>

namespace xg {

enum class TypeRegistryId : uint64_t {};

struct TypeSchema {
    TypeInfo info; ///< what the ECS takes to use the type as a component
    const TypeDesc* desc = nullptr;
    /// Covers size, offsets, kinds, and the names of fields and enumerators; not the type's own name or its metadata.
    uint64_t layoutHash = 0;
    uint64_t owner = 0;
};

struct FieldDef {
    StringView name;
    /// DescOf<float>(), the desc of a schema, or a result of ArrayOf and its kin.
    const TypeDesc* type = nullptr;
    StringView defaultJson; ///< empty for the default of the field's type
    FieldMeta meta;
    Reserved<16> reserved{};
};

/// With fields, a struct laid out as C would. With an integer type under it, an enum.
struct TypeDef {
    StringView name;
    Span<const FieldDef> fields;
    const TypeDesc* underlying = nullptr;
    Span<const Enumerator> enumerators;
    TypeMeta meta;
    uint64_t owner = 0;
    Reserved<32> reserved{};
};

} // namespace xg

XG_API xg::TypeRegistryId xg_types_create();
XG_API xg::Code xg_types_destroy(xg::TypeRegistryId types);
/// Adding a type again is harmless, unless its layout differs. The schema pointer may be null.
XG_API xg::Code xg_types_add(xg::TypeRegistryId types, const xg::TypeInfo* info, uint64_t owner,
                             const xg::TypeSchema** schema);
XG_API xg::Code xg_types_define(xg::TypeRegistryId types, const xg::TypeDef* def, const xg::TypeSchema** schema);
/// Kind is FixedArray (with a count), Array or List.
XG_API xg::Code xg_types_define_container(xg::TypeRegistryId types, xg::Kind kind, const xg::TypeDesc* element,
                                          uint32_t count, const xg::TypeDesc** desc);
/// By name or former name. Null when there is none.
XG_API const xg::TypeSchema* xg_types_find(xg::TypeRegistryId types, xg::StringView name);
/// In the order of registration. Null past the end.
XG_API const xg::TypeSchema* xg_types_at(xg::TypeRegistryId types, size_t index);
/// Withdraws an owner's types. Call it before their module unloads.
XG_API xg::Code xg_types_remove_owner(xg::TypeRegistryId types, uint64_t owner);

XG_API uint64_t xg_type_layout_hash(const xg::TypeDesc* type);
/// The candidate that a mistyped name most likely meant, or SIZE_MAX when none is close.
XG_API size_t xg_name_nearest(xg::StringView name, xg::Span<const xg::StringView> candidates);

/// Makes a default value in memory of the type's size and alignment. Fails for a class with no default constructor.
XG_API xg::Code xg_object_construct(const xg::TypeDesc* type, void* memory);
XG_API void xg_object_destroy(const xg::TypeDesc* type, void* object);
/// Assigns every reflected field. Text and List are copied as ids.
XG_API void xg_object_copy(const xg::TypeDesc* type, void* to, const void* from);
/// Follows a path such as "waves[2].delay" through structs and arrays, and replaces type with that of what it finds.
/// Null when there is no such value.
XG_API void* xg_object_find(const xg::TypeDesc** type, void* object, xg::StringView path);
/// Whether a value of one type can be used as the other, in place. One may have fields where the other reserves bytes.
XG_API bool xg_type_same(const xg::TypeDesc* a, const xg::TypeDesc* b);

namespace xg {

/// Any thread may use it. Schemas keep their addresses for as long as it lives.
class TypeRegistry {
public:
    TypeRegistryId Id() const { return types.Get(); }

    /// The owner is any number that names who registers, for RemoveOwner.
    template <class... Types>
    Result<> Add(uint64_t owner = 0) {
        for (const TypeInfo* info : {&TypeOf<Types>()...}) XG_TRY(xg_types_add(Id(), info, owner, nullptr));
        return {};
    }

    Result<const TypeSchema*> Define(const TypeDef& def) {
        const TypeSchema* schema = nullptr;
        XG_TRY(xg_types_define(Id(), &def, &schema));
        return schema;
    }
    Result<const TypeDesc*> FixedArrayOf(const TypeDesc* element, uint32_t count) {
        return Container(Kind::FixedArray, element, count);
    }
    Result<const TypeDesc*> ArrayOf(const TypeDesc* element) { return Container(Kind::Array, element, 0); }
    Result<const TypeDesc*> ListOf(const TypeDesc* element) { return Container(Kind::List, element, 0); }

    const TypeSchema* Find(StringView name) const { return xg_types_find(Id(), name); }
    template <class Visit>
    void ForEach(Visit&& visit) const {
        for (size_t index = 0; const TypeSchema* schema = xg_types_at(Id(), index); ++index) visit(*schema);
    }
    Result<> RemoveOwner(uint64_t owner) { return Check(xg_types_remove_owner(Id(), owner)); }

private:
    Result<const TypeDesc*> Container(Kind kind, const TypeDesc* element, uint32_t count) {
        const TypeDesc* desc = nullptr;
        XG_TRY(xg_types_define_container(Id(), kind, element, count, &desc));
        return desc;
    }

    Owned<TypeRegistryId, xg_types_destroy> types{xg_types_create()};
};

} // namespace xg
