#include "programs.h"
#include "scripted.h"

#include <xg/platform/file.h>

using namespace xg;
using test::Edited;
using test::Scripted;

namespace {

const std::string kGame = R"(
    local Stats = xg.Struct("g.Stats", { luck = 1, might = 2 })
    local Bank = xg.System("g.Bank", { coins = 0, rate = 3 })
    local Game = xg.Module("g.Game", { ticks = 0, speed = 4, stats = Stats, }, { group = "Gameplay" })
    function Game:Init()
        self:RegisterSystem(Bank)
        xg.entities:Create(xg.Transform)
        -- init
    end
    function Game:Update()
        self.ticks = self.ticks + 1
        self.stats.luck = 7
        self:Require(Bank).coins = self.ticks * 10
        -- update
    end
    local Hud = xg.Module("g.Hud", { shown = 0 })
    function Hud:Init() xg.entities:Create(xg.Transform) end
    function Hud:Update() self.shown = self.shown + 1 end
)";
const std::string kListed = R"({"type": "g::Game"})";
const std::string kSender = "\nxg.Module('g.Sender').Init = function(self) self:SendToAll(Ping { n = 42 }) end\n";
const std::string kWeather = R"(
    local Weather = xg.Module("g.Weather", { cloud = xg.Field { type = "entity" }, rain = 0 })
    function Weather:Init() self.cloud, self.rain = xg.entities:Create(xg.Transform), self.rain + 1 end
)";

struct Patched : Scripted {
    /// Plays three ticks and saves.
    void Ship(const std::string& code = kGame, const std::string& modules = kListed, const std::string& keys = "") {
        Code(code);
        List(modules, keys);
        Begin();
        Tick(3);
        Save();
    }
    void Patch(const std::string& code, const std::string& modules = kListed) {
        Code(code);
        List(modules);
        Load();
        REQUIRE_MESSAGE(engine->Scripts().ErrorCount() == 0, Log());
    }
    /// Leaves a Ping in the queue. The code must have kSender.
    void QueuePing() const {
        REQUIRE_OK(engine->Scripts().Remove(UNWRAP(engine->Scripts().Add({.typeName = "g::Sender"}))));
    }
    /// Ticks until the watcher has had that many outcomes.
    ReloadStatus Await(uint32_t outcomes) {
        ReloadStatus status;
        for (int tries = 0; status.reloads + status.failures < outcomes || status.building; ++tries) {
            REQUIRE(tries < 4000);
            SleepSeconds(0.005);
            Tick();
            xg_engine_reload_status(engine->Id(), &status);
        }
        return status;
    }
};

} // namespace

TEST_CASE_FIXTURE(Patched, "a save takes new defaults and fields of project.json where play changed nothing") {
    Ship(kGame, R"({"type": "g::Game", "fields": {"ticks": 100}})");
    std::string code = Edited(kGame, "luck = 1, might = 2", "luck = 10, might = 20");
    code = Edited(Edited(code, "coins = 0, rate = 3", "coins = 5, rate = 4"), "speed = 4", "speed = 4.5");
    Patch(code, R"({"type": "g::Game", "fields": {"ticks": 500}})");
    CHECK(Fields("/Game") == "{speed:4.5,stats:{luck:7,might:20},ticks:103}");
    CHECK(System("/Game", "g::Bank") == "{coins:1030,rate:4}");
    CHECK(Entities().Count() == 1);
    CHECK(LeftOut() == "");
    CHECK_HAS(Taken(), "the field stats.might of /Game was 2, and is 20");

    Save(); // and again after the next patch, though 4.5 is no integer
    Patch(Edited(code, "speed = 4.5", "speed = 9"));
    CHECK(Int(At("/Game"), "speed") == 9);
}

TEST_CASE_FIXTURE(Patched, "with no patch the game is the one that never stopped, whatever its Inits looked at") {
    const std::string init = R"(if self:Require(xg.Engine):IsHeadless() then self:AddChild("g.Hud") end
        for wave = 1, self.ticks do self:AddChild("g.Hud", "wave") end)";
    Ship(Edited(kGame, "-- init", init));
    const uint64_t saved = Hash();
    Tick(4);
    const uint64_t later = Hash();
    for (const bool headless : {true, false}) {
        Start({.headless = headless, .hasSeed = !headless, .seed = 9, .threads = 1});
        REQUIRE_OK(engine->LoadGame(SaveFile()));
        CHECK(Hash() == saved);
        Tick(4);
        CHECK(Hash() == later);
        CHECK(LeftOut() + Taken() == "");
    }
}

TEST_CASE_FIXTURE(Patched, "a new module starts once on the loaded game, and keeps what its Init makes") {
    Ship();
    const std::string weather = R"({"type": "g::Weather", "fields": {"rain": 5}})";
    std::string tree;
    SUBCASE("after the others") {
        Patch(kGame + kWeather, kListed + "," + weather);
        tree = "Game Weather";
    }
    SUBCASE("before one that uses it") {
        Patch(Edited(kGame, "-- init", "assert(self:GetModule('/Weather').rain >= 6)") + kWeather,
              weather + "," + kListed);
        tree = "Weather Game";
    }
    CHECK(Tree() == tree);
    for (int load = 0; load < 2; ++load) {
        CHECK(Fields("/Weather") == "{cloud:1v1,rain:6}");
        CHECK(System("/Game", "g::Bank") == "{coins:30,rate:3}");
        CHECK(Entities().Count() == 2);
        Tick(2);
        REQUIRE_OK(engine->LoadGame(SaveFile()));
    }
    SaveAndRestart();
    CHECK(Tree() == tree);
}

TEST_CASE_FIXTURE(Patched, "an Init that runs again finds the saved world, after a patch and in later saves") {
    const std::string code = kGame + R"(
        local Keeper = xg.Module("g.Keeper", { pet = xg.Field { type = "entity" } })
        function Keeper:Init() assert(not self.pet or xg.entities:Get(self.pet, xg.Transform).position.x == 5) end
        function Keeper:Update() self.pet = self.pet or xg.entities:Create(xg.Transform { position = { 5, 0, 0 } }) end)";
    Ship(code, R"({"type": "g::Keeper"})");
    Patch(code, R"({"type": "g::Hud"}, {"type": "g::Keeper"})");
    SaveAndRestart();
    CHECK(Tree() == "Hud Keeper");
}

TEST_CASE_FIXTURE(Patched, "a saved module moves under a new one whose system it needs") {
    Ship();
    const std::string frame = R"(local Clock = xg.System("g.Clock", { hour = 6 })
        local Frame = xg.Module("g.Frame")
        function Frame:Init() self:RegisterSystem(Clock) self:AddChild("g.Hud") end)";
    Patch(frame + Edited(kGame, "-- init", "self:Require(Clock).hour = 0"),
          R"({"type": "g::Frame", "children": [)" + kListed + "]}");
    CHECK(Tree() == "Frame(Hud Game)");
    CHECK(System("/Frame", "g::Clock") == "{hour:6}");
    CHECK(System("/Frame/Game", "g::Bank") == "{coins:30,rate:3}");
    CHECK(Entities().Count() == 2);
    CHECK(LeftOut() == "");
}

TEST_CASE_FIXTURE(Patched, "children that a patch puts into an Init start, and those that it takes out go") {
    Ship(Edited(kGame, "-- init",
                "self:AddChild('g.Hud', 'kept') self:AddChild('g.Hud', 'old') self:AddChild('g.Hud', 'fired')"));
    REQUIRE_OK(engine->Scripts().Remove(At("/Game/fired")));
    REQUIRE_OK(engine->Scripts().Add({At("/Game"), "hired", "g::Hud"}));
    Save();
    const std::string init =
        "self:AddChild('g.Hud', 'new') self:AddChild('g.Hud', 'kept') self:AddChild('g.Hud', 'fired')";
    const std::string code = Edited(kGame, "-- init", init);
    Patch(Edited(code, "function Hud:Init()",
                 "function Hud:Init() if self:Path() == '/Game/hired' then self:AddChild('g.Weather') end") +
          kWeather);
    CHECK(Tree() == "Game(new kept hired(Weather))");
    CHECK(Fields("/Game/kept") + Fields("/Game/new") == "{shown:3}{shown:0}");
    CHECK(Entities().Count() == 7);
    CHECK(LeftOut() == "the module /Game/old (g::Hud): the game no longer has it\n");
}

TEST_CASE_FIXTURE(Patched, "what play removed stays away, and a new order is taken") {
    const auto hud = [](const char* name) { return std::string(R"({"type": "g::Hud", "name": ")") + name + "\"}"; };
    Ship(kGame, hud("a") + "," + hud("b") + "," + hud("c"));
    REQUIRE_OK(engine->Scripts().Remove(At("/b")));
    Save();
    Patch(kGame, hud("c") + "," + hud("b") + "," + hud("d") + "," + hud("a"));
    CHECK(Tree() == "c d a");
}

TEST_CASE_FIXTURE(Patched, "modules, systems and waiting messages follow their former names") {
    const std::string old =
        "local Ping = xg.Message('g.Ping', { n = 0 })\n" +
        Edited(kGame, "-- init", "self:On(Ping, function(_, ping) self.speed = ping.n end) self:AddChild('g.Hud')");
    Ship(old + kSender);
    QueuePing();
    SUBCASE("from a save") { Save(); }
    SUBCASE("from a whole snapshot") { REQUIRE_OK(UNWRAP(engine->Snapshots().Capture()).Save(SaveFile())); }

    std::string code = Edited(Edited(old, "\"g.Game\"", "\"g.Play\""), "{ group =", "{ formerly = 'g.Game', group =");
    code =
        Edited(Edited(code, "\"g.Bank\"", "\"g.Vault\""), "rate = 3 })", "rate = 3 }, nil, { formerly = 'g.Bank' })");
    code = Edited(Edited(code, "g.Hud", "g.Panel"), "shown = 0 })", "shown = 0 }, { formerly = 'g.Sign,g.Hud' })");
    code = Edited(code, "'g.Ping', { n = 0 }", "'g.Poke', { n = 0 }, { formerly = 'g.Ping' }");
    Patch(code, R"({"type": "g::Play"})");
    CHECK(Tree() == "Play(Panel)");
    CHECK(System("/Play", "g::Vault") == "{coins:30,rate:3}");
    Tick();
    CHECK(Fields("/Play") + Fields("/Play/Panel") == "{speed:42,stats:{luck:7,might:2},ticks:4}{shown:4}");
    CHECK(LeftOut() == "");
}

TEST_CASE_FIXTURE(Patched, "all that is left out is named, to the program and to the modules") {
    struct Extra {
        static Result<> Capture(const SnapshotWriter& writer) { return writer.Write("value", 1); }
        static void Prepare(const SnapshotReader&) {}
        static void Commit(const SnapshotReader&) {}
    };
    Ship("local Ping, Spark = xg.Message('g.Ping', { n = 0 }), xg.Component('g.Spark', { rate = 1 })\n" +
         Edited(kGame, "-- init", "xg.entities:Create(Spark)") + kSender);
    REQUIRE_OK(engine->Scripts().Add({At("/Game"), "hired", "g::Hud"}));
    QueuePing();
    REQUIRE_OK(engine->Snapshots().Add("extra", 1, Extra()));
    SUBCASE("from a save") { Save(); }
    SUBCASE("from a whole snapshot") { REQUIRE_OK(UNWRAP(engine->Snapshots().Capture()).Save(SaveFile())); }

    Patch(R"(local Game = xg.Module("g.Game", { turns = 0, speed = 4 })
        function Game:Init() self:On(xg.GameLoaded, function(_, loaded) print(#loaded.leftOut .. " lines were heard") end) end
        function Game:Update()
            if self.speed == 0 then self:Require(xg.Engine):LoadGame(self:Require(xg.Engine):SavePath()) end
        end)");
    for (const char* part :
         {"the field ticks of /Game, which was 3", "the field stats of /Game", "the system g::Bank of /Game",
          "the module /Game/hired", "message g::Ping", "g::Spark", "section \"extra\""})
        CHECK_HAS(LeftOut(), part);
    CHECK_HAS(Log(), "left out: the field ticks");
    REQUIRE_OK(engine->SaveGame(engine->SavePath())); // makes the folder
    REQUIRE_OK(WriteFile(engine->SavePath(), UNWRAP(ReadFile(SaveFile()))));
    Int(At("/Game"), "speed") = 0;
    Tick(2);
    CHECK_HAS(Log(), "7 lines were heard");
}

TEST_CASE_FIXTURE(Patched, "a long list of what is left out ends in a count") {
    Ship(Edited(kGame, "-- init", "for at = 1, 130 do self:AddChild('g.Hud', 'hud' .. at) end"));
    Patch(kGame);
    CHECK(LastLoad(engine->Id()).leftOut.size() == 101);
    CHECK(LeftOut().ends_with("and 30 more\n"));
}

TEST_CASE_FIXTURE(Patched, "a module that an error disabled runs again after a patch, and not before") {
    SUBCASE("in an Update") { Ship(Edited(kGame, "-- update", "error('bug')")); }
    SUBCASE("in its Init") {
        Ship(Edited(kGame, "self:RegisterSystem(Bank)", "self:AddChild('g.Weather') error('bug')") +
             "xg.Module('g.Weather')");
    }
    const uint64_t saved = Hash();
    const int32_t ticks = Int(At("/Game"), "ticks");
    Load();
    CHECK(Hash() == saved);
    CHECK_HAS(Log(), "was disabled by an error when the game was saved");
    Patch(Edited(kGame, "-- init", ticks ? "" : "self:AddChild('g.Weather')") + "xg.Module('g.Weather')");
    Tick();
    CHECK(Tree() == (ticks ? "Game" : "Game(Weather)"));
    CHECK(Int(At("/Game"), "ticks") == ticks + 1);
    CHECK(Entities().Count() == 1);
}

TEST_CASE_FIXTURE(Patched, "a new field keeps what Init gives it, unless that is an entity which is gone") {
    Ship();
    Patch(Edited(Edited(kGame, "speed = 4,", "speed = 4, mana = 0, sword = xg.Field { type = 'entity' },"), "-- init",
                 "self.mana, self.sword = self.ticks + 50, xg.entities:Create(xg.Transform)"));
    CHECK_HAS(Fields("/Game"), "mana:53");
    CHECK_HAS(Fields("/Game"), "sword:null");
    CHECK_HAS(LeftOut(), "the entity that Init made for the field sword");
}

TEST_CASE_FIXTURE(Patched, "a migration sees the fields that are gone, and a failed one changes nothing") {
    Ship(kGame, kListed + R"(, {"type": "g::Hud"})", R"("saveVersion": 1,)");
    const std::string code = Edited(Edited(kGame, "ticks", "tenths"), "-- init", R"(
        self:On(xg.SaveMigration, function(_, migration)
            assert(migration.fromVersion == 1 and migration.toVersion == 3, "wrong versions")
            for _, gone in ipairs(migration.goneFields) do
                if gone.module == "/Game" and gone.name == "ticks" then self.tenths = gone.number * 10 end
                if gone.module == "/Hud" then self.speed = gone.number end
            end
        end))");
    Code(code);
    List(kListed, R"("saveVersion": 4,)");
    Begin();
    Tick();
    const uint64_t before = Hash();
    CHECK_ERROR(engine->LoadGame(SaveFile()), Code::Failed, "wrong versions");
    CHECK(Hash() == before);

    List(kListed, R"("saveVersion": 3,)");
    Load();
    CHECK((Int(At("/Game"), "tenths") == 30 && Int(At("/Game"), "speed") == 3));
    CHECK(LastLoad(engine->Id()).savedVersion == 1);
    Save();
    Load(); // which would fail if it migrated again
    List(kListed, R"("saveVersion": 2,)");
    Begin();
    CHECK_ERROR(engine->LoadGame(SaveFile()), Code::VersionMismatch, "later version of the game");
}

TEST_CASE_FIXTURE(Patched, "a system that was registered after Init survives loads and reloads") {
    const std::string late = "local Quest = xg.System('g.Quest', { step = 0 })\n";
    Code(late + Edited(kGame, "-- update", R"(if self.ticks == 2 then self:RegisterSystem(Quest) end
        if self.ticks >= 2 then self:Require(Quest).step = self:Require(Quest).step + 1 end)"));
    List(kListed);
    Begin();
    Tick();
    Save();
    Tick(3);
    REQUIRE_OK(engine->Reload("lua"));
    Tick();
    CHECK(System("/Game", "g::Quest") == "{step:4}");
    SaveAndRestart();
    Tick();
    CHECK(System("/Game", "g::Quest") == "{step:5}");
    REQUIRE_OK(engine->LoadGame(SaveFile())); // from before it was registered
    Tick();
    CHECK(System("/Game", "g::Quest") == "{step:1}");

    // A script may also register it again by itself.
    Code(late + "local again\n" +
         Edited(kGame, "-- update", "again = again or self:RegisterSystem(Quest, { step = 0 })"));
    REQUIRE_OK(engine->Reload("lua"));
    Tick(2);
    CHECK(System("/Game", "g::Quest") == "{step:1}");
    CHECK_MESSAGE(engine->Scripts().ErrorCount() == 0, Log());
}

TEST_CASE_FIXTURE(Patched, "with --watch, defaults and project.json show in the running game") {
    Code(kGame);
    List(kListed);
    Begin(true);
    Tick(3);
    const auto isPlayKept = [&] { return uint64_t(Int(At("/Game"), "ticks")) == Now(); };
    Code(Edited(kGame, "ticks = 0, speed = 4", "ticks = 900, speed = 8"));
    Await(1);
    CHECK((Int(At("/Game"), "speed") == 8 && isPlayKept()));
    CHECK_HAS(Log(), "the field speed of /Game was 4, and is 8");

    const std::string tuned = R"({"type": "g::Game", "fields": {"ticks": -5, "speed": 11}})";
    List(tuned + R"(, {"type": "g::Hud"})");
    Await(2);
    CHECK((Int(At("/Game"), "speed") == 11 && isPlayKept()));
    CHECK((Tree() == "Game Hud" && Entities().Count() == 2));

    List(Edited(tuned, "11", "\"fast\""));
    CHECK_HAS(std::string(Await(3).errors.View()), "project.json:1:");
    CHECK((Int(At("/Game"), "speed") == 11 && Tree() == "Game Hud"));

    // It names a type before the code has it.
    List(tuned + R"(, {"type": "g::Weather"})");
    CHECK_HAS(std::string(Await(4).errors.View()), "g::Weather");
    Code(kGame + kWeather);
    CHECK(Await(5).errors.empty());
    CHECK((Tree() == "Game Weather" && isPlayKept()));
    CHECK_HAS(Log(), "left out: the module /Hud");
}

TEST_CASE_FIXTURE(Patched, "a rewind crosses a load and a renaming, and later saves still take patches") {
    Ship();
    Patch(kGame + kWeather, R"({"type": "g::Weather"},)" + kListed);
    Tick(5);
    const uint64_t tick = Get<Timeline>().State().now;
    Tick();
    const std::string code =
        Edited(Edited(kGame, "\"g.Game\"", "\"g.Play\""), "{ group =", "{ formerly = 'g.Game', group =");
    Code(code + kWeather);
    REQUIRE_OK(engine->Reload("lua"));
    CHECK(Tree() == "Weather Play");
    Tick();
    REQUIRE_OK(Get<Timeline>().Seek(tick));
    const ScriptId game = engine->Scripts().ChildrenOf(ScriptId::Root)[1];
    CHECK(Int(game, "ticks") == 8);
    Save();
    Patch(Edited(code, "speed = 4", "speed = 5"), R"({"type": "g::Play"})");
    CHECK((Int(At("/Play"), "ticks") == 8 && Int(At("/Play"), "speed") == 5));
}

TEST_CASE_FIXTURE(Patched, "xge check --saves says what a patch does to each save") {
    Ship(kGame, kListed + R"(, {"type": "g::Hud"})");
    const auto check = [&](bool strict = false) {
        std::vector<std::string> words{"check", folder / "game", "--saves", folder / "saves"};
        if (strict) words.push_back("--strict");
        return test::RunXge(words);
    };
    CHECK_HAS(check().out, "game.save: loads as it was saved");
    Code(Edited(kGame, "speed = 4", "speed = 5"));
    List(kListed);
    const test::Run patched = check();
    CHECK_STATUS(patched, 0);
    CHECK_HAS(patched.out, "left out: the module /Hud");
    CHECK_HAS(patched.out, "taken: the field speed of /Game was 4, and is 5");
    CHECK_STATUS(check(true), 1);

    folder.Write("saves/junk.save", "junk");
    Code(Edited(kGame, "-- update", "assert(self.ticks < 4, 'a bug after loading')"));
    const test::Run broken = check();
    CHECK_STATUS(broken, 1);
    CHECK_HAS(broken.out, "a bug after loading");
    CHECK_HAS(broken.out, "2 saves: 2 failed");
}
