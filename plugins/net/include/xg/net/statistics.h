#pragma once

#include <xg/reflect/annotations.h>

namespace xg {

/// What was received and thrown away, by cause.
XG_STRUCT() struct NetDrops {
    XG_FIELD() uint64_t insecure = 0; ///< by the transport: to DTLS, forged, damaged or seen before
    XG_FIELD() uint64_t malformed = 0;
    XG_FIELD() uint64_t oversized = 0;
    XG_FIELD() uint64_t replayed = 0;
    XG_FIELD() uint64_t tooFrequent = 0;
    XG_FIELD() uint64_t forbidden = 0;     ///< input or a call that is not this client's to make
    XG_FIELD() uint64_t invalidValues = 0; ///< not finite, out of range, or not UTF-8
    Reserved<32> reserved{};
};

XG_STRUCT() struct ComponentTraffic {
    XG_FIELD() String type;
    XG_FIELD() uint64_t bytes = 0;
};

/// One client as the server sees it, or the server as a client does.
XG_STRUCT() struct LinkStatistics {
    XG_FIELD() uint32_t player = 0;
    XG_FIELD() String name;
    XG_FIELD() bool connected = false;
    XG_FIELD() float roundTripMs = 0;
    XG_FIELD() float loss = 0; ///< the share of recent packets that went unacknowledged
    // Without what the transport adds.
    XG_FIELD() uint64_t bytesSent = 0;
    XG_FIELD() uint64_t bytesReceived = 0;
    XG_FIELD() uint32_t entities = 0;
    XG_FIELD() uint64_t withheld = 0;              ///< how often the budget made an update wait a tick
    XG_FIELD() Array<ComponentTraffic> components; ///< from the server to the client, the largest first
    XG_FIELD() NetDrops dropped;
    ReservedOwning<32> reserved{};
};

XG_STRUCT() struct NetStatistics {
    XG_FIELD() uint64_t corrections = 0; ///< of a client's predictions
    XG_FIELD() NetDrops dropped;         ///< on all links, and from peers that never joined
    /// On a server, the players, and then the latest 64 connections that have ended.
    XG_FIELD() Array<LinkStatistics> links;
    /// This machine's reliable calls that were accepted, and then did not run or were never confirmed. Each is logged.
    XG_FIELD() uint64_t undelivered = 0;
};

} // namespace xg

#include <xg/net/statistics.generated.h>
