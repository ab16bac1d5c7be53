// An Engine's Network, seen as a room. Games use it through Rooms.
#pragma once

#include <xg/base/result.h>
#include <xg/net/room_types.h>
#include <xg/net/transport.h>

namespace xg {

enum class EngineId : uint64_t;

/// A table of the module "net". Its functions are for between ticks.
struct ServerRoomsTable {
    static constexpr const char* kInterfaceName = "xg.ServerRooms";
    uint32_t size = sizeof(ServerRoomsTable);
    Code (*terms)(EngineId engine, RoomTerms* terms) = nullptr;
    /// The addresses have commas or spaces between them.
    Code (*browse)(EngineId engine, StringView addresses) = nullptr;
    /// It takes the transport over, even on failure. With none it uses DTLS over UDP.
    Code (*join)(EngineId engine, const Transport* transport, StringView address, const RoomOptions* options) = nullptr;
    /// The port is replaced by the one that it got.
    Code (*host)(EngineId engine, StringView listen, uint32_t* port, const RoomOptions* options) = nullptr;
    Code (*setReady)(EngineId engine, bool isReady) = nullptr;
    Code (*start)(EngineId engine) = nullptr;
    Code (*leave)(EngineId engine) = nullptr;
    /// Once a frame. It fills the status in, and returns true, when something has changed.
    bool (*follow)(EngineId engine, RoomStatus* status) = nullptr;
};

} // namespace xg
