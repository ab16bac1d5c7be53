// A snapshot of each of the last few ticks, for going back often and not far. See docs/snapshots.md.
#pragma once

#include <xg/reflect/snapshot.h>
#include <xg/runtime/engine.h>

XG_API xg::Code xg_kept_ticks_keep(xg::EngineId engine, uint64_t tick);
XG_API xg::Code xg_kept_ticks_restore(xg::EngineId engine, uint64_t tick);
XG_API xg::Code xg_kept_ticks_drop_before(xg::EngineId engine, uint64_t tick);
XG_API bool xg_kept_ticks_has(xg::EngineId engine, uint64_t tick);
XG_API xg::Code xg_kept_ticks_begin_hash(xg::EngineId engine, uint64_t tick);
XG_API xg::Code xg_kept_ticks_hash(xg::EngineId engine, uint64_t tick, uint64_t* hash);
/// Appends to the bytes.
XG_API xg::Code xg_kept_ticks_encode(xg::EngineId engine, uint64_t tick, xg::Array<uint8_t>* bytes);
XG_API xg::Code xg_kept_ticks_adopt(xg::EngineId engine, uint64_t tick, xg::Bytes bytes);

namespace xg {

/// The states that an Engine's history keeps on request. The caller numbers them. Use it on the thread that ticks, and
/// not while modules run. A tick that is not kept is Code::NotFound.
class KeptTicks {
public:
    explicit KeptTicks(EngineId engine) : id(engine) {}

    /// Keeps the present state as that tick, in place of it and of every later one. It reuses the memory of the ticks
    /// that were dropped, and shares the large parts that have not changed.
    Result<> Keep(uint64_t tick) const { return Check(xg_kept_ticks_keep(id, tick)); }
    /// Puts the game back, with its Input and the events that waited. The player's settings stay, and so do all the
    /// kept ticks.
    Result<> Restore(uint64_t tick) const { return Check(xg_kept_ticks_restore(id, tick)); }
    /// Nothing else drops old ticks. UINT64_MAX drops them all, and frees their memory.
    Result<> DropBefore(uint64_t tick) const { return Check(xg_kept_ticks_drop_before(id, tick)); }
    bool Has(uint64_t tick) const { return xg_kept_ticks_has(id, tick); }

    /// Starts on another thread what Hash would do, if the state is large enough to be worth it.
    Result<> BeginHash(uint64_t tick) const { return Check(xg_kept_ticks_begin_hash(id, tick)); }
    /// The state_hash of that tick. It waits for BeginHash, or does the work itself.
    Result<uint64_t> Hash(uint64_t tick) const {
        uint64_t hash = 0;
        XG_TRY(xg_kept_ticks_hash(id, tick, &hash));
        return hash;
    }

    /// As Snapshot::Encode, so Snapshot::Decode makes something to compare or to save.
    Result<Array<uint8_t>> Encode(uint64_t tick) const {
        Array<uint8_t> bytes;
        XG_TRY(xg_kept_ticks_encode(id, tick, &bytes));
        return bytes;
    }
    /// Restores what Encode gave, perhaps on another machine, and makes it the only kept tick. Damaged bytes, or a
    /// state that this game cannot take, leave the kept ticks as they were.
    Result<> Adopt(uint64_t tick, Bytes bytes) const { return Check(xg_kept_ticks_adopt(id, tick, bytes)); }

private:
    EngineId id;
};

} // namespace xg
