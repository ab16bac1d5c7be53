// A server as a room: who is ready, when it starts, and telling those who ask.
#include "delta.h"
#include "server.h"

#include <algorithm>

namespace xg::net {
namespace {

constexpr float kSecondsBetweenRosters = 0.1f;

} // namespace

void Server::PublishRoom() {
    Lobby& lobby = home.lobby;
    Roster& roster = lobby.roster;
    roster.members.Clear();
    roster.players = static_cast<uint32_t>(home.status.players.size());
    roster.maxPlayers = home.config.maxPlayers;
    uint32_t present = 0;
    bool areAllReady = true;
    for (const NetPlayer& player : home.status.players) {
        const auto seat = seats.find(player.id);
        const bool isReady = seat == seats.end() ? lobby.isReady : seat->second.isReady;
        present += player.connected;
        areAllReady &= isReady || !player.connected;
        if (roster.members.size() < kMaxRosterMembers)
            roster.members.Push({player.id, player.name, isReady, !player.connected});
    }
    roster.isPlaying |= areAllReady && (lobby.startsEarly || present >= roster.playersToStart);

    Buffer message = RosterMessage(roster);
    if (message == rosterMessage) return;
    rosterMessage = std::move(message);
    ++lobby.rosterVersion;
}

void Server::KeepRoom() {
    if (ticks % Max(home.Ticks(kSecondsBetweenRosters), 1U) != 0) return;
    const auto follows = [](const auto& entry) { return entry.second->followsRoom; };
    if (!home.lobby.isFollowed && std::ranges::none_of(guests, follows)) return;
    PublishRoom();
    for (const auto& [peer, guest] : guests) guest->PostRoster();
}

/// One at a time, so that a slow client is never owed a pile of them.
void Guest::PostRoster() {
    const uint32_t version = server.home.lobby.rosterVersion;
    if (!followsRoom || phase != Phase::Playing || rosterVersion == version) return;
    if (connection.MessagesConfirmed() < messagesUpToRoster) return;
    Post(server.rosterMessage, true);
    rosterVersion = version;
    messagesUpToRoster = connection.MessagesPosted();
}

void Guest::OnPresence(Bytes message) {
    Presence presence;
    if (!Unpack(*DescOf<Presence>(), message, &presence)) {
        ++connection.dropped.malformed;
        return;
    }
    followsRoom = true;
    seat->isReady = presence.isReady;
}

void Guest::OnInquiry(Bytes message) {
    hasInquired = true;
    ByteReader reader{message};
    const bool isSameProtocol = reader.Number() == kProtocolVersion;
    Roster answer = server.home.lobby.roster;
    answer.players = static_cast<uint32_t>(server.home.status.players.size());
    answer.isCompatible = isSameProtocol && reader.Number() == HashOfEntries(server.schema.entries);
    answer.members.Clear();
    Post(RosterMessage(answer), true);
}

} // namespace xg::net
