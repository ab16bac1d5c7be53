#pragma once

#include "ticker.h"

#include <xg/math/random.h>

#include <deque>

namespace xg::rollback {

/// `xge check --rollback`. After each tick it goes back a few, runs them again, and expects the same states. The
/// project's bot plays, or else players who press things by chance.
class SelfCheck {
public:
    SelfCheck(PluginSetup& setup, const RollbackConfig& settings);

    /// Fails at the first difference.
    Result<> Advance();
    bool IsOver() const { return ticker.head >= launched.ticks; }
    Result<> End() { return ticker.End(); }

private:
    struct Played {
        Buffer rowBefore;
        TickInput input;
        uint64_t hash = 0;
        Array<uint8_t> state;
    };

    Result<> PlayNewTick();
    Result<> Repeat(const Played& tick);

    const RunOptions& launched;
    Ticker ticker;
    Buffer row;
    /// From the confirmed tick on.
    std::deque<Played> played;
    Random random{1};
};

} // namespace xg::rollback
