#include "fixture.h"

#include <xg/platform/file.h>
#include <xg/runtime/script_host.h>

using namespace xg;

namespace {

/// Main runs the code in its Update, and a second module counts ticks beside it.
std::string WithBystander(const std::string& update) {
    return R"(local Main = xg.Module("Main")
        local function Misbehave(self) )" +
           update + R"( end
        function Main:Update() Misbehave(self) end
        local Bystander = xg.Module("Bystander", { ticks = 0 })
        function Bystander:Update() self.ticks = self.ticks + #string.rep("x", 1000) // 1000 end)";
}

void CheckStopped(const std::string& update, const std::string& settings, const std::string& cause, bool hasPlace) {
    CAPTURE(update);
    Project project(WithBystander(update), settings);
    REQUIRE_OK(project.Open());
    const ScriptId bystander = UNWRAP(project.engine->Scripts().Add({.typeName = "Bystander"}));
    project.Tick(3);
    CHECK_LOGGED(project, cause);
    if (hasPlace) CHECK_LOGGED(project, "\n\tscripts/main.lua:2: in ");
    CHECK(project.engine->Scripts().ErrorCount() == 1);
    CHECK(!project.engine->Scripts().IsEnabled(project.Main()));
    CHECK(project.Field<int32_t>("ticks", bystander) == 3);
}

} // namespace

TEST_CASE("an endless loop is stopped with a traceback, however it tries to go on") {
    for (const char* loop :
         {"while true do end", "while true do pcall(function() while true do end end) end",
          "local function Spin() while true do end end xpcall(Spin, Spin) Spin()",
          "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
          "local guard <close> = setmetatable({}, { __close = function() while true do end end }) while true do end",
          "xg.entities:Create(xg.Transform) xg.entities:Query(xg.Transform):Each(function() while true do end end)"})
        CheckStopped(loop, R"({"instructions": 100000})", "stopped after the budget of 100000 instructions", true);
    CheckStopped("local function Spin() while true do end end "
                 "coroutine.wrap(function() local guard <close> = setmetatable({}, { __close = Spin }) Spin() end)()",
                 R"({"instructions": 100000})", "stopped after the budget", true);
}

TEST_CASE("the budget is for each call, and a script that never finishes loading is refused") {
    Project busy(WithBystander("for _ = 1, 60000 do end"), R"({"instructions": 100000})");
    busy.Play(10);
    Project endless("\nwhile true do end", R"({"instructions": 100000})");
    CHECK_FALSE(endless.Open());
    CHECK(endless.Open().Message().Contains("scripts/main.lua:2: stopped after"));
}

TEST_CASE("memory is limited, with or without a budget of instructions, and comes back") {
    for (const char* settings : {R"({"megabytes": 2})", R"({"megabytes": 2, "instructions": 0})"}) {
        const char* cause = "more than their budget of 2 megabytes";
        CheckStopped("local t = {} while true do t[#t + 1] = {} end", settings, cause, true);
        CheckStopped("local s = 'x' while true do pcall(function() s = s .. s end) end", settings, cause, true);
        CheckStopped("local t = {} while true do t[#t + 1] = xg.Vec3(1, 2, 3) end", settings, cause, true);
        CheckStopped("local s = string.rep('x', 1 << 30)", settings, cause, false);
        RunLua("", "for _ = 1, 200 do local garbage = string.rep('x', 100000) end", settings);
    }
}

TEST_CASE("errors of any kind disable only their module") {
    CheckStopped("error({})", "{}", "table: ", true);
    CheckStopped("local function Deep() return 1 + Deep() end Deep()", "{}", "stack overflow", true);
    CheckStopped("coroutine.yield()", "{}", "yield", true);
    CheckStopped("score = 1", "{}", "scripts/main.lua:2: score would be a new global", true);
    CheckStopped("self[1] = 1", "{}", "a key of Main is a string, not 1", true);
}

TEST_CASE("files, processes and native code are out of reach unless the project is trusted") {
    RunLua("", R"(
        for name in ("io os debug package dofile loadfile load collectgarbage"):gmatch("%S+") do
            assert(not _G[name], name)
        end
        assert(not string.dump and not ("").dump)
        fails("there is no script", function() require("os") end)
        fails("there is no script", function() require("../project") end)
        fails("finalizers", function() setmetatable({}, { __gc = print }) end)
        assert(type(getmetatable(self)) == "string" and type(getmetatable(xg.Vec2)) == "string"))");
    RunLua("", R"(
        assert(io.stdout and os.time() and debug.traceback and load("return 1")() == 1 and require("os") == os)
        fails("expected a type, got userdata", function() xg.entities:Create(io.stdout) end))",
           R"({"trusted": true})");
}

TEST_CASE("the engine's methods do not lead to files either") {
    const test::TempDir outside;
    const std::string scene = outside.Write("a.scene.json", R"({"version": 1, "entities": []})");
    RunLua("local file, scene = [[" + outside / "stolen" + "]], [[" + scene + "]]", R"(
        local engine, scenes = self:Require(xg.Engine), self:Require(xg.Scenes)
        fails("not trusted", function() engine:SaveGame(file) end)
        fails("not trusted", function() engine:LoadGame(file) end)
        fails("not trusted", function() engine:SaveGame(engine:SavePath() .. "/../../other") end)
        fails("not trusted", function() scenes:Save({}, file) end)
        fails("not trusted", function() scenes:Save({}) end)
        fails("outside the project", function() scenes:Load(scene) end)
        fails("outside the project", function() scenes:Spawn("scenes/../../a.scene.json") end)
        fails("outside the project", function() xg.UiImage { texture = "../../a.png" } end))");
    CHECK(!IsFile(outside / "stolen"));
}

TEST_CASE("tables are walked in one order, whatever their history") {
    RunLua("", R"(
        local objects = { {}, {}, {} }
        local order = { -math.huge, -3, 0.5, 1, 2, 1 << 53, (1 << 53) + 1, "", "A", "a", "ab", "b", false, true,
                        table.unpack(objects) }
        for _ = 1, 200 do
            local map, expected = {}, {}
            for _ = 1, math.random(0, 40) do
                map[order[math.random(#order)]] = math.random(3) > 1 or nil
                local passing = "key" .. math.random(1000)
                map[passing] = true
                map[passing] = nil
            end
            for _, key in ipairs(order) do if map[key] then expected[#expected + 1] = key end end
            local at = 0
            for key in pairs(map) do at = at + 1 assert(key == expected[at]) end
            assert(at == #expected)
            for key in next, map do map[key], at = nil, at - 1 assert(key == expected[#expected - at]) end
            assert(at == 0 and next(map) == nil)
        end
        fails("same order in every run", function() pairs { [print] = 1 } end)
        local custom = setmetatable({}, { __pairs = function() return ipairs { 7 } end })
        for _, value in pairs(custom) do assert(value == 7) end)");
}

TEST_CASE("next agrees with pairs on a large table, in nested walks and between changes") {
    RunLua("", R"(
        local set = {}
        local function Keys()
            local keys = {}
            for key in pairs(set) do keys[#keys + 1] = key end
            return keys
        end
        for _ = 1, 40 do
            for _ = 1, math.random(60) do set[math.random(2) == 1 and math.random(99) or "k" .. math.random(99)] = 0 end
            local keys, at, stop = Keys(), 0, math.random(150)
            for key in next, set do
                repeat at = at + 1 until set[keys[at]]
                assert(key == keys[at])
                if math.random(4) == 1 then set[keys[math.random(#keys)]] = nil end
                if math.random(20) == 1 then
                    local inner = {}
                    for other in next, set do inner[#inner + 1] = other end
                    assert(table.concat(inner, " ") == table.concat(Keys(), " "))
                end
                if at >= stop then break end
            end
            for later = at + 1, at < stop and #keys or 0 do assert(not set[keys[later]]) end
        end
        -- Searching the table at each step would take minutes.
        local large, count = {}, 0
        for key = 1, 100000 do large["k" .. key] = true end
        for _ in next, large do count = count + 1 end
        assert(count == 100000))");
}

TEST_CASE("sorting is stable") {
    RunLua("", R"(
        for count = 0, 300, 13 do
            local list = {}
            for at = 1, count do list[at] = { key = math.random(5), at = at } end
            table.sort(list, function(a, b) return a.key < b.key end)
            assert(#list == count)
            for at = 2, count do
                local a, b = list[at - 1], list[at]
                assert(a.key < b.key or (a.key == b.key and a.at < b.at))
            end
        end)");
}

TEST_CASE("random numbers in Draw leave the game alone") {
    Project project("local Main = xg.Module('Main') function Main:Draw() print('drew ' .. math.random(1, 1)) end");
    project.Play();
    const uint64_t before = UNWRAP(project.engine->StateHash());
    REQUIRE_OK(project.engine->Scripts().Draw(1));
    CHECK_LOGGED(project, "drew 1");
    CHECK(UNWRAP(project.engine->StateHash()) == before);
}

TEST_CASE("no argument makes a method of the engine crash") {
    std::string methods = "local methods = {";
    UNWRAP(PluginCatalog::Open()).ForEachSystem([&](const TypeDesc* system) {
        for (const MethodDesc& method : system->methods)
            methods += Format("{{ '{}', '{}', {}, {} }},", system->name, method.name, method.parameters.size(),
                              method.isStatic)
                           .c_str();
    });
    RunLua(methods + "}", R"(
        local entity, actor = xg.entities:Create(xg.Transform), self:Require(xg.ActorRegistry):Create()
        local junk = { 0, -1, 200, 1 << 40, 0 / 0, entity, actor, "", "x", true, {}, { 0 / 0, math.huge },
                       xg.Vec3(), self, print }
        local accepted = 0
        for _, method in ipairs(methods) do
            local typeName, name, count, isStatic = table.unpack(method)
            local system = isStatic and xg.Type(typeName) or self:GetSystem(typeName)
            pcall(xg.Type(typeName)) pcall(function() return tostring(system), system:Copy() end)
            for _ = 1, system and 60 or 0 do
                local arguments = { not isStatic and system or nil }
                for _ = 1, count do arguments[#arguments + 1] = junk[math.random(#junk)] end
                if pcall(system[name], table.unpack(arguments)) then accepted = accepted + 1 end
            end
        end
        assert(accepted > 1000))");
}

TEST_CASE("scripts are read as editors save them, and every broken one is named") {
    Project project("\xef\xbb\xbf-- caf\xe9\r\nassert(require('things.cube') == 27)\r\nxg.Module('Main')\r\n");
    project.folder.Write("scripts/things/cube.lua", "-- it's\rreturn 3 ^ 3");
    project.folder.Write("scripts/.#main.lua", "an editor's lock");
    REQUIRE_OK(project.Open());

    project.folder.Write("scripts/a.lua", "\n\nlocal = 1");
    project.folder.Write("scripts/b.lua", "\x1bLuaT");
    project.folder.Write("scripts/c.lua", std::string("\xff\xfex\0", 4));
    const Result<> opened = project.Open();
    for (const char* text : {"scripts/a.lua:3: ", "scripts/b.lua:1: compiled", "scripts/c.lua:1: the file is UTF-16"})
        CHECK_MESSAGE(opened.Message().Contains(text), opened.Message());
}
