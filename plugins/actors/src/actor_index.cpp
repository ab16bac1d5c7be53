// Open addressing, by an actor's counter alone: the layout must not depend on the prefix, which hashes leave out.
#include <xg/runtime/actors.h>

#include <algorithm>

using namespace xg;

namespace {

/// The actor's slot, or the free one where it belongs. Null if there is neither, which a loaded table may bring about.
ActorSlot* Probe(Span<ActorSlot> slots, ActorID actor) {
    size_t at = static_cast<size_t>((actor.Counter() * 0x9e3779b97f4a7c15 >> 32) * slots.size() >> 32);
    for (size_t left = slots.size(); left > 0; --left, at = at + 1 == slots.size() ? 0 : at + 1)
        if (slots[at].actor == actor || !slots[at].actor) return &slots[at];
    return nullptr;
}

void Grow(ActorIndex& index) {
    Array<ActorSlot> larger;
    larger.Resize(std::max<size_t>(8, index.slots.size() * 2));
    for (const ActorSlot& slot : index.slots)
        if (slot.actor) *Probe(larger, slot.actor) = slot;
    index.slots = std::move(larger);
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
    Array<ActorSlot>& slots = index->slots;
    ActorSlot* slot = Probe(slots, actor);
    if (!slot || !slot->actor) return false;
    *slot = {};
    --index->count;
    // What follows may have been pushed past the gap.
    for (size_t left = slots.size(); left > 0; --left) {
        if (++slot == slots.end()) slot = slots.begin();
        if (!slot->actor) break;
        const ActorSlot moved = std::exchange(*slot, {});
        *Probe(slots, moved.actor) = moved;
    }
    return true;
}

void xg_actor_index_list(const ActorIndex* index, Array<ActorID>* actors) {
    actors->Clear();
    for (const ActorSlot& slot : index->slots)
        if (slot.actor) actors->Push(slot.actor);
    std::sort(actors->begin(), actors->end(), [](ActorID a, ActorID b) { return a.value < b.value; });
}
