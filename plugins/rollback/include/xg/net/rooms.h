// Hosting and joining from a game's menu, with rollback or with a server. See docs/lobby.md.
#pragma once

#include <xg/net/room_types.h>
#include <xg/net/transport.h>
#include <xg/reflect/annotations.h>
#include <xg/runtime/engine.h>

/// With a transport, which it takes over even on failure, the address only names the relay. With no options it browses.
XG_API xg::Code xg_rooms_connect(xg::EngineId engine, xg::StringView address, const xg::Transport* transport,
                                 const xg::RoomOptions* options);
XG_API xg::Code xg_rooms_host(xg::EngineId engine, xg::StringView listen, uint32_t port,
                              const xg::RoomOptions* options);
XG_API xg::Code xg_rooms_set_ready(xg::EngineId engine, bool isReady);
XG_API xg::Code xg_rooms_start(xg::EngineId engine);
XG_API xg::Code xg_rooms_leave(xg::EngineId engine);
XG_API void xg_rooms_terms(xg::EngineId engine, xg::RoomTerms* terms);
/// Never null.
XG_API const xg::RoomStatus* xg_rooms_status(xg::EngineId engine);

namespace xg {

/// A system of local modules. Its calls return at once, and a RoomEvent says what came of them. The game runs on by
/// itself until the room starts, and again once this machine has left.
XG_STRUCT(unregistered) class Rooms {
public:
    explicit Rooms(EngineId of) : engine(of) {}

    /// Asks the relay at "HOST:PORT" for this game's rooms, about once a second, until Join, Host or Leave. A server is
    /// one room, and the addresses of several may be given, with commas between them.
    XG_METHOD() Result<> Browse(StringView address) {
        return Check(xg_rooms_connect(engine, address, nullptr, nullptr));
    }
    /// Enters a room of the relay at "HOST:PORT", or joins the server or the hosted game there.
    XG_METHOD() Result<> Join(StringView address, const RoomOptions& options = {}) {
        return Check(xg_rooms_connect(engine, address, nullptr, &options));
    }
    Result<> JoinThrough(const Transport& transport, const RoomOptions& options) {
        return Check(xg_rooms_connect(engine, "the given transport", &transport, &options));
    }
    /// Opens a room inside this game, and enters it. With no address to listen on, such as "0.0.0.0", only
    /// this machine can join. Port 0 lets the system choose.
    XG_METHOD() Result<> Host(StringView listen, uint32_t port, const RoomOptions& options = {}) {
        return Check(xg_rooms_host(engine, listen, port, &options));
    }
    /// Says whether this machine's players are ready to start.
    XG_METHOD() Result<> SetReady(bool isReady) { return Check(xg_rooms_set_ready(engine, isReady)); }
    /// For the lead: starts with those who are in the room, as soon as they are all ready.
    XG_METHOD() Result<> Start() { return Check(xg_rooms_start(engine)); }
    /// The game goes on by itself from the next frame. A room that it hosts closes.
    XG_METHOD() Result<> Leave() { return Check(xg_rooms_leave(engine)); }

    /// How far this machine has got.
    XG_METHOD() RoomState State() const { return xg_rooms_status(engine)->state; }
    /// Why it Failed.
    XG_METHOD() String Problem() const { return xg_rooms_status(engine)->problem; }
    /// The kind of that problem.
    XG_METHOD() RoomFailure Failure() const { return xg_rooms_status(engine)->failure; }
    /// The room that this machine is in.
    XG_METHOD() RoomInfo Current() const { return xg_rooms_status(engine)->room; }
    /// What this game's rooms are like.
    XG_METHOD() RoomTerms Terms() const {
        RoomTerms terms;
        xg_rooms_terms(engine, &terms);
        return terms;
    }
    /// Who is in the room, in the order that they came.
    XG_METHOD() Array<RoomMember> Members() const { return xg_rooms_status(engine)->members; }
    /// The rooms that Browse has found.
    XG_METHOD() Array<RoomInfo> List() const { return xg_rooms_status(engine)->rooms; }
    /// The port on which this game hosts, or zero.
    XG_METHOD() uint32_t Port() const { return xg_rooms_status(engine)->port; }
    /// How the link and the guessing are doing. A game with a server has Network.Statistics instead.
    XG_METHOD() RoomStatistics Statistics() const { return xg_rooms_status(engine)->statistics; }

private:
    EngineId engine;
};

} // namespace xg

#include <xg/net/rooms.generated.h>
