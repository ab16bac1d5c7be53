// The engine's own Transport, DTLS over UDP, for what is not a Network.
#pragma once

#include <xg/base/result.h>
#include <xg/net/transport.h>
#include <xg/runtime/session.h>

namespace xg {

/// A table of the module "net". Both use the secret and the link conditions of the options.
struct SocketsTable {
    static constexpr const char* kInterfaceName = "xg.Sockets";
    uint32_t size = sizeof(SocketsTable);
    /// On the options' `listen`, or loopback. The port is replaced by the one that it got.
    Code (*listen)(const NetOptions* options, uint32_t* port, Transport* transport) = nullptr;
    /// To "HOST:PORT", or to a host alone at the default port.
    Code (*connect)(const NetOptions* options, StringView address, uint16_t defaultPort,
                    Transport* transport) = nullptr;
};

} // namespace xg
