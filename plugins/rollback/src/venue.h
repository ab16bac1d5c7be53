#pragma once

#include "wire/carrier.h"

#include <xg/net/rooms.h>

namespace xg::rollback {

/// What stands behind the system Rooms: a relay, or a server. Its calls have been checked, and come between ticks.
class Venue {
public:
    explicit Venue(EngineId of) : engineId(of) {}
    virtual ~Venue() = default;

    virtual RoomTerms Terms() const = 0;
    /// With no carrier it connects to the address. With no options it browses.
    virtual Result<> Connect(StringView address, std::unique_ptr<Carrier> carrier, const RoomOptions* wanted) = 0;
    virtual Result<> Host(StringView listen, uint32_t port, const RoomOptions& wanted) = 0;
    virtual Result<> SetReady(bool isReady) = 0;
    virtual Result<> StartEarly() = 0;
    virtual void AskToLeave() = 0;

    bool IsInRoom() const { return status.state == RoomState::Waiting || status.state == RoomState::Playing; }
    /// It is browsing, joining or waiting.
    bool IsInMenu() const { return status.state > RoomState::Offline && status.state < RoomState::Playing; }

    RoomStatus status;

protected:
    Result<> CheckOptions(const RoomOptions& options) const;
    void Tell(RoomEventKind kind, const RoomMember& member = {}) const;
    /// Tells of each difference from the members that there were before.
    void TellChanges(Span<const RoomMember> before) const;

    const EngineId engineId;
    /// Only where they need not be the same on every machine.
    bool tellsSharedModules = false;
};

} // namespace xg::rollback
