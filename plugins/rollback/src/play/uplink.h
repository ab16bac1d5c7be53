#pragma once

#include "wire/carrier.h"
#include "wire/stream.h"

#include <deque>

namespace xg::rollback {

/// A machine's connection to a relay: its stream, its input, and what it can tell of the room's clock.
class Uplink {
public:
    Uplink(std::unique_ptr<Carrier> opened, float ticksEachSecond)
        : carrier(std::move(opened)), tickRate(ticksEachSecond) {}

    void Receive(double seconds);
    /// Sends what is due, within a player's budget.
    void Flush();
    /// Says goodbye, a few times over, since nothing will be sent again.
    void Leave();

    /// Comes to the relay from a new address, and asks to go on as the member with this token.
    void Resume(const SeatToken& token);
    /// Comes as a stranger, with a new stream.
    void Restart();
    /// The relay has said that there is nothing to resume.
    bool IsForgotten() const { return isForgotten; }
    /// Not counting times when this machine was not running.
    double SecondsOfSilence() const { return silence; }
    bool HasBeenAnswered() const { return roundTrip.has_value(); }

    /// Ticks come in order, and may leave some out.
    void AddInput(uint64_t tick, Buffer frames);
    void ForgetInput();
    /// The tick on the room's clock at which what is sent now will arrive. Empty until that clock runs.
    std::optional<double> ArrivalTick() const;
    double RoundTrip() const { return roundTrip.value_or(0); }

    Stream stream;
    uint64_t bytesSent = 0;

private:
    void TakePacket(Bytes bytes);
    void NoteEcho(uint16_t stamp, uint8_t heldMs, std::optional<uint32_t> clockAtStamp);
    uint64_t NextInput() const { return firstInput + inputs.size(); }
    Writer EncodeInput(uint64_t first, bool isFromNothing) const;
    /// Returns the packet's flags for it.
    uint8_t ChooseInput(Writer& encoded);
    /// Returns the size without headers.
    size_t SendPacket(uint8_t flags, Bytes input, size_t mostOfStream);

    const std::unique_ptr<Carrier> carrier;
    const float tickRate;
    double now = 0, sentAt = -1, silence = 0;
    std::optional<SeatToken> resumesAs;
    bool isForgotten = false;
    /// A little under 24 kbit/s.
    Allowance budget{2900, 200};

    std::optional<double> roundTrip;
    /// The room's clock when a packet arrives, less this machine's when it was sent; in ticks.
    std::optional<double> clockOffset;

    std::deque<Buffer> inputs;
    uint64_t firstInput = 0;
    /// Where the run of ticks with none left out began.
    uint64_t runStart = 0;
    uint64_t relayNext = 0;
    bool relayLacksInput = false;
    /// NextInput as it was at each of the last few packets, the latest first.
    std::array<uint64_t, 4> sentUpTo{};
};

} // namespace xg::rollback
