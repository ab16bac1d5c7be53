#include "test.h"

#include <xg/net.h>
#include <xg/runtime/engine.h>

using namespace test;
using namespace xg;

namespace {

Engine Start(const TempDir& folder) {
    const NetOptions net{.link = {.delay = 0.03f, .loss = 0.1f}, .tokenFolder = StringView(folder / "tokens")};
    return UNWRAP(Engine::Create(
        {.folder = folder.Path(), .options = {.renderer = "none", .headless = true, .threads = 1, .net = net}}));
}

Network* NetworkOf(Engine& engine) { return engine.Scripts().GetSystem<Network>(ScriptId::Root); }

void Connect(Engine& client, Engine& server, MemoryNetwork& wires) {
    REQUIRE_OK(NetworkOf(server)->HostOn(wires.ServerEnd()));
    REQUIRE_OK(NetworkOf(client)->ConnectThrough(wires.ClientEnd()));
}

} // namespace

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
    Engine server = Start(folder), client = Start(folder);
    Connect(client, server, wires);
    for (int tick = 0; tick < 600; ++tick) REQUIRE((server.Tick() && client.Tick()));

    std::string said;
    for (const std::string& line : log.lines) said += line + "\n";
    INFO(said);
    CHECK(server.Scripts().ErrorCount() + client.Scripts().ErrorCount() == 0);
    CHECK(log.Contains("thanks for diesel from 1"));
    CHECK(log.Contains("the client has 37 litres"));
    CHECK(UNWRAP(NetworkOf(client)->ReplicatedHash()) == UNWRAP(NetworkOf(server)->ReplicatedHash()));
    CHECK_ERROR(client.Reload("lua"), Code::InvalidState, "network session");
}

TEST_CASE("a Lua module that calls in every tick outlives a reconnection and the server") {
    if (!Module::Load("lua")) SKIP("this build has no Lua");
    const TempDir folder;
    folder.Write("project.json", R"({"hosts": ["lua"], "modules": [{"type": "Main"}],
        "network": {"enabled": true, "timeoutSeconds": 1}})");
    folder.Write("scripts/main.lua", R"(
        local Count = xg.Rpc("Count", { number = 0 }, { toServer = true, fromAnyone = true })
        local Main = xg.Module("Main", { sent = 0, heard = 0 })

        function Main:Init()
            self.network = self:Require(xg.Network)
            self:On(Count, function(_, call)
                self.heard = self.heard + 1
                assert(call.number == self.heard)
                if self.heard == 400 then print("400 have arrived") end
            end)
        end

        function Main:Update()
            if self.network:HasAuthority() then return end
            self.sent = self.sent + 1
            if not self:SendRpc(Count { number = self.sent }) then print("it returns false") end
        end
    )");
    const LogCapture log;
    MemoryNetwork wires;
    Engine server = Start(folder), client = Start(folder);
    Connect(client, server, wires);
    for (int tick = 0; tick < 600; ++tick) {
        const bool isStalled = tick > 100 && tick < 250;
        REQUIRE(((isStalled || server.Tick()) && client.Tick()));
    }
    CHECK((log.Contains("again: the connection timed out") && log.Contains("400 have arrived")));
    CHECK_FALSE(log.Contains("it returns false"));
    REQUIRE_OK(NetworkOf(server)->Stop());
    for (int tick = 0; tick < 30; ++tick) REQUIRE_OK(client.Tick());
    CHECK((log.Contains("it returns false") && log.Contains("Count is not sent: the server has stopped")));
    CHECK(server.Scripts().ErrorCount() + client.Scripts().ErrorCount() == 0);
}
