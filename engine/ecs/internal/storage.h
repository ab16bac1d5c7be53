// The two containers under the ECS.
#pragma once

#include <xg/base/hash_slots.h>

#include <cstring>
#include <utility>
#include <vector>

namespace xg::ecs::internal {

/// Uninitialised bytes on a 64-byte boundary. Large ones grow by remapping pages, not by copying them.
class Buffer {
public:
    Buffer() = default;
    Buffer(Buffer&& other) noexcept { *this = std::move(other); }
    Buffer& operator=(Buffer&& other) noexcept {
        std::swap(bytes, other.bytes);
        std::swap(isOnPages, other.isOnPages);
        std::swap(capacity, other.capacity);
        return *this;
    }
    ~Buffer();

    template <class T = uint8_t>
    T* Data() const {
        return static_cast<T*>(bytes);
    }
    size_t Capacity() const { return capacity; }
    /// Keeps the contents.
    void Reserve(size_t size);

private:
    void* bytes = nullptr;
    size_t capacity = 0;
    bool isOnPages = false;
};

/// A map from keys that are already hashes. Zero is not a key.
template <class Value>
class KeyMap {
public:
    XG_INLINE const Value* Find(uint64_t key) const {
        const auto matches = [key](const Slot& slot) { return slot.key == key; };
        const Slot* found = HashSlots<Slot>::Find(slots, key >> 32 & mask, matches);
        return found ? &found->value : nullptr;
    }

    const Value& Insert(uint64_t key, Value value) {
        if (++count * 2 > slots.size()) {
            HashSlots<Slot>::Grow(slots, std::vector<Slot>(slots.size() * 2));
            mask = slots.size() - 1;
        }
        return HashSlots<Slot>::Place(slots, {key, std::move(value)}).value;
    }

    void Clear() {
        for (Slot& slot : slots) slot = {};
        count = 0;
    }

private:
    struct Slot {
        uint64_t key = 0;
        Value value{};

        static bool IsFree(const Slot& slot) { return slot.key == 0; }
        static size_t Home(const Slot& slot, size_t slotCount) { return slot.key >> 32 & (slotCount - 1); }
    };

    std::vector<Slot> slots = std::vector<Slot>(4);
    size_t mask = 3;
    size_t count = 0;
};

inline constexpr uint64_t kEmptyKey = 0x243f6a8885a308d3;

/// The key of a sequence, one item at a time, starting from kEmptyKey.
constexpr uint64_t ExtendKey(uint64_t key, uint64_t item) {
    key = (key ^ item) * 0x9e3779b97f4a7c15;
    return key ^ key >> 29;
}

/// Most components are a few words, for which a call to memcpy costs more than the copy.
XG_INLINE void CopyValue(uint8_t* to, const uint8_t* from, size_t size) {
    const auto copyEnds = [&]<size_t kHalf>() {
        std::memcpy(to, from, kHalf);
        std::memcpy(to + size - kHalf, from + size - kHalf, kHalf);
    };
    if (size - 8 <= 8) [[likely]]
        return copyEnds.template operator()<8>();
    if (size - 16 <= 16) return copyEnds.template operator()<16>();
    if (size - 4 <= 4) return copyEnds.template operator()<4>();
    std::memcpy(to, from, size);
}

} // namespace xg::ecs::internal
