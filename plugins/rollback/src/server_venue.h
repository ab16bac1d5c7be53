#pragma once

#include "venue.h"

#include <xg/net/server_rooms.h>

namespace xg::rollback {

/// The rooms of a game in which a server decides. Each server is one room.
class ServerVenue final : public Venue {
public:
    using Venue::Venue;

    Result<> Open();
    /// Once a frame, before the local modules.
    Result<> Follow();

    RoomTerms Terms() const override;
    Result<> Connect(StringView address, std::unique_ptr<Carrier> carrier, const RoomOptions* wanted) override;
    Result<> Host(StringView listen, uint32_t port, const RoomOptions& wanted) override;
    Result<> SetReady(bool isReady) override { return Check(table->setReady(engineId, isReady)); }
    Result<> StartEarly() override { return Check(table->start(engineId)); }
    void AskToLeave() override { wantsToLeave = IsInMenu() || IsInRoom(); }

private:
    void Begin(RoomState state, uint32_t port);

    Module library;
    const ServerRoomsTable* table = nullptr;
    bool wantsToLeave = false;
};

} // namespace xg::rollback
