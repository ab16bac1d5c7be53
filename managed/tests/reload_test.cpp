#include "live_game.h"
#include "sanitizers.h"

#include <algorithm>

using namespace test;
using xg::Code;

namespace {

const std::string kGame = R"(
[Component] partial struct Runner { public int Steps; }
sealed partial class Bank : ScopedSystem { [Field] public long Coins; }
abstract partial class Base : ScriptModule { [Field] protected int ticks; }
sealed partial class Game : Base
{
    [Field] int score; [Field] List<string> names = [];
    [Field] float x; [Field] long coins; [Field] int versions;
    Bank bank = null!;
    protected override void Init() { bank = RegisterSystem(new Bank()); Idle(); }
    protected override void Update(float dt)
    {
        if (ticks++ == 0) { Entities.Create(new Transform(), new Runner()); names.Add("first"); }
        score += 1;
        coins = ++bank.Coins;
        if (ticks >= 200) versions = CountVersions();
        RunAll();
    }
    [ForEach] void Run(ref Transform place, ref Runner runner) => x = place.Position.X += ++runner.Steps;
    static int CountVersions()
    {
        for (int round = 0; round < 10; round++) { GC.Collect(); GC.WaitForPendingFinalizers(); }
        return AppDomain.CurrentDomain.GetAssemblies().Count(assembly => assembly.IsCollectible);
    }
    async void Idle() { await Task.Delay(Timeout.Infinite, Stopping); Log.Error("resumed"); }
})";

/// Without "versions".
std::string StateOf(const LiveGame& game) {
    std::string fields = game.Fields("/Game");
    std::erase(fields, ' ');
    return fields.substr(0, fields.find(",\"versions\""));
}

int VersionsIn(const LiveGame& game) {
    const std::string fields = game.Fields("/Game");
    return std::stoi(fields.substr(fields.rfind(':') + 1));
}

/// The generator refuses what it cannot implement, at the right line.
void CheckRefusals(LiveGame& game) {
    const std::pair<const char*, const char*> cases[] = {
        {"[Component] struct A { public int X; }", "A must be partial"},
        {"[Component] partial struct A { public string X; }", "use Text for a string"},
        {"[Component] partial struct A { public DateTime X; }", "X is a System.DateTime"},
        {"[Message] partial struct A<T> { }", "cannot be generic"},
        {"partial class O { [Message] private partial struct A; }", "must be public or internal"},
        {"class A(int x) : ScriptModule { int y = x; }", "needs a constructor with no parameters"},
        {"partial class A : ScriptModule { [Field] static int x; }", "it is static"},
        {"partial class A : ScriptModule { [Field] int X => 1; }", "no storage of its own"},
        {"partial class A { [Field] int x; }", "[Field] belongs in a module"},
        {"partial class A : ScriptModule { [OnMessage] void F(int x) { } }", "a struct marked [Message]"},
        {"partial class A : ScriptModule { [Inject] string x; }", "whose type is a system"},
        {"partial class A : ScriptModule { [ForEach] void F(Transform t) { } }", "names no component"},
        {"partial class A : ScriptModule { [ForEach(Parallel = true)] void F(in Transform t, ref int sum) { } }",
         "run at the same time and share sum"},
        {"partial class A : ScriptModule { [Rpc(FieldFlags.ToAll)] void F() { } }", "take its subject"},
        {"partial class A : EcsSystem { [ForEach] void F(ref Transform t, int n) { } }", "takes only an Entity"},
        {"partial class A : ScriptModule { [Method] void F(int x) { } }", "must take nothing and return void"},
        {"partial class A : ScopedSystem { [Method] void F(ref int x) { } }", "cannot be ref or out"},
        {"partial class A : ScriptModule { [Field] int int x; }", "error CS1519"},
        {"[EntityComponent(typeof(int))] partial struct A;", "is not a component"},
    };
    for (const auto& [declaration, cause] : cases) {
        const xg::Result<> built = game.Reload(std::string("\n\n") + declaration);
        CHECK_ERROR(built, Code::InvalidData, "code/Game.cs:3:");
        CHECK_ERROR(built, Code::InvalidData, cause);
    }

    // What only loading can tell.
    CHECK_ERROR(
        game.Reload("using System.Runtime.InteropServices; [Component, StructLayout(LayoutKind.Sequential, Pack = 1)]\n"
                    "partial struct A { public byte X; public int Y; }"),
        Code::VersionMismatch, "y is at byte 1 in C#, and at 4 in the engine");
}

} // namespace

TEST_CASE("editing a running game") {
    LiveGame game(R"([{"type": "Game"}])");
    game.WriteCode(kGame);
    LogCapture log;
    REQUIRE_OK(game.Start({.options = {.watch = true}}));
    game.Tick(3);
    CHECK(StateOf(game) == R"({"ticks":3,"score":3,"names":["first"],"x":6,"coins":3)");

    // New logic, and fields added, reordered and renamed in a module, a component and a system.
    std::string code = Replaced(kGame, "score += 1", "points += bonus");
    code =
        Replaced(code, "[Field] int score; [Field] List<string> names = [];",
                 "[Field] List<string> names = []; [Field] int bonus = 10; [Field, Formerly(\"score\")] int points;");
    code = Replaced(code, "public int Steps;", "public double Stride = 2; [Formerly(\"Steps\")] public int Paces;");
    code = Replaced(code, "++runner.Steps", "++runner.Paces * (float)runner.Stride");
    code =
        Replaced(code, "[Field] public long Coins;", "[Field] public string Owner = \"\"; [Field] public long Coins;");
    REQUIRE_OK(game.Reload(code));
    game.Tick();
    CHECK(StateOf(game) == R"({"ticks":4,"names":["first"],"bonus":10,"points":13,"x":14,"coins":4)");

    // A build error names its place, and the old code plays on.
    CHECK_ERROR(game.Reload(Replaced(code, "+= bonus", "+= bogus")), Code::InvalidData,
                "code/Game.cs:14:19: error CS0103");
    CheckRefusals(game);
    game.Tick();
    CHECK(StateOf(game) == R"({"ticks":5,"names":["first"],"bonus":10,"points":23,"x":24,"coins":5)");

    // An exception disables the module until the next reload.
    REQUIRE_OK(game.Reload(Replaced(code, "points += bonus;", "_ = names[5];")));
    game.Tick(3);
    CHECK(log.Contains("Game.cs:line 14"));
    CHECK(game.engine->Scripts().ErrorCount() == 1);

    // With --watch, saving is enough; here the edit also adds a file and removes a field.
    const uint32_t reloads = game.Status().reloads;
    game.Write("code/more/Bonus.cs", "static class Rules { public const int Bonus = 0; }");
    game.WriteCode(Replaced(Replaced(code, "+= bonus", "+= Rules.Bonus"), "[Field] int bonus = 10;", ""));
    for (int waits = 0;
         waits < 6000 && (game.Status().reloads == reloads || StateOf(game).find("bonus") != std::string::npos);
         ++waits) {
        xg::SleepSeconds(0.05);
        game.Tick();
    }
    game.Tick();
    CHECK(game.engine->Scripts().IsEnabled(game.engine->Scripts().Find("/Game")));
    CHECK_MESSAGE(StateOf(game).find(R"("names":["first"],"points":23,)") != std::string::npos, StateOf(game));

    game.engine.reset();
    CHECK_FALSE(log.Contains("resumed"));
    CHECK_FALSE(log.Contains("cannot be unloaded"));
}

TEST_CASE("200 reloads leave memory flat and old assemblies gone, and a leak is reported") {
    LiveGame game(R"([{"type": "Game"}])");
    game.WriteCode(kGame);
    LogCapture log;
    REQUIRE_OK(game.Start());
    uint64_t settled = 0;
    for (int reload = 0; reload < 200; ++reload) {
        // A reload of unchanged code skips only the compiler, which is in another process.
        REQUIRE_OK(game.Reload(Replaced(kGame, "int Steps;", reload / 20 % 2 ? "int Steps, Rests;" : "int Steps;")));
        game.Tick();
        if (reload == 39) settled = xg::ResidentBytes();
    }
    CHECK(StateOf(game) == R"({"ticks":200,"score":200,"names":["first"],"x":20100,"coins":200)");
    if (!test::kIsSanitized) CHECK(xg::ResidentBytes() < settled + (8 << 20));
    CHECK(VersionsIn(game) == 1);

    REQUIRE_OK(
        game.Reload(Replaced(kGame, "Idle(); }", "AppDomain.CurrentDomain.ProcessExit += (_, _) => score++; }")));
    REQUIRE_OK(game.Reload(Replaced(kGame, "score += 1", "score += 1000")));
    game.Tick();
    CHECK(StateOf(game).find("\"score\":1200") != std::string::npos);
    CHECK(VersionsIn(game) == 2);
    game.engine.reset();
    CHECK(std::ranges::count_if(
              log.lines, [](const auto& line) { return line.find("cannot be unloaded") != std::string::npos; }) == 1);
}

TEST_CASE("a load cancels tasks, runs Init again only for its own, and Delay follows the TimeScale") {
    test::LiveGame game(R"([{"type": "Fuses", "name": "fuses"}, {"type": "Spawner", "name": "spawner"}])");
    game.WriteCode(R"(
        public sealed partial class Fuses : ScriptModule
        {
            [Field] int tick, scaled, unscaled;
            static int inits;
            static readonly TaskCompletionSource outside = new();
            protected override void Init() => Log.Info($"Fuses began {++inits}");
            protected override void Update(float dt)
            {
                if (++tick == 3) { Scaled(); Unscaled(); Outside(); }
                if (tick == 2 && token.CanBeCanceled) { Log.Info($"stopped {token.IsCancellationRequested}"); outside.SetResult(); }
                Entities.Resource<TimeScale>().Value = tick < 13 ? 0 : 0.5f;
            }
            CancellationToken token;
            async void Scaled() { token = Stopping; await Delay(0.1f); scaled += tick; }
            async void Unscaled() { await Delay(0.1f, unscaled: true); unscaled += tick; }
            async void Outside() { await outside.Task; if (tick < 3) Log.Error("outlived its timeline"); }
        }
        public sealed partial class Spawner : ScriptModule
        {
            [Field] int spawned;
            static int inits;
            protected override void Init() { Log.Info($"Spawner began {++inits}"); _ = Spawn(); }
            async Task Spawn() { while (true) { await NextTick(); spawned++; } }
        })");
    const test::LogCapture log;
    REQUIRE_OK(game.Start());
    const std::string save = game.root / "early.save";
    game.Tick();
    REQUIRE_OK(game.engine->SaveGame(save));
    game.Tick(5);
    REQUIRE_OK(game.engine->LoadGame(save));
    game.Tick(29);
    CHECK(game.Fields("/fuses") == R"({"tick": 30, "scaled": 24, "unscaled": 8})");
    CHECK(game.Fields("/spawner") == R"({"spawned": 30})");
    CHECK(log.Contains("stopped True"));
    CHECK(log.Contains("Spawner began 2"));
    CHECK_FALSE((log.Contains("Fuses began 2") || log.Contains("outlived")));
}
