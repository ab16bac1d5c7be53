// A hash table with open addressing and linear probing, over an array that its user owns and decides when to grow.
#pragma once

#include <xg/base/core.h>

#include <utility>

namespace xg {

/// `Slots` is an Array<Slot>, or any container like it. A default Slot is free. `Rules` has two static functions:
///
///     bool IsFree(const Slot&);
///     size_t Home(const Slot&, size_t slotCount); // where the search for its key starts
template <class Slot, class Rules = Slot>
struct HashSlots {
    /// The slot that matches, or null. `home` must be an index of `slots`, and `matches` may be given a free slot.
    template <class Slots, class Matches>
    static XG_INLINE auto* Find(Slots& slots, size_t home, const Matches& matches) {
        return Search<false>(slots, home, matches);
    }

    /// As Find, but a missing key gives the free slot where it belongs. Null only if every slot holds another key.
    template <class Slots, class Matches>
    static XG_INLINE auto* Probe(Slots& slots, size_t home, const Matches& matches) {
        return Search<true>(slots, home, matches);
    }

    /// Stores a slot whose key is not in the table yet. One slot must be free.
    template <class Slots>
    static Slot& Place(Slots& slots, Slot slot) {
        Slot* place = Probe(slots, Rules::Home(slot, slots.size()), [](const Slot&) { return false; });
        XG_ASSERT(place, "the hash table is full");
        *place = std::move(slot);
        return *place;
    }

    /// Moves every key into `larger`, whose slots must all be free, and keeps that in place of `slots`.
    template <class Slots>
    static void Grow(Slots& slots, Slots larger) {
        for (Slot& slot : slots)
            if (!Rules::IsFree(slot)) Place(larger, std::move(slot));
        slots = std::move(larger);
    }

    /// Frees one of the slots. Other keys may move.
    template <class Slots>
    static void Erase(Slots& slots, Slot& erased) {
        erased = {};
        // A search would stop at the new gap, so the keys that follow it are placed again.
        auto at = static_cast<size_t>(&erased - slots.data());
        for (size_t left = slots.size(); left > 0; --left) {
            if (++at == slots.size()) at = 0;
            if (Rules::IsFree(slots[at])) break;
            Place(slots, std::exchange(slots[at], {}));
        }
    }

private:
    template <bool kGivesFreeSlot, class Slots, class Matches>
    static XG_INLINE auto Search(Slots& slots, size_t home, const Matches& matches) -> decltype(slots.data()) {
        size_t at = home;
        do {
            auto& slot = slots.data()[at];
            if (matches(slot)) [[likely]]
                return &slot;
            if (Rules::IsFree(slot)) return kGivesFreeSlot ? &slot : nullptr;
            if (++at == slots.size()) at = 0;
        } while (at != home);
        return nullptr;
    }
};

} // namespace xg
