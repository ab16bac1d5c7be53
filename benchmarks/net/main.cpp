#include "bench.h"
#include "kept_ticks.h"
#include "rooms.h"

#include <xg/base/log.h>
#include <xg/math.h>
#include <xg/net.h>
#include <xg/physics.h>

#include <algorithm>
#include <cstdio>
#include <deque>
#include <optional>
#include <vector>

using namespace xg;

namespace {

constexpr float kTick = 1.0f / 60;

void Expect(bool condition, const char* what) { XG_ASSERT(condition, what); }
void Expect(const Result<>& result) { XG_ASSERT(result, result.GetError().message.c_str()); }

struct Machine {
    Machine(const NetConfig& config, const NetOptions& options) {
        Expect(types.Add<Transform, RigidBody>());
        network.emplace(*Network::Create({world.Id(), types.Id(), config, options}));
    }
    void Tick() {
        Expect(network->Receive());
        Expect(network->Send());
    }

    TypeRegistry types;
    ecs::World world;
    ecs::Entities entities{world.Id()};
    std::optional<Network> network;
};

/// A cube that heads for one small cube after another, so that it keeps ploughing however they scatter.
class CubeField {
public:
    explicit CubeField(const NetConfig& config)
        : server(config, {.dedicated = true}), client(config, {.link = {.delay = 0.05f}}),
          physics(*Physics::Create(server.world)), rounding(*DeltaCodec<Transform>::Create(config)) {
        ecs::Entities& entities = server.entities;
        entities.Create(Transform{{0, -0.5f, 0}}, Collider{.size = {400, 1, 400}});
        for (int row = 0; row < 30; ++row)
            for (int column = 0; column < 30; ++column)
                cubes.push_back(
                    entities.Create(Transform{{0.6f * (float(column) - 14.5f), 0.25f, 0.6f * (float(row) - 14.5f)}},
                                    Collider{.size = {0.5f, 0.5f, 0.5f}}, RigidBody{}, Networked{}));
        player = entities.Create(Transform{{-11, 0.75f, 0}}, Collider{.size = {1.5f, 1.5f, 1.5f}},
                                 RigidBody{.motion = Motion::Kinematic}, Networked{});
        shown.resize(cubes.size());
        Expect(server.network->HostOn(wires.ServerEnd()));
        Expect(client.network->ConnectThrough(wires.ClientEnd()));
    }

    /// Returns the kilobits a second that the server sent, with its own headers.
    double Run(int ticks, bool ploughs) {
        const uint64_t before = Link().bytesSent;
        changes = 0;
        for (int tick = 0; tick < ticks; ++tick) {
            Expect(server.network->Receive());
            if (ploughs) Plough();
            Expect(physics.Step(kTick));
            Expect(server.network->Send());
            client.Tick();
            CountChanges();
        }
        return static_cast<double>(Link().bytesSent - before) * 8 / 1000 / (ticks * kTick);
    }

    LinkStatistics Link() const {
        const NetStatistics statistics = server.network->Statistics();
        return statistics.links.empty() ? LinkStatistics() : statistics.links[0];
    }
    bool Agrees() const { return *server.network->ReplicatedHash() == *client.network->ReplicatedHash(); }

    /// Of a cube's pose, as rounded for sending.
    uint64_t changes = 0;

private:
    void Plough() {
        Vec3& position = server.entities.Get<Transform>(player)->position;
        while (Distance(goal, position) < 0.5f) {
            goal = server.entities.Get<const Transform>(cubes[random.Below(900)])->position;
            goal.y = position.y;
        }
        position += Normalize(goal - position) * 5 * kTick;
    }

    void CountChanges() {
        for (size_t index = 0; index < cubes.size(); ++index) {
            if (!physics.IsAwake(cubes[index])) continue;
            Array<uint8_t> now = *rounding.Encode(nullptr, server.entities.Get<const Transform>(cubes[index]));
            changes += !std::ranges::equal(now, shown[index]);
            shown[index] = std::move(now);
        }
    }

    MemoryNetwork wires;
    Machine server, client;
    Physics physics;
    DeltaCodec<Transform> rounding;
    std::vector<Entity> cubes;
    std::vector<Array<uint8_t>> shown;
    Entity player;
    Vec3 goal{0, 0.75f, 0};
    Random random{1};
};

void CubeRows(const std::string& work, const Array<String>& exclude) {
    if (!bench::Selected(work)) return;
    CubeField field({.bytesPerSecond = 2000000, .positionStep = 0.002, .rotationBits = 9, .exclude = exclude});
    field.Run(180, false);
    const uint64_t withheld = field.Link().withheld;
    const double moving = field.Run(3600, true), changes = static_cast<double>(field.changes) / 3600;
    Expect(changes >= 60, "too few cubes change");
    Expect(field.Link().withheld == withheld, "an update was withheld");
    const String detail = Format(", {:.0} changing a tick, {:.0} ms round trip", changes, field.Link().roundTripMs);
    if (exclude.empty()) {
        std::printf("| %s%s | %.4g kbit/s | | | | |\n", work.c_str(), detail.c_str(), moving);
        return;
    }
    bench::Count(work + detail.c_str(), moving, 160, "kbit/s");
    field.Run(900, false);
    bench::Count(work + ", at rest", field.Run(600, false), 5, "kbit/s");
    Expect(field.Agrees(), "the client's cubes are not the server's");
}

/// A client's end of the wires. Once `followers` is set, what it sends goes out from those ends too.
struct Leader {
    Transport End() {
        Transport end{.self = this};
        end.poll = [](void* self, double now, PacketReceiver receive) {
            const Leader& leader = *static_cast<Leader*>(self);
            for (const Transport& other : leader.followers) other.poll(other.self, now, [](const Peer&, Bytes) {});
            return leader.own.poll(leader.own.self, now, receive);
        };
        end.send = [](void* self, const Peer* to, Bytes packet) {
            const Leader& leader = *static_cast<Leader*>(self);
            for (const Transport& other : leader.followers) other.send(other.self, to, packet);
            leader.own.send(leader.own.self, to, packet);
        };
        end.destroy = [](void* self) {
            const Transport& own = static_cast<Leader*>(self)->own;
            own.destroy(own.self);
        };
        return end;
    }

    Transport own;
    std::vector<Transport> followers;
};

/// 10,000 entities on a square kilometre, a tenth of them walking in circles. With no radius every client is sent the
/// same packets, so one of them answers for all, which spares the memory of 80 whole worlds.
class Crowd {
public:
    Crowd(size_t clientCount, float radius)
        : config{.maxPlayers = 100, .bytesPerSecond = 2000000, .interestRadius = radius},
          server(config, {.dedicated = true}), leader{wires.ClientEnd()} {
        Expect(server.network->HostOn(wires.ServerEnd()));
        std::vector<Transport> ends;
        for (size_t index = 0; index < clientCount; ++index) {
            const Transport end = index == 0 ? leader.End() : ends.emplace_back(wires.ClientEnd());
            Expect(clients.emplace_back(config, NetOptions()).network->ConnectThrough(end));
        }
        Run(10);
        Expect(server.network->Players().size() == clientCount, "a client has not joined");
        if (radius == 0) leader.followers = ends;

        Random random;
        const auto somewhere = [&](float reach) {
            return Transform{random.Between({-reach, 0, -reach}, {reach, 0, reach})};
        };
        for (int index = 0; index < 10000; ++index)
            if (const Entity entity = server.entities.Create(somewhere(500), Networked{}); index % 10 == 0)
                walkers.push_back(entity);
        for (const NetPlayer& player : radius > 0 ? server.network->Players() : Array<NetPlayer>())
            server.entities.Create(somewhere(500 - radius), Networked{player.id});
        Run(40);
        for (const LinkStatistics& link : server.network->Statistics().links)
            Expect(link.connected && link.loss == 0 && link.dropped.malformed == 0, "a client is not keeping up");
    }
    ~Crowd() { leader.followers.clear(); }

    /// The server's seconds for a tick, without the game's own work.
    double Run(int ticks) {
        double seconds = 0;
        for (int tick = 0; tick < ticks; ++tick) {
            for (const Entity walker : walkers) {
                Transform& place = *server.entities.Get<Transform>(walker);
                place.rotation = Normalize(place.rotation * Quat::FromEuler(0.005f * float(1 + walker.index % 7), 0));
                place.position += place.rotation * kForward * 3 * kTick;
            }
            seconds += bench::Seconds([&] { server.Tick(); });
            for (Machine& client : clients)
                if (leader.followers.empty() || &client == &clients.front()) client.Tick();
        }
        return seconds / ticks;
    }

private:
    NetConfig config;
    MemoryNetwork wires;
    Machine server;
    Leader leader;
    std::deque<Machine> clients;
    std::vector<Entity> walkers;
};

/// The cost of one more client is the slope of the server's tick, between a count below and one above.
void ClientRow(const std::string& work, float radius) {
    if (!bench::Selected(work)) return;
    Crowd crowds[] = {{1, radius}, {15, radius}, {48, radius}, {80, radius}};
    double fastest[] = {1, 1, 1, 1};
    for (int round = 0; round < 15; ++round)
        for (int index = 0; index < 4; ++index) {
            crowds[index].Run(2);
            fastest[index] = std::min(fastest[index], crowds[index].Run(4));
        }
    bench::Compare(
        work, "the same at 8 clients", bench::AtMost(1.3), [&] { return (fastest[3] - fastest[2]) / (80 - 48); },
        [&] { return (fastest[1] - fastest[0]) / (15 - 1); }, 1);
}

} // namespace

int main(int argc, char** argv) {
    bench::Begin("Network", argc, argv);
    xg_log_set_level(LogLevel::Warning);
    KeptTickRows();
    CubeRows("900 cubes' poses", {"xg::RigidBody"});
    CubeRows("900 cubes with their velocities too", {});
    RoomRows();
    ClientRow("One more client at 64, each seeing 100 m", 100);
    ClientRow("One more client at 64, each seeing everything", 0);
}
