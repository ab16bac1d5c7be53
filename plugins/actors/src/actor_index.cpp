#include <xg/base/hash_slots.h>
#include <xg/runtime/actors.h>

#include <algorithm>

using namespace xg;

namespace {

/// The slots are saved and hashed, so these rules are part of the stored format.
struct ActorRules {
    static bool IsFree(const ActorSlot& slot) { return !slot.actor; }
    /// Uses only the actor's counter: state_hash ignores the prefix, so the order of the slots must not depend on it.
    static size_t Home(const ActorSlot& slot, size_t slotCount) {
        return static_cast<size_t>((slot.actor.Counter() * 0x9e3779b97f4a7c15 >> 32) * slotCount >> 32);
    }
};
using ActorSlots = HashSlots<ActorSlot, ActorRules>;

/// The actor's slot, or the free one where it belongs. Null if there are no slots, or a damaged save has filled them.
ActorSlot* Probe(Span<ActorSlot> slots, ActorID actor) {
    if (slots.empty()) return nullptr;
    const auto matches = [actor](const ActorSlot& slot) { return slot.actor == actor; };
    return ActorSlots::Probe(slots, ActorRules::Home({actor}, slots.size()), matches);
}

void Grow(ActorIndex& index) {
    Array<ActorSlot> larger;
    larger.Resize(std::max<size_t>(8, index.slots.size() * 2));
    ActorSlots::Grow(index.slots, std::move(larger));
}

} // namespace

const uint64_t* xg_actor_index_find(const ActorIndex* index, ActorID actor) {
    const ActorSlot* slot = Probe(const_cast<ActorIndex*>(index)->slots, actor);
    return slot && slot->actor ? &slot->value : nullptr;
}

void xg_actor_index_set(ActorIndex* index, ActorID actor, uint64_t value) {
    if (!actor) return;
    if ((size_t{index->count} + 1) * 2 > index->slots.size() || !Probe(index->slots, actor)) Grow(*index);
    ActorSlot& slot = *Probe(index->slots, actor);
    index->count += slot.actor ? 0 : 1;
    slot = {actor, value};
}

bool xg_actor_index_erase(ActorIndex* index, ActorID actor) {
    ActorSlot* slot = Probe(index->slots, actor);
    if (!slot || !slot->actor) return false;
    ActorSlots::Erase(index->slots, *slot);
    --index->count;
    return true;
}

void xg_actor_index_list(const ActorIndex* index, Array<ActorID>* actors) {
    actors->Clear();
    for (const ActorSlot& slot : index->slots)
        if (slot.actor) actors->Push(slot.actor);
    std::sort(actors->begin(), actors->end(), [](ActorID a, ActorID b) { return a.value < b.value; });
}
