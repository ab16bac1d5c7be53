#include "test.h"

#include <xg/net.h>
#include <xg/runtime/engine.h>

using namespace test;
using namespace xg;

TEST_CASE("a Lua game replicates its components and modules, sends input, and makes RPCs in each direction") {
    if (!Module::Load("lua")) SKIP("this build has no Lua");
    const TempDir folder;
    folder.Write("project.json", R"({"hosts": ["lua"], "network": {"enabled": true}, "modules": [{"type": "Main"}]})");
    folder.Write("scripts/main.lua", R"(
        local Tank = xg.Component("Tank", {
            fuel = xg.Field { 0, replicated = true, range = { 0, 99 } },
            pedal = xg.Field { 0, fromOwner = true },
        })
        local Fill = xg.Rpc("Fill", { litres = 0, note = "" }, { toServer = true })
        local Thanks = xg.Rpc("Thanks", { note = "" }, { toOwner = true })
        local Main = xg.Module("Main", { fills = xg.Field { 0, replicated = true }, asked = false, said = false })
        local tanks = xg.entities:Query(Tank)

        function Main:Init()
            self.network = self:Require(xg.Network)
            self:On(Fill, function(_, call)
                xg.entities:Get(call.subject, Tank).fuel = call.litres
                self.fills = self.fills + 1
                self:SendRpc(Thanks { subject = call.subject, note = call.note .. " from " .. call.caller })
            end)
            self:On(Thanks, function(_, call) print("thanks for " .. call.note) end)
        end

        function Main:Update()
            local players = self.network:Players()
            if #players == 2 and xg.entities:Count(Tank) == 0 then
                xg.entities:Create(Tank, xg.Networked { owner = players[2].id })
            end
            tanks:Each(function(tank, entity)
                if not self.network:Owns(entity) then
                    if tank.pedal == 3 and tank.fuel == 40 then tank.fuel = 37 end
                    return
                end
                tank.pedal = 3
                if not self.asked then self:SendRpc(Fill { subject = entity, litres = 40, note = "diesel" }) end
                self.asked = true
                if tank.fuel == 37 and self.fills == 1 and not self.said then
                    self.said = true
                    print("the client has 37 litres")
                end
            end)
        end
    )");
    const LogCapture log;
    MemoryNetwork wires;
    const auto start = [&] {
        const NetOptions net{.link = {.delay = 0.03f, .loss = 0.1f}};
        return UNWRAP(Engine::Create(
            {.folder = folder.Path(), .options = {.renderer = "none", .headless = true, .threads = 1, .net = net}}));
    };
    const auto networkOf = [](Engine& engine) { return engine.Scripts().GetSystem<Network>(ScriptId::Root); };
    Engine server = start(), client = start();
    REQUIRE_OK(networkOf(server)->HostOn(wires.ServerEnd()));
    REQUIRE_OK(networkOf(client)->ConnectThrough(wires.ClientEnd()));
    for (int tick = 0; tick < 600; ++tick) REQUIRE((server.Tick() && client.Tick()));

    std::string said;
    for (const std::string& line : log.lines) said += line + "\n";
    INFO(said);
    CHECK(server.Scripts().ErrorCount() + client.Scripts().ErrorCount() == 0);
    CHECK(log.Contains("thanks for diesel from 1"));
    CHECK(log.Contains("the client has 37 litres"));
    CHECK(UNWRAP(networkOf(client)->ReplicatedHash()) == UNWRAP(networkOf(server)->ReplicatedHash()));
    CHECK_ERROR(client.Reload("lua"), Code::InvalidState, "network session");
}
