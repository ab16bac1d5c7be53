#include "schema.h"

#include "names.h"

#include <xg/reflect/json.h>
#include <xg/reflect/keyed.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>

namespace xg::internal {
namespace {

constexpr uint8_t kEarlierStruct = 0xFF; ///< written as the kind of a struct that was encoded earlier
constexpr size_t kMaskRun = 4096;        ///< masks repeat to about this length, so that applying them vectorises
constexpr TypeFlags kStoredFlags = TypeFlags::Flags | TypeFlags::Tuple | TypeFlags::Trivial | KeyedFlags::kAny;

/// With no layouts, it writes sizes and offsets as they are in memory.
void Encode(const TypeDesc& type, ByteWriter& out, std::vector<const TypeDesc*>& structs, StoredLayouts* layouts) {
    if (const auto earlier = std::ranges::find(structs, &type); earlier != structs.end()) {
        out.Fixed(kEarlierStruct);
        return out.Count(static_cast<uint64_t>(earlier - structs.begin()));
    }
    out.Fixed(type.kind);
    if (type.kind < Kind::Enum) return;
    out.Count(static_cast<uint64_t>(type.flags & kStoredFlags));
    out.Count(layouts ? layouts->Of(type).size : type.size);
    if (type.kind == Kind::FixedArray) out.Count(type.count);
    if (type.kind != Kind::Struct) Encode(*type.element, out, structs, layouts);
    if (type.kind == Kind::Enum) {
        out.Count(type.enumerators.size());
        for (const Enumerator& enumerator : type.enumerators) {
            out.Name(enumerator.name);
            out.Count(enumerator.value);
        }
    } else if (type.kind == Kind::Struct) {
        structs.push_back(&type);
        out.Count(type.fields.size() -
                  static_cast<size_t>(std::ranges::count_if(type.fields, &FieldDesc::IsTransient)));
        for (const FieldDesc& field : type.fields) {
            if (field.IsTransient()) continue;
            out.Name(field.name);
            const auto index = static_cast<size_t>(&field - type.fields.data());
            out.Count(layouts ? layouts->Of(type).offsets[index] : field.offset);
            Encode(*field.type, out, structs, layouts);
        }
    }
}

Array<uint8_t> Encode(const TypeDesc& type, StoredLayouts* layouts) {
    Array<uint8_t> encoded;
    ByteWriter writer(encoded);
    std::vector<const TypeDesc*> structs;
    Encode(type, writer, structs, layouts);
    return encoded;
}

template <class... Leaves>
const TypeDesc* LeafAmong(Kind kind) {
    const TypeDesc* leaves[] = {DescOf<Leaves>()...};
    return leaves[static_cast<size_t>(kind)];
}

const TypeDesc* Leaf(Kind kind) {
    return LeafAmong<bool, int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t, float, double,
                     Entity, ActorID, AssetRef<void>, const char*, String, Text, RawJson>(kind);
}

class Decoder {
public:
    explicit Decoder(Schema& into) : schema(into), in(into.encoded) {}

    bool Run() {
        return (schema.type = Next(0)) && in.Ok() && in.Remaining() == 0 &&
               std::ranges::all_of(schema.types, HasEntries);
    }

private:
    /// Whether it has the parts that its flags promise, if it is a map or a set.
    static bool HasEntries(const TypeDesc& type) {
        if (!IsKeyed(type)) return true;
        return type.kind >= Kind::Array && (!IsMap(type) || type.element->fields.size() == 2);
    }

    const TypeDesc* Next(uint32_t depth) {
        const auto tag = in.Fixed<uint8_t>();
        if (tag == kEarlierStruct) {
            const uint64_t index = in.Number();
            return index < structs.size() ? structs[index] : nullptr;
        }
        const auto kind = static_cast<Kind>(tag);
        if (!in.Ok() || kind > Kind::List || depth > kMaxDepth) return nullptr;
        schema.usesPools |= NeedsPools(kind);
        schema.followsFromMemory &=
            kind <= Kind::Asset || (kind >= Kind::Enum && kind <= Kind::FixedArray) || kind == Kind::Text;
        if (kind < Kind::Enum) return Leaf(kind);

        TypeDesc& type = schema.types.emplace_back();
        type.kind = kind;
        type.flags = static_cast<TypeFlags>(in.Number()) & kStoredFlags;
        type.size = NextSize();
        if (type.size == 0) return nullptr;
        if (kind == Kind::Struct) return NextFields(type, depth) ? &type : nullptr;
        if (kind == Kind::FixedArray && (type.count = NextSize()) == 0) return nullptr;
        if (!(type.element.known = Next(depth + 1))) return nullptr;
        return kind != Kind::Enum || NextEnumerators(type) ? &type : nullptr;
    }

    uint32_t NextSize() { return static_cast<uint32_t>(in.CountUpTo(UINT32_MAX)); }

    bool NextFields(TypeDesc& type, uint32_t depth) {
        structs.push_back(&type);
        std::vector<FieldDesc>& fields = schema.fields.emplace_back();
        for (size_t left = in.Length(); left > 0; --left) {
            const StringView name = in.Name();
            const uint32_t offset = NextSize();
            if (!fields.emplace_back(FieldDesc{name, Next(depth + 1), offset}).type) return false;
        }
        type.fields = fields;
        return true;
    }

    bool NextEnumerators(TypeDesc& type) {
        std::vector<Enumerator>& enumerators = schema.enumerators.emplace_back();
        for (size_t left = in.Length(); left > 0 && in.Ok(); --left) enumerators.push_back({in.Name(), in.Number()});
        type.enumerators = enumerators;
        return type.element->kind <= Kind::UInt64 && type.element->size == type.size;
    }

    Schema& schema;
    ByteReader in;
    std::vector<const TypeDesc*> structs;
};

/// Finds which bytes of a value are state. Offsets may come from a damaged file, so it trusts none.
class ImageMapper {
public:
    explicit ImageMapper(Schema& into) : schema(into) {}

    void Run() {
        const size_t size = schema.type->size;
        if (!IsTrivial(*schema.type) || size > kLargestImage) return;
        schema.stateMask.assign(size, 0);
        schema.hashMask.assign(size, 0);
        schema.isImage = Map(*schema.type, 0, 0);
        schema.packsAsImage = schema.isImage && packsAsImage && packed == size;
        Repeat(schema.stateMask);
        Repeat(schema.hashMask);
    }

private:
    bool Map(const TypeDesc& type, size_t offset, uint32_t depth) {
        if (depth > kMaxDepth || offset + type.size > schema.stateMask.size()) return false;
        if (type.kind == Kind::Struct) {
            size_t used = 0;
            packsAsImage &= !type.fields.empty();
            for (const FieldDesc& field : type.fields)
                if ((used += field.type->size) > type.size || !Map(*field.type, offset + field.offset, depth + 1))
                    return false;
            return true;
        }
        if (type.kind == Kind::FixedArray) {
            if (uint64_t{type.count} * type.element->size != type.size) return false;
            for (size_t at = 0; at < type.size; at += type.element->size)
                if (!Map(*type.element, offset + at, depth + 1)) return false;
            return true;
        }
        if (type.kind == Kind::Enum) return Map(*type.element, offset, depth);
        return type.kind <= Kind::Asset && MapLeaf(type, offset);
    }

    bool MapLeaf(const TypeDesc& type, size_t offset) {
        const int bits = type.kind == Kind::Bool ? 1 : 0xFF;
        std::memset(&schema.stateMask[offset], bits, type.size);
        std::memset(&schema.hashMask[offset], bits, type.kind == Kind::Actor ? ActorID::kCounterBits / 8 : type.size);
        if (type.kind == Kind::Actor) schema.actorOffsets.push_back(static_cast<uint32_t>(offset));
        if (type.kind == Kind::Asset) schema.assetOffsets.push_back(static_cast<uint32_t>(offset));
        packsAsImage &= offset == packed && type.kind != Kind::Bool && type.kind < Kind::Actor;
        packed += type.size;
        return true;
    }

    void Repeat(std::vector<uint8_t>& mask) const {
        if (!schema.isImage || std::ranges::count(mask, 0xFF) == std::ssize(mask)) return mask.clear();
        const size_t size = mask.size();
        mask.resize(size * std::max<size_t>(1, kMaskRun / size));
        for (size_t at = size; at < mask.size(); ++at) mask[at] = mask[at - size];
    }

    Schema& schema;
    size_t packed = 0;
    bool packsAsImage = true;
};

constexpr size_t kMostEnumeratorsScanned = 32;

void IndexEnumerators(Schema& schema) {
    const Span<const Enumerator> all = schema.type->enumerators;
    if (all.size() <= kMostEnumeratorsScanned) return;
    for (size_t place = 0; place < all.size(); ++place) {
        schema.enumeratorByName.emplace(all[place].name, place);
        schema.enumeratorByValue.emplace(all[place].value, place);
    }
}

/// Null for an enum that is short enough to scan.
const Schema* IndexOfEnum(const TypeDesc& type) {
    if (type.enumerators.size() <= kMostEnumeratorsScanned) return nullptr;
    const Result<const Schema*> schema = FindSchema(type);
    return schema ? *schema : nullptr;
}

const Schema* Cached(const TypeDesc& type) {
    return static_cast<const Schema*>(std::atomic_ref(type.cache).load(std::memory_order_acquire));
}

} // namespace

std::unique_ptr<Schema> DecodeSchema(Bytes encoded) {
    auto schema = std::make_unique<Schema>();
    schema->encoded.Append(encoded);
    schema->hash = HashBytes(encoded.data(), encoded.size());
    if (!Decoder(*schema).Run()) return nullptr;
    ImageMapper(*schema).Run();
    IndexEnumerators(*schema);
    return schema;
}

Result<const Schema*> FindSchema(const TypeDesc& type) {
    if (const Schema* cached = Cached(type)) return cached;
    StoredLayouts layouts;
    const Array<uint8_t> encoded = Encode(type, &layouts);
    Array<uint8_t> identity = Encode(type, nullptr);
    if (AsText(identity) != AsText(encoded)) identity.Append(encoded);
    const uint64_t layoutHash = HashBytes(identity.data(), identity.size());

    static std::mutex mutex;
    static auto* schemas = new std::map<uint64_t, std::unique_ptr<Schema>>;
    const std::lock_guard lock(mutex);
    std::unique_ptr<Schema>& schema = (*schemas)[layoutHash];
    if (!schema) {
        schema = DecodeSchema(encoded);
        if (!schema)
            return Fail(Code::LimitExceeded, "{} is nested deeper than the limit of {}", NameOf(type), kMaxDepth);
        schema->layoutHash = layoutHash;
        if (schema->isImage && layoutHash != schema->hash) {
            schema->runs = layouts.RunsOf(type);
            schema->packsAsImage = false;
        }
    }
    std::atomic_ref(type.cache).store(schema.get(), std::memory_order_release);
    return schema.get();
}

const Schema& SchemaOf(const TypeDesc& type) {
    const Schema* cached = Cached(type);
    return cached ? *cached : **FindSchema(type);
}

const Enumerator* FindEnumerator(const TypeDesc& type, StringView name) {
    if (const Schema* schema = IndexOfEnum(type))
        if (const auto found = schema->enumeratorByName.find(name); found != schema->enumeratorByName.end())
            return &type.enumerators[found->second];
    return FindByAnyName(type.enumerators, name);
}

const Enumerator* FindEnumerator(const TypeDesc& type, uint64_t value) {
    if (const Schema* schema = IndexOfEnum(type))
        if (const auto found = schema->enumeratorByValue.find(value); found != schema->enumeratorByValue.end())
            return &type.enumerators[found->second];
    const Enumerator* found = std::ranges::find(type.enumerators, value, &Enumerator::value);
    return found == type.enumerators.end() ? nullptr : found;
}

} // namespace xg::internal

using namespace xg;

uint64_t xg_type_layout_hash(const TypeDesc* type) { return type ? internal::SchemaOf(*type).layoutHash : 0; }

bool xg_type_same(const TypeDesc* a, const TypeDesc* b) {
    if (!a || !b || a == b) return a && b;
    if (a->name != b->name) return false;
    return xg_type_layout_hash(a) == xg_type_layout_hash(b) || internal::IsGrownFrom(*a, *b) ||
           internal::IsGrownFrom(*b, *a);
}
