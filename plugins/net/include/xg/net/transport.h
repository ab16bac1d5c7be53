// What carries a Network's packets. The engine's own is DTLS over UDP, and a platform's can take its place.
#pragma once

#include <xg/base/function.h>
#include <xg/base/span.h>

namespace xg {

/// The most that a Network sends at once. With DTLS, UDP and IPv6 around it, it is under the least MTU of 1,280.
inline constexpr uint32_t kMaxPacketBytes = 1150;

/// Means whatever its transport likes. A client has one peer, and names it with the default.
struct Peer {
    uint64_t words[3] = {};

    friend constexpr bool operator==(const Peer&, const Peer&) = default;
};

using PacketReceiver = FunctionRef<void(const Peer& from, Bytes packet)>;

/// Packets may be lost, repeated or reordered. Knowing who sent one, and keeping it private, is the transport's job.
struct Transport {
    uint32_t size = sizeof(Transport);
    void* self = nullptr;
    void (*destroy)(void* self) = nullptr;
    /// Called once a tick, with the seconds that the ticks add up to. It hands over what has arrived, without waiting,
    /// and returns how many packets it threw away.
    uint32_t (*poll)(void* self, double now, PacketReceiver receive) = nullptr;
    void (*send)(void* self, const Peer* to, Bytes packet) = nullptr;
    /// Forgets the peer; may be null. A client that sends after this must look like a new peer to the server.
    void (*close)(void* self, const Peer* peer) = nullptr;
};

} // namespace xg
