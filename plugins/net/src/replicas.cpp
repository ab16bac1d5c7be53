// What arrives, and how long it is kept.
#include "replicas.h"

namespace xg::net {
namespace {

/// How long a baseline, or a removed object, is kept for packets that are overtaken.
constexpr uint32_t kLateTicks = 32, kGraveTicks = 600;
constexpr size_t kMaxHistory = 512, kMaxEntries = 2000;

} // namespace

const State* Replica::At(uint32_t tick) const {
    const auto found = std::ranges::lower_bound(history, tick, {}, &Sample::tick);
    return found != history.end() && found->tick == tick ? found->state.get() : nullptr;
}

Replicas::Replicas(Home& game, const Schema& types)
    : bitsByType(types.types.size()), home(game), schema(types), watch(types, game.world) {}

Replica* Replicas::Find(uint32_t id) {
    const auto found = all.find(id);
    return found == all.end() ? nullptr : &found->second;
}

const Replica* Replicas::Find(Entity entity) const {
    const auto found = byEntity.find(KeyOf(entity));
    return found == byEntity.end() ? nullptr : found->second;
}

Context Replicas::GetContext() const {
    const auto idOf = [](void* self, Entity entity) {
        const Replica* replica = static_cast<Replicas*>(self)->Find(entity);
        return replica ? replica->id : 0;
    };
    const auto entityOf = [](void* self, uint32_t id) {
        const Replica* replica = static_cast<Replicas*>(self)->Find(id);
        return replica ? replica->entity : Entity();
    };
    auto* self = const_cast<Replicas*>(this);
    return {{home.resources.Get<Pools>().Id(), {idOf, self}, {entityOf, self}}};
}

bool Replicas::Take(uint32_t tick, Bytes entries) {
    Decoder decoder(entries);
    EntryCoder coder(decoder, schema.strings);
    std::vector<std::pair<EntryHeader, SharedState>> arrived;
    while (coder.CodeMore(false)) {
        const EntryHeader header = coder.CodeHeader({});
        if (decoder.Failed() || header.id == 0 || arrived.size() == kMaxEntries) return false;
        SharedState& result = arrived.emplace_back(header, nullptr).second;
        if (header.isRemoval) continue;

        const auto state = std::make_shared<State>(State{.form = header.isExact ? Form::Exact : Form::Rounded});
        Baseline baseline{.age = header.age, .gap = header.gap};
        const Replica* replica = Find(header.id);
        const auto recall = [&](uint32_t back, const State*& known) {
            known = replica ? replica->At(tick - back) : nullptr;
            return known && known->form == state->form;
        };
        if (header.age && !recall(header.age, baseline.latest)) return false;
        if (header.gap && !recall(header.age + header.gap, baseline.earlier)) return false;
        coder.states.CodeState(schema, *state, baseline, bitsByType.data());
        if (decoder.Failed() || state->types.empty() || state->types[0] != kOrigin || !schema.IsValid(*state, false))
            return false;
        result = state;
    }
    if (!decoder.IsComplete()) return false;
    for (auto& [header, state] : arrived) Record(header, {tick, std::move(state)});

    for (; !graves.empty() && graves.front().first + kGraveTicks < tick; graves.pop_front()) {
        const auto [removedAt, id] = graves.front();
        const Replica* replica = Find(id);
        if (replica && !replica->IsPresent() && replica->removedAt == removedAt && !replica->isActive &&
            std::ranges::count(leaving, replica) == 0) {
            all.erase(id);
            referrers.erase(id);
        }
    }
    return true;
}

void Replicas::Record(const EntryHeader& header, Sample sample) {
    Replica& replica = all[header.id];
    replica.id = header.id;
    Activate(replica);
    if (header.isRemoval) {
        replica.removedAt = std::max(replica.removedAt, sample.tick);
        graves.emplace_back(replica.removedAt, replica.id);
        return;
    }
    std::vector<Sample>& history = replica.history;
    const auto place = std::ranges::lower_bound(history, sample.tick, {}, &Sample::tick);
    const double oldestBaseline =
        header.gap ? static_cast<double>(sample.tick) - header.age - header.gap - kLateTicks : 0;
    if (place == history.end() || place->tick != sample.tick) history.insert(place, std::move(sample));

    // One from before the oldest moment that is needed stays, as the start of the blend.
    const double oldest = std::min(oldestBaseline, playhead.tick);
    const auto spare = std::ranges::lower_bound(history, oldest, {}, [](const Sample& s) { return double(s.tick); });
    const ptrdiff_t excess = std::ssize(history) - ptrdiff_t{kMaxHistory};
    history.erase(history.begin(), history.begin() + std::max({spare - history.begin() - 3, excess, ptrdiff_t{0}}));
}

void Replicas::Activate(Replica& replica) {
    if (!std::exchange(replica.isActive, true)) active.push_back(&replica);
}

} // namespace xg::net
