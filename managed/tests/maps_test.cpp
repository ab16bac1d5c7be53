#include "live_game.h"

using namespace test;

TEST_CASE("C# dictionaries, sets and nulls go on alike whether or not the game was saved and loaded") {
    LiveGame game(R"([{"type": "Game"}])");
    game.WriteCode(R"(
        [Reflected] partial struct Room { public Dictionary<Entity, HashSet<string>> Guests = []; }
        sealed partial class Purse : ScopedSystem
        {
            [Field] public HashSet<long> Coins { get; } = [];
            [Field] public string? Owner;
        }

        sealed partial class Game : ScriptModule
        {
            [Field] Dictionary<string, int> stock = new(StringComparer.OrdinalIgnoreCase);
            [Field] Room[] rooms = [new()];
            [Field] uint trail;
            [Field] Dictionary<int, string?>? notes;
            Purse purse = null!;

            protected override void Init() => purse = RegisterSystem(new Purse());

            protected override void Update(float dt)
            {
                var guests = rooms[0].Guests;
                for (int step = 0; step < 6; step++)
                {
                    uint key = Random.Below(25);
                    if (!stock.Remove($"K{key}")) stock[$"k{key}"] = step;
                    if (!purse.Coins.Remove(key)) purse.Coins.Add(key);
                    Entity guest = new(key % 7, 1);
                    if (key < 3) guests.Remove(guest);
                    else if (!guests.TryAdd(guest, []) && !guests[guest].Remove($"{key}")) guests[guest].Add($"{key}");
                }
                foreach (long coin in purse.Coins) trail = trail * 31 + (uint)coin;
                if (notes == null || notes.ContainsValue(null) || purse.Owner == null) trail++;
                notes = Random.Below(2) == 0 ? null : new() { [1] = null };
                purse.Owner = null;
            }
        })");
    const LogCapture log;
    REQUIRE_OK(game.Start());
    CHECK(log.Contains("XG0003: the engine stores no null, so one in notes"));
    game.Tick(60);
    const std::string fields = game.Fields("Game");
    const uint64_t hash = UNWRAP(game.engine->StateHash());
    CHECK(fields.find(R"({"stock": {"k)") == 0);

    const std::string save = game.root / "game.save";
    game.engine.reset();
    REQUIRE_OK(game.Start());
    for (int leg = 0; leg < 6; ++leg) {
        game.Tick(10);
        REQUIRE_OK(game.engine->SaveGame(save));
        game.Tick(leg);
        if (leg == 3) REQUIRE_OK(game.Start());
        REQUIRE_OK(game.engine->LoadGame(save));
    }
    CHECK(game.Fields("Game") == fields);
    CHECK(UNWRAP(game.engine->StateHash()) == hash);
    CHECK(game.engine->Scripts().ErrorCount() == 0);
}
