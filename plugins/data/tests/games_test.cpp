// Data files in running games, and in the tools.
#include "weapon.h"

#include <programs.h>
#include <xg/data.h>
#include <xg/platform.h>
#include <xg/runtime/reload.h>

#include <optional>

using namespace xg;
using namespace armoury;

namespace {

struct Smith : ScriptModule {
    Result<> Init(ScriptEngine*) override {
        XG_TRY_ASSIGN(weapons, LoadRows<Weapon>(*this, "weapons.csv"));
        return {};
    }
    void Update(float) override { LogInfo("smith {}", weapons[0].maxDamage); }
    Array<Weapon> weapons;
};

constexpr GameLibrary kGame{.forEachModuleType = detail::ForEachScriptType<Smith>};

constexpr const char* kWeaponType = R"(
    local Weapon = xg.Struct("game.Weapon", { name = "", maxDamage = 1, speed = 1.0, tip = xg.Vec3() })
    local Main = xg.Module("Main", { ticks = 0 })
)";

struct Project {
    Project() { folder.Write("assets/weapons.csv", "name,maxDamage\nSword,10\nBow,7\n"); }

    void WriteLua(const std::string& script, const std::string& moreKeys = "") {
        folder.Write("project.json",
                     "{" + moreKeys + R"("name": "d", "hosts": ["lua"], "modules": [{"type": "Main"}]})");
        folder.Write("scripts/main.lua", kWeaponType + script);
    }
    void Open(RunOptions options = {}, const GameLibrary* game = nullptr) {
        options.renderer = "none";
        options.headless = true;
        options.threads = 1;
        engine.reset();
        engine.emplace(UNWRAP(Engine::Create({.folder = folder.Path(), .game = game, .options = options})));
    }
    /// Whether the text is logged within a few ticks.
    bool Says(const std::string& text) {
        log.lines.clear();
        for (int tick = 0; tick < 1000 && !log.Contains(text); ++tick) {
            if (tick > 0) SleepSeconds(0.002);
            REQUIRE_OK(engine->Tick());
        }
        if (!log.Contains(text) && !log.lines.empty()) MESSAGE(log.lines.front());
        return log.Contains(text);
    }
    String Shown() const {
        ReloadStatus status;
        xg_engine_reload_status(engine->Id(), &status);
        return status.errors;
    }
    test::Run Check(const std::string& path = ".") {
        return test::RunXge({"check", path}, {.workingFolder = folder.Path()});
    }

    test::LogCapture log;
    test::TempDir folder;
    std::optional<Engine> engine;
};

#define NEEDS_LUA()                                                                                                    \
    if (!Module::Load("lua")) SKIP("there is no Lua")

} // namespace

TEST_CASE_FIXTURE(Project, "C++ loads values and rows, and hears what is wrong") {
    folder.Write("project.json", R"({"data": {"codePage": 1251}})");
    folder.Write("assets/one.json", R"({"name": "Axe", /* heavy */ "speed": 0.5,})");
    folder.Write("assets/list.JSON", R"([{"name": "Axe"}, {"magic": true}])");
    folder.Write("assets/old.csv", "name\n\xCC\xE5\xF7");
    folder.Write("assets/bad.json", "[{},\n {\"speed\": \"x\"}, {\"maxDamage\": -1}]");
    Open();
    CHECK(UNWRAP(LoadData<Weapon>(*engine, "one.json")).speed == 0.5);
    CHECK(UNWRAP(LoadRows<Weapon>(*engine, "./list.JSON"))[1].magic);
    CHECK(UNWRAP(LoadRows<Weapon>(*engine, "old.csv"))[0].name == "Меч");
    CHECK(UNWRAP(LoadData<RawJson>(*engine, "weapons.csv")).text.View().Contains(R"("maxDamage": 7)"));

    CHECK_ERROR(LoadRows<Weapon>(*engine, "bad.json"), Code::InvalidData, "bad.json:2:12: speed: expected a number");
    CHECK_ERROR(LoadRows<Weapon>(*engine, "bad.json"), Code::InvalidData, "bad.json:2:32: maxDamage: -1 is outside");
    CHECK_ERROR(LoadRows<Weapon>(*engine, "one.json"), Code::InvalidData, "one.json:1:1: expected an array");
    CHECK_ERROR(LoadData<Weapon>(*engine, "weapons.csv"), Code::InvalidArgument, "use LoadRows");
    CHECK_ERROR(LoadData<Weapon>(*engine, "absent.json"), Code::NotFound, "absent.json");
    CHECK_ERROR(LoadData<Weapon>(*engine, "a/../../project.json"), Code::InvalidArgument, "inside assets/");
    CHECK_ERROR(LoadData<Weapon>(*engine, folder / "project.json"), Code::InvalidArgument, "inside assets/");
    CHECK_ERROR(LoadData<Weapon>(*engine, "weapons.xlsx"), Code::Unsupported, "not a .json, .csv or .tsv file");
    CHECK_ERROR(LoadData<Sign>(*engine, "one.json"), Code::InvalidArgument, "has a Text or a List");

    folder.Write("assets/one.json", "{}");
    REQUIRE_OK(engine->Tick());
    CHECK(UNWRAP(LoadData<Weapon>(*engine, "one.json")).speed == 0.5); // nothing is watching
}

TEST_CASE_FIXTURE(Project, "an edit shows in a running game, and a broken one keeps the last good rows") {
    folder.Write("project.json", Format(R"({{"modules": [{{"type": "{}"}}]}})", TypeName<Smith>()).c_str());
    Open({.watch = true}, &kGame);
    CHECK(Says("smith 10"));
    folder.Write("assets/weapons.csv", "name;maxDamage\r\nSword;11\r\n");
    CHECK(Says("smith 11"));

    for (const char* broken : {"name,maxDamage\n\"Sword,12\n", "name,maxDamage\nSword,lots\n", ""}) {
        folder.Write("assets/weapons.csv", broken);
        CHECK(Says("keeping what was loaded"));
        CHECK(Says("smith 11"));
        CHECK(Shown().View().Contains("weapons.csv:"));
    }
    REQUIRE_OK(RemovePath(folder / "assets/weapons.csv"));
    CHECK(Says("keeping what was loaded"));
    folder.Write("assets/weapons.csv", "name,maxDamage\nSword,13\n");
    CHECK(Says("smith 13"));
    CHECK(Shown() == "");
    CHECK(engine->Scripts().ErrorCount() == 0);
}

TEST_CASE_FIXTURE(Project, "Lua gets plain tables, with or without a type") {
    NEEDS_LUA();
    folder.Write("assets/misc.json", R"({"z": [1, 2.5, "é\n", true, {}], "b": null, "a": {"big": 9007199254740993}})");
    folder.Write("assets/one.json", R"({"tip": [1, 2, 3]})");
    folder.Write("assets/twice.json", R"({"a": 1, "a": 2})");
    WriteLua(R"(
        local misc, rows = xg.LoadData("misc.json"), xg.LoadData("weapons.csv")
        local keys = ""
        for key in pairs(misc) do keys = keys .. key end
        assert(keys == "az" and getmetatable(misc) == nil and misc == xg.LoadData("./misc.json"))
        assert(#misc.z == 5 and math.type(misc.z[1]) == "integer" and misc.z[2] == 2.5 and misc.z[3] == "é\n")
        assert(misc.z[4] == true and misc.a.big == 9007199254740993)
        assert(#rows == 2 and rows[2].name == "Bow" and rows[2].maxDamage == 7 and rows[2].speed == nil)

        local typed = xg.LoadData("weapons.csv", Weapon)
        assert(type(typed[1]) == "table" and typed[1].name == "Sword" and math.type(typed[1].speed) == "float")
        assert(Weapon(typed[2]).maxDamage == 7 and xg.LoadData("one.json", "game.Weapon").tip == xg.Vec3(1, 2, 3))
        assert(select(2, pcall(xg.LoadData, "twice.json")):find("twice.json:1:10: a: duplicate key", 1, true))
        assert(select(2, pcall(xg.LoadData, "../project.json")):find("inside assets/", 1, true))
        function Main:Update() print("all held") end)");
    Open();
    CHECK(Says("all held"));
}

TEST_CASE_FIXTURE(Project, "Lua gets a typed file's maps and sets as tables by key") {
    NEEDS_LUA();
    folder.Write("assets/shop.json", R"({"stock": {"axe": {"maxDamage": 4}}, "days": [2, 5]})");
    WriteLua(R"(
        local Shop = xg.Struct("game.Shop", { stock = xg.Map("string", Weapon), days = xg.Set("int32") })
        local shop = xg.LoadData("shop.json", Shop)
        assert(shop.stock.axe.maxDamage == 4 and shop.days[5] == true and shop.days[1] == nil)
        function Main:Update() print("all held") end)");
    Open();
    CHECK(Says("all held"));
}

TEST_CASE_FIXTURE(Project, "Lua sees an edit wherever it loaded the file, and keeps its state") {
    NEEDS_LUA();
    folder.Write("assets/rules.json", R"({"jump": {"height": 3}})");
    WriteLua(R"(
        local height = xg.LoadData("rules.json").jump.height
        function Main:Init() self.weapons = xg.LoadData("weapons.csv", Weapon) end
        function Main:Update()
            self.ticks = self.ticks + 1
            print(("%d and %d, %s"):format(height, self.weapons[1].maxDamage, self.ticks > 1 and "later" or "first"))
        end)");
    Open({.watch = true});
    CHECK(Says("3 and 10, first"));
    folder.Write("assets/rules.json", R"({"jump": {"height": 6}})");
    folder.Write("assets/weapons.csv", "name,maxDamage\nSword,11\n");
    CHECK(Says("6 and 11, later"));
    CHECK_FALSE(log.Contains("first"));

    folder.Write("assets/rules.json", "{}"); // sound JSON, on which the script's top level fails
    CHECK(Says("keeping what was loaded"));
    CHECK(Says("6 and 11, later"));
    folder.Write("assets/rules.json", R"({"jump": {"height": 7}})");
    CHECK(Says("7 and 11, later"));
    CHECK(Shown() == "");
}

TEST_CASE_FIXTURE(Project, "a save holds no data, so it shows a patch") {
    NEEDS_LUA();
    folder.Write("assets/late.json", R"({"loot": {"gold": 5}})");
    folder.Write("assets/spares.csv", "name,maxDamage\nClub,2\n");
    folder.Write("assets/weapons.csv", "Name,maxDamage,lore\nSword,10,forged at dawn\nBow,7,\n");
    WriteLua(R"(
        function Main:Init() self.weapons = xg.LoadData("weapons.csv") end
        function Main:Update()
            self.ticks = self.ticks + 1
            if self.ticks == 1 then self.held, self.bag = self.weapons[2], { xg.LoadData("late.json").loot } end
            if self.ticks == 1 then self.spare = xg.LoadData("spares.csv", Weapon)[1] end
            print("spare " .. self.spare.maxDamage)
            print(("tick %d: %d rows, %s %d, gold %d"):format(
                self.ticks, #self.weapons, self.held.Name, self.held.maxDamage, self.bag[1].gold))
        end)");
    Open();
    CHECK(Says("tick 1: 2 rows, Bow 7, gold 5"));
    REQUIRE_OK(engine->SaveGame(folder / "old.save"));
    const Array<uint8_t> whole = UNWRAP(UNWRAP(engine->Snapshots().Capture()).Encode());
    CHECK_FALSE(AsText(whole).Contains("forged at dawn"));

    folder.Write("assets/weapons.csv", "Name,maxDamage\nAxe,1\nSword,10\nBow,8\n");
    folder.Write("assets/late.json", R"({"loot": {"gold": 6}})");
    folder.Write("assets/spares.csv", "name,maxDamage\nStick,1\nClub,3\n");
    Open({.load = StringView(folder / "old.save")});
    CHECK(Says("tick 2: 3 rows, Bow 8, gold 6"));
    CHECK(log.Contains("spare 3"));
}

TEST_CASE_FIXTURE(Project, "check finds bad syntax in any data file, and starts no game that loads none") {
    NEEDS_LUA();
    WriteLua(R"(function Main:Init() while true do end end)", R"("scripting": {"lua": {"instructions": 0}},)");
    CHECK(Check().out == "2 files: 0 errors, 0 warnings\n");
    folder.Write("assets/a/torn.json", "{\n\"a\" 1}");
    folder.Write("assets/torn.csv", "a,b\n1,\"2");
    folder.Write("assets/~$torn.csv", "");
    const test::Run run = Check();
    CHECK_STATUS(run, 1);
    for (const char* text : {"torn.json:2:5: error: ", "torn.csv:2:3: error: this quote", "4 files: 2 errors"})
        CHECK_MESSAGE(run.Said(text), run.out);
    CHECK(Check("assets/torn.csv").Said("1 file: 1 error"));
    CHECK(Check(folder.Write("loose.csv", "a\n1,2")).Said("loose.csv:2:3: error: "));
}

TEST_CASE_FIXTURE(Project, "check and export hold files to the types that the game loads them as") {
    NEEDS_LUA();
    WriteLua(R"(function Main:Init() xg.LoadData("weapons.csv", Weapon) end)",
             R"("data": {"types": [{"files": "levels/*.json", "type": "game.Weapon"}]},)");
    folder.Write("assets/levels/1.json", "{}");
    CHECK(Check().out == "3 files: 0 errors, 0 warnings\n");
    folder.Write("assets/weapons.csv", "name,maxDamage,sped\nSword,ten,\nBow,1.5,\n");
    folder.Write("assets/levels/2.json", R"({"speed": "fast"})");
    const test::Run run = Check();
    CHECK_STATUS(run, 1);
    for (const char* text : {"weapons.csv:2:7: error: maxDamage: expected a whole number", "weapons.csv:3:5: error: ",
                             "weapons.csv:1:16: warning: ", "2.json:1:11: error: speed: ", "3 errors, 1 warning"})
        CHECK_MESSAGE(run.Said(text), run.out);
    CHECK(Check("assets/levels/2.json").Said("1 file: 1 error, 0 warnings"));

    const test::TempDir out;
    const test::Run refused = test::RunXge({"export", folder.Path(), "--out", out / "game"});
    CHECK_STATUS(refused, 1);
    CHECK(refused.Said("2.json:1:11: speed: "));
}

TEST_CASE_FIXTURE(Project, "a replay says that a data file has changed") {
    NEEDS_LUA();
    WriteLua(R"(function Main:Update() self.ticks = xg.LoadData("weapons.csv")[1].maxDamage end)");
    const std::string file = folder / "a.xrec";
    CHECK_STATUS(
        test::RunXge({"run", folder.Path(), "--headless", "--renderer", "none", "--ticks", "3", "--record", file}), 0);
    CHECK_STATUS(test::RunXge({"replay", file, "--verify"}), 0);
    folder.Write("assets/weapons.csv", "name,maxDamage\nSword,11\n");
    const test::Run run = test::RunXge({"replay", file, "--verify"});
    CHECK_STATUS(run, 1);
    CHECK(run.Said("assets/weapons.csv"));
}
