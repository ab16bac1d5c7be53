#pragma once

#include "wire/carrier.h"
#include "wire/stream.h"

#include <deque>

namespace xg::rollback {

class Room;

/// A machine that is connected to the relay.
struct Member {
    enum class Stage : uint8_t {
        Outside,
        Refusing,   ///< its sources differ, and it is being sent the room's, so that it can name the files
        Queued,     ///< until it is clear whether a silent player's seats are free
        Waiting,    ///< for the room to start
        Receiving,  ///< it is sent the ticks, and has no state yet
        InStep,     ///< its hashes are compared
        Recovering, ///< they differed, and it is being sent the lead's state
    };

    /// A state or a list of sources that is on its way from the lead.
    struct Transfer {
        uint64_t id = 0;
        Cargo cargo = Cargo::State;
        uint64_t tick = 0;
        uint32_t from = 0; ///< the member that was asked; zero before one is
        bool isComplete = false;
    };

    bool IsSeated() const { return stage >= Stage::Waiting; }
    bool GetsTicks() const { return stage >= Stage::Receiving; }
    bool IsAway(double now) const { return now > heardAt + 1; }

    // The connection.
    Peer peer;
    Stream stream;
    double heardAt = 0, sentAt = -1;
    uint16_t stamp = 0;
    uint32_t clockAtStamp = 0;
    Allowance packets{1200, 600}, noteBytes{32 << 10, 64 << 10}, requests{5, 20};
    bool isGone = false;

    // Its place in a room.
    Room* room = nullptr;
    JoinRequest request;
    Stage stage = Stage::Outside;
    uint32_t id = 0;
    uint32_t seats = 0; ///< a bit for each
    double queuedAt = 0;
    bool wasAway = false;
    std::optional<Transfer> transfer;

    // Its input: the frames of all its seats, side by side.
    Buffer latest;
    std::deque<Buffer> inputs; ///< from the room's next tick on
    uint64_t nextInput = 0;
    double inputAt = 0;
    bool hasInput = false, lacksInput = false, keepsUp = true;

    // Its hashes.
    std::deque<uint16_t> hashes; ///< of the ticks after `checked`
    uint64_t checked = 0;
    std::optional<uint64_t> lastTick;
    double nextRecovery = 0;
    bool hasDiffered = false;
};

} // namespace xg::rollback
