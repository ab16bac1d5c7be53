// The engine's transport is a stack of links: DTLS, over the simulator if there is one, over UDP.
#pragma once

#include "keys.h"

#include <xg/net/config.h>
#include <xg/net/transport.h>

#include <array>
#include <bit>
#include <memory>

namespace xg::net {

/// A Transport, as a class.
class Link {
public:
    virtual ~Link() = default;
    virtual uint32_t Poll(double now, PacketReceiver receive) = 0;
    virtual void Send(const Peer& to, Bytes packet) = 0;
    virtual void Close(const Peer& peer) = 0;
    /// False while a client is still setting the link up, and its packets would be lost.
    virtual bool IsReady() const { return true; }
    /// What a client that cannot get through should be told, if the link knows.
    virtual StringView Diagnosis() const { return {}; }
    virtual void ForgetDiagnosis() {}
};
using OwnedLink = std::unique_ptr<Link>;

struct PeerOrder {
    bool operator()(const Peer& a, const Peer& b) const {
        return std::bit_cast<std::array<uint64_t, 3>>(a) < std::bit_cast<std::array<uint64_t, 3>>(b);
    }
};

/// An empty address is loopback. The port is replaced by the one that it got.
Result<OwnedLink> ListenUdp(StringView address, uint32_t& port);
Result<OwnedLink> ConnectUdp(StringView hostAndPort, uint16_t defaultPort);

enum class Side { Server, Client };
Result<OwnedLink> Secure(OwnedLink inner, Side side, const JoinKey& key);

/// With perfect conditions it is the link itself.
OwnedLink Simulate(OwnedLink inner, const LinkConditions& conditions);

} // namespace xg::net
