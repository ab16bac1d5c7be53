// What is on `self` when a patch moves it to or from a field, or moves the files that it refers to.
#include "fixture.h"

#include <xg/runtime/patching.h>
#include <xg/runtime/reload.h>

#include <filesystem>

using namespace xg;

namespace {

/// `play` runs in the first tick only, and `result` gives the text of the field of that name in every one.
std::string Game(const std::string& top, const std::string& fields, const std::string& init, const std::string& play,
                 const std::string& result) {
    return top + "\nlocal Main = xg.Module('Main', { tick = 0, result = '', " + fields + " })\nfunction Main:Init() " +
           init + " end\nfunction Main:Update() self.tick = self.tick + 1\n" + "if self.tick == 1 then " + play +
           " end\nself.result = table.concat({ " + result + " }, ' ') end";
}

std::string SaveOf(const Project& project) { return project.folder / "mid.save"; }
std::string NextResult(Project& project) {
    project.Play();
    return project.Field<String>("result").c_str();
}
void PlayAndSave(Project& project) {
    project.Play(2);
    REQUIRE_OK(project.engine->SaveGame(SaveOf(project)));
}
void LoadInNewGame(Project& project) {
    project.engine.reset();
    REQUIRE_OK(project.Open());
    REQUIRE_OK(project.engine->LoadGame(SaveOf(project)));
}
size_t LeftOut(const Project& project) { return LastLoad(project.engine->Id()).leftOut.size(); }

void Configure(Project& project, const std::string& keys, const std::string& fields = "{}") {
    project.folder.Write("project.json", "{" + keys + R"("hosts": ["lua"], "modules": [{"type": "native::Parent",
        "name": "parent", "children": [{"type": "Main", "name": "main", "fields": )" +
                                             fields + "}]}]}");
}

/// By a load, and by a reload.
void CheckPatch(const std::string& before, const std::string& after, const std::string& result,
                const std::vector<std::string>& leftOut = {}) {
    for (const bool reloads : {false, true}) {
        CAPTURE(reloads);
        Project project(before);
        PlayAndSave(project);
        project.Write(after);
        if (reloads) {
            REQUIRE_OK(project.engine->Reload("lua"));
        } else {
            LoadInNewGame(project);
            CHECK_MESSAGE(LeftOut(project) == leftOut.size(), project.Log());
        }
        CHECK(NextResult(project) == result);
        for (const std::string& line : leftOut) CHECK_LOGGED(project, line);
        if (leftOut.empty()) CHECK_MESSAGE(!project.Logged("left out"), project.Log());
    }
}

} // namespace

TEST_CASE("a key that a patch declares as a field goes to the field, or is listed") {
    CheckPatch(
        Game("local Box = xg.System('Box')", "",
             "self.gold, self.lives, self.bag, self.old = 0, 3, {}, 0 self.box = self:RegisterSystem(Box)",
             "self.gold, self.bag.rope, self.old, self.box.n, self.odd, self.mixed = 77, 2, 8, 4, 'x', { 1, a = 2 }",
             ""),
        Game("local Box = xg.System('Box', { n = 0 })",
             "gold = 0, lives = 5, bag = xg.Map('string', 'int32'), new = xg.Field { 0, formerly = 'old' }, "
             "odd = 6, mixed = { 7, 7 }",
             "self.box = self:RegisterSystem(Box)", "",
             "self.gold, self.lives, self.bag.rope, self.new, self.old or '-', self.box.n, self.odd, #self.mixed"),
        "77 5 2 8 - 4 6 2",
        {"self.odd of the module /parent/main, which is now a field: expected int32, got string",
         "self.mixed of the module /parent/main, which is now a field: it has keys that int32[] cannot hold"});
}

TEST_CASE("a key that was used beside a field of that former name stays a key") {
    const std::string game =
        Game("", "new = xg.Field { 1, formerly = 'old' }", "", "self.old = 8", "self.new, self.old");
    CheckPatch(game, game + " local patched = 1", "1 8");
}

TEST_CASE("a field that a patch makes a key keeps what play gave it, or is listed") {
    CheckPatch(
        Game("local Box = xg.System('Box', { n = 0 })",
             "gold = 0, lives = 3, speed = 1.0, bag = xg.Map('int32', 'string'), seen = xg.Set('entity'), "
             "way = { xg.Vec2() }, at = xg.Vec3(), odd = 0",
             "self.box = self:RegisterSystem(Box)",
             "self.gold, self.speed, self.bag[5], self.way[1].y, self.at.z, self.odd, self.box.n = 77, 2, 'rope', 3, "
             "4, 1, 9 "
             "self.seen[xg.entities:Create(xg.Transform)] = true",
             ""),
        Game("local Box = xg.System('Box')", "",
             "local bag = {} self.gold, self.lives, self.speed, self.bag, self.seen, self.way = 0, 5, 1.0, bag, {}, {} "
             "self.at, self.odd, self.box = xg.Vec3(), 'x', self:RegisterSystem(Box) self.box.n = 0 "
             "self.first = function() return bag[5] end",
             "",
             "self.gold, self.lives, self.speed, self.first(), self.way[1].y, self.at.z, self.odd, self.box.n, "
             "tostring(xg.entities:IsAlive((next(self.seen))))"),
        "77 5 2.0 rope 3.0 4.0 x 9 true", {"the field odd of /parent/main, which was 1"});
}

TEST_CASE("a migration sees the keys that are gone") {
    Project project(Game("local Child = xg.Module('Child') function Child:Init() self.n = math.random(1) end", "",
                         "self.rate, self.bag = 2, {} self:AddChild(Child)", "self.bag = { a = { 1, 'b' } }", ""));
    PlayAndSave(project);
    Configure(project, R"("saveVersion": 1,)");
    project.Write(
        Game("", "bag = 0", R"(self:On(xg.SaveMigration, function(_, migration)
        self.gone = {}
        for _, gone in ipairs(migration.goneFields) do self.gone[gone.module .. "." .. gone.name] = gone.json end
    end))",
             "", "self.gone['/parent/main.rate'], self.gone['/parent/main.bag'], self.gone['/parent/main/Child.n']"));
    LoadInNewGame(project);
    CHECK(NextResult(project) == R"(2 {"a":[1,"b"]} 1)");
}

TEST_CASE("a reload leaves out what cannot be stored, and says where it was") {
    const std::string init = "self.on = function() return 'init' end";
    Project project(Game("", "", init, "self.on, self.list = function() end, { 1, function() end, 3 }", ""));
    project.Play(2);
    CHECK_ERROR(project.engine->SaveGame(SaveOf(project)), Code::Unsupported, "cannot be saved");
    project.Write(Game("", "", init, "", "self.tick, self.on(), #self.list"));
    REQUIRE_OK(project.engine->Reload("lua"));
    CHECK(NextResult(project) == "3 init 2");
    CHECK_LOGGED(project, "left out: self.on of the module /parent/main is a function (scripts/main.lua:5)");
    CHECK_LOGGED(project, "left out: self.list[2] of the module /parent/main is a function");
    REQUIRE_OK(project.engine->SaveGame(SaveOf(project)));
}

TEST_CASE("a key that Init derives from its fields follows a patch, and only a patch") {
    const auto game = [](const std::string& speed) {
        return Game("local kinds = { { 'a' }, { 'b' } }", "level = 1, speed = " + speed,
                    "self.gear = {} self.run, self.fuel, self.kind = self.speed * 2, self.speed, kinds[self.level] "
                    "self.gear.top = self.speed self.roll = self.speed + math.random(1)",
                    "self.level, self.fuel = 2, 0", "self.run, self.gear.top, self.fuel, self.roll, self.kind[1]");
    };
    CheckPatch(game("2"), game("5"), "10 5 0 3 b");

    Project project(game("2"));
    PlayAndSave(project);
    project.Play();
    const uint64_t hash = UNWRAP(project.engine->StateHash());
    LoadInNewGame(project);
    REQUIRE_OK(project.engine->Reload("lua"));
    CHECK(NextResult(project) == "4 2 0 3 a");
    CHECK(UNWRAP(project.engine->StateHash()) == hash);

    PlayAndSave(project);
    Configure(project, "", R"({"speed": 7})");
    LoadInNewGame(project);
    CHECK(NextResult(project) == "14 7 0 3 b");
}

TEST_CASE("references to rows follow a renamed data file, and a renamed type") {
    const auto game = [](const std::string& file, const std::string& type) {
        return Game("local rows, typed = xg.LoadData('" + file + "'), xg.LoadData('" + file + "', " + type + ")", "",
                    "", "self.row, self.typed = rows[2], typed[2]",
                    "tostring(self.row == rows[2]), tostring(self.typed == typed[2])");
    };
    const std::string rows = "id,hp\na,1\nb,2\n", renamed = "xg.Struct('X', { id = '', hp = 0 }, { formerly = 'W' })";
    Project project(game("a.csv", "xg.Struct('W', { id = '', hp = 0 })"));
    project.folder.Write("assets/a.csv", rows);
    PlayAndSave(project);
    project.Write(game("a.csv", renamed));
    LoadInNewGame(project);
    CHECK(NextResult(project) == "true true");

    project.folder.Write("assets/new/b.csv", rows);
    project.Write(game("new/b.csv", renamed));
    Configure(project, R"("renamedFiles": [{"from": "a.csv", "to": "new/b.csv"}],)");
    LoadInNewGame(project);
    CHECK(NextResult(project) == "true true");
    CHECK(LeftOut(project) == 0);
}

TEST_CASE("references into a script follow its rename") {
    const std::string library = R"(
        local Library, hidden = {}, { 7 }
        function Library.Hidden() return hidden end
        function Library.Listen(list) list[1] = function() return 8 end end
        return Library)";
    const auto game = [](const std::string& name) {
        return Game("local function Get() return require('" + name + R"(') end
            local Bus, Child = xg.System("Bus"), xg.Module("Child")
            function Child:Init() Get().Listen(self:Require(Bus).all) end)",
                    "", "self:RegisterSystem(Bus).all = {} self:AddChild(Child)",
                    "self.all, self.hidden, self.call = Get(), Get().Hidden(), self:Require(Bus).all[1]",
                    "self.all.Hidden()[1], self.hidden[1], self.call()");
    };
    Project project(game("old.tools"));
    project.folder.Write("scripts/old/tools.lua", library);
    PlayAndSave(project);
    std::filesystem::remove_all(project.folder / "scripts/old");
    project.folder.Write("scripts/new/kit.lua", library);
    project.Write(game("new.kit"));
    Configure(project, R"("renamedFiles": [{"from": "scripts/old", "to": "scripts/new"},
        {"from": "scripts/new/tools.lua", "to": "scripts/new/kit.lua"}],)");
    LoadInNewGame(project);
    CHECK(NextResult(project) == "7 7 8");
    CHECK_MESSAGE(LeftOut(project) == 0, project.Log());
}

TEST_CASE("a metatable is found in another script, or else comes from Init") {
    const auto maker = [](const std::string& name) {
        return "local " + name + " = { kind = 'class' } " + name + ".__index = " + name +
               " function New() return setmetatable({}, " + name + ") end ";
    };
    const auto game = [](const std::string& top) {
        return Game(top, "", "self.early = New()", "self.early.n, self.late = 1, New()",
                    "self.early.n, self.early.kind, self.late.kind or '-'");
    };
    CheckPatch(game(maker("Old")), game(maker("Renamed")), "1 class -",
               {"scripts/main.lua:Old, which no longer exists"});

    Project project(game(maker("Old")));
    PlayAndSave(project);
    project.Write(game(""));
    project.folder.Write("scripts/classes.lua", maker("Old"));
    LoadInNewGame(project);
    CHECK(NextResult(project) == "1 class class");
    CHECK(LeftOut(project) == 0);

    project.folder.Write("scripts/another.lua", "local Old = { kind = 'wrong' } return function() return Old end");
    LoadInNewGame(project);
    CHECK(NextResult(project) == "1 class -");
}

TEST_CASE("a load in a new game cancels a coroutine") {
    Project project(Game("local function Fuse(self) while true do self.n = self.n + 1 coroutine.yield(1) end end",
                         "n = 0", "", "self.fuse, self.step = coroutine.create(Fuse), coroutine.wrap(Fuse)",
                         "coroutine.status(self.fuse), tostring((coroutine.resume(self.fuse, self))), "
                         "select('#', self.step(self)), self.n"));
    PlayAndSave(project);
    CHECK(NextResult(project) == "suspended true 1 6");
    LoadInNewGame(project);
    CHECK(NextResult(project) == "dead true 0 4");
}
