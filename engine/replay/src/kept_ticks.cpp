// The C functions behind KeptTicks.
#include "history.h"

#include <xg/runtime/kept_ticks.h>

using namespace xg;
using namespace xg::runtime;

namespace {

template <class Work>
Code WithKept(EngineId engine, Work work) {
    History* history = FindHistory(engine);
    if (!history) return Fail(Code::InvalidHandle, "the Engine is null or destroyed");
    return Guard([&] { return work(history->kept); });
}

template <class Work>
Code WithKeptTick(EngineId engine, uint64_t tick, Work work) {
    return WithKept(engine, [&](KeptStates& kept) -> Code {
        if (!kept.contains(tick)) return Fail(Code::NotFound, "tick {} is not kept", tick);
        return work(kept.at(tick));
    });
}

} // namespace

Code xg_kept_ticks_keep(EngineId engine, uint64_t tick) {
    return WithKept(engine, [&](KeptStates& kept) {
        kept.erase(kept.upper_bound(tick), kept.end());
        return Engine(engine).Snapshots().Capture(kept[tick]);
    });
}

Code xg_kept_ticks_restore(EngineId engine, uint64_t tick) {
    return WithKeptTick(engine, tick, [&](const Snapshot& state) { return xg_step_restore(engine, &state); });
}

Code xg_kept_ticks_drop_before(EngineId engine, uint64_t tick) {
    return WithKept(engine, [&](KeptStates& kept) { kept.erase(kept.begin(), kept.lower_bound(tick)); });
}

bool xg_kept_ticks_has(EngineId engine, uint64_t tick) {
    const History* history = FindHistory(engine);
    return history && history->kept.contains(tick);
}

Code xg_kept_ticks_begin_hash(EngineId engine, uint64_t tick) {
    return WithKeptTick(engine, tick, [](const Snapshot&) { return Code::Ok; });
}

Code xg_kept_ticks_hash(EngineId engine, uint64_t tick, uint64_t* hash) {
    return WithKeptTick(engine, tick, [&](const Snapshot& state) { return xg_snapshot_hash(state.Id(), hash); });
}

Code xg_kept_ticks_encode(EngineId engine, uint64_t tick, Array<uint8_t>* bytes) {
    return WithKeptTick(engine, tick, [&](const Snapshot& state) { return xg_snapshot_encode(state.Id(), bytes); });
}

Code xg_kept_ticks_adopt(EngineId engine, uint64_t tick, Bytes bytes) {
    return WithKept(engine, [&](KeptStates& kept) -> Code {
        XG_TRY_ASSIGN(Snapshot state, Snapshot::Decode(bytes));
        XG_TRY(xg_step_restore(engine, &state));
        kept.clear();
        kept[tick] = std::move(state);
        return Code::Ok;
    });
}
