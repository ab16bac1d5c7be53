#include "test.h"

#include <xg/base/array.h>
#include <xg/base/hash_slots.h>
#include <xg/math/random.h>

#include <map>

using namespace xg;

namespace {

struct Slot {
    uint32_t key = 0, value = 0;

    static bool IsFree(const Slot& slot) { return slot.key == 0; }
    /// Crowds every key into the last five slots, so that searches collide and wrap round.
    static size_t Home(const Slot& slot, size_t slotCount) { return slotCount - 1 - slot.key % 5; }
};

Array<Slot> FreeSlots(size_t count) {
    Array<Slot> slots;
    slots.Resize(count);
    return slots;
}

Slot* Probe(Array<Slot>& slots, uint32_t key) {
    const auto matches = [key](const Slot& slot) { return slot.key == key; };
    return HashSlots<Slot>::Probe(slots, Slot::Home({key}, slots.size()), matches);
}

} // namespace

TEST_CASE("a table agrees with a map, even when it is full") {
    constexpr uint32_t kKeys = 40;
    for (uint64_t seed = 0; seed < 10; ++seed) {
        Random random{seed};
        Array<Slot> slots = FreeSlots(5);
        std::map<uint32_t, uint32_t> model;
        for (uint32_t step = 1; step < 300; ++step) {
            const uint32_t key = 1 + random.Below(kKeys);
            if (model.erase(key)) {
                HashSlots<Slot>::Erase(slots, *Probe(slots, key));
            } else {
                REQUIRE((Probe(slots, key) == nullptr) == (model.size() == slots.size()));
                if (model.size() == slots.size()) HashSlots<Slot>::Grow(slots, FreeSlots(slots.size() + 3));
                HashSlots<Slot>::Place(slots, {key, step});
                model[key] = step;
            }
            for (uint32_t other = 1; other <= kKeys; ++other) {
                const auto matches = [other](const Slot& slot) { return slot.key == other; };
                const Slot* found = HashSlots<Slot>::Find(slots, Slot::Home({other}, slots.size()), matches);
                REQUIRE((found != nullptr) == model.contains(other));
                if (found) REQUIRE(found->value == model[other]);
            }
        }
    }
}
