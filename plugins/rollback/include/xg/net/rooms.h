// Playing a couch game online, in a room of a relay. See docs/online.md.
#pragma once

#include <xg/net/transport.h>
#include <xg/reflect/annotations.h>
#include <xg/runtime/engine.h>

namespace xg {

XG_ENUM() enum class RoomState : uint8_t {
    Offline,
    Browsing, ///< at a relay, and in no room
    Joining,
    Waiting, ///< in a room whose game has not started
    Playing,
    Failed, ///< Problem says why. The game is offline again
};

/// How to enter a room. One that does not exist is made.
XG_STRUCT(unregistered) struct RoomOptions {
    XG_FIELD() String room = "game";
    /// Whoever makes the room sets it, and the others must give the same.
    XG_FIELD() String password;
    /// The player's. No two in a room have the same, unless it is empty.
    XG_FIELD() String name;
    /// For whoever makes the room: the game starts when this many players are ready.
    XG_FIELD(range=(1, 8)) uint32_t players = 2;
    /// How many play at this machine. With none, it watches.
    XG_FIELD(range=(0, 8)) uint32_t localPlayers = 1;
    XG_FIELD() bool ready = true;
    ReservedOwning<64> reserved{};
};

/// One machine in a room.
XG_STRUCT(unregistered) struct RoomMember {
    XG_FIELD() uint32_t id = 0;
    XG_FIELD() String name;
    /// The numbers by which Actions know its players. A spectator has none.
    XG_FIELD() Array<uint32_t> players;
    XG_FIELD() bool ready = false;
    /// The relay has not heard from it for a second, and stands in for it.
    XG_FIELD() bool away = false;
    /// The others take their state from it, and it may start the game early.
    XG_FIELD() bool lead = false;
    XG_FIELD() bool here = false; ///< it is this machine
    ReservedOwning<32> reserved{};
};

/// A room of this game, as a relay lists it.
XG_STRUCT(unregistered) struct RoomInfo {
    XG_FIELD() String name;
    XG_FIELD() uint32_t players = 0;
    XG_FIELD() uint32_t playersToStart = 0;
    XG_FIELD() uint32_t maxPlayers = 0;
    XG_FIELD() bool hasPassword = false;
    XG_FIELD() bool playing = false;
    /// Its code and content are the same as this machine's.
    XG_FIELD() bool compatible = false;
    ReservedOwning<32> reserved{};
};

XG_ENUM() enum class RoomEventKind : uint8_t {
    Listed,  ///< the relay has sent its rooms
    Joined,  ///< a member has come; this machine too
    Left,    ///< a member has gone
    Changed, ///< a member's ready, away or lead flag
    Started, ///< this machine plays from now on
    Ended,   ///< this machine has left
    Failed,
};

/// Local modules get these.
XG_STRUCT() struct RoomEvent {
    XG_FIELD() RoomEventKind kind = RoomEventKind::Listed;
    XG_FIELD() uint32_t member = 0;
    XG_FIELD() String name;
    XG_FIELD() String problem;
    ReservedOwning<32> reserved{};
};

/// The report's `network`, since this machine began to play.
XG_STRUCT(unregistered) struct RoomStatistics {
    XG_FIELD() uint64_t confirmedTick = 0;
    XG_FIELD() uint64_t rollbacks = 0;
    XG_FIELD() uint64_t repeatedTicks = 0;
    XG_FIELD() uint64_t desyncs = 0;
    /// With the headers of DTLS, UDP and IPv4.
    XG_FIELD() uint64_t bytesSent = 0;
    XG_FIELD() uint32_t longestRollback = 0;
    /// In ticks.
    XG_FIELD() uint32_t inputDelay = 0;
    XG_FIELD() uint32_t predictionWindow = 0;
    XG_FIELD() float roundTripMs = 0;
    Reserved<64> reserved{};
};

struct RoomStatus {
    uint32_t size = sizeof(RoomStatus);
    RoomState state = RoomState::Offline;
    uint32_t port = 0; ///< of the relay that this game hosts
    String problem;
    Array<RoomMember> members;
    Array<RoomInfo> rooms;
    RoomStatistics statistics;
};

} // namespace xg

/// With a transport, which it takes over even on failure, the address only names the relay. With no options it browses.
XG_API xg::Code xg_rooms_connect(xg::EngineId engine, xg::StringView address, const xg::Transport* transport,
                                 const xg::RoomOptions* options);
XG_API xg::Code xg_rooms_host(xg::EngineId engine, xg::StringView listen, uint32_t port,
                              const xg::RoomOptions* options);
XG_API xg::Code xg_rooms_set_ready(xg::EngineId engine, bool isReady);
XG_API xg::Code xg_rooms_start(xg::EngineId engine);
XG_API xg::Code xg_rooms_leave(xg::EngineId engine);
/// Never null.
XG_API const xg::RoomStatus* xg_rooms_status(xg::EngineId engine);

namespace xg {

/// A system of local modules. Its calls return at once, and a RoomEvent says what came of them. The game runs on by
/// itself until the room starts, and again once this machine has left.
XG_STRUCT(unregistered) class Rooms {
public:
    explicit Rooms(EngineId of) : engine(of) {}

    /// Asks the relay at "HOST:PORT" for this game's rooms, once a second, until Join or Leave.
    XG_METHOD() Result<> Browse(StringView address) {
        return Check(xg_rooms_connect(engine, address, nullptr, nullptr));
    }
    /// Enters a room of the relay at "HOST:PORT".
    XG_METHOD() Result<> Join(StringView address, const RoomOptions& options = {}) {
        return Check(xg_rooms_connect(engine, address, nullptr, &options));
    }
    Result<> JoinThrough(const Transport& transport, const RoomOptions& options) {
        return Check(xg_rooms_connect(engine, "the given transport", &transport, &options));
    }
    /// Runs a relay inside this game, and enters a room of it. With no address to listen on, such as "0.0.0.0", only
    /// this machine can join. Port 0 lets the system choose.
    XG_METHOD() Result<> Host(StringView listen, uint32_t port, const RoomOptions& options = {}) {
        return Check(xg_rooms_host(engine, listen, port, &options));
    }
    /// Says whether this machine's players are ready to start.
    XG_METHOD() Result<> SetReady(bool isReady) { return Check(xg_rooms_set_ready(engine, isReady)); }
    /// For the lead: starts with those who are in the room, as soon as they are all ready.
    XG_METHOD() Result<> Start() { return Check(xg_rooms_start(engine)); }
    /// The game goes on by itself from its latest confirmed tick. A relay that it hosts stops.
    XG_METHOD() Result<> Leave() { return Check(xg_rooms_leave(engine)); }

    /// How far this machine has got.
    XG_METHOD() RoomState State() const { return xg_rooms_status(engine)->state; }
    /// Why it Failed.
    XG_METHOD() String Problem() const { return xg_rooms_status(engine)->problem; }
    /// Who is in the room, in the order that they came.
    XG_METHOD() Array<RoomMember> Members() const { return xg_rooms_status(engine)->members; }
    /// The rooms that Browse has found.
    XG_METHOD() Array<RoomInfo> List() const { return xg_rooms_status(engine)->rooms; }
    /// The port of the relay that this game hosts, or zero.
    XG_METHOD() uint32_t Port() const { return xg_rooms_status(engine)->port; }
    /// How the link and the guessing are doing.
    XG_METHOD() RoomStatistics Statistics() const { return xg_rooms_status(engine)->statistics; }

private:
    EngineId engine;
};

} // namespace xg

#include <xg/net/rooms.generated.h>
