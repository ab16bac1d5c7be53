#include "packing.h"

#include "names.h"
#include "schema.h"

#include <xg/reflect/binary.h>
#include <xg/reflect/dynamic_object.h>
#include <xg/reflect/keyed.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <set>
#include <string>

namespace xg::internal {
namespace {

constexpr Envelope kValueEnvelope{"XGEV", 1, "binary value"};

bool IsNumber(Kind kind) { return kind <= Kind::Double; }

/// Of a field whose packed form is its memory, in a struct at that depth. Otherwise zero. Floats have no limit of
/// depth.
uint32_t PlainSize(const TypeDesc& type, uint32_t depth) {
    return type.kind <= Kind::Entity && (depth < kMaxDepth || type.kind == Kind::Float) ? type.size : 0;
}

/// It writes into the array's spare capacity, and sets the length when it is destroyed.
class Packer {
public:
    Packer(Array<uint8_t>& to, PoolsId textPools, PackNotes* found) : out(to), pools(textPools), notes(found) {
        FindRoom();
    }
    Packer(const Packer&) = delete;
    Packer& operator=(const Packer&) = delete;
    ~Packer() { SetLength(out, Size()); }

    /// False when it is nested too deep.
    bool Write(const TypeDesc& type, const void* value, uint32_t depth) {
        if (depth > kMaxDepth) return false;
        if (type.kind == Kind::Struct) return WriteStruct(type, value, depth);
        if (IsSequence(type.kind)) {
            const Items items = ItemsOf(type, value, pools);
            if (type.kind != Kind::FixedArray) Count(items.count);
            if (type.kind == Kind::List && notes && items.count > 0)
                notes->mayChange |= IsOpenToEdits(pools, Load<ListId>(value));
            return WriteItems(*type.element, items, depth + 1);
        }
        if (IsTextual(type.kind)) {
            WriteText(type, value);
        } else {
            if (type.kind == Kind::Actor && notes) notes->actors.Push({Size(), Load<ActorID>(value)});
            Raw(value, type.size);
        }
        return true;
    }

    bool WriteItems(const TypeDesc& type, Items items, uint32_t depth) {
        if (IsNumber(type.kind)) {
            Raw(items.first, items.count * type.size);
            return true;
        }
        for (size_t index = 0; index < items.count; ++index)
            if (!Write(type, items[index], depth)) return false;
        return true;
    }

private:
    bool WriteStruct(const TypeDesc& type, const void* value, uint32_t depth) {
        const size_t start = Size();
        for (const FieldDesc& field : type.fields) {
            if (field.IsTransient()) continue;
            // Numbers are the commonest fields, so they skip the call.
            const uint32_t plainSize = PlainSize(*field.type, depth);
            if (plainSize == 4) {
                Fixed(Load<uint32_t>(field.In(value)));
            } else if (plainSize == 8) {
                Fixed(Load<uint64_t>(field.In(value)));
            } else if (plainSize == 1) {
                Fixed(Load<uint8_t>(field.In(value)));
            } else if (!Write(*field.type, field.In(value), depth + 1)) {
                return false;
            }
        }
        if (Size() == start) Fixed(uint8_t());
        return true;
    }

    void WriteText(const TypeDesc& type, const void* value) {
        const StringView text = TextOf(type, value, pools);
        if (type.kind == Kind::CString) {
            Fixed<uint8_t>(Load<const char*>(value) != nullptr);
            if (notes) notes->mayChange = true;
        }
        Count(text.size());
        Raw(text.data(), text.size());
        if (type.kind == Kind::Asset && text.empty()) Raw(value, type.size);
    }

    size_t Size() const { return static_cast<size_t>(next - out.data()); }
    void FindRoom() {
        next = out.end();
        end = out.data() + Load<RawArray>(&out).capacity;
    }
    XG_NOINLINE void Grow(size_t more) {
        SetLength(out, Size());
        out.Reserve(out.size() + more);
        FindRoom();
    }
    XG_INLINE void Raw(const void* data, size_t size) {
        if (size == 0) return;
        if (static_cast<size_t>(end - next) < size) Grow(size);
        std::memcpy(std::exchange(next, next + size), data, size);
    }
    template <class T>
    XG_INLINE void Fixed(T value) {
        Raw(&value, sizeof(T));
    }
    /// As ByteWriter::Count.
    void Count(uint64_t value) {
        for (; value >= 0x80; value >>= 7) Fixed(static_cast<uint8_t>(value | 0x80));
        Fixed(static_cast<uint8_t>(value));
    }

    Array<uint8_t>& out;
    uint8_t *next = nullptr, *end = nullptr;
    PoolsId pools;
    PackNotes* notes;
};

/// A null type means that the value is dropped; a null destination, that it is only checked.
class Unpacker {
public:
    Unpacker(ByteReader& from, const UnpackOptions& unpackOptions) : in(from), options(unpackOptions) {}

    bool Read(const TypeDesc& from, const TypeDesc* type, void* to, uint32_t depth) {
        if (depth > kMaxDepth)
            return Refuse(Code::LimitExceeded, Format("nested deeper than the limit of {}", kMaxDepth));
        if (type && Family(from.kind) != Family(type->kind))
            return Refuse(Code::VersionMismatch, Format("was {}, which cannot become {}", NameOf(from), NameOf(*type)));
        switch (Family(from.kind)) {
        case Kind::Struct: return ReadStruct(from, type, to, depth);
        case Kind::Array: return ReadSequence(from, type, to, depth);
        case Kind::String: return ReadText(from, type, to);
        case Kind::Actor: Store(to, WithPrefix(in.Fixed<ActorID>(), options.actorPrefix)); return in.Ok();
        case Kind::Entity: Store(to, in.Fixed<Entity>()); return in.Ok();
        default:
            const Bytes bytes = in.Raw(from.size);
            return in.Ok() && (!type || ReadNumber(from, bytes.data(), *type, to));
        }
    }

    Error Failure(const TypeDesc& type) const {
        const StringView shown = failure.code == Code::LimitExceeded ? StringView() : path.View();
        return Fail(failure.code, "{}{}: {}", NameOf(type), shown,
                    in.Ok() ? failure.message.c_str() : "the data is cut short");
    }

private:
    /// Kinds of one family convert to each other.
    static Kind Family(Kind kind) {
        if (IsNumber(kind) || kind == Kind::Enum) return Kind::Double;
        return IsTextual(kind) ? Kind::String : IsSequence(kind) ? Kind::Array : kind;
    }

    bool Refuse(Code code, String message) {
        failure = {code, std::move(message)};
        return false;
    }
    bool Within(const String& step) {
        path = Format("{}{}", step, path);
        return false;
    }
    bool Require(Code code) { return code == Code::Ok || Refuse(code, xg_error_message()); }

    bool ReadStruct(const TypeDesc& from, const TypeDesc* type, void* to, uint32_t depth) {
        const size_t before = in.Remaining();
        for (const FieldDesc& stored : from.fields) {
            if (stored.IsTransient()) continue;
            // Numbers are the commonest fields, so they skip the call.
            const uint32_t plainSize = type == &from ? PlainSize(*stored.type, depth) : 0;
            if (plainSize == 4) {
                Store(Offset(to, stored.offset), in.Fixed<uint32_t>());
                continue;
            }
            if (plainSize == 8) {
                Store(Offset(to, stored.offset), in.Fixed<uint64_t>());
                continue;
            }
            const FieldDesc* field = type == &from ? &stored : type ? Match(from, stored, *type) : nullptr;
            if (!Read(*stored.type, field ? field->type : nullptr, field ? Offset(to, field->offset) : nullptr,
                      depth + 1))
                return Within(Format(".{}", stored.name));
        }
        if (in.Remaining() == before) in.Raw(1);
        return in.Ok();
    }

    static const FieldDesc* Match(const TypeDesc& from, const FieldDesc& stored, const TypeDesc& type) {
        const FieldDesc* field = FindByAnyName(type.fields, stored.name);
        if (!field || field->IsTransient()) return nullptr;
        // A former name is ignored if the stored type also has a field with the present name.
        return field->name == stored.name || !from.FindField(field->name) ? field : nullptr;
    }

    bool ReadSequence(const TypeDesc& from, const TypeDesc* type, void* to, uint32_t depth) {
        const size_t count = from.kind == Kind::FixedArray ? from.count : in.Length();
        const TypeDesc& stored = *from.element;
        const TypeDesc* element = type ? &*type->element : nullptr;
        SequenceBuilder builder(type ? *type : from, to);
        if (type && type != &from && IsKeyed(*type) && !CheckKeys(from, *type, count, depth)) return false;
        for (size_t index = 0; index < count; ++index)
            if (!Read(stored, element, builder.Next(), depth + 1)) return Within(Format("[{}]", index));
        return in.Ok() && Require(builder.Finish(options.pools));
    }

    /// Reads ahead, to refuse a change of type that makes two keys the same. Other faults are left for the real
    /// reading.
    XG_NOINLINE bool CheckKeys(const TypeDesc& from, const TypeDesc& type, size_t count, uint32_t depth) {
        const TypeDesc& key = KeyTypeOf(type);
        const bool wasAlike = IsKeyed(from) && IsMap(from) == IsMap(type) && KeyTypeOf(from).kind == key.kind;
        if (count < 2 || (wasAlike && key.kind < Kind::Enum)) return true;

        const Pools pools;
        const UnpackOptions scratch{pools.Id()};
        const TypeDesc onlyKey{.size = key.size, .fields = type.element->fields.Slice(0, 1)};
        ByteReader ahead = in;
        std::set<std::string> seen;
        for (size_t index = 0; index < count; ++index) {
            DynamicObject value(key);
            if (!Unpacker(ahead, scratch).Read(*from.element, IsMap(type) ? &onlyKey : &key, value.Data(), depth + 1))
                break;
            if (seen.emplace(AsText(KeyBytes(EntryLayoutOf(type), value.Data()))).second) continue;
            const Result<String> shown = value.ToJson({.pools = pools.Id(), .compact = true});
            return Refuse(Code::VersionMismatch, Format("two entries would have the key {}", shown ? *shown : ""));
        }
        return true;
    }

    bool ReadText(const TypeDesc& from, const TypeDesc* type, void* to) {
        const PackedText stored(from.kind, in);
        if (!in.Ok() || !to) return in.Ok();
        if (type->kind == from.kind && (stored.isNull || stored.assetId)) {
            StoreBits(*type, to, stored.assetId);
            return true;
        }
        return Require(StoreText(*type, to, stored.text, options.pools));
    }

    bool ReadNumber(const TypeDesc& from, const uint8_t* stored, const TypeDesc& type, void* to) {
        const bool sameKind = from.kind == type.kind && from.kind != Kind::Bool && from.kind != Kind::Enum;
        if (sameKind && to) std::memcpy(to, stored, type.size);
        if (sameKind) return true;
        if (IsReal(from.kind))
            return StoreReal(from.kind == Kind::Float ? Load<float>(stored) : Load<double>(stored), type, to);

        const TypeDesc& integer = from.kind == Kind::Enum ? *from.element : from;
        Integer value = LoadInteger(integer, stored);
        if (from.kind == Kind::Enum && type.kind == Kind::Enum && &from != &type) {
            uint64_t bits = value.Bits();
            if (!Rename(from, type, bits)) return false;
            if (bits != value.Bits()) value = Integer::Of(bits, type.element->kind);
        }
        return IsReal(type.kind) ? StoreReal(value.Real(), type, to) : StoreInteger(value, type, to);
    }

    bool StoreInteger(Integer value, const TypeDesc& type, void* to) {
        if (!value.Fits(type.kind == Kind::Enum ? *type.element : type)) return DoesNotFit(value, type);
        StoreBits(type, to, value.Bits());
        return true;
    }

    bool StoreReal(double value, const TypeDesc& type, void* to) {
        if (type.kind == Kind::Double) {
            Store(to, value);
            return true;
        }
        if (type.kind == Kind::Float) {
            if (std::isfinite(value) && std::abs(value) > FLT_MAX) return DoesNotFit(value, type);
            Store(to, static_cast<float>(value));
            return true;
        }
        if (value != std::trunc(value) || std::abs(value) >= 0x1p64) return DoesNotFit(value, type);
        return StoreInteger({static_cast<uint64_t>(std::abs(value)), value < 0}, type, to);
    }

    bool DoesNotFit(const auto& value, const TypeDesc& type) {
        return Refuse(Code::VersionMismatch, Format("{} does not fit in {}", value, NameOf(type)));
    }

    /// Enumerators follow their names. One whose name is gone keeps its value, if a new name has taken that.
    bool Rename(const TypeDesc& from, const TypeDesc& type, uint64_t& bits) {
        uint64_t renamed = 0;
        for (const Enumerator& stored : from.enumerators) {
            if (IsFlags(from) ? stored.value == 0 || (bits & stored.value) != stored.value : bits != stored.value)
                continue;
            const Enumerator* now = FindByAnyName(type.enumerators, stored.name);
            for (const Enumerator& candidate : type.enumerators)
                if (!now && candidate.value == stored.value && !FindByAnyName(from.enumerators, candidate.name))
                    now = &candidate;
            if (!now) return Refuse(Code::VersionMismatch, Format("{} no longer has \"{}\"", type.name, stored.name));
            renamed |= now->value;
            bits &= ~stored.value;
            if (!IsFlags(from)) break;
        }
        bits |= renamed;
        return true;
    }

    ByteReader& in;
    const UnpackOptions& options;
    Error failure{Code::InvalidData};
    String path;
};

Code RequirePools(const TypeDesc& type, PoolsId pools) {
    PoolsUsage usage;
    if (!SchemaOf(type).usesPools || xg_pools_usage(pools, &usage) == Code::Ok) return Code::Ok;
    return Fail(Code::InvalidArgument, "{}: {}", NameOf(type), kNeedsPools);
}

} // namespace

Code Pack(const TypeDesc& type, const void* values, size_t count, PoolsId pools, Array<uint8_t>& out,
          PackNotes* notes) {
    if (SchemaOf(type).packsAsImage) {
        ByteWriter(out).Raw(values, count * type.size);
        return Code::Ok;
    }
    XG_TRY(RequirePools(type, pools));
    const size_t start = out.size();
    if (Packer(out, pools, notes).WriteItems(type, {values, count, type.size}, 0)) return Code::Ok;
    out.Resize(start);
    return Fail(Code::LimitExceeded, "a {} is nested deeper than the limit of {}", NameOf(type), kMaxDepth);
}

void PackImage(const TypeDesc& type, const void* value, Array<uint8_t>& out) {
    Packer(out, {}, nullptr).Write(type, value, 0);
}

Code Unpack(const TypeDesc& from, Bytes bytes, size_t count, const TypeDesc& type, void* objects,
            const UnpackOptions& options) {
    if (&from == &type && SchemaOf(type).packsAsImage && bytes.size() == count * type.size) {
        if (objects && count) std::memcpy(objects, bytes.data(), bytes.size());
        return Code::Ok;
    }
    if (objects && count) XG_TRY(RequirePools(type, options.pools));
    ByteReader in(bytes);
    Unpacker unpacker(in, options);
    for (size_t index = 0; index < count; ++index)
        if (!unpacker.Read(from, &type, Offset(objects, index * type.size), 0)) return unpacker.Failure(type);
    if (in.Remaining() > 0) return Fail(Code::InvalidData, "{}: stray bytes follow the value", NameOf(type));
    return Code::Ok;
}

bool SkipPacked(const TypeDesc& from, ByteReader& in) { return Unpacker(in, {}).Read(from, nullptr, nullptr, 0); }

} // namespace xg::internal

using namespace xg;
using namespace xg::internal;

Code xg_binary_pack(const TypeDesc* type, const void* object, PoolsId pools, Array<uint8_t>* out) {
    if (!type || !object) return Fail(Code::InvalidArgument, "packing needs a type and an object");
    return Guard([&] { return Pack(*type, object, 1, pools, *out); });
}

Code xg_binary_unpack(const TypeDesc* from, const TypeDesc* type, void* object, PoolsId pools, Bytes bytes) {
    if (!from || !type || !object) return Fail(Code::InvalidArgument, "unpacking needs two types and an object");
    return Guard([&] {
        const bool same = from == type || &SchemaOf(*from) == &SchemaOf(*type);
        return Unpack(same ? *type : *from, bytes, 1, *type, object, {pools});
    });
}

Code xg_binary_write(const TypeDesc* type, const void* object, PoolsId pools, Array<uint8_t>* out) {
    Array<uint8_t> packed;
    XG_TRY(xg_binary_pack(type, object, pools, &packed));
    const size_t start = kValueEnvelope.Begin(*out);
    ByteWriter writer(*out);
    writer.Block(SchemaOf(*type).encoded);
    writer.Block(packed);
    Envelope::Seal(*out, start);
    return Code::Ok;
}

Code xg_binary_read(const TypeDesc* type, void* object, PoolsId pools, Bytes bytes) {
    if (!type || !object) return Fail(Code::InvalidArgument, "reading needs a type and an object");
    return Guard([&]() -> Code {
        XG_TRY_ASSIGN(const Bytes contents, kValueEnvelope.Open(bytes));
        ByteReader in(contents);
        const std::unique_ptr<Schema> stored = DecodeSchema(in.Block());
        const Bytes packed = in.Block();
        if (!stored || !in.Ok() || in.Remaining() > 0) return kValueEnvelope.Malformed();
        const TypeDesc& from = stored->hash == SchemaOf(*type).hash ? *type : *stored->type;
        XG_TRY(Unpack(from, packed, 1, *type, nullptr, {}));
        return Unpack(from, packed, 1, *type, object, {pools});
    });
}
