#include "key_index.h"
#include "names.h"
#include "schema.h"

#include <base/internal/handles.h>
#include <reflect/internal/registry_revision.h>
#include <xg/reflect/dynamic_object.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <string>

using namespace xg;
using namespace xg::internal;

namespace {

constexpr uint64_t kLargestType = 1 << 24;

uint64_t AlignUp(uint64_t offset, uint64_t align) { return (offset + align - 1) / align * align; }

/// What JSON keys and field paths can hold as it is.
bool IsPlainName(StringView name) {
    return !name.empty() && std::ranges::none_of(name, [](char c) {
        return static_cast<uint8_t>(c) <= ' ' || StringView("\"\\.,[]").Contains({&c, 1});
    });
}

template <class Item>
Result<> CheckNames(StringView type, Span<const Item> items) {
    std::map<std::string_view, int> seen;
    for (const Item& item : items) {
        if (!IsPlainName(item.name))
            return Fail(Code::InvalidArgument, "{}: \"{}\" is not a valid name", type, item.name);
        if (seen[item.name]++) return Fail(Code::AlreadyExists, "{} has two members named \"{}\"", type, item.name);
    }
    return {};
}

Result<> CheckPart(const TypeDesc* part) {
    if (!part) return Fail(Code::InvalidArgument, "no type is given");
    if (part->kind == Kind::Struct && !part->construct && !part->prototype)
        return Fail(Code::Unsupported, "{} has no default constructor", part->name);
    return {};
}

/// Keys are compared as bytes, so each byte must count, and equal values must have equal bytes.
Result<> CheckKeyPart(const TypeDesc& part) {
    if (part.kind == Kind::FixedArray) return CheckKeyPart(*part.element);
    if (part.kind != Kind::Struct) {
        if (part.kind == Kind::Text || part.kind == Kind::Enum || (part.kind <= Kind::Asset && !IsReal(part.kind)))
            return {};
        return Fail(Code::Unsupported, "{} cannot be compared exactly, byte by byte", NameOf(part));
    }
    uint32_t size = 0;
    for (const FieldDesc& field : part.fields) {
        XG_TRY(CheckKeyPart(*field.type));
        if (!field.IsTransient()) size += field.type->size;
    }
    if (size == part.size) return {};
    return Fail(Code::Unsupported, "{} has padding, or members that are not stored", part.name);
}

Result<> CheckKey(const TypeDesc* key) {
    XG_TRY(CheckPart(key));
    const Result<> usable = key->kind == Kind::String ? Result<>() : CheckKeyPart(*key);
    return usable ? usable : Fail(usable.GetCode(), "{} cannot be a key: {}", NameOf(*key), usable.Message());
}

/// A type defined at run time, with everything that its TypeDesc points to.
class DefinedType {
public:
    TypeDesc desc;

    DefinedType() = default;
    DefinedType(const DefinedType&) = delete;
    DefinedType& operator=(const DefinedType&) = delete;
    ~DefinedType() {
        if (!prototype) return;
        xg_object_destroy(&desc, prototype);
        xg_memory_free(prototype, desc.align);
    }

    Result<> Define(const TypeDef& def) {
        desc.name = Keep(def.name);
        desc.formerNames = Keep(def.meta.formerNames);
        desc.tooltip = Keep(def.meta.tooltip);
        desc.flags = def.meta.flags | TypeFlags::Trivial;
        return def.underlying ? DefineEnum(def) : DefineStruct(def);
    }

    Result<> DefineContainer(Kind kind, const TypeDesc* element, uint32_t count) {
        XG_TRY(CheckPart(element));
        if (kind == Kind::Array) {
            desc = detail::Bare<Array<uint8_t>>(kind);
        } else if (kind == Kind::List) {
            if (!IsTrivial(*element) || element->align > 16)
                return Fail(Code::Unsupported, "the items of a List are trivially copyable, and aligned to at most 16");
            desc = detail::Bare<ListId>(kind);
        } else if (kind == Kind::FixedArray && count > 0) {
            if (uint64_t{count} * element->size > kLargestType) return TooLarge("a fixed array");
            desc = {kind, element->flags & TypeFlags::Trivial, count * element->size, element->align};
            desc.count = count;
        } else {
            return Fail(Code::InvalidArgument, "a container is an Array, a List, or a FixedArray of at least one item");
        }
        desc.element.known = element;
        return {};
    }

    Result<> DefineMap(Kind kind, const TypeDesc* key, const TypeDesc* value) {
        XG_TRY(CheckKey(key));
        if (kind != Kind::Array && kind != Kind::List)
            return Fail(Code::InvalidArgument, "a map is of the kind Array or List");
        if (value) {
            const FieldDef parts[] = {{"key", key}, {"value", value}};
            entry = std::make_unique<DefinedType>();
            XG_TRY(entry->Define({.fields = parts}));
        }
        XG_TRY(DefineContainer(kind, entry ? &entry->desc : key, 0));
        desc.flags |= value ? KeyedFlags::Map : KeyedFlags::Set;
        if (kind == Kind::Array) desc.size = sizeof(RawMap);
        return {};
    }

private:
    static Error TooLarge(StringView what) {
        return Fail(Code::LimitExceeded, "{} is larger than the limit of {} bytes", what, kLargestType);
    }

    StringView Keep(StringView text) { return texts.emplace_back(text); }

    Result<> DefineEnum(const TypeDef& def) {
        if (!IsInteger(def.underlying->kind) || !def.fields.empty())
            return Fail(Code::InvalidArgument, "the enum {} needs an integer under it, and no fields", def.name);
        XG_TRY(CheckNames(def.name, def.enumerators));
        for (const Enumerator& item : def.enumerators) {
            if (!Integer::Of(item.value, def.underlying->kind).Fits(*def.underlying))
                return Fail(Code::InvalidArgument, "{}.{} does not fit in {}", def.name, item.name,
                            NameOf(*def.underlying));
            enumerators.push_back({Keep(item.name), item.value, Keep(item.formerNames)});
        }
        desc.kind = Kind::Enum;
        desc.size = def.underlying->size;
        desc.align = def.underlying->align;
        desc.element.known = def.underlying;
        desc.enumerators = enumerators;
        return {};
    }

    Result<> DefineStruct(const TypeDef& def) {
        XG_TRY(CheckNames(def.name, def.fields));
        uint64_t end = 0;
        for (const FieldDef& field : def.fields) {
            if (const Result<> usable = CheckPart(field.type); !usable)
                return Fail(usable.GetCode(), "{}.{}: {}", def.name, field.name, usable.Message());
            const uint64_t offset = AlignUp(end, field.type->align);
            if ((end = offset + field.type->size) > kLargestType) return TooLarge(def.name);
            FieldMeta meta = field.meta;
            meta.tooltip = Keep(meta.tooltip);
            meta.formerNames = Keep(meta.formerNames);
            fields.push_back({Keep(field.name), field.type, static_cast<uint32_t>(offset), meta});
            desc.align = std::max(desc.align, field.type->align);
            if (!IsTrivial(*field.type)) desc.flags = desc.flags & TypeFlags(~uint32_t(TypeFlags::Trivial));
        }
        desc.size = static_cast<uint32_t>(AlignUp(std::max<uint64_t>(end, 1), desc.align));
        desc.fields = fields;
        return MakePrototype(def);
    }

    Result<> MakePrototype(const TypeDef& def) {
        desc.prototype = prototype = std::memset(xg_memory_allocate(desc.size, desc.align), 0, desc.size);
        for (const FieldDesc& field : fields) xg_object_construct(field.type, field.In(prototype));
        for (size_t index = 0; index < fields.size(); ++index) {
            const FieldDesc& field = fields[index];
            if (def.fields[index].defaultJson.empty()) continue;
            const String source = Format("the default of {}.{}", def.name, field.name);
            const JsonOptions options{.file = source};
            XG_TRY(xg_json_read(field.type, field.In(prototype), def.fields[index].defaultJson, &options));
        }
        return {};
    }

    std::deque<std::string> texts;
    std::vector<FieldDesc> fields;
    std::vector<Enumerator> enumerators;
    void* prototype = nullptr;
    std::unique_ptr<DefinedType> entry; ///< of a map; it has no name
};

class TypeTable {
public:
    TypeTable() = default;
    TypeTable(const TypeTable&) = delete;
    TypeTable& operator=(const TypeTable&) = delete;
    ~TypeTable() {
        while (!defined.empty()) defined.pop_back(); // a type's prototype needs the types of its fields
    }

    Code Add(const TypeInfo& info, const TypeDesc& desc, uint64_t owner, const TypeSchema** out) {
        XG_TRY_ASSIGN(const Schema* layout, FindSchema(desc));
        const std::lock_guard lock(mutex);
        const auto existing = byName.find(std::string_view(info.name));
        if (existing != byName.end() && existing->second->layoutHash != layout->layoutHash &&
            !IsGrownFrom(*existing->second->desc, desc))
            return Fail(Code::AlreadyExists, "{} is already registered with another layout", info.name);
        const TypeSchema* schema = existing != byName.end() ? existing->second : nullptr;
        if (!schema) {
            schema = &schemas.emplace_back(TypeSchema{info, &desc, layout->layoutHash, owner});
            byName.emplace(std::string_view(info.name), schema);
            ordered.push_back(schema);
            NoteFormerNames(*schema);
            ++revision;
        }
        if (out) *out = schema;
        return Code::Ok;
    }

    const TypeDesc& Keep(std::unique_ptr<DefinedType> type) {
        const std::lock_guard lock(mutex);
        return defined.emplace_back(std::move(type))->desc;
    }

    const TypeSchema* Find(StringView name) {
        const std::lock_guard lock(mutex);
        if (const auto found = byName.find(std::string_view(name)); found != byName.end()) return found->second;
        const auto renamed = byFormerName.find(std::string_view(name));
        return renamed == byFormerName.end() ? nullptr : renamed->second;
    }

    const TypeSchema* At(size_t index) {
        const std::lock_guard lock(mutex);
        return index < ordered.size() ? ordered[index] : nullptr;
    }

    void RemoveOwner(uint64_t owner) {
        const std::lock_guard lock(mutex);
        std::erase_if(ordered, [&](const TypeSchema* schema) { return schema->owner == owner; });
        std::erase_if(byName, [&](const auto& entry) { return entry.second->owner == owner; });
        std::erase_if(formerNames, [&](const auto& entry) { return entry.second->owner == owner; });
        byFormerName = {formerNames.begin(), formerNames.end()};
        ++revision;
    }

    std::atomic<uint64_t> revision = 0;

private:
    void NoteFormerNames(const TypeSchema& schema) {
        for (StringView rest = schema.desc->formerNames; !rest.empty();) {
            const StringView former = rest.Slice(0, rest.Find(","));
            byFormerName.insert(formerNames.emplace_back(std::string(former), &schema));
            rest = rest.Slice(former.size() + 1);
        }
    }

    std::mutex mutex;
    std::deque<TypeSchema> schemas;
    std::vector<const TypeSchema*> ordered;
    std::map<std::string, const TypeSchema*, std::less<>> byName, byFormerName;
    /// In the order of registration, since the first type with a former name keeps it.
    std::vector<std::pair<std::string, const TypeSchema*>> formerNames;
    std::vector<std::unique_ptr<DefinedType>> defined;
};

using TypeTables = Handles<TypeRegistryId, TypeTable>;

} // namespace

uint64_t xg::internal::RevisionOf(TypeRegistryId types) {
    const TypeTable* table = TypeTables::Find(types);
    return table ? table->revision.load() : 0;
}

TypeRegistryId xg_types_create() { return TypeTables::Adopt(std::make_unique<TypeTable>()); }
Code xg_types_destroy(TypeRegistryId types) { return TypeTables::Take(types) ? Code::Ok : TypeTables::Invalid(); }

Code xg_types_add(TypeRegistryId types, const TypeInfo* info, uint64_t owner, const TypeSchema** schema) {
    return TypeTables::With(types, [&](TypeTable& table) -> Code {
        const TypeDesc* desc = info->describe ? info->describe() : info->described;
        if (!desc) return Fail(Code::Unsupported, "{} is not reflected: mark it XG_STRUCT or XG_ENUM", info->name);
        return table.Add(*info, *desc, owner, schema);
    });
}

Code xg_types_define(TypeRegistryId types, const TypeDef* def, const TypeSchema** schema) {
    return TypeTables::With(types, [&](TypeTable& table) -> Code {
        if (def->name.empty()) return Fail(Code::InvalidArgument, "a type needs a name");
        auto type = std::make_unique<DefinedType>();
        XG_TRY(type->Define(*def));
        const TypeDesc& desc = table.Keep(std::move(type));
        const bool isTag = desc.kind == Kind::Struct && desc.fields.empty();
        const TypeInfo info{HashName(desc.name), desc.name, isTag ? 0 : desc.size, desc.align, nullptr, &desc};
        return table.Add(info, desc, def->owner, schema);
    });
}

Code xg_types_define_container(TypeRegistryId types, Kind kind, const TypeDesc* element, uint32_t count,
                               const TypeDesc** desc) {
    return TypeTables::With(types, [&](TypeTable& table) -> Result<> {
        auto type = std::make_unique<DefinedType>();
        XG_TRY(type->DefineContainer(kind, element, count));
        XG_TRY(FindSchema(type->desc));
        *desc = &table.Keep(std::move(type));
        return {};
    });
}

Code xg_types_define_map(TypeRegistryId types, Kind kind, const TypeDesc* key, const TypeDesc* value,
                         const TypeDesc** desc) {
    return TypeTables::With(types, [&](TypeTable& table) -> Result<> {
        auto type = std::make_unique<DefinedType>();
        XG_TRY(type->DefineMap(kind, key, value));
        XG_TRY(FindSchema(type->desc));
        *desc = &table.Keep(std::move(type));
        return {};
    });
}

const TypeSchema* xg_types_find(TypeRegistryId types, StringView name) {
    TypeTable* table = TypeTables::Find(types);
    return table ? table->Find(name) : nullptr;
}

const TypeSchema* xg_types_at(TypeRegistryId types, size_t index) {
    TypeTable* table = TypeTables::Find(types);
    return table ? table->At(index) : nullptr;
}

Code xg_types_remove_owner(TypeRegistryId types, uint64_t owner) {
    return TypeTables::With(types, [&](TypeTable& table) { table.RemoveOwner(owner); });
}
