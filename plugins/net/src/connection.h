// Acknowledged packets between two peers. Each carries some messages, and then a body that is never sent again.
#pragma once

#include "bytes.h"
#include "transports.h"

#include <xg/net/statistics.h>

#include <array>
#include <deque>
#include <functional>
#include <map>

namespace xg::net {

/// A message or a body may be larger than a packet, up to this. It then goes in fragments, and is lost if one is.
inline constexpr size_t kMaxMessageBytes = 32768, kMaxUnreliableBytes = 4096;

/// Lets `rate` things a tick through on average, and `burst` at once.
struct Allowance {
    double rate, burst;
    double left = burst;

    void Tick() { left = std::min(left + rate, burst); }
    bool Take(double amount = 1) { return left >= amount && (left -= amount, true); }
};

struct Goodbye {
    enum class Kind : uint8_t {
        Left,    ///< either side has stopped
        Refused, ///< for good
        Busy,    ///< for now
        // These say more, for a menu.
        OtherGame,
        NameTaken,
        Full,
    };

    bool IsForNow() const { return kind == Kind::Busy || kind == Kind::NameTaken || kind == Kind::Full; }

    Kind kind = Kind::Left;
    String reason;
};

/// Time is in ticks.
class Connection {
public:
    class Listener {
    public:
        /// False rejects the packet, which then counts as lost.
        virtual bool OnBody(Bytes body) = 0;
        /// Reliable ones come once each, and in order.
        virtual void OnMessage(Bytes message) = 0;
        virtual void OnGoodbye(const Goodbye& goodbye) = 0;
        /// A packet that was given up for lost may still be acknowledged.
        virtual void OnFate(uint32_t packet, bool arrived) = 0;

    protected:
        ~Listener() = default;
    };

    /// How many packets' fates are followed.
    static constexpr uint32_t kHistory = 1024;
    /// A peer that has nothing to say still answers this often.
    static constexpr uint32_t kIdleTicks = 4;

    Connection(Link& carrier, const Peer& remote, Listener& owner) : link(carrier), peer(remote), listener(owner) {}

    void Receive(Bytes datagram);
    /// Once a tick, after the receiving.
    void Tick();

    /// False when the peer is too far behind to be owed more.
    bool Post(Bytes message, bool reliable);
    bool HasRoomFor(size_t reliableBytes) const;
    bool HasMessagesDue() const;
    // Of the reliable ones, which are confirmed in order.
    size_t MessagesPosted() const { return firstInOutbox + outbox.size(); }
    size_t MessagesConfirmed() const { return firstInOutbox; }
    /// Starts a packet with its header, and the messages that are due as far as they fit. The caller adds the body.
    Buffer& Begin();
    /// Sends it, and returns its number.
    uint32_t Finish();
    void SayGoodbye(const Goodbye& goodbye);

    uint32_t TicksIdle() const { return now - lastSend; }
    /// Since the peer last acknowledged anything: one that talks but does not listen is as good as gone.
    uint32_t TicksSilent() const { return now - lastAck; }
    void Describe(LinkStatistics& statistics, float tickRate) const;

    NetDrops dropped;

private:
    struct SentPacket {
        uint32_t number = 0, at = 0;
        bool acknowledged = false;
        std::vector<uint32_t> messages;
    };
    struct Outgoing {
        Buffer bytes;
        bool due = true, confirmed = false;
    };
    struct Assembly {
        uint16_t packet = 0;
        uint64_t missing = 0;
        Buffer bytes;
    };
    struct Incoming {
        bool reliable;
        uint32_t id;
        Bytes bytes;
    };

    void ReceivePacket(ByteReader reader);
    void ReceiveFragment(ByteReader reader);
    bool ReadMessages(ByteReader& reader, std::vector<Incoming>& messages) const;
    void Deliver(const Incoming& message);
    void Acknowledge(uint32_t number);
    void Transmit(Bytes datagram);

    Link& link;
    Peer peer;
    Listener& listener;
    uint32_t now = 0, lastSend = 0, lastAck = 0;
    uint64_t bytesSent = 0, bytesReceived = 0;
    float roundTrip = 0, spread = 15, loss = 0;

    Buffer packet;
    std::array<SentPacket, kHistory> sent;
    uint32_t nextPacket = 1, oldestAwaited = 1, newestAcknowledged = 0;
    std::deque<Outgoing> outbox;
    uint32_t firstInOutbox = 0;
    size_t outboxBytes = 0;
    std::deque<Buffer> unreliable;

    uint32_t newestReceived = 0, newestReceivedAt = 0;
    uint64_t missingBefore = 0; ///< a bit for each of the 64 packets before the newest
    std::array<Assembly, 4> assemblies;
    std::map<uint32_t, Buffer> early;
    size_t earlyBytes = 0;
    uint32_t nextMessage = 0;
};

} // namespace xg::net
