// What a menu knows of rooms, in both kinds of online play. The system is in rooms.h. See docs/lobby.md.
#pragma once

#include <xg/base/array.h>
#include <xg/base/string.h>
#include <xg/reflect/annotations.h>

namespace xg {

XG_ENUM() enum class RoomState : uint8_t {
    Offline,
    Browsing, ///< it is listing rooms, and is in none
    Joining,
    Waiting, ///< in a room whose game has not started
    Playing,
    Failed, ///< Problem says why. The game is offline again
};

/// Why a game Failed, for a menu to say in its own words.
XG_ENUM() enum class RoomFailure : uint8_t {
    None,
    Other,
    NoAnswer,
    WrongPassword,
    NameTaken,
    Full,
    OtherGame, ///< the others have another version of the game
    Lost,      ///< the connection broke, and did not come back
    Closed,    ///< the host or the relay has stopped
};

/// What the rooms of this game are like.
XG_STRUCT(unregistered) struct RoomTerms {
    /// One machine decides, and each has one player. Otherwise the game is played with rollback.
    XG_FIELD() bool hasServer = false;
    /// The one that an address with no port means.
    XG_FIELD() uint32_t port = 0;
    XG_FIELD() uint32_t maxPlayers = 0;
    Reserved<32> reserved{};
};

/// How to enter a room. At a relay, one that does not exist is made.
XG_STRUCT(unregistered) struct RoomOptions {
    XG_FIELD() String room = "game";
    /// Whoever makes the room sets it, and the others must give the same.
    XG_FIELD() String password;
    /// The player's. No two in a room have the same, unless it is empty.
    XG_FIELD() String name;
    /// For whoever makes the room: the game starts when this many players are ready.
    XG_FIELD(range=(1, 1024)) uint32_t players = 2;
    /// How many play at this machine. With none, it watches. A game with a server has exactly one.
    XG_FIELD(range=(0, 8)) uint32_t localPlayers = 1;
    XG_FIELD() bool ready = true;
    ReservedOwning<64> reserved{};
};

/// One machine in a room.
XG_STRUCT(unregistered) struct RoomMember {
    XG_FIELD() uint32_t id = 0;
    XG_FIELD() String name;
    /// The numbers by which Actions, or else the Network, know its players. A spectator has none.
    XG_FIELD() Array<uint32_t> players;
    XG_FIELD() bool ready = false;
    /// It has fallen silent, and its place is kept.
    XG_FIELD() bool away = false;
    /// The others take their state from it, and it may start the game early.
    XG_FIELD() bool lead = false;
    XG_FIELD() bool here = false; ///< it is this machine
    ReservedOwning<32> reserved{};
};

/// A room of this game, as a relay or a server lists it.
XG_STRUCT(unregistered) struct RoomInfo {
    XG_FIELD() String name;
    /// What to give to Join.
    XG_FIELD() String address;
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
    Listed,  ///< List has been brought up to date
    Joined,  ///< a member has come; this machine too
    Left,    ///< a member has gone
    Changed, ///< a member's ready, away or lead flag
    Started, ///< this machine plays from now on
    Ended,   ///< this machine has left
    Failed,
};

/// Local modules get these. In a game with a server that Rooms has hosted or joined, shared modules do too.
XG_STRUCT() struct RoomEvent {
    XG_FIELD() RoomEventKind kind = RoomEventKind::Listed;
    XG_FIELD() uint32_t member = 0;
    XG_FIELD() String name;
    XG_FIELD() String problem;
    XG_FIELD() RoomFailure failure = RoomFailure::None;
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
    uint32_t port = 0; ///< on which this game hosts
    String problem;
    Array<RoomMember> members;
    Array<RoomInfo> rooms;
    RoomStatistics statistics;
    RoomFailure failure = RoomFailure::None;
    RoomInfo room; ///< the one that this machine is in
};

} // namespace xg

#include <xg/net/room_types.generated.h>
