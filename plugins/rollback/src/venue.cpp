#include "venue.h"

#include "wire/protocol.h"

#include <xg/runtime/local.h>

#include <algorithm>

namespace xg::rollback {

Result<> Venue::CheckOptions(const RoomOptions& options) const {
    const RoomTerms terms = Terms();
    if (options.room.empty()) return Fail(Code::InvalidArgument, "a room needs a name");
    // A server's password is its join secret, which is never sent.
    if (!IsPlainName(options.room) || !IsPlainName(options.name) ||
        (!terms.hasServer && !IsPlainName(options.password)))
        return Fail(Code::InvalidArgument,
                    "a room's name, a player's name and a password are each at most {} bytes of UTF-8, with no control "
                    "characters",
                    kMaxTextBytes);
    if (options.players == 0 || Max(options.players, options.localPlayers) > terms.maxPlayers)
        return Fail(Code::InvalidArgument, "a room of this game has 1 to {} players", terms.maxPlayers);
    if (terms.hasServer && options.localPlayers != 1)
        return Fail(Code::InvalidArgument, "in a game with a server, each machine has one player");
    return {};
}

void Venue::Tell(RoomEventKind kind, const RoomMember& member) const {
    const RoomEvent event{kind, member.id, member.name, status.problem, status.failure};
    if (const ScriptEngineId local = xg_local_scripts(engineId); local != ScriptEngineId())
        ScriptEngine(local).SendToAll(event);
    if (tellsSharedModules) Simulation(engineId).Send(event);
}

void Venue::TellChanges(Span<const RoomMember> before) const {
    for (const RoomMember& member : before)
        if (std::ranges::count(status.members, member.id, &RoomMember::id) == 0) Tell(RoomEventKind::Left, member);
    for (const RoomMember& member : status.members) {
        const RoomMember* was = std::ranges::find(before, member.id, &RoomMember::id);
        if (was == before.end()) {
            Tell(RoomEventKind::Joined, member);
        } else if (was->ready != member.ready || was->away != member.away || was->lead != member.lead) {
            Tell(RoomEventKind::Changed, member);
        }
    }
}

} // namespace xg::rollback
