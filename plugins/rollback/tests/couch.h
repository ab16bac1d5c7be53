// Several Engines and a relay in one process, on a simulated link and clock.
#pragma once

#include "slow_network.h"
#include "test.h"

#include <xg/net/relay.h>
#include <xg/net/rooms.h>
#include <xg/platform/file.h>
#include <xg/platform/input.h>
#include <xg/platform/system.h>
#include <xg/runtime/local.h>

#include <algorithm>
#include <deque>

namespace test {

using namespace xg;

/// Each player has an entity whose y is that player's number, whose x follows the stick, and whose z counts presses.
inline constexpr const char* kCouchGame = R"(
local Poke = xg.Message("g.Poke", { amount = 0 })
local Game = xg.Module("g.Game", { poked = 0 })
function Game:Init()
    self.actions, self.engine, self.data = self:Require(xg.Actions), self:Require(xg.Engine), self:Require(xg.PlayerData)
    self.pawns = {}
    for player = 0, 7 do self.pawns[player] = xg.entities:Create(xg.Transform { position = { 0, player, 0 } }) end
    self:On(Poke, function(_, poke) print("poked " .. poke.amount) self.poked = self.poked + poke.amount end)
end
function Game:Update()
    for player = 0, 7 do
        local at = xg.entities:Get(self.pawns[player], xg.Transform).position
        at.x = at.x + self.actions:Axis("across", player)
        if self.actions:WasPressed("fire", player) then at.z = at.z + 1 end
    end
    self:More(self.engine:TickCount())
end
function Game:More() end
local Menu = xg.Module("g.Menu")
function Menu:Init()
    self:On(xg.RoomEvent, function(_, event) print(("event %s %s"):format(event.kind, event.name)) end)
end
function Menu:Update()
    if self:Require(xg.Input):WasPressed("M") then self:SendToSimulation(Poke { amount = 7 }) end
end
)";

struct Machine {
    Engine engine;
    size_t client = 0;
    std::string data;
    bool isStopped = false;

    Rooms Room() const { return Rooms(engine.Id()); }
    template <class T>
    T& Get() const {
        return *engine.Scripts().GetSystem<T>(ScriptId::Root);
    }
    InputQueue& Keys() const { return Get<InputQueue>(); }
    Transform& Pawn(int player) const {
        Transform* found = nullptr;
        Get<ecs::Entities>().ForEach([&](Transform& place) {
            if (place.position.y == static_cast<float>(player)) found = &place;
        });
        REQUIRE(found);
        return *found;
    }
    uint64_t Hash() const { return UNWRAP(engine.StateHash()); }
};

class Couch {
public:
    Couch() {
        network.delay = 0.075;
        network.loss = 0.05f;
        Write("game", "");
    }
    ~Couch() { SetEnvironment("XGE_DATA", earlierData); }

    /// `more` is Lua that follows kCouchGame.
    void Write(const std::string& project, const std::string& more, const std::string& settings = "") const {
        folder.Write(project + "/project.json", R"({"name": "Couch", "hosts": ["lua"], "input": "input.json", )" +
                                                    settings +
                                                    R"("rollback": {"enabled": true}, "modules": [{"type": "g::Game"}],
                        "local": {"modules": [{"type": "g::Menu"}]}})");
        folder.Write(project + "/input.json", R"({"actions": [
            {"action": "left", "controls": ["A", "GamepadLeftStickLeft"]},
            {"action": "right", "controls": ["D", "GamepadLeftStickRight"]},
            {"action": "fire", "controls": ["Space", "GamepadSouth"]}],
            "axes": [{"axis": "across", "negative": "left", "positive": "right"}]})");
        folder.Write(project + "/scripts/game.lua", kCouchGame + more);
    }

    /// Machines of the same `home` share a data folder.
    Machine& Open(const std::string& home, RunOptions options = {}, const std::string& project = "game") {
        SetEnvironment("XGE_DATA", folder / home);
        options.renderer = "none";
        options.headless = true;
        options.threads = 1;
        if (options.replay.empty()) options.ticks = lastTick;
        const std::string path = folder / project;
        return machines.emplace_back(UNWRAP(Engine::Create({.folder = path, .options = options})), 0, folder / home);
    }

    Machine& Connect(Machine& machine, const RoomOptions& room) {
        machine.client = ++clients;
        REQUIRE_OK(machine.Room().JoinThrough(network.ClientEnd(), room));
        return machine;
    }
    Machine& Join(const RoomOptions& room = {}) { return Connect(Open("home" + std::to_string(clients)), room); }

    /// A machine stops once it is no longer in a room.
    void Run(int frames, const std::function<void()>& before = {}) {
        for (; frames > 0; --frames) {
            network.now += 1.0 / 60;
            if (before) before();
            REQUIRE_OK(relay.Poll(network.now));
            for (Machine& machine : machines) {
                if (machine.isStopped) continue;
                REQUIRE_OK(machine.engine.Tick());
                const RoomState state = machine.Room().State();
                machine.isStopped = state == RoomState::Offline || state == RoomState::Failed;
            }
        }
    }

    void RunUntilPlaying(const Machine& machine) {
        for (int frame = 0; frame < 900 && machine.Room().State() != RoomState::Playing; ++frame) Run(1);
        REQUIRE_MESSAGE(machine.Room().State() == RoomState::Playing, machine.Room().Problem());
    }

    /// Every machine's player presses things by chance.
    void Fidget() {
        for (const Machine& machine : machines)
            if (random.Chance(0.1f)) machine.Keys().Hold(kKeys[random.Next() % 3], random.Chance(0.5f));
    }

    /// Those that were not killed or refused must all end at the last tick, with one state.
    uint64_t Finish(const std::function<void()>& before = {}) {
        std::vector<const Machine*> playing;
        for (const Machine& machine : machines)
            if (!machine.isStopped) playing.push_back(&machine);
        for (uint64_t frame = 0; frame < lastTick + 900 && !std::ranges::all_of(machines, &Machine::isStopped); ++frame)
            Run(1, before);
        REQUIRE(!playing.empty());
        for (const Machine* machine : playing) {
            REQUIRE_MESSAGE(machine->Room().State() == RoomState::Offline, machine->Room().Problem());
            CHECK(machine->Room().Statistics().confirmedTick == lastTick);
            CHECK(machine->Hash() == playing[0]->Hash());
        }
        return playing[0]->Hash();
    }

    size_t Logged(const std::string& text) const {
        return static_cast<size_t>(
            std::ranges::count_if(log.lines, [&](const std::string& line) { return line.find(text) != line.npos; }));
    }

    static constexpr Key kKeys[] = {Key::A, Key::D, Key::Space};

    const String earlierData = GetEnvironment("XGE_DATA");
    LogCapture log;
    TempDir folder;
    SlowNetwork network;
    const Transport serverEnd = network.ServerEnd();
    Relay relay = UNWRAP(Relay::Create({.maxRooms = 2, .transport = &serverEnd}));
    std::deque<Machine> machines;
    size_t clients = 0;
    uint64_t lastTick = 400;
    Random random{3};
};

} // namespace test
