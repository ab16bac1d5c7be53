#pragma once

#include <xg/base/array.h>
#include <xg/net/transport.h>

namespace xg {

/// Joins a server and its clients inside one process and thread, for tests. It must outlive them.
class MemoryNetwork {
public:
    MemoryNetwork() { inboxes.Resize(1); }
    MemoryNetwork(const MemoryNetwork&) = delete;
    MemoryNetwork& operator=(const MemoryNetwork&) = delete;

    Transport ServerEnd() { return EndAt(0); }
    Transport ClientEnd() { return EndAt(NewAddress()); }

private:
    struct Packet {
        uint64_t from = 0;
        Array<uint8_t> bytes;
    };
    struct End {
        MemoryNetwork* network;
        uint64_t address; ///< zero for the server
    };
    static constexpr size_t kInboxSize = 65536;

    uint64_t NewAddress() {
        inboxes.Push({});
        return inboxes.size() - 1;
    }

    Transport EndAt(uint64_t address) {
        Transport end{.self = new End{this, address}};
        end.destroy = [](void* self) { delete static_cast<End*>(self); };
        end.poll = [](void* self, double, PacketReceiver receive) {
            const auto [network, here] = *static_cast<End*>(self);
            for (const Packet& packet : std::exchange(network->inboxes[here], {}))
                receive(Peer{{packet.from}}, packet.bytes);
            return 0u;
        };
        end.send = [](void* self, const Peer* to, Bytes packet) {
            const auto [network, here] = *static_cast<End*>(self);
            Array<Packet>& inbox = network->inboxes[to->words[0]];
            if (inbox.size() < kInboxSize) inbox.Push({here, Array<uint8_t>(packet)});
        };
        end.close = [](void* self, const Peer*) {
            auto& [network, here] = *static_cast<End*>(self);
            if (here != 0) here = network->NewAddress();
        };
        return end;
    }

    Array<Array<Packet>> inboxes;
};

} // namespace xg
