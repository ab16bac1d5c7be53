#pragma once

#include <xg/base/hash_slots.h>

#include <bit>
#include <vector>

namespace xg::runtime {

/// Pointers by a 64-bit key. Its order is never observed.
template <class T>
class KeyMap {
public:
    T* Find(uint64_t key) const { return SlotFor(slots, key).value; }
    size_t size() const { return count; }

    void Set(uint64_t key, T* value) {
        if ((count + 1) * 4 > slots.size()) HashSlots<Slot>::Grow(slots, std::vector<Slot>(slots.size() * 2));
        Slot& slot = SlotFor(slots, key);
        count += slot.value ? 0 : 1;
        slot = {key, value};
    }

    void Erase(uint64_t key) {
        Slot& slot = SlotFor(slots, key);
        if (!slot.value) return;
        HashSlots<Slot>::Erase(slots, slot);
        --count;
    }

private:
    struct Slot {
        uint64_t key = 0;
        T* value = nullptr;

        static bool IsFree(const Slot& slot) { return !slot.value; }
        /// Fibonacci hashing: the top bits of the product spread consecutive ids evenly.
        static size_t Home(const Slot& slot, size_t slotCount) {
            return slot.key * 0x9e3779b97f4a7c15 >> (64 - std::countr_zero(slotCount));
        }
    };

    /// The key's slot, or the free one where it belongs. The table is never full.
    static auto& SlotFor(auto& table, uint64_t key) {
        const auto matches = [key](const Slot& slot) { return slot.key == key; };
        return *HashSlots<Slot>::Probe(table, Slot::Home({key}, table.size()), matches);
    }

    std::vector<Slot> slots = std::vector<Slot>(8);
    size_t count = 0;
};

} // namespace xg::runtime
