#pragma once

#include "home.h"
#include "probe.h"

namespace xg::net {

/// Shows a Network to a menu: the servers that it has found, the session that it is in, or how the last one failed.
class RoomDesk {
public:
    explicit RoomDesk(Home& game) : home(game) {}

    /// `open` makes a client's link to one of the addresses.
    Result<> Browse(StringView addresses, FunctionRef<Result<OwnedLink>(StringView)> open);
    /// Forgets the servers and the failure. The menu already knows that this is the state now.
    void Reset(RoomState known);
    void StopBrowsing() { probes.clear(); }
    /// Before a session is cleared away, in case it has failed.
    void NoteEnding();
    bool Follow(RoomStatus& status);

private:
    void AdvanceProbes();
    RoomState State() const;

    Home& home;
    std::vector<std::unique_ptr<Probe>> probes;
    String browsed;
    double browsingSince = 0;
    bool wasAnswered = false, hasNews = false;
    RoomFailure failure = RoomFailure::None;
    String problem;
    RoomState shownState = RoomState::Offline;
    uint32_t shownVersion = 0;
};

} // namespace xg::net
