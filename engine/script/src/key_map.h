#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace xg::runtime {

/// Pointers by a 64-bit key, with open addressing. Its order is never observed.
template <class T>
class KeyMap {
public:
    T* Find(uint64_t key) const { return slots[Probe(key)].value; }
    size_t size() const { return count; }

    void Set(uint64_t key, T* value) {
        if ((count + 1) * 4 > slots.size()) Grow();
        Slot& slot = slots[Probe(key)];
        count += slot.value ? 0 : 1;
        slot = {key, value};
    }

    void Erase(uint64_t key) {
        size_t at = Probe(key);
        if (!slots[at].value) return;
        slots[at] = {};
        --count;
        // What follows may have been pushed past the gap.
        for (at = Next(at); slots[at].value; at = Next(at)) Reinsert(std::exchange(slots[at], {}));
    }

private:
    struct Slot {
        uint64_t key = 0;
        T* value = nullptr;
    };

    size_t Next(size_t at) const { return (at + 1) & mask; }
    size_t Probe(uint64_t key) const {
        size_t at = static_cast<size_t>(key * 0x9e3779b97f4a7c15 >> shift);
        while (slots[at].key != key && slots[at].value) at = Next(at);
        return at;
    }
    void Reinsert(Slot slot) { slots[Probe(slot.key)] = slot; }

    void Grow() {
        const std::vector<Slot> old = std::exchange(slots, std::vector<Slot>(slots.size() * 2));
        mask = slots.size() - 1;
        --shift;
        for (const Slot& slot : old)
            if (slot.value) Reinsert(slot);
    }

    std::vector<Slot> slots = std::vector<Slot>(8);
    size_t mask = 7;
    int shift = 61;
    size_t count = 0;
};

} // namespace xg::runtime
