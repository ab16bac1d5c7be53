// How messages become bytes and back. A type needs a codec of its own only if it is neither reflected nor plain.
#pragma once

#include <xg/base/function.h>
#include <xg/base/handle.h>
#include <xg/reflect/type_desc.h>

namespace xg {

class DynamicObject;

enum class CodecRegistryId : uint64_t {};

enum class Encoding : uint32_t {
    Raw,    ///< a trivially copyable value's own bytes
    Binary, ///< a reflected value's binary form
    Json,   ///< from a DynamicObject, or from a snapshot
    Custom, ///< from a registered encoder
};

/// An encoded value. It owns nothing.
struct Payload {
    const TypeInfo* type = nullptr;
    Encoding encoding = Encoding::Raw;
    Bytes bytes;
};

using Encoder = Function<Code(const void* value, Array<uint8_t>* bytes)>;
using Decoder = Function<Code(Bytes bytes, void* value)>;

} // namespace xg

XG_API xg::CodecRegistryId xg_codecs_create();
XG_API xg::Code xg_codecs_destroy(xg::CodecRegistryId codecs);
XG_API xg::Code xg_codecs_register_encoder(xg::CodecRegistryId codecs, xg::StringView typeName, xg::Encoder* encoder);
XG_API xg::Code xg_codecs_register_decoder(xg::CodecRegistryId codecs, xg::StringView typeName, xg::Decoder* decoder);
XG_API xg::Code xg_codecs_encode(xg::CodecRegistryId codecs, const xg::TypeInfo* type, bool trivial, const void* value,
                                 xg::Array<uint8_t>* storage, xg::Payload* payload);
XG_API xg::Code xg_codecs_decode(xg::CodecRegistryId codecs, const xg::Payload* payload, const xg::TypeInfo* type,
                                 void* value);
XG_API xg::Code xg_codecs_encode_dynamic(xg::CodecRegistryId codecs, const xg::DynamicObject* value,
                                         xg::Array<uint8_t>* storage, xg::Payload* payload);
XG_API xg::Code xg_codecs_decode_dynamic(xg::CodecRegistryId codecs, const xg::Payload* payload,
                                         xg::DynamicObject* value);

namespace xg {

/// Owns a registry, or refers to one. Any thread may encode and decode; register before they start.
class CodecRegistry {
public:
    CodecRegistry() : id(xg_codecs_create()), owner(id) {}
    explicit CodecRegistry(CodecRegistryId borrowed) : id(borrowed) {}

    /// encode(const T&, Array<uint8_t>&) appends to the array. It may return a Result.
    template <class T, class Encode>
    Result<> RegisterEncoder(Encode encode) {
        return RegisterEncoder(TypeName<T>(), [encode](const void* value, Array<uint8_t>* bytes) {
            return Guard([&] { return encode(*static_cast<const T*>(value), *bytes); });
        });
    }
    /// decode(Bytes, T&) fills a default value in. It may return a Result.
    template <class T, class Decode>
    Result<> RegisterDecoder(Decode decode) {
        return RegisterDecoder(TypeName<T>(), [decode](Bytes bytes, void* value) {
            return Guard([&] { return decode(bytes, *static_cast<T*>(value)); });
        });
    }
    Result<> RegisterEncoder(StringView typeName, Encoder encoder) {
        return Check(xg_codecs_register_encoder(id, typeName, &encoder));
    }
    Result<> RegisterDecoder(StringView typeName, Decoder decoder) {
        return Check(xg_codecs_register_decoder(id, typeName, &decoder));
    }

    /// The payload points into `storage` or into the value.
    template <class T>
    Result<Payload> Encode(const T& value, Array<uint8_t>& storage) const {
        Payload payload;
        XG_TRY(xg_codecs_encode(id, &TypeOf<T>(), std::is_trivially_copyable_v<T>, &value, &storage, &payload));
        return payload;
    }

    template <class T>
    Result<T> Decode(const Payload& payload) const {
        T value{};
        XG_TRY(DecodeInto(payload, value));
        return value;
    }

    template <class T>
    Code DecodeInto(const Payload& payload, T& value) const {
        if constexpr (std::is_trivially_copyable_v<T>) {
            constexpr uint32_t kSize = TypeOf<T>().size;
            if (payload.encoding == Encoding::Raw && payload.type->key == TypeOf<T>().key &&
                payload.bytes.size() == kSize) {
                struct Image {
                    uint8_t bytes[sizeof(T)];
                };
                if (kSize) *reinterpret_cast<Image*>(&value) = *reinterpret_cast<const Image*>(payload.bytes.data());
                return Code::Ok;
            }
        }
        return xg_codecs_decode(id, &payload, &TypeOf<T>(), &value);
    }

    /// As JSON, so the receiver's type needs only the same name: fields are matched by theirs.
    Result<Payload> EncodeDynamic(const DynamicObject& value, Array<uint8_t>& storage) const {
        Payload payload;
        XG_TRY(xg_codecs_encode_dynamic(id, &value, &storage, &payload));
        return payload;
    }
    /// Takes a payload from either kind of sender.
    Result<> DecodeDynamic(const Payload& payload, DynamicObject& value) const {
        return Check(xg_codecs_decode_dynamic(id, &payload, &value));
    }

private:
    CodecRegistryId id;
    Owned<CodecRegistryId, xg_codecs_destroy> owner;
};

} // namespace xg
