#include "live_game.h"

#include <xg/runtime/patching.h>

using test::Replaced;

TEST_CASE("a C# game takes a patch, migrates its save, and keeps a system that it registered after Init") {
    const std::string first = R"(using Xge;
        namespace Game;
        public sealed partial class Quest : ScopedSystem { [Field] public int Step; [Field] public int Prize = 1; }
        [Reflected] public partial record struct Debt(int Sum);
        public sealed partial class Bank : ScriptModule
        {
            [Inject] readonly World world = null!;
            [Field] Dictionary<Entity, Debt> owed = [];
            protected override void Update(float dt)
            {
                if (owed.Count > 0) Log.Info($"owed: {string.Join(", ", owed.Values)}.");
                else foreach (char name in "abc") owed[world.FindByName($"{name}")] = new(owed.Count + 1);
            }
        }
        public sealed partial class Hero : ScriptModule
        {
            [Field] int gold;
            [Field] int speed = 4;
            [Field] int reward;
            Quest? quest;
            protected override void Update(float dt)
            {
                gold += 1;
                quest ??= RegisterSystem(new Quest());
                reward = ++quest.Step * quest.Prize;
            }
            // more
        })";
    test::LiveGame game("[]");
    game.Write("project.json", R"({"hosts": ["coreclr"], "startScene": "s.scene.json",
        "modules": [{"type": "Game::Hero"}, {"type": "Game::Bank"}]})");
    game.Write("s.scene.json", R"({"version": 1, "entities": [{"id": "a", "name": "a"}, {"id": "b", "name": "b"},
        {"id": "c", "name": "c"}]})");
    game.WriteCode(first);
    REQUIRE_OK(game.Start());
    game.Tick(3);
    const std::string save = game.root / "game.save";
    REQUIRE_OK(game.engine->SaveGame(save));

    std::string code = Replaced(Replaced(first, "gold", "cents"), "speed = 4", "speed = 6");
    code = Replaced(Replaced(code, "Prize = 1", "Prize = 10"), "public sealed partial class Hero",
                    "[Formerly(\"Hero\")] public sealed partial class Knight");
    code = Replaced(code, "int Sum", "int Sum, int Days = 30");
    game.WriteCode(Replaced(code, "// more", R"(
        [OnMessage] void Migrate(SaveMigration migration)
        {
            foreach (GoneField gone in migration.GoneFields)
                if (migration.FromVersion < 1 && gone.Name == "gold") cents = (int)gone.Number * 100;
        }
        [OnMessage] void Hear(GameLoaded loaded) { foreach (string line in loaded.LeftOut) Log.Info(line); })"));
    game.Write("project.json", R"({"hosts": ["coreclr"], "saveVersion": 1, "startScene": "s.scene.json",
        "modules": [{"type": "Game::Knight"}, {"type": "Game::Bank"}]})");
    game.Write("s.scene.json", R"({"version": 1, "entities": [{"id": "c", "name": "c"}]})");
    const test::LogCapture log;
    game.engine.reset();
    REQUIRE_OK(game.Start());
    REQUIRE_OK(game.engine->LoadGame(save));
    game.Tick();
    CHECK(game.Fields("/Knight") == R"({"cents": 301, "speed": 6, "reward": 40})");
    CHECK(log.Contains("owed: Debt { Sum = 1, Days = 30 }, Debt { Sum = 3, Days = 30 }."));
    CHECK(log.Contains("Bank.owed drops 1 of its 3 entries"));
    CHECK(game.engine->Scripts().ErrorCount() == 0);
}
