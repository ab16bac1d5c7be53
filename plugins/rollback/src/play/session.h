#pragma once

#include "match.h"
#include "seat_key.h"

#include <xg/net/relay.h>

namespace xg::rollback {

/// An Engine's dealings with a relay, from browsing to leaving. What changes the game is done in Advance, between
/// ticks.
class Session {
public:
    Session(PluginSetup& setup, const RollbackConfig& settings);

    // What a menu asks for (session.cpp).

    /// With no carrier it connects to the address. With no options it browses.
    Result<> Connect(StringView address, std::unique_ptr<Carrier> carrier, const RoomOptions* wanted);
    Result<> Host(StringView listen, uint32_t port, const RoomOptions& wanted);
    Result<> Send(const Writer& message);
    void AskToLeave() { wantsToLeave = uplink.has_value(); }

    /// For the command line: the game stands still until the room starts, and the run ends with the session.
    void TieToRun() { isTiedToRun = true; }

    /// Once a frame.
    Result<> Advance(uint32_t due, double seconds);
    /// At once, as the run ends.
    Result<> LeaveForGood();

    void Adjust(Pacing& pacing) const;
    /// Why a run that is tied to it has failed, if it has.
    Result<> Outcome() const;
    /// What to tell a player whose game stands still.
    String Notice() const;
    /// As JSON; empty if this machine has not played.
    Result<String> Report() const;

    RoomStatus status;

private:
    struct Request {
        uint64_t id = 0;
        Cargo cargo = Cargo::State;
        uint64_t tick = 0;
    };

    Result<> Play(uint32_t due, double seconds);
    Result<> SendJoin();
    Result<> KeepConnected();
    Result<> Finish(double seconds);
    /// Ends the session, and leaves the game to go on alone.
    Result<> Close(Error why);
    void Tell(RoomEventKind kind, const RoomMember& member = {}) const;

    // What the relay says (session_messages.cpp). A failure ends the session.
    Result<> TakeMessages();
    Result<> Take(FromRelay kind, ByteReader& message);
    void TakeRooms(ByteReader& message);
    void TakeRoster(ByteReader& message);
    Error Explain(Refusal why) const;
    Result<> TakeBegin(ByteReader& message);
    void TakeWanted(ByteReader& message);
    Result<> TakePart(ByteReader& message);
    Result<> TakeState(uint64_t tick, Bytes state);
    void ReportDifference(uint64_t tick, Bytes ofLead);
    String WriteRecording() const;
    Result<> AnswerRequests();
    void NoteStarted();

    const RollbackConfig& config;
    const RunOptions& launched;
    const String seatFolder;
    Ticker ticker;

    std::optional<Relay> relay;
    std::optional<Uplink> uplink;
    std::optional<SeatKey> key;
    std::optional<Match> match;
    std::optional<RoomOptions> options;
    String relayName, sources;
    double now = 0, nextBrowse = 0, nextResume = 0, secondsAtEnd = 0;
    uint32_t ownId = 0, reportsWritten = 0;
    bool hasAsked = false, hasState = false, hasPlayed = false, isSettled = false, wantsToLeave = false;
    bool isTiedToRun = false, hasEnded = false;
    Error failure;

    /// What others want from this machine, and what is coming to it.
    std::vector<Request> requests;
    uint64_t arrivingId = 0;
    Buffer arriving;
    std::optional<uint64_t> differsAt;
    Array<uint8_t> differingState;
    String differingSources;
};

} // namespace xg::rollback
