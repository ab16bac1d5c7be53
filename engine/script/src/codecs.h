#pragma once

#include <base/internal/handles.h>
#include <xg/reflect/pools.h>
#include <xg/runtime/codecs.h>

#include <atomic>
#include <mutex>
#include <vector>

namespace xg::runtime {

/// What is known about one message type. It never changes: learning more makes a new one.
struct Codec {
    TypeInfo type;
    const TypeDesc* desc = nullptr;
    bool native = false; ///< a C++ value has been encoded, so `type` has more than a name
    bool raw = false;    ///< such a value travels as its own bytes
    const Encoder* encoder = nullptr;
    const Decoder* decoder = nullptr;
    const void* learntFrom = nullptr; ///< the `describe` or `described` of the first value's type
};

class Codecs {
public:
    /// Takes no lock. Null for a type that nothing has mentioned.
    const Codec* Find(uint64_t key) const {
        for (size_t at = key % kSlots;; at = (at + 1) % kSlots) {
            const Codec* codec = slots[at].load(std::memory_order_acquire);
            if (!codec || codec->type.key == key) return codec;
        }
    }

    /// Null unless values of the type are encoded as their own bytes.
    const Codec* FindRaw(const TypeInfo& type) const {
        const Codec* codec = Find(type.key);
        return codec && codec->raw && codec->type.size == type.size ? codec : nullptr;
    }

    Code Encode(const TypeInfo& type, bool trivial, const void* value, Array<uint8_t>& storage, Payload& payload) {
        const Codec* codec = FindRaw(type);
        if (!codec) return EncodeSlowly(type, trivial, value, storage, payload);
        payload = {&codec->type, Encoding::Raw, {static_cast<const uint8_t*>(value), type.size}};
        return Code::Ok;
    }
    Code Decode(const Payload& payload, const TypeInfo& type, void* value) const;
    Code EncodeDynamic(const DynamicObject& value, Array<uint8_t>& storage, Payload& payload);
    Code DecodeDynamic(const Payload& payload, DynamicObject& value) const;
    Result<String> ToJson(const Payload& payload) const;

    Code Register(StringView typeName, Encoder encoder);
    Code Register(StringView typeName, Decoder decoder);
    /// The registry's own TypeInfo for the name, which lasts as long as it does.
    Result<const TypeInfo*> Intern(StringView typeName);
    /// Drops whatever points into code that is about to unload. Nothing may be sending meanwhile. If no letter is left
    /// anywhere, it also frees the old revisions, which letters point to.
    void Forget(FunctionRef<bool(const void* address)> isLeaving, bool noLettersRemain);

    /// Where the Text and List fields of messages point.
    PoolsId pools{};
    /// Lets a second encoder or decoder take the place of the first, while Inits run again.
    std::atomic<bool> mayReplace = false;

private:
    static constexpr size_t kSlots = 4096, kMaxTypes = kSlots / 2;

    Result<const Codec*> Revise(StringView typeName, FunctionRef<Code(Codec&)> change);
    Code EncodeSlowly(const TypeInfo& type, bool trivial, const void* value, Array<uint8_t>& storage, Payload& payload);
    Code DecodeCustom(const Payload& payload, void* value) const;

    template <class T>
    const T* Keep(T value) {
        const auto shared = std::make_shared<T>(std::move(value));
        kept.push_back(shared);
        return shared.get();
    }

    std::atomic<const Codec*> slots[kSlots] = {};
    std::mutex revising;
    size_t typeCount = 0;
    std::vector<std::shared_ptr<const void>> kept;
    std::vector<std::unique_ptr<Codec>> revisions;
};

using CodecRegistries = internal::Handles<CodecRegistryId, Codecs>;

} // namespace xg::runtime
