#pragma once

#include <xg/net/sockets.h>

namespace xg::net {

extern const SocketsTable kSockets;

} // namespace xg::net
