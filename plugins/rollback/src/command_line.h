#pragma once

#include <xg/net/rooms.h>
#include <xg/runtime/plugin.h>

namespace xg::rollback {

/// The options that join a room, and `xge relay`.
Result<> DeclareRollbackCommandLine(Declarations& declare);
Result<RoomOptions> ReadRoomOptions(const RunOptions& options);

} // namespace xg::rollback
