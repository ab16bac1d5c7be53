#pragma once

#include "ticker.h"
#include "uplink.h"

#include <xg/net/rooms.h>

namespace xg::rollback {

/// This machine's part in a room's game: guessing the ticks that the relay has not fixed, and going back when it has.
class Match {
public:
    /// The row is that of the tick before `first`, which is the first that the relay will send.
    Match(Ticker& driven, Uplink& link, RoomStatistics& counts, uint64_t first, Buffer rowBefore, uint64_t last);

    void TakeTick(ByteReader& message);
    /// Whether the input of the ticks from there on is known.
    bool CanBeginAt(uint64_t tick) const { return tick >= firstFixed && tick <= FixedCount(); }
    void NoteNewState();

    /// Corrects what was guessed wrong, and runs about as many new ticks as are due.
    Result<> Advance(uint32_t due);
    bool IsAtEnd() const { return ticker.confirmed >= lastTick; }
    /// What the loop's clock should be multiplied by, to keep to the room's.
    float Pace() const { return pace; }

private:
    uint64_t FixedCount() const { return firstFixed + fixed.size() - 1; }
    /// The input that leads to this tick's state.
    const TickInput& FixedBefore(uint64_t tick) const { return fixed[static_cast<size_t>(tick - firstFixed)]; }
    uint64_t TicksIn(double seconds) const { return static_cast<uint64_t>(seconds * tickRate) + 1; }

    void AdaptToLink();
    uint64_t ChooseTarget(uint32_t due);
    Result<> CheckGuesses();
    Result<> SimulateNext(uint64_t target);
    Result<> Confirm();
    Result<> Sample();
    TickInput Guess(uint64_t tick) const;
    void SendHashes();
    Result<> ForgetOld();

    Ticker& ticker;
    Uplink& uplink;
    RoomStatistics& statistics;
    const double tickRate;
    const uint64_t lastTick;

    /// The first is the input that led to the state of `firstFixed`.
    std::deque<TickInput> fixed;
    uint64_t firstFixed = 0;
    /// The row that each tick from the confirmed one on was last run with.
    std::deque<Buffer> guessed;

    /// This machine's frames, side by side.
    std::map<uint64_t, Buffer> own;
    Buffer latestOwn;
    uint64_t nextInput = 0;
    /// The seats whose own controls the bot has used, a bit for each.
    uint32_t botSeats = 0;

    std::vector<uint16_t> unsentHashes;
    float pace = 1;
};

} // namespace xg::rollback
