#include "live_game.h"

#include <xg/net/memory_network.h>
#include <xg/net/network.h>

using namespace test;

TEST_CASE("a C# module that calls in every tick outlives a reconnection and the server") {
    if (!xg::Module::Load("net")) SKIP("this build has no network");
    const LogCapture log;
    xg::MemoryNetwork wires;
    LiveGame game("[]");
    game.Write("project.json", R"({"hosts": ["coreclr"], "modules": [{"type": "Game"}],
        "network": {"enabled": true, "timeoutSeconds": 1}})");
    game.WriteCode(R"(
sealed partial class Game : ScriptModule
{
    [Inject] Network network = null!;
    [Field] int accepted; [Field] int refused; [Field] int heard;
    protected override void Update(float dt)
    {
        if (network.HasAuthority() || accepted == 300 && network.State() == NetState.Joined) return;
        if (CountRpc(default, accepted + 1)) accepted++; else refused++;
    }
    [Rpc(FieldFlags.ToServer | FieldFlags.FromAnyone)]
    void Count(Entity subject, int number) => heard = number == heard + 1 ? number : -1;
})");
    const xg::String tokens = (game.root / "tokens").c_str();
    const auto networkOf = [](xg::Engine& engine) {
        return engine.Scripts().GetSystem<xg::Network>(xg::ScriptId::Root);
    };
    REQUIRE_OK(game.Start({.options = {.net = {.tokenFolder = tokens}}}));
    xg::Engine client = std::move(*game.engine);
    REQUIRE_OK(game.Start());
    REQUIRE_OK(networkOf(*game.engine)->HostOn(wires.ServerEnd()));
    REQUIRE_OK(networkOf(client)->ConnectThrough(wires.ClientEnd()));
    for (int tick = 0; tick < 400; ++tick) {
        const bool isStalled = tick > 50 && tick < 200;
        if (!isStalled) game.Tick();
        REQUIRE_OK(client.Tick());
    }
    CHECK(log.Contains("again: the connection timed out"));
    CHECK(game.Fields("/Game") == R"({"accepted": 0, "refused": 0, "heard": 300})");

    REQUIRE_OK(networkOf(*game.engine)->Stop());
    game.engine = std::move(client);
    game.Tick(5);
    CHECK(game.Fields("/Game") == R"({"accepted": 300, "refused": 5, "heard": 0})");
    CHECK(game.engine->Scripts().ErrorCount() == 0);
}
