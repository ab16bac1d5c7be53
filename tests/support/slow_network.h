#pragma once

#include <xg/math/random.h>
#include <xg/net/transport.h>

#include <functional>
#include <map>
#include <vector>

namespace test {

/// Joins one server and its clients inside a process, with delay and loss on a clock that the caller moves. It must
/// outlive their transports.
class SlowNetwork {
public:
    using Packet = std::vector<uint8_t>;

    xg::Transport ServerEnd() { return EndOf(0); }
    /// Clients are numbered from 1, and keep their number when their address changes.
    xg::Transport ClientEnd() {
        ends.emplace_back();
        return EndOf(ends.size() - 1);
    }
    /// Loses all that the client sends or is sent.
    void Cut(size_t client, bool isCut = true) { ends[client].isCut = isCut; }
    /// With the headers of DTLS, UDP and IPv6.
    uint64_t BytesSentBy(size_t client) const { return ends[client].bytesSent; }

    double now = 0;
    double delay = 0; ///< each way, in seconds
    float loss = 0;
    /// Sees each packet before it travels, and may change it.
    std::function<void(size_t client, bool isToServer, Packet&)> tamper;

private:
    struct Arrival {
        xg::Peer peer;
        Packet bytes;
    };
    struct End {
        std::multimap<double, Arrival> inbox;
        uint64_t address = 0, bytesSent = 0;
        bool isCut = false;
    };
    struct Handle {
        SlowNetwork* network;
        size_t index;
    };

    void Send(size_t from, const xg::Peer& to, xg::Bytes bytes) {
        constexpr size_t kHeaderBytes = 77;
        const xg::Peer client = from == 0 ? to : xg::Peer{{from, ends[from].address}};
        const auto number = static_cast<size_t>(client.words[0]);
        ends[from].bytesSent += bytes.size() + kHeaderBytes;
        Packet packet(bytes.begin(), bytes.end());
        if (tamper) tamper(number, from != 0, packet);
        if (ends[number].isCut || client.words[1] != ends[number].address || random.Chance(loss)) return;
        ends[from == 0 ? number : 0].inbox.emplace(now + delay, Arrival{from == 0 ? xg::Peer() : client, packet});
    }

    void Deliver(size_t to, xg::PacketReceiver receive) {
        while (!ends[to].inbox.empty() && ends[to].inbox.begin()->first <= now + 1e-6) {
            const auto due = ends[to].inbox.extract(ends[to].inbox.begin());
            receive(due.mapped().peer, due.mapped().bytes);
        }
    }

    xg::Transport EndOf(size_t index) {
        xg::Transport end{.self = new Handle{this, index}};
        end.destroy = [](void* self) { delete static_cast<Handle*>(self); };
        end.poll = [](void* self, double, xg::PacketReceiver receive) {
            static_cast<Handle*>(self)->network->Deliver(static_cast<Handle*>(self)->index, receive);
            return 0U;
        };
        end.send = [](void* self, const xg::Peer* to, xg::Bytes packet) {
            static_cast<Handle*>(self)->network->Send(static_cast<Handle*>(self)->index, *to, packet);
        };
        end.close = [](void* self, const xg::Peer*) {
            const auto [network, here] = *static_cast<Handle*>(self);
            if (here == 0) return;
            ++network->ends[here].address;
            network->ends[here].inbox.clear();
        };
        return end;
    }

    std::vector<End> ends{1};
    xg::Random random{7};
};

} // namespace test
