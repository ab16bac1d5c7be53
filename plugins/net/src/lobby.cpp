#include "lobby.h"

#include "delta.h"

#include <xg/base/utf8.h>

#include <algorithm>

namespace xg::net {
namespace {

bool IsOneShortLine(StringView name) {
    const auto isControl = [](uint8_t byte) { return byte < ' ' || byte == 0x7f; };
    return name.size() <= kMaxNameBytes && IsUtf8(name) && std::ranges::none_of(AsBytes(name), isControl);
}

} // namespace

Buffer RosterMessage(const Roster& roster) {
    Buffer message = StartMessage(MessageKind::Roster);
    Pack(*DescOf<Roster>(), &roster, message);
    return message;
}

std::optional<Roster> ReadRoster(Bytes message) {
    Roster roster;
    if (static_cast<MessageKind>(message[0]) != MessageKind::Roster) return std::nullopt;
    if (!Unpack(*DescOf<Roster>(), message.Slice(1), &roster)) return std::nullopt;
    const bool isSound = roster.members.size() <= kMaxRosterMembers && IsOneShortLine(roster.room) &&
                         std::ranges::all_of(roster.members, IsOneShortLine, &RosterEntry::name);
    return isSound ? std::optional(std::move(roster)) : std::nullopt;
}

RoomInfo InfoOf(const Roster& roster) {
    return {.name = roster.room,
            .players = roster.players,
            .playersToStart = roster.playersToStart,
            .maxPlayers = roster.maxPlayers,
            .playing = roster.isPlaying,
            .compatible = roster.isCompatible};
}

uint64_t HashOfEntries(Span<const SchemaEntry> entries) {
    uint64_t sum = 0;
    for (const SchemaEntry& entry : entries) sum += HashName(Format("{} {}", entry.name, entry.hash));
    return sum;
}

} // namespace xg::net
