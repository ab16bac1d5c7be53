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

TEST_CASE("a C# system's replicated fields reach a client, which keeps its others") {
    if (!xg::Module::Load("net")) SKIP("this build has no network");
    xg::MemoryNetwork wires;
    LiveGame game("[]");
    game.Write("project.json", R"({"hosts": ["coreclr"], "modules": [{"type": "Game"}],
        "network": {"enabled": true}, "physics": {"enabled": true}})");
    game.WriteCode(R"(
sealed partial class Score : ScopedSystem
{
    [Field(FieldFlags.Replicated)] public int Goals;
    [Field] public int Looks;
}
sealed partial class Game : ScriptModule
{
    [Inject] Network network = null!;
    [Field] int goals; [Field] int looks; [Field] bool stamped;
    Score score = null!;
    protected override void Init() => score = RegisterSystem(new Score());
    protected override void Update(float dt)
    {
        (goals, looks) = (score.Goals, ++score.Looks);
        score.Goals = network.HasAuthority() ? Math.Min(goals + 1, 20) : -1;
        var hit = network.CastRayAsSeen(1, network.ViewStamp(), network.CorrectionOf(default), Vec3.Up);
        stamped = network.ViewStamp() > 0 && hit.Distance == 0 && !network.IsDraining();
    }
})");
    const xg::String tokens = (game.root / "tokens").c_str();
    const auto networkOf = [](xg::Engine& engine) {
        return engine.Scripts().GetSystem<xg::Network>(xg::ScriptId::Root);
    };
    REQUIRE_OK(game.Start());
    xg::Engine server = std::move(*game.engine);
    REQUIRE_OK(game.Start({.options = {.net = {.tokenFolder = tokens}}}));
    REQUIRE_OK(networkOf(server)->HostOn(wires.ServerEnd()));
    REQUIRE_OK(networkOf(*game.engine)->ConnectThrough(wires.ClientEnd()));
    for (int tick = 0; tick < 60; ++tick) {
        REQUIRE_OK(server.Tick());
        game.Tick();
    }
    CHECK(game.Fields("/Game") == R"({"goals": 20, "looks": 60, "stamped": true})");
    game.engine.reset(); // before the server that it talks to
}
