// The text and arrays of components: they are values, and changing one costs about as much as the change.
#include "fixture.h"

using namespace xg;

namespace {

const std::string kPoolTypes = R"(
    local entities = xg.entities
    local Cell = xg.Struct("Cell", { kind = 0, name = "" })
    local Map = xg.Component("Map", { tiles = { 0 }, rows = { { 0 } }, cells = { Cell }, log = "" })
    local function Filled(count, value)
        local all = {}
        for at = 1, count do all[at] = value end
        return all
    end)";

/// What the pools hold when the code has run, before any sweep.
uint64_t BytesAfter(const std::string& code) {
    Project project(kPoolTypes + R"(
        local Main = xg.Module("Main")
        function Main:Init()
            local map, count = entities:Get(entities:Create(Map), Map), 128 * 128
            )" + code +
                    " end");
    REQUIRE_OK(project.Open());
    REQUIRE_MESSAGE(project.engine->Scripts().ErrorCount() == 0, project.Log());
    const uint64_t bytes = project.engine->Scripts().GetSystem<ecs::World>(ScriptId::Root)->Get<Pools>().Usage().bytes;
    REQUIRE(bytes >= 128 * 128);
    return bytes;
}

} // namespace

TEST_CASE("writing every item of a list, many times over, takes a few times the list's size") {
    CHECK(BytesAfter(R"(
        map.tiles = Filled(count, 0)
        for pass = 1, 5 do for at = 1, count do map.tiles[at] = pass end end
        assert(map.tiles[1] == 5 and map.tiles[count] == 5))") < 4 * (64 << 10));
}

TEST_CASE("any change to a list or a text takes memory in proportion to the change") {
    for (const char* code :
         {"map.tiles = Filled(count, 0) for at = 1, count do map.tiles[at] = entities:Count() end",
          "map.rows = Filled(128, Filled(128, 0)) for x = 1, 128 do for y = 1, 128 do map.rows[y][x] = x end end",
          "map.cells = Filled(count, {}) for _, cell in ipairs(map.cells) do cell.name = 'wall' end",
          "for at = 1, count do table.insert(map.tiles, at) table.insert(map.tiles, at) table.remove(map.tiles) end",
          "map.tiles = Filled(count, 0) while table.remove(map.tiles, 1) do entities:Count() end",
          "for _ = 1, count do map.log = map.log .. 'x' end assert(#map.log == count)",
          R"(local other = entities:Resource(Map)
             for _ = 1, count do map.log, other.log = "x" .. map.log, "x" .. other.log end
             assert(map.log == ("x"):rep(count) and other.log == map.log))"}) {
        CAPTURE(code);
        CHECK(BytesAfter(code) < 128 * 128 * 128);
    }
}

TEST_CASE("copies keep their values while the original changes, through sweeps") {
    Project project(kPoolTypes + R"(
        local Main, random, maps, models = xg.Module("Main"), math.random, {}, {}
        local function Clone(model)
            return { tiles = { table.unpack(model.tiles) }, log = model.log, row = { table.unpack(model.row) } }
        end
        function Main:Init()
            for at = 1, 4 do
                models[at] = { tiles = Filled(100, 0), log = ("a"):rep(400), row = Filled(100, 0) }
                maps[at] = entities:Create(Map { tiles = models[at].tiles, log = models[at].log, rows = { models[at].row } })
            end
        end
        function Main:Update()
            for step = 1, 30 do
                local a, b, action = random(4), random(4), random(7)
                local map, other, model = entities:Get(maps[a], Map), entities:Get(maps[b], Map), models[a]
                if action == 1 then
                    entities:Add(maps[a], other)
                    models[a] = Clone(models[b])
                end
                for _ = 1, action > 1 and random(40) or 0 do
                    local at, value = random(#model.tiles), random(1000)
                    if action == 2 then
                        map.tiles[at], model.tiles[at] = value, value
                    elseif action == 3 then
                        map.rows[1][at % 100 + 1], model.row[at % 100 + 1] = value, value
                    elseif action == 4 and #model.tiles > 80 then
                        assert(table.remove(map.tiles, at) == table.remove(model.tiles, at))
                    elseif action == 5 then
                        table.insert(map.tiles, at, value) table.insert(model.tiles, at, value)
                    elseif action == 6 then
                        model.log = model.log:sub(1, at) .. value % 3 .. model.log:sub(at + step % 3)
                        map.log = model.log
                    elseif action == 7 and a ~= b then
                        other.tiles, models[b].tiles = map.tiles, Clone(model).tiles
                        map.tiles[at], model.tiles[at] = value, value
                    end
                end
            end
            for at, model in ipairs(models) do
                local map = entities:Get(maps[at], Map)
                assert(table.concat(map.tiles, " ") == table.concat(model.tiles, " ") and map.log == model.log)
                assert(table.concat(map.rows[1], " ") == table.concat(model.row, " "))
            end
        end)");
    project.Play(60);
}

TEST_CASE("filling the pools is an error of the script") {
    Project project(kPoolTypes + R"(
        local Main = xg.Module("Main")
        function Main:Update()
            for at = 1, 1000 do entities:Create(Map { log = (at .. " "):rep(20000) }) end
        end)",
                    R"({"megabytes": 2})");
    project.Tick();
    CHECK_LOGGED(project, "the text and arrays of components need more than 8 megabytes");
}
