#pragma once

#include "member.h"

#include <xg/net/relay.h>

namespace xg::rollback {

/// The machines that play one game. The room's ticks are fixed here, and nowhere else.
class Room {
public:
    Room(const JoinRequest& ofMaker, RelayCounters& ofRelay) : terms(ofMaker), counters(ofRelay) {}

    // Who is in it (room.cpp).

    /// The member's request names this room.
    void Admit(Member& member, double now);
    void Remove(Member& member);
    void Refuse(Member& member, Refusal why);
    /// False when the message must wait. The reader fails if it is malformed.
    bool Take(Member& from, ToRelay kind, ByteReader& message, double now);
    /// At each poll.
    void Advance(double now, double seconds);

    bool IsEmpty() const { return members.empty(); }
    uint32_t PlayerCount() const;
    uint32_t SpectatorCount() const;
    bool IsPlaying() const { return isPlaying; }

    // Its ticks (room_ticks.cpp).

    void TakeInput(Member& from, ByteReader& packet, bool isFromNothing, double now);
    bool ClockRuns() const { return clockRuns; }
    double Clock() const { return clock; }

    /// What its maker asked for.
    const JoinRequest terms;

private:
    struct Note {
        Buffer bytes;
        bool isExclusive = false;
    };
    struct Expected {
        uint64_t tick = UINT64_MAX;
        uint16_t hash = 0;
    };

    uint32_t TakenSeats() const;
    bool TrySeating(Member& member, double now);
    void Seat(Member& member, uint32_t seats, double now);
    void Evict(Member& member);
    void ChooseLead(double now);
    void StartIfReady(double now);
    void EndIfAbandoned(double now);
    void SendRoster(double now);

    void Start(double now);
    void Begin(Member& member, bool needsState);
    void FixTicks(double now, double seconds);
    bool IsTickDue() const;
    void FixTick(double now);
    bool TakeNote(Member& from, ByteReader& message, double now);

    // Keeping the states equal (room_states.cpp).
    void TakeHashes(Member& from, ByteReader& message);
    void CompareHashes(Member& member, double now);
    void AskForTransfers();
    bool PassPart(const Member& from, ByteReader& message);
    void TellWhoIsSettled(double now);

    RelayCounters& counters;
    std::vector<Member*> members; ///< in the order that they came
    Member* lead = nullptr;
    uint32_t lastId = 0;
    /// Who had each seat last, so that a player who comes back gets the same.
    std::array<SeatToken, kSeats> holders{};
    bool isPlaying = false, startsEarly = false, hasNewRoster = false;
    bool isHeadless = false, hasBot = false;

    double startedAt = 0;
    double clock = 0; ///< in ticks
    bool clockRuns = false;
    uint64_t fixed = 0;
    Buffer row, nextRow;
    std::deque<Note> notes;
    size_t waitingNoteBytes = 0;

    std::vector<Expected> expected; ///< the lead's latest hashes, by tick
    uint64_t lastTransfer = 0;
};

} // namespace xg::rollback
