#include "bytes.h"
#include "transports.h"

#include <xg/math/random.h>

#include <map>

namespace xg::net {
namespace {

class Simulator final : public Link {
public:
    Simulator(OwnedLink link, const LinkConditions& wanted)
        : inner(std::move(link)), conditions(wanted), random{wanted.seed} {}
    /// What is on its way still arrives.
    ~Simulator() override { SendUntil(kInfinity); }

    uint32_t Poll(double seconds, PacketReceiver receive) override {
        now = seconds;
        SendUntil(now);
        const uint32_t rejected = inner->Poll(now, [&](const Peer& from, Bytes bytes) { Hold(incoming, from, bytes); });
        while (!incoming.empty() && incoming.begin()->first <= now + kSlack) {
            const auto due = incoming.extract(incoming.begin());
            receive(due.mapped().peer, due.mapped().bytes);
        }
        return rejected;
    }

    void Send(const Peer& to, Bytes bytes) override {
        Hold(outgoing, to, bytes);
        SendUntil(now);
    }

    void Close(const Peer& peer) override {
        for (const auto& [time, packet] : outgoing)
            if (packet.peer == peer) inner->Send(peer, packet.bytes);
        for (Queue* queue : {&outgoing, &incoming})
            std::erase_if(*queue, [&](const auto& held) { return held.second.peer == peer; });
        inner->Close(peer);
    }

private:
    struct Packet {
        Peer peer;
        Buffer bytes;
    };
    using Queue = std::multimap<double, Packet>;

    static constexpr size_t kMaxHeld = 16384;
    static constexpr float kReorderSeconds = 0.05f;
    /// So that a delay of a whole number of ticks is not rounded up to one more.
    static constexpr double kSlack = 1e-5;

    void Hold(Queue& queue, const Peer& peer, Bytes bytes) {
        if (random.Chance(conditions.loss)) return;
        for (int copies = 1 + random.Chance(conditions.duplication); copies > 0 && queue.size() < kMaxHeld; --copies) {
            const float late = random.Chance(conditions.reordering) ? kReorderSeconds : 0;
            queue.emplace(now + conditions.delay + random.Between(0, conditions.jitter) + late,
                          Packet{peer, Buffer(bytes.begin(), bytes.end())});
        }
    }

    void SendUntil(double time) {
        for (; !outgoing.empty() && outgoing.begin()->first <= time + kSlack; outgoing.erase(outgoing.begin()))
            inner->Send(outgoing.begin()->second.peer, outgoing.begin()->second.bytes);
    }

    OwnedLink inner;
    LinkConditions conditions;
    Random random;
    double now = 0;
    Queue outgoing, incoming;
};

} // namespace

OwnedLink Simulate(OwnedLink inner, const LinkConditions& conditions) {
    if (conditions.delay + conditions.jitter + conditions.loss + conditions.duplication + conditions.reordering == 0)
        return inner;
    return std::make_unique<Simulator>(std::move(inner), conditions);
}

} // namespace xg::net
