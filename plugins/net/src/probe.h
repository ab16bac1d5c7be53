#pragma once

#include "connection.h"
#include "lobby.h"

namespace xg::net {

/// Asks one server about itself, again and again, without taking a seat.
class Probe final : private Connection::Listener {
public:
    Probe(OwnedLink opened, StringView server, uint64_t hashOfSchema)
        : link(std::move(opened)), address(server), schema(hashOfSchema) {}

    /// Returns true when a round of asking has ended.
    bool Advance(double now);

    /// Empty while the server does not answer.
    std::optional<RoomInfo> room;

private:
    void Ask();
    void EndRound(double now, std::optional<RoomInfo> found, double pause);

    bool OnBody(Bytes) override { return true; }
    void OnMessage(Bytes message) override { answer = ReadRoster(message); }
    void OnGoodbye(const Goodbye&) override {}
    void OnFate(uint32_t, bool) override {}

    const OwnedLink link;
    const String address;
    const uint64_t schema;
    std::optional<Connection> connection;
    std::optional<Roster> answer;
    double roundBegins = 0, lastTick = 0;
    /// When the handshake was last not stuck at the key.
    double unlockedAt = 0;
};

} // namespace xg::net
