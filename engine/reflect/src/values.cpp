#include "values.h"

#include "names.h"

#include <reflect/internal/json_writer.h>
#include <xg/reflect/keyed.h>

#include <algorithm>
#include <charconv>

using namespace xg;
using namespace xg::internal;

namespace xg::internal {

void* ResizeArray(const TypeDesc& type, void* array, size_t count) {
    if (IsKeyed(type)) xg_map_drop_index(array);
    if (type.resize) {
        type.resize(array, count);
        return Load<RawArray>(array).items;
    }

    const TypeDesc& element = *type.element;
    auto raw = Load<RawArray>(array);
    while (raw.count > count) xg_object_destroy(&element, Offset(raw.items, --raw.count * element.size));
    if (count > raw.capacity) {
        raw.capacity = std::max(count, raw.capacity * 2);
        void* grown = xg_memory_allocate(raw.capacity * element.size, element.align);
        for (size_t at = 0; at < raw.count * element.size; at += element.size) {
            xg_object_construct(&element, Offset(grown, at));
            xg_object_copy(&element, Offset(grown, at), Offset(raw.items, at));
            xg_object_destroy(&element, Offset(raw.items, at));
        }
        if (raw.items) xg_memory_free(raw.items, element.align);
        raw.items = grown;
    }
    while (raw.count < count) xg_object_construct(&element, Offset(raw.items, raw.count++ * element.size));
    Store(array, raw);
    return raw.items;
}

Items ItemsOf(const TypeDesc& type, const void* value, PoolsId pools) {
    const size_t stride = type.element->size;
    if (type.kind == Kind::FixedArray) return {value, type.count, stride};
    if (type.kind == Kind::Array) return {Load<RawArray>(value).items, Load<RawArray>(value).count, stride};
    const void* items = xg_pools_read_list(pools, Load<ListId>(value), stride);
    return {items, items ? Load<ListId>(value).count : 0, stride};
}

StringView TextOf(const TypeDesc& type, const void* value, PoolsId pools) {
    switch (type.kind) {
    case Kind::Asset: return Load<AssetId>(value) == AssetId() ? "" : xg_asset_id_name(Load<AssetId>(value));
    case Kind::CString: return Load<const char*>(value);
    case Kind::String: return *static_cast<const String*>(value);
    case Kind::Json: return static_cast<const RawJson*>(value)->text;
    default:
        size_t length = 0;
        const char* text = xg_pools_read_text(pools, Load<Text>(value), &length);
        return {text, length};
    }
}

Code StoreText(const TypeDesc& type, void* to, StringView text, PoolsId pools) {
    if (!to) return Code::Ok;
    switch (type.kind) {
    case Kind::Text: return xg_pools_intern(pools, text, static_cast<Text*>(to));
    case Kind::Asset: Store(to, xg_asset_id_from_name(text)); break;
    case Kind::CString: Store(to, InternForever(text)); break;
    case Kind::Json: *static_cast<RawJson*>(to) = {text}; break;
    default:
        static_cast<String*>(to)->Clear(); // keeps its memory
        *static_cast<String*>(to) += text;
    }
    return Code::Ok;
}

SequenceBuilder::SequenceBuilder(const TypeDesc& sequenceType, void* destination)
    : type(sequenceType), element(*type.element), sequence(destination) {
    if (sequence && type.kind == Kind::Array) ResizeArray(type, sequence, 0);
}

void* SequenceBuilder::Next() {
    if (!sequence) return nullptr;
    const size_t at = count++ * element.size;
    if (type.kind == Kind::FixedArray) return count <= type.count ? Offset(sequence, at) : nullptr;
    if (type.kind == Kind::Array) return Offset(ResizeArray(type, sequence, count), at);
    void* item = Extend(listItems, element.size);
    xg_object_construct(&element, item);
    return item;
}

Code SequenceBuilder::Finish(PoolsId pools) {
    if (!sequence || type.kind != Kind::List) return Code::Ok;
    Store(sequence, ListId());
    return xg_pools_append(pools, static_cast<ListId*>(sequence), listItems.data(), count, element.size);
}

StringView NameOf(const TypeDesc& type) {
    static constexpr const char* kNames[] = {"bool",    "int8",     "int16",       "int32",  "int64",  "uint8",
                                             "uint16",  "uint32",   "uint64",      "float",  "double", "Entity",
                                             "ActorID", "AssetRef", "const char*", "String", "Text",   "RawJson",
                                             "enum",    "struct",   "fixed array", "Array",  "List"};
    if (IsKeyed(type)) return IsMap(type) ? "a map" : "a set";
    const bool named = (type.kind == Kind::Struct || type.kind == Kind::Enum) && !type.name.empty();
    return named ? type.name : kNames[static_cast<size_t>(type.kind)];
}

bool SameValue(const TypeDesc& type, const void* a, const void* b, PoolsId pools) {
    if (type.kind == Kind::Struct) {
        return std::ranges::all_of(type.fields, [&](const FieldDesc& field) {
            return field.IsTransient() || SameValue(*field.type, field.In(a), field.In(b), pools);
        });
    }
    if (IsSequence(type.kind)) {
        const Items left = ItemsOf(type, a, pools), right = ItemsOf(type, b, pools);
        if (left.count != right.count) return false;
        for (size_t i = 0; i < left.count && left.first != right.first; ++i)
            if (!SameValue(*type.element, left[i], right[i], pools)) return false;
        return true;
    }
    if (type.kind == Kind::CString && !Load<const char*>(a) != !Load<const char*>(b)) return false;
    if (type.kind == Kind::CString || !IsTrivial(type)) return TextOf(type, a, pools) == TextOf(type, b, pools);
    return std::memcmp(a, b, type.size) == 0;
}

} // namespace xg::internal

Code xg_object_construct(const TypeDesc* type, void* memory) {
    std::memset(memory, 0, type->size); // zeros are a valid number, text, Array or List
    if (type->construct) return Guard([&] { type->construct(memory); });
    if (type->kind == Kind::FixedArray) {
        for (size_t at = 0; at < type->size; at += type->element->size)
            XG_TRY(xg_object_construct(&*type->element, Offset(memory, at)));
    } else if (type->kind == Kind::Struct) {
        if (!type->prototype) return Fail(Code::Unsupported, "{} has no default constructor", type->name);
        if (!IsTrivial(*type))
            for (const FieldDesc& field : type->fields) XG_TRY(xg_object_construct(field.type, field.In(memory)));
        xg_object_copy(type, memory, type->prototype);
    }
    return Code::Ok;
}

void xg_object_destroy(const TypeDesc* type, void* object) {
    if (IsTrivial(*type)) return;
    if (type->destroy) return type->destroy(object);
    switch (type->kind) {
    case Kind::String: return static_cast<String*>(object)->~String();
    case Kind::Json: return static_cast<RawJson*>(object)->~RawJson();
    case Kind::Array:
        if (void* items = ResizeArray(*type, object, 0)) xg_memory_free(items, type->element->align);
        return;
    case Kind::FixedArray:
        for (size_t at = 0; at < type->size; at += type->element->size)
            xg_object_destroy(&*type->element, Offset(object, at));
        return;
    default:
        for (const FieldDesc& field : type->fields) xg_object_destroy(field.type, field.In(object));
    }
}

void xg_object_copy(const TypeDesc* type, void* to, const void* from) {
    if (to == from) return;
    if (IsTrivial(*type)) {
        std::memcpy(to, from, type->size);
    } else if (type->kind == Kind::String) {
        StoreText(*type, to, TextOf(*type, from, {}), {});
    } else if (type->kind == Kind::Json) {
        *static_cast<RawJson*>(to) = *static_cast<const RawJson*>(from);
    } else if (type->kind == Kind::Struct) {
        for (const FieldDesc& field : type->fields) xg_object_copy(field.type, field.In(to), field.In(from));
    } else {
        const Items items = ItemsOf(*type, from, {});
        void* first = type->kind == Kind::Array ? ResizeArray(*type, to, items.count) : to;
        for (size_t i = 0; i < items.count; ++i)
            xg_object_copy(&*type->element, Offset(first, i * items.stride), items[i]);
    }
}

void* xg_object_find(const TypeDesc** type, void* object, StringView path) {
    for (const char* at = path.begin(); object && at < path.end();) {
        const TypeDesc& outer = **type;
        if (*at == '[') {
            size_t index = SIZE_MAX;
            at = std::from_chars(at + 1, path.end(), index).ptr;
            if (at == path.end() || *at++ != ']' || !IsSequence(outer.kind)) return nullptr;
            const Items items = ItemsOf(outer, object, {});
            object = index < items.count ? const_cast<void*>(items[index]) : nullptr;
            *type = &*outer.element;
        } else {
            if (*at == '.' && at != path.begin()) ++at;
            const char* end = std::find_if(at, path.end(), [](char c) { return c == '.' || c == '['; });
            const FieldDesc* field = outer.FindField({at, static_cast<size_t>(end - at)});
            if (!field) return nullptr;
            object = field->In(object);
            *type = field->type;
            at = end;
        }
    }
    return object;
}
