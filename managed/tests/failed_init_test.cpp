#include "live_game.h"

using namespace test;

namespace {

const std::string kGame = R"(
sealed partial class Bank : ScopedSystem { [Field] public int Coins; }
sealed partial class Game : ScriptModule
{
    [Field] int coins;
    Bank bank = null!;
    protected override void Init() { /*first*/ bank = RegisterSystem(new Bank()); /*last*/ }
    protected override void Update(float dt) => coins = ++bank.Coins;
})";

} // namespace

TEST_CASE("a C# Init that throws or runs away costs its system nothing") {
    const LogCapture log;
    LiveGame game(R"([{"type": "Game"}])");
    game.WriteCode(kGame);
    REQUIRE_OK(game.Start());
    game.Tick(5);
    for (const char* place : {"/*last*/", "/*first*/"}) {
        REQUIRE_OK(game.Reload(Replaced(kGame, place, R"(int.Parse("typo");)")));
        game.Tick();
    }
    CHECK(game.engine->Scripts().ErrorCount() == 2);

    const std::string addTwo = "for (int i = 0; i < 2; i++) try { AddChild(new Game()); } catch (EngineException) { }";
    REQUIRE_OK(game.Reload(Replaced(kGame, "/*last*/", addTwo)));
    CHECK(log.Contains("Inits add modules without end (Game -> Game"));
    CHECK(game.engine->Scripts().ErrorCount() == 3);

    REQUIRE_OK(game.Reload(kGame));
    game.Tick();
    CHECK(game.Fields("/Game") == R"({"coins": 6})");
}
