// What a session knows of itself as a room.
#pragma once

#include "messages.h"

#include <xg/net/room_types.h>

#include <optional>

namespace xg::net {

/// So that a Roster fits in one message.
inline constexpr size_t kMaxRosterMembers = 256;

struct Lobby {
    /// A menu began the session. Its player waits for an answer, so a first refusal is final.
    bool isFromMenu = false;
    /// A menu is watching, so the roster is kept up to date.
    bool isFollowed = false;
    bool isReady = true, startsEarly = false;
    Roster roster;
    /// Zero until there is a roster.
    uint32_t rosterVersion = 0;
    RoomFailure failure = RoomFailure::None;
};

Buffer RosterMessage(const Roster& roster);
/// Empty for one that is damaged, or has a name that is not one short line.
std::optional<Roster> ReadRoster(Bytes message);
RoomInfo InfoOf(const Roster& roster);
/// What an Inquiry says of the game.
uint64_t HashOfEntries(Span<const SchemaEntry> entries);

} // namespace xg::net
