// A server and its clients in one process, with no sockets and no clock.
#pragma once

#include "test.h"

#include <net_tests_types.generated.h>
#include <xg/physics.h>
#include <xg/scene/scenes.h>

#include <deque>
#include <functional>
#include <optional>

namespace test {

using namespace xg;
using namespace game;

inline constexpr float kTick = 1.0f / 60, kNaN = BitCast<float>(0x7fc00000u);
/// 150 ms there and back, and every other fault as well.
inline constexpr LinkConditions kBadLink{0.07f, 0.02f, 0.1f, 0.05f, 0.05f};

struct Setup {
    NetConfig config;
    NetOptions options;
    std::string folder;
    bool hasPhysics = false;
    std::function<void(TypeRegistry&)> addTypes;
};

struct Machine {
    explicit Machine(const Setup& setup) : scenes(world, types, setup.folder) {
        REQUIRE_OK(
            types.Add<Health, Bell, Follows, Bag, Waypoint, Stick, Chat, Collider, RigidBody, Character, Networked>());
        if (setup.addTypes) setup.addTypes(types);
        if (setup.hasPhysics) physics.emplace(UNWRAP(Physics::Create(world, {.maxBodies = 64})));
        network.emplace(UNWRAP(Network::Create({world.Id(), types.Id(), setup.config, setup.options, 60, &scenes,
                                                physics ? &*physics : nullptr, scripts.Id()})));
        REQUIRE_OK(scripts.ShareSystem(ScriptId::Root, *network));
        chat = scripts.Get<Chat>(UNWRAP(scripts.Add<Chat>()));
        chat->network = &*network;
    }

    void Tick() {
        rungHere = &rung;
        bool succeeded = static_cast<bool>(network->Receive());
        rungHere = nullptr;
        if (play) play();
        succeeded &= scripts.Tick(kTick) && network->NoteMoves(kTick) && (!physics || physics->Step(kTick));
        if (step) step();
        if (!network->Send() || !succeeded) FAIL(xg_error_message());
    }

    /// The one entity that has a T; null when there is none.
    template <class T>
    Entity Only() const {
        Entity found;
        CHECK(entities.Count<T>() <= 1);
        entities.ForEach<ecs::With<T>>([&](Entity entity) { found = entity; });
        return found;
    }
    Entity WithHealth(int32_t value) const {
        Entity found;
        entities.ForEach([&](Entity entity, const Health& health) { found = health.value == value ? entity : found; });
        return found;
    }
    uint32_t Player() const { return network->LocalPlayer(); }

    TypeRegistry types;
    ecs::World world;
    ecs::Entities entities{world.Id()};
    Scenes scenes;
    std::optional<Physics> physics;
    ScriptEngine scripts;
    std::optional<Network> network;
    Chat* chat = nullptr;
    std::function<void()> play;
    std::function<void()> step; ///< where physics would
    std::vector<int32_t> rung;
    /// Like a process that was killed: it says nothing more.
    bool isFrozen = false;
};

struct Party {
    explicit Party(const Setup& common = {}) : setup(common), server(common) {
        REQUIRE_OK(server.network->HostOn(wires.ServerEnd()));
    }

    Machine& Connect(const Setup& own, std::optional<Transport> transport = {}) {
        Machine& client = clients.emplace_back(own);
        REQUIRE_OK(client.network->ConnectThrough(transport ? *transport : wires.ClientEnd()));
        return client;
    }

    Machine& Join(LinkConditions link = {}, StringView name = {}) {
        Setup own = setup;
        link.seed = clients.size() + 1;
        own.options = {.name = name, .link = link};
        return Await(Connect(own));
    }

    Machine& Await(Machine& client) {
        const auto isListed = [&] {
            for (const NetPlayer& player : server.network->Status().players)
                if (player.id == client.Player() && player.connected) return true;
            return false;
        };
        REQUIRE_MESSAGE(RunUntil([&] { return client.network->State() == NetState::Joined && isListed(); }),
                        client.network->Status().problem);
        return client;
    }

    void Run(int ticks) {
        for (; ticks > 0; --ticks) {
            if (!server.isFrozen) server.Tick();
            for (Machine& client : clients)
                if (!client.isFrozen) client.Tick();
        }
    }
    bool RunUntil(const std::function<bool()>& isDone, int ticks = 1500) {
        for (; ticks > 0 && !isDone(); --ticks) Run(1);
        return isDone();
    }
    /// Until everything is acknowledged, and has been played out.
    void Settle() {
        Run(2);
        REQUIRE(RunUntil([&] { return server.network->IsSettled(); }));
        Run(40);
    }
    bool Agrees(Machine& client) {
        return UNWRAP(client.network->ReplicatedHash()) == UNWRAP(server.network->ReplicatedHash());
    }

    /// As the server sees it.
    LinkStatistics LinkOf(const Machine& client) {
        for (const LinkStatistics& link : server.network->Statistics().links)
            if (link.player == client.Player()) return link;
        FAIL("the server has no such player");
        return {};
    }

    MemoryNetwork wires;
    Setup setup;
    Machine server;
    std::deque<Machine> clients;
};

/// A client's end of the wires, through which a test can see, change and add packets.
struct Tap {
    using Packet = std::vector<uint8_t>;

    explicit Tap(MemoryNetwork& wires) : inner(wires.ClientEnd()) {}
    ~Tap() { inner.destroy(inner.self); }

    void Inject(Bytes packet) const {
        const Peer server;
        inner.send(inner.self, &server, packet);
    }

    Transport End() {
        Transport end{.self = this};
        end.poll = [](void* self, double now, PacketReceiver receive) {
            Tap& tap = *static_cast<Tap*>(self);
            return tap.inner.poll(tap.inner.self, now, [&](const Peer& from, Bytes bytes) {
                Packet packet(bytes.begin(), bytes.end());
                if (!tap.onReceive || tap.onReceive(packet)) receive(from, packet);
            });
        };
        end.send = [](void* self, const Peer*, Bytes bytes) {
            Tap& tap = *static_cast<Tap*>(self);
            Packet packet(bytes.begin(), bytes.end());
            if (!tap.onSend || tap.onSend(packet)) tap.Inject(packet);
        };
        end.close = [](void* self, const Peer* peer) {
            const Transport& inner = static_cast<Tap*>(self)->inner;
            inner.close(inner.self, peer);
        };
        return end;
    }

    Transport inner;
    /// False drops the packet.
    std::function<bool(Packet&)> onSend, onReceive;
};

/// A party whose first client is tapped. The tap has to outlive that client, and the wires the tap.
struct TappedParty : Party {
    explicit TappedParty(const Setup& common = {}) : Party(common), client(Await(Connect(common, tap.End()))) {}
    ~TappedParty() {
        tap.onSend = {}; // what it refers to has gone, and the client will say goodbye
        clients.clear();
    }

    Tap tap{wires};
    Machine& client;
};

} // namespace test
