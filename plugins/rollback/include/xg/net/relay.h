// Passes input between the players of rooms, and keeps their time. It knows no game. See docs/online.md.
#pragma once

#include <xg/base/handle.h>
#include <xg/base/result.h>
#include <xg/net/transport.h>
#include <xg/runtime/session.h>

namespace xg {

enum class RelayId : uint64_t {};

inline constexpr uint16_t kRelayPort = 27900;

struct RelayDesc {
    uint32_t size = sizeof(RelayDesc);
    uint32_t maxRooms = 256;
    /// An address of this machine. Empty means loopback.
    StringView listen;
    /// Zero lets the system choose.
    uint32_t port = kRelayPort;
    /// What a client needs to reach the relay at all.
    StringView secret;
    /// In place of DTLS over UDP. The relay takes it over, even if it fails to start.
    const Transport* transport = nullptr;
};

struct RelayCounters {
    uint32_t size = sizeof(RelayCounters);
    uint32_t port = 0;
    // As of now.
    uint32_t rooms = 0, players = 0, spectators = 0, connections = 0;
    // Since it started. The bytes are without headers.
    uint64_t packetsIn = 0, packetsOut = 0, bytesIn = 0, bytesOut = 0;
    uint64_t dropped = 0;  ///< packets that were malformed or too frequent
    uint64_t refused = 0;  ///< requests to join
    uint64_t ticks = 0;    ///< that it has fixed, in all rooms
    uint64_t standIns = 0; ///< times that a machine's input had not come when its tick was fixed
    uint64_t desyncs = 0;  ///< times that a machine's state differed
};

} // namespace xg

XG_API xg::Code xg_relay_create(const xg::RelayDesc* desc, xg::RelayId* relay);
XG_API xg::Code xg_relay_destroy(xg::RelayId relay);
XG_API xg::Code xg_relay_poll(xg::RelayId relay, double now);
XG_API xg::Code xg_relay_drain(xg::RelayId relay);
XG_API xg::Code xg_relay_counters(xg::RelayId relay, xg::RelayCounters* counters);

namespace xg {

/// For one thread at a time.
class Relay {
public:
    static Result<Relay> Create(const RelayDesc& desc) {
        RelayId id{};
        XG_TRY(xg_relay_create(&desc, &id));
        return Relay(id);
    }

    /// Takes what has arrived, fixes the ticks that are due, and answers. It never waits. Call it at least once a tick,
    /// with the seconds of a clock that never goes back.
    Result<> Poll(double now) { return Check(xg_relay_poll(id.Get(), now)); }
    /// From now on it makes no new room. Those that exist play on, and can be joined.
    Result<> Drain() { return Check(xg_relay_drain(id.Get())); }

    RelayCounters Counters() const {
        RelayCounters counters;
        (void)xg_relay_counters(id.Get(), &counters);
        return counters;
    }

private:
    explicit Relay(RelayId created) : id(created) {}

    Owned<RelayId, xg_relay_destroy> id;
};

} // namespace xg
