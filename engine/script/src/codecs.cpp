#include "codecs.h"

#include <script/internal/tables.h>

#include <xg/reflect/binary.h>
#include <xg/reflect/dynamic_object.h>

#include <set>

namespace xg::runtime {
namespace {

Error NotReflected(StringView typeName) {
    return Fail(Code::Unsupported, "the message type {} is not reflected; mark it XG_STRUCT", typeName);
}

/// The first word of a Function is the address of its code.
template <class Signature>
const void* CodeOf(const Function<Signature>* function) {
    const void* code = nullptr;
    if (function) std::memcpy(&code, static_cast<const void*>(function), sizeof(code));
    return code;
}

Code CheckSameType(const Payload& payload, StringView wanted) {
    if (!payload.type) return Fail(Code::InvalidArgument, "the payload has no type");
    if (payload.type->name == wanted) return Code::Ok;
    return Fail(Code::InvalidArgument, "a {} cannot be decoded as a {}", payload.type->name, wanted);
}

} // namespace

Result<const Codec*> Codecs::Revise(StringView typeName, FunctionRef<Code(Codec&)> change) {
    if (typeName.empty()) return Fail(Code::InvalidArgument, "a message type needs a name");
    const std::lock_guard lock(revising);
    const uint64_t key = HashName(typeName);
    const Codec* old = Find(key);
    if (!old && typeCount == kMaxTypes) return Fail(Code::LimitExceeded, "more than {} message types", kMaxTypes);

    Codec codec = old ? *old : Codec{.type = {.key = key, .name = *Keep(String(typeName))}};
    XG_TRY(change(codec));
    const Codec* revised = revisions.emplace_back(std::make_unique<Codec>(codec)).get();
    typeCount += old ? 0 : 1;
    size_t at = key % kSlots;
    while (slots[at].load(std::memory_order_relaxed) != old) at = (at + 1) % kSlots;
    slots[at].store(revised, std::memory_order_release);
    return revised;
}

Result<const TypeInfo*> Codecs::Intern(StringView typeName) {
    if (const Codec* known = Find(HashName(typeName))) return &known->type;
    XG_TRY_ASSIGN(const Codec* added, Revise(typeName, [](Codec&) { return Code::Ok; }));
    return &added->type;
}

Code Codecs::Register(StringView typeName, Encoder encoder) {
    if (!encoder) return Fail(Code::InvalidArgument, "the encoder for {} is empty", typeName);
    const auto change = [&](Codec& codec) -> Code {
        if (codec.encoder && !mayReplace) return Fail(Code::AlreadyExists, "{} already has an encoder", typeName);
        codec.encoder = Keep(std::move(encoder));
        codec.raw = false;
        return Code::Ok;
    };
    return Revise(typeName, change).GetError();
}

Code Codecs::Register(StringView typeName, Decoder decoder) {
    if (!decoder) return Fail(Code::InvalidArgument, "the decoder for {} is empty", typeName);
    const auto change = [&](Codec& codec) -> Code {
        if (codec.decoder && !mayReplace) return Fail(Code::AlreadyExists, "{} already has a decoder", typeName);
        codec.decoder = Keep(std::move(decoder));
        return Code::Ok;
    };
    return Revise(typeName, change).GetError();
}

void Codecs::Forget(FunctionRef<bool(const void* address)> isLeaving, bool noLettersRemain) {
    const std::lock_guard lock(revising);
    std::set<const void*> dropped;
    const auto drop = [&](auto*& function) {
        if (isLeaving(CodeOf(function))) dropped.insert(std::exchange(function, nullptr));
    };
    for (const std::unique_ptr<Codec>& codec : revisions) {
        drop(codec->encoder);
        drop(codec->decoder);
        if (isLeaving(codec->learntFrom))
            *codec = {
                .type = {codec->type.key, codec->type.name}, .encoder = codec->encoder, .decoder = codec->decoder};
    }
    std::erase_if(kept, [&](const auto& object) { return dropped.contains(object.get()); });
    if (noLettersRemain)
        std::erase_if(revisions, [&](const auto& revision) { return Find(revision->type.key) != revision.get(); });
}

Code Codecs::EncodeSlowly(const TypeInfo& type, bool trivial, const void* value, Array<uint8_t>& storage,
                          Payload& payload) {
    const Codec* codec = Find(type.key);
    if (!codec || !codec->native) {
        const auto learn = [&](Codec& learnt) {
            learnt.type.size = type.size;
            learnt.type.align = type.align;
            learnt.type.described = learnt.desc = DescIn(type);
            learnt.learntFrom = type.describe ? reinterpret_cast<const void*>(type.describe) : type.described;
            learnt.native = true;
            learnt.raw = trivial && !learnt.encoder;
            return Code::Ok;
        };
        XG_TRY_ASSIGN(codec, Revise(type.name, learn));
    }
    if (codec->type.size != type.size)
        return Fail(Code::InvalidArgument, "two message types are named {}, of {} and {} bytes", type.name,
                    codec->type.size, type.size);
    if (codec->raw) return Encode(type, trivial, value, storage, payload);

    storage.Clear();
    if (codec->encoder) {
        XG_TRY((*codec->encoder)(value, &storage));
    } else if (codec->desc) {
        XG_TRY(xg_binary_pack(codec->desc, value, pools, &storage));
    } else {
        return Fail(Code::NotFound, "{} has no codec: mark it XG_STRUCT, or register an encoder", type.name);
    }
    payload = {&codec->type, codec->encoder ? Encoding::Custom : Encoding::Binary, storage};
    return Code::Ok;
}

Code Codecs::DecodeCustom(const Payload& payload, void* value) const {
    const Codec* codec = Find(payload.type->key);
    if (!codec || !codec->decoder) return Fail(Code::NotFound, "{} has an encoder but no decoder", payload.type->name);
    return (*codec->decoder)(payload.bytes, value);
}

Code Codecs::Decode(const Payload& payload, const TypeInfo& type, void* value) const {
    XG_TRY(CheckSameType(payload, type.name));
    if (payload.encoding == Encoding::Custom) return DecodeCustom(payload, value);

    const TypeDesc* desc = DescIn(type);
    if (payload.encoding == Encoding::Raw) {
        if (payload.bytes.size() != type.size || (desc && !HasAny(desc->flags, TypeFlags::Trivial)))
            return Fail(Code::InvalidData, "{} raw bytes are not a {}", payload.bytes.size(), type.name);
        if (type.size) std::memcpy(value, payload.bytes.data(), type.size);
        return Code::Ok;
    }
    if (!desc) return type.size == 0 ? Code::Ok : NotReflected(type.name);
    if (payload.encoding == Encoding::Json) {
        const JsonOptions options{.file = type.name, .pools = pools, .ignoreRanges = true};
        return xg_json_read(desc, value, AsText(payload.bytes), &options);
    }
    const TypeDesc* sent = DescIn(*payload.type);
    return xg_binary_unpack(sent ? sent : desc, desc, value, pools, payload.bytes);
}

Result<String> Codecs::ToJson(const Payload& payload) const {
    if (payload.encoding == Encoding::Json) return String(AsText(payload.bytes));
    if (payload.encoding == Encoding::Raw && payload.bytes.empty()) return String("{}");
    const TypeDesc* desc = DescIn(*payload.type);
    if (!desc) return NotReflected(payload.type->name);
    DynamicObject value(*desc);
    XG_TRY(Decode(payload, *payload.type, value.Data()));
    return value.ToJson({.pools = pools, .compact = true});
}

Code Codecs::EncodeDynamic(const DynamicObject& value, Array<uint8_t>& storage, Payload& payload) {
    if (!value) return Fail(Code::InvalidArgument, "the DynamicObject is empty");
    XG_TRY_ASSIGN(const TypeInfo* type, Intern(value.Type().name));
    XG_TRY_ASSIGN(const String json, value.ToJson({.pools = pools, .compact = true}));
    storage.Clear();
    storage.Append(AsBytes(json));
    payload = {type, Encoding::Json, storage};
    return Code::Ok;
}

Code Codecs::DecodeDynamic(const Payload& payload, DynamicObject& value) const {
    if (!value) return Fail(Code::InvalidArgument, "the DynamicObject needs a type to be decoded into");
    XG_TRY(CheckSameType(payload, value.Type().name));
    XG_TRY_ASSIGN(const String json, ToJson(payload));
    return value.ReadJson(json, {.file = value.Type().name, .pools = pools, .ignoreRanges = true}).GetError();
}

} // namespace xg::runtime

using namespace xg;
using namespace xg::runtime;

CodecRegistryId xg_codecs_create() { return CodecRegistries::Adopt(std::make_unique<Codecs>()); }

Code xg_codecs_destroy(CodecRegistryId codecs) {
    return CodecRegistries::Take(codecs) ? Code::Ok : CodecRegistries::Invalid();
}

Code xg_codecs_register_encoder(CodecRegistryId codecs, StringView typeName, Encoder* encoder) {
    return CodecRegistries::With(codecs, [&](Codecs& self) { return self.Register(typeName, std::move(*encoder)); });
}

Code xg_codecs_register_decoder(CodecRegistryId codecs, StringView typeName, Decoder* decoder) {
    return CodecRegistries::With(codecs, [&](Codecs& self) { return self.Register(typeName, std::move(*decoder)); });
}

Code xg_codecs_encode(CodecRegistryId codecs, const TypeInfo* type, bool trivial, const void* value,
                      Array<uint8_t>* storage, Payload* payload) {
    return CodecRegistries::With(codecs,
                                 [&](Codecs& self) { return self.Encode(*type, trivial, value, *storage, *payload); });
}

Code xg_codecs_decode(CodecRegistryId codecs, const Payload* payload, const TypeInfo* type, void* value) {
    return CodecRegistries::With(codecs, [&](Codecs& self) { return self.Decode(*payload, *type, value); });
}

Code xg_codecs_encode_dynamic(CodecRegistryId codecs, const DynamicObject* value, Array<uint8_t>* storage,
                              Payload* payload) {
    return CodecRegistries::With(codecs, [&](Codecs& self) { return self.EncodeDynamic(*value, *storage, *payload); });
}

Code xg_codecs_decode_dynamic(CodecRegistryId codecs, const Payload* payload, DynamicObject* value) {
    return CodecRegistries::With(codecs, [&](Codecs& self) { return self.DecodeDynamic(*payload, *value); });
}
