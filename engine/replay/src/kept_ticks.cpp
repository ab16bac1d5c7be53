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
        if (!kept.Find(tick)) return Fail(Code::NotFound, "tick {} is not kept", tick);
        return Guard([&] { return work(kept); });
    });
}

} // namespace

Code xg_kept_ticks_keep(EngineId engine, uint64_t tick) {
    return WithKept(engine, [&](KeptStates& kept) { return kept.Keep(tick, Engine(engine).Snapshots()); });
}

Code xg_kept_ticks_restore(EngineId engine, uint64_t tick) {
    return WithKeptTick(engine, tick, [&](const KeptStates& kept) { return xg_step_restore(engine, kept.Find(tick)); });
}

Code xg_kept_ticks_drop_before(EngineId engine, uint64_t tick) {
    return WithKept(engine, [&](KeptStates& kept) { kept.DropBefore(tick); });
}

bool xg_kept_ticks_has(EngineId engine, uint64_t tick) {
    const History* history = FindHistory(engine);
    return history && history->kept.Find(tick);
}

Code xg_kept_ticks_begin_hash(EngineId engine, uint64_t tick) {
    return WithKeptTick(engine, tick, [&](KeptStates& kept) { kept.BeginHash(tick); });
}

Code xg_kept_ticks_hash(EngineId engine, uint64_t tick, uint64_t* hash) {
    return WithKeptTick(engine, tick, [&](KeptStates& kept) { *hash = kept.Hash(tick); });
}

Code xg_kept_ticks_encode(EngineId engine, uint64_t tick, Array<uint8_t>* bytes) {
    return WithKeptTick(engine, tick,
                        [&](const KeptStates& kept) { return xg_snapshot_encode(kept.Find(tick)->Id(), bytes); });
}

Code xg_kept_ticks_adopt(EngineId engine, uint64_t tick, Bytes bytes) {
    return WithKept(engine, [&](KeptStates& kept) -> Code {
        XG_TRY_ASSIGN(Snapshot state, Snapshot::Decode(bytes));
        XG_TRY(xg_step_restore(engine, &state));
        kept.Adopt(tick, std::move(state));
        return Code::Ok;
    });
}
