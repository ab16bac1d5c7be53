#pragma once

#include <xg/reflect/annotations.h>

namespace xg {

/// The player at the server's own machine, and the owner of whatever no client owns.
inline constexpr uint32_t kHostPlayer = 0;

/// The entity is on the clients too. The server adds this to any entity that has one of the game's own components with
/// a Replicated field or an RPC, and to whatever such a field refers to.
XG_STRUCT() struct Networked {
    XG_FIELD(meta=Replicated) uint32_t owner = kHostPlayer;
    /// Its share of a client's bandwidth, when there is not enough for everything.
    XG_FIELD(range=(0.001, 1000)) float priority = 1;
    /// Every client has it, however far away.
    XG_FIELD() bool everywhere = false;
    Reserved<16> reserved{};
};

} // namespace xg

#include <xg/net/components.generated.h>
