#include "server_venue.h"

#include <xg/base/log.h>

namespace xg::rollback {

Result<> ServerVenue::Open() {
    XG_TRY_ASSIGN(library, Module::Load("net"));
    XG_TRY_ASSIGN(table, library.Find<ServerRoomsTable>());
    return {};
}

RoomTerms ServerVenue::Terms() const {
    RoomTerms terms;
    (void)table->terms(engineId, &terms);
    return terms;
}

void ServerVenue::Begin(RoomState state, uint32_t port) {
    status = {.state = state, .port = port};
    tellsSharedModules = state == RoomState::Joining;
    wantsToLeave = false;
}

Result<> ServerVenue::Connect(StringView address, std::unique_ptr<Carrier> carrier, const RoomOptions* wanted) {
    if (!wanted) {
        XG_TRY(table->browse(engineId, address));
        Begin(RoomState::Browsing, 0);
        return {};
    }
    XG_TRY(CheckOptions(*wanted));
    const std::optional<Transport> transport = carrier ? std::optional(carrier->Release()) : std::nullopt;
    XG_TRY(table->join(engineId, transport ? &*transport : nullptr, transport ? StringView() : address, wanted));
    Begin(RoomState::Joining, 0);
    return {};
}

Result<> ServerVenue::Host(StringView listen, uint32_t port, const RoomOptions& wanted) {
    XG_TRY(CheckOptions(wanted));
    XG_TRY(table->host(engineId, listen, &port, &wanted));
    Begin(RoomState::Joining, port);
    return {};
}

Result<> ServerVenue::Follow() {
    if (std::exchange(wantsToLeave, false)) XG_TRY(table->leave(engineId));
    RoomStatus fresh;
    if (!table->follow(engineId, &fresh)) return {};
    const RoomStatus before = std::exchange(status, std::move(fresh));
    if (IsInRoom()) TellChanges(before.members);
    if (status.state == RoomState::Browsing) Tell(RoomEventKind::Listed);
    if (status.state == before.state) return {};
    if (status.state == RoomState::Playing) Tell(RoomEventKind::Started);
    if (status.state != RoomState::Offline && status.state != RoomState::Failed) return {};
    if (status.state == RoomState::Failed && tellsSharedModules) LogInfo("{}", status.problem);
    Tell(status.state == RoomState::Failed ? RoomEventKind::Failed : RoomEventKind::Ended);
    tellsSharedModules = false;
    return {};
}

} // namespace xg::rollback
