#include "kept_states.h"

#include <reflect/internal/snapshot_series.h>

#include <algorithm>

namespace xg::runtime {

size_t KeptStates::PlaceOf(uint64_t tick) const {
    return static_cast<size_t>(std::ranges::lower_bound(states, tick, {}, &State::tick) - states.begin());
}

void KeptStates::Drop(size_t first, size_t end) {
    // Latest first, so that the ticks which are kept again get their own memory back.
    for (size_t place = end; place-- > first;) {
        if (states[place].hash.valid()) states[place].hash.wait();
        unused.push_back(std::move(states[place].snapshot));
    }
    states.erase(states.begin() + static_cast<ptrdiff_t>(first), states.begin() + static_cast<ptrdiff_t>(end));
}

Code KeptStates::Keep(uint64_t tick, const Snapshotter& sections) {
    Drop(PlaceOf(tick), states.size());
    if (unused.empty()) unused.emplace_back();
    XG_TRY(internal::CaptureAfter(sections, unused.back(), states.empty() ? nullptr : &states.back().snapshot));
    states.push_back({tick, std::move(unused.back())});
    unused.pop_back();
    return Code::Ok;
}

void KeptStates::Adopt(uint64_t tick, Snapshot snapshot) {
    Drop(0, states.size());
    states.push_back({tick, std::move(snapshot)});
}

void KeptStates::DropBefore(uint64_t tick) {
    Drop(0, tick == UINT64_MAX ? states.size() : PlaceOf(tick));
    if (tick == UINT64_MAX) unused.clear();
}

const Snapshot* KeptStates::Find(uint64_t tick) const {
    const size_t place = PlaceOf(tick);
    return place < states.size() && states[place].tick == tick ? &states[place].snapshot : nullptr;
}

void KeptStates::BeginHash(uint64_t tick) {
    // Less than this is hashed in the time that starting a thread takes.
    constexpr size_t kFewestBytes = 1 << 20;
    const size_t place = PlaceOf(tick);
    State& state = states[place];
    const Snapshot* previous = place > 0 ? &states[place - 1].snapshot : nullptr;
    if (state.hash.valid() || internal::BytesBeyond(state.snapshot, previous) < kFewestBytes) return;
    state.hash = std::async(std::launch::async, [snapshot = state.snapshot.Id()] {
        uint64_t hash = 0;
        xg_snapshot_hash(snapshot, &hash);
        return hash;
    });
}

uint64_t KeptStates::Hash(uint64_t tick) {
    const State& state = states[PlaceOf(tick)];
    return state.hash.valid() ? state.hash.get() : state.snapshot.Hash();
}

} // namespace xg::runtime
