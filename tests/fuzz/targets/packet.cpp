// Packets are range coded against what each side remembers, so random ones get nowhere. The input is instead a script
// of what happens to each real packet between a server and a client.
#include "fuzz.h"

#include <xg/ecs.h>
#include <xg/scene.h>

#include <optional>

namespace fuzz {
namespace {

using namespace keepsake;

struct Script {
    Bytes rest;

    Bytes Take(size_t count) { return std::exchange(rest, rest.Slice(count)).Slice(0, count); }
    uint8_t Next() { return rest.empty() ? 0 : Take(1)[0]; }

    void Deliver(const Peer& from, Bytes original, PacketReceiver receive) {
        std::vector<uint8_t> packet(original.begin(), original.end());
        const uint8_t fault = Next();
        if (fault < 128) return receive(from, packet);
        const size_t at = Next() % (packet.size() + 1);
        const Bytes noise = Take(fault & 15);
        switch (fault >> 4 & 7) {
        case 0: return;
        case 1: packet.resize(at); break;
        case 2: receive(from, packet); break;
        case 3: packet.insert(packet.begin() + static_cast<ptrdiff_t>(at), noise.begin(), noise.end()); break;
        default:
            for (size_t index = 0; index < noise.size() && at + index < packet.size(); ++index)
                packet[at + index] ^= noise[index];
        }
        receive(from, std::vector(packet)); // a copy has no spare room to hide an overrun
    }
};

struct Machine {
    Machine(Script& faults, Transport wire) : script(faults), inner(wire) {
        XG_ASSERT(RegisterTypes(types) && types.Add<Networked>(), xg_error_message());
        network.emplace(*Network::Create({world.Id(), types.Id(), {}, {}, 60, &scenes, nullptr, scripts.Id()}));
        XG_ASSERT(scripts.Add<Keeper>(), xg_error_message());
    }
    ~Machine() {
        network.reset();
        inner.destroy(inner.self);
    }

    Transport End() {
        Transport end{.self = this};
        end.poll = [](void* self, double now, PacketReceiver receive) {
            Machine& machine = *static_cast<Machine*>(self);
            const auto deliver = [&](const Peer& from, Bytes packet) { machine.script.Deliver(from, packet, receive); };
            return machine.inner.poll(machine.inner.self, now, deliver);
        };
        end.send = [](void* self, const Peer* to, Bytes packet) {
            const Transport& wire = static_cast<Machine*>(self)->inner;
            wire.send(wire.self, to, packet);
        };
        return end;
    }

    bool Tick(FunctionRef<void()> play) {
        if (!network->Receive()) return false;
        play();
        return scripts.Tick(1.0f / 60) && network->NoteMoves(1.0f / 60) && network->Send();
    }

    Script& script;
    Transport inner;
    TypeRegistry types;
    ecs::World world;
    ecs::Entities entities{world.Id()};
    Scenes scenes{world, types, ProjectFolder()};
    ScriptEngine scripts;
    std::optional<Network> network;
};

void PlayServer(Machine& server, int tick) {
    Pools& pools = server.world.Get<Pools>();
    if (tick % 6 == 0) {
        const Entity chest = *server.scenes.Spawn("scenes/chest.scene.json");
        server.entities.Add(chest, Networked{1});
        const Entity lever = server.entities.Create(Transform{}, Parent{chest}, Lever{}, Networked{1});
        (void)KeeperRpc::Point(*server.network, lever, "there");
    }
    server.entities.ForEach([&](Entity entity, Transform& place, Chest& chest) {
        place.position.x += 0.3f;
        if (tick % 3 == 0) pools.Push(chest.coins, {pools.Intern(Format("mint {}", tick)), tick});
        if (place.position.x > 3) server.entities.Destroy(entity);
    });
    server.entities.ForEach([](const Lever& lever) { XG_ASSERT(Abs(lever.push) <= 1, "input escaped its range"); });
}

void PlayClient(Machine& client, int tick) {
    if (tick % 5 == 0) (void)KeeperRpc::Suggest(*client.network, "dig deeper");
    if (tick == 8) (void)KeeperRpc::Suggest(*client.network, std::string(2500, 'x').c_str()); // in several pieces
    client.entities.ForEach([&](Entity entity, Lever& lever) {
        lever.push = tick % 2 ? 1 : -0.5f;
        if (tick % 7 == 0) (void)LeverRpc::Pull(*client.network, entity, 0.25f);
    });
}

} // namespace

void FuzzPacket(Bytes input) {
    if (!input.empty() && input[0] >= 128) { // one value alone, which is far quicker
        static const auto codec = *DeltaCodec<Ledger>::Create();
        const Pools pools;
        Ledger ledger;
        (void)codec.Decode(nullptr, input.Slice(1), &ledger, {pools.Id()});
        return;
    }

    Script script{input};
    MemoryNetwork wires;
    Machine server(script, wires.ServerEnd()), client(script, wires.ClientEnd());
    XG_ASSERT(server.network->HostOn(server.End()) && client.network->ConnectThrough(client.End()), xg_error_message());
    for (int tick = 0, spare = 4; tick < 24 && (spare -= script.rest.empty()) > 0; ++tick) {
        XG_ASSERT(server.Tick([&] { PlayServer(server, tick); }), "a client's packet stopped the server");
        (void)client.Tick([&] { PlayClient(client, tick); });
    }
}

} // namespace fuzz
