#include "../services/stage.h"
#include "lua_game.h"

#include <xg/gameplay/settings.h>
#include <xg/runtime/player_data.h>

using namespace xg;

namespace {

struct Game : test::Stage {
    Game() : Stage(R"("name": "A",)") { Start(); }

    PlayerData& Data() const { return Get<PlayerData>(); }
    int Best() const { return UNWRAP(Data().Get("best", -1)); }

    const std::string file = folder / "data/A/headless/player.json";
};

/// The code in that language under a heading of the manual.
std::string Example(const std::string& heading, const std::string& language) {
    const std::string page = test::ReadFile(test::SourceDir() + "/docs/saves.md"), open = "```" + language + "\n";
    const size_t start = page.find(open, page.find("## " + heading)) + open.size();
    return page.substr(start, page.find("```", start) - start);
}

void CheckTheManualsExamples(const test::TempDir& home, const std::string& host, const std::string& more = "") {
    const test::LuaGame game(home / "game", home / "data");
    const auto play = [&](int score) {
        game.Write("project.json", R"({"name": "A", "hosts": [")" + host + R"("], "modules": [)" + more +
                                       R"({"type": "mine::SlotMenu"}, {"type": "mine::Score", "fields": {"score": )" +
                                       std::to_string(score) + "}}]}");
        const test::Run run = game.Play(2, {"--headless"});
        CHECK_STATUS(run, 0);
        return test::ValueIn(test::ReadFile(home / "data/A/headless/player.json"), "best");
    };
    CHECK(play(70) == "70");
    CHECK(play(20) == "70");
}

} // namespace

TEST_CASE_FIXTURE(Game, "values last across runs, outside the hash, saves and rewinds") {
    Tick(2);
    const uint64_t hash = Hash();
    REQUIRE_OK(engine->SaveGame(engine->SavePath()));
    REQUIRE_OK(Data().Set("best", 10));
    REQUIRE_OK(Data().Set("name \"é\"\n", "Zoë"));
    REQUIRE_OK(Data().Set("places", Array<Vec3>{{1, 2.5f, 3}}));
    REQUIRE_OK(Data().Set("gone", UINT64_MAX));
    CHECK(UNWRAP(Data().Get<uint64_t>("gone")) == UINT64_MAX);
    CHECK(Hash() == hash);
    Tick();
    REQUIRE_OK(Data().Remove("gone"));
    REQUIRE_OK(Get<Timeline>().Seek(1));
    REQUIRE_OK(engine->LoadGame(engine->SavePath()));
    CHECK(Best() == 10);

    Start();
    CHECK((Best() == 10 && !UNWRAP(Data().Has("gone")) && UNWRAP(Data().Keys()).size() == 3));
    CHECK(UNWRAP(Data().Get("name \"é\"\n", "nobody")) == "Zoë");
    CHECK(UNWRAP(Data().Get<Array<Vec3>>("places"))[0] == Vec3{1, 2.5f, 3});

    Start({});
    CHECK(Best() == -1); // a player has other data than a headless run
    Start({.headless = true, .discardSaves = true});
    REQUIRE_OK(Data().Set("best", 11));
    CHECK(Best() == 11);
    Start();
    CHECK(Best() == 10);
}

TEST_CASE_FIXTURE(Game, "a change is written while the game runs, and repeated ticks change nothing") {
    EachTick([&] { REQUIRE_OK(Data().Set("best", Best() + 1)); });
    Tick(2);
    CHECK(test::ValueIn(test::ReadFile(file), "best") == "0");
    Tick(8);
    REQUIRE_OK(Get<Timeline>().Seek(4));
    CHECK(Best() == 9);
}

TEST_CASE_FIXTURE(Game, "a changed type takes what still fits, and bad values are refused") {
    const test::LogCapture log;
    REQUIRE_OK(Data().Set("best", 3));
    CHECK(UNWRAP(Data().Get("best", 0.5)) == 3);
    CHECK(UNWRAP(Data().Get("best", "none")) == "none");
    CHECK(log.Contains("the player's \"best\""));
    REQUIRE_OK(Data().SetJson("bus", R"({"old": 1, "volume": "loud", "bus": "music"})"));
    const BusVolume bus = UNWRAP(Data().Get("bus", BusVolume{"other", 0.5f}));
    CHECK((bus.bus == "music" && bus.volume == 0.5f));

    CHECK_ERROR(Data().Set("bus", BusVolume{"music", 80}), Code::InvalidData, "outside the range");
    CHECK_ERROR(Data().Set("", 1), Code::InvalidArgument, "1 to 200 bytes");
    CHECK_ERROR(Data().Set("best", std::string(1 << 20, 'x')), Code::LimitExceeded, "1 MiB");
    CHECK(!Data().SetJson("best", "{"));
    CHECK(!Data().SetJson("best", std::string(127, '[') + std::string(127, ']')));
    REQUIRE_OK(Data().SetJson("deep", std::string(126, '[') + std::string(126, ']')));
    Start();
    CHECK(Best() == 3);
}

TEST_CASE_FIXTURE(Game, "no damage to the file loses a value") {
    const test::LogCapture log;
    REQUIRE_OK(Data().Set("best", 42));
    engine.reset();
    const std::string whole = test::ReadFile(file);
    for (size_t at = 0; at < whole.size(); ++at) {
        CAPTURE(at);
        std::string changed = whole;
        changed[at] ^= 2;
        REQUIRE_OK(WriteTextFile(file, at % 8 == 7 ? whole.substr(0, at) : changed, WriteMode::Cache));
        Start({.headless = true, .threads = 1, .discardSaves = true});
        REQUIRE(Best() == 42);
    }
    REQUIRE_OK(WriteTextFile(file, "damaged"));
    Start();
    CHECK(Best() == 42);
    engine.reset();
    CHECK((test::ReadFile(file) == whole && test::ReadFile(file + ".broken") == "damaged"));

    for (const std::string& each : {file, file + ".copy"}) REQUIRE_OK(WriteTextFile(each, "worse"));
    Start();
    CHECK(Best() == -1);
    REQUIRE_OK(Data().Set("best", 1));
    Start();
    CHECK((Best() == 1 && test::ReadFile(file + ".broken-2") == "worse"));
}

TEST_CASE_FIXTURE(Game, "an edited file is read, and one of a later version is never replaced") {
    const test::LogCapture log;
    folder.Write("data/A/headless/player.json", "\xEF\xBB\xBF{\"version\": 1,\r\n\"values\": {\"best\": 5,}} // mine");
    CHECK(Best() == 5);
    const std::string later = R"({"version": 2, "other": 1})";
    REQUIRE_OK(WriteTextFile(file, later));
    Start();
    REQUIRE_OK(Data().Set("best", 6));
    engine.reset();
    CHECK(test::ReadFile(file) == later);
    CHECK(log.Contains("the player's data is not written"));
}

TEST_CASE_FIXTURE(Game, "two runs at once keep each other's keys") {
    CHECK(Best() == -1);
    {
        const Engine other =
            UNWRAP(Engine::Create({.folder = folder / "game", .options = {.renderer = "none", .headless = true}}));
        REQUIRE_OK(other.Scripts().GetSystem<PlayerData>(ScriptId::Root)->Set("best", 8));
    }
    REQUIRE_OK(Data().Set("name", "Al"));
    Start();
    CHECK((Best() == 8 && UNWRAP(Data().Has("name"))));
}

TEST_CASE("a replay reads what the recorded game read, even in Init, and writes nothing") {
    const test::TempDir home;
    const test::LuaGame game(home / "game", home / "data");
    game.Configure(R"("name": "A",)");
    game.Script(R"(
        local data = self:Require(xg.PlayerData)
        data:Set("ticks", data:Get("ticks", 0) + 1)
        if data:Get("ticks") == 4 then engine:SaveGame(engine:SavePath()) end
        if data:Get("ticks") == 5 then engine:LoadGame(engine:SavePath()) end
        self.tick = self.tick + data:Get("ticks"))",
                R"(
        function Game:Init()
            local data = self:Require(xg.PlayerData)
            data:Set("starts", data:Get("starts", 0) + 1)
            print("start " .. data:Get("starts") .. ";")
        end
        function Game:Shutdown() self:Require(xg.PlayerData):Set("ended", true) end)");
    REQUIRE(game.Play(2).status == 0);
    CHECK(test::ValueIn(test::ReadFile(home / "data/A/player.json"), "ended") == "true");
    const test::Run played = game.Play(6, {"--record", home / "a.xrec"});
    CHECK_SAID(played, "start 2;");

    const std::string before = test::ReadFile(home / "data/A/player.json");
    const test::Run replayed = game.Xge({"replay", home / "a.xrec", "--verify"});
    CHECK_SAID(replayed, "verified 6 ticks");
    CHECK_MESSAGE(replayed.err.starts_with(played.err), played.err, replayed.err);
    CHECK(game.Xge({"check", game.folder, "--determinism", "--ticks", "8"}).status == 0);
    CHECK(test::ReadFile(home / "data/A/player.json") == before);
    CHECK(!PathExists(home / "data/A/headless"));
}

TEST_CASE("Lua stores plain values, tables and reflected values") {
    const test::TempDir home;
    const test::LuaGame game(home / "game", home / "data");
    game.Configure(R"("name": "A",)");
    game.Script("", R"(
        local Stats = xg.Struct("Stats", { wins = 0, name = "" })
        function Game:Init()
            local data = self:Require(xg.PlayerData)
            local function Refuses(value, words)
                local ok, problem = pcall(data.Set, data, "bad", value)
                assert(not ok and problem:find(words, 1, true), problem)
            end
            if not data:Has("stats") then
                data:Set("stats", Stats { wins = 3, name = "Al" })
                data:Set("all", { list = { 1, 2.0, "é\n", true }, at = xg.Vec3(1, 2, 3), big = math.mininteger, none = {} })
                data:Set("time", math.huge)
                data:Set("half", 0.5)
                data:Set("gone", 1)
                data:Set("gone", nil)
                local loop = {}
                loop.again = loop
                Refuses(loop, "holds itself")
                Refuses({ a = { print } }, "bad.a[1]: function")
                Refuses({ [2] = 1 }, "no holes")
                Refuses({ 1, a = 1 }, "no holes")
                return
            end
            assert(data:Get("stats", Stats).wins == 3 and data:Get("stats").name == "Al")
            assert(data:Get("other", Stats { wins = 7 }).wins == 7 and data:Get("gone") == nil)
            local all = data:Get("all", { at = xg.Vec3(), added = 4, none = { a = 1 } })
            assert(math.type(all.list[1]) == "integer" and math.type(all.list[2]) == "float")
            assert(all.list[3] == "é\n" and all.list[4] == true and all.big == math.mininteger)
            assert(all.at.z == 3 and all.added == 4 and all.none.a == 1)
            assert(data:Get("time", 0) == math.huge and data:Get("half", 0) == 0.5 and data:Get("half", "x") == "x")
            print("all there: " .. table.concat(data:Keys(), " "))
        end)");
    const test::Run first = game.Play(1);
    CHECK_STATUS(first, 0);
    CHECK_SAID(game.Play(1), "all there: all half stats time");
}

TEST_CASE("the manual's slot menu and high score work in Lua") {
    const test::TempDir home;
    home.Write("game/scripts/menu.lua", Example("Slots", "lua"));
    home.Write("game/scripts/score.lua", Example("Player data", "lua"));
    CheckTheManualsExamples(home, "lua");
}

TEST_CASE("and in C#, which stores each kind of value") {
    if (!IsFile(test::BuildDir() + "/lib/xge/managed/Xge.dll")) SKIP("this build has no C# SDK");
    const test::TempDir home;
    home.Write("game/code/Menu.cs", Example("Slots", "csharp"));
    home.Write("game/code/Score.cs", Example("Player data", "csharp"));
    home.Write("game/code/Kinds.cs", R"(
        [Reflected] public partial struct Stats { public int Wins = 1; public List<string> Maps = []; public Stats() {} }
        sealed partial class Kinds : ScriptModule
        {
            protected override void Init()
            {
                var data = Require<PlayerData>();
                var slots = Require<SaveSlots>();
                if (!data.Has("stats"))
                {
                    if (data.Get<Stats>("stats").Wins != 1 || data.Get("name", "none") != "none") throw new("fallbacks");
                    data.Set("stats", new Stats { Wins = 3, Maps = ["é"] });
                    data.Set("name", "Zoë");
                    data.Set("at", new Vec3(1, 2, 3));
                    data.Set("on", true);
                    data.Set("time", 0.1f);
                    data.Set("big", long.MinValue);
                    slots.Save("a", "Forest");
                    return;
                }
                bool same = data.Get<Stats>("stats") is { Wins: 3, Maps: ["é"] } && data.Get("name", "") == "Zoë"
                    && data.Get("at", Vec3.Up).Z == 3 && data.Get("on", false) && data.Get("time", 0f) == 0.1f
                    && data.Get("big", 0L) == long.MinValue && slots.List() is [{ Slot: "a", Summary: "Forest" }];
                if (!same) throw new("a value was lost");
            }
        })");
    CheckTheManualsExamples(home, "coreclr", R"({"type": "Kinds"}, )");
}
