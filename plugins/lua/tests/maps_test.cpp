#include "fixture.h"

#include <xg/reflect/map.h>

using namespace xg;

namespace {

const std::string kMapTypes = R"(
    local Team = xg.Enum("Team", { "Red", "Blue" })
    local Cell = xg.Struct("Cell", { x = 0, y = 0 })
    local Item = xg.Struct("Item", { count = 0, name = "" })
    local Bag = xg.Component("Bag", { items = xg.Map("string", Item), seen = xg.Set("int32") })
    local Note = xg.Message("Note", {
        stock = xg.Map("string", "int32", { gold = 5, ash = 1 }),
        items = xg.Map("string", Item),
        teams = xg.Field { type = "map<Team, set<string>>" },
        signs = xg.Map(Cell, "string"),
        floors = xg.Set("uint8", { 3, 1 }),
        names = { "" },
    })
    local function Keys(map)
        local keys = {}
        for key in pairs(map) do keys[#keys + 1] = tostring(key) end
        return table.concat(keys, " ")
    end
)";

} // namespace

TEST_CASE("a map and a set work as Lua's tables do") {
    RunLua(kMapTypes, R"(
        local note = Note()
        local stock = note.stock
        assert(Keys(stock) == "ash gold" and stock.gold == 5 and stock.Copy == nil and stock[nil] == nil)
        stock.iron, stock.gold = 2, stock.gold + 1
        stock.ash, stock.none = nil, nil
        assert(Keys(stock) == "iron gold" and #stock == 2 and next(stock) == "iron" and next(stock, "gold") == nil)
        local copy = xg.Copy(stock)
        for key in pairs(stock) do stock[key] = nil end
        assert(next(stock) == nil and copy.gold == 6)

        assert(Keys(note.floors) == "3 1")
        note.floors = { [7] = true, [2] = true, [5] = false }
        note.floors[9], note.floors[2] = true, true
        assert(Keys(note.floors) == "2 7 9" and note.floors[7] == true and note.floors[-1] == nil)
        note.floors[2] = false
        assert(Keys(note.floors) == "9 7")

        note.teams.Blue = { "b", "a", "b" }
        note.teams.Blue.c = true
        assert(Keys(note.teams.Blue) == "b a c" and note.teams.Red == nil)
        note.signs[{ x = 1, y = 2 }] = "exit"
        assert(note.signs[Cell { x = 1, y = 2 }] == "exit" and note.signs[{ x = 2 }] == nil and next(note.signs).y == 2)

        local bag = xg.entities:Get(xg.entities:Create(Bag), Bag)
        note.items.z, bag.seen = { count = 1 }, note.floors
        note.items.a = { name = "axe" }
        bag.items = note.items
        assert(Keys(bag.items) == "z a" and bag.items.a.name == "axe" and Keys(bag.seen) == "9 7")

        fails("expected string, got 5", function() return stock[5] end)
        fails("cannot be nil", function() stock[nil] = 1 end)
        fails('the value for "a": expected int32', function() stock.a = "b" end)
        fails("expected uint8, got 300", function() note.floors[300] = true end)
        fails("a set takes true, false or nil", function() note.floors[1] = 1 end)
        fails('no value "Green"', function() return note.teams.Green end)
        fails("expected string[], got map<string, int32>", function() note.names = stock end)
        fails("expected set<uint8>, got map<string, int32>", function() note.floors = stock end)
        fails("use pairs", function() next(stock, "gone") end)
        fails("use ipairs", function() pairs(note.names) end)
        assert(#stock == 0)
    )");
}

TEST_CASE("a value that a script holds follows its entry, and outlives it") {
    RunLua(kMapTypes, R"(
        for _, owner in ipairs { Note(), xg.entities:Get(xg.entities:Create(Bag), Bag) } do
            owner.items = { a = { count = 1 }, b = { count = 2 }, c = { count = 3 } }
            local items = owner.items
            local a, c = items.a, items.c
            items.a = nil
            c.count, a.count = 30, 10
            assert(items.c.count == 30 and items.b.count == 2 and a.count == 10)
            items.b, items.c = items.c, items.b
            c.count = 31
            assert(items.b.count == 31 and items.c.count == 2)

            local before = xg.Copy(items)
            for _, item in pairs(items) do item.count = 0 end
            assert(before.b.count == 31 and items.b.count == 0)
        end
    )");
}

TEST_CASE("random play agrees with a plain table, and a loaded game goes on in the same order") {
    Project project(R"(
        local Bag = xg.Component("Bag", { items = xg.Map("string", "xg.Vec2") })
        local Main = xg.Module("Main", {
            items = xg.Map("string", "xg.Vec2"), bag = xg.Field { type = "entity" }, trail = 0 })
        function Main:Update()
            self.bag = self.bag or xg.entities:Create(Bag)
            local pooled, model, count = xg.entities:Get(self.bag, Bag).items, {}, 0
            for key, value in pairs(self.items) do model[key] = value.x end
            for step = 1, 60 do
                local key, action = "k" .. math.random(80), math.random(3)
                for _, items in ipairs { self.items, pooled } do
                    assert((items[key] and items[key].x) == model[key])
                    if action == 1 then items[key] = nil end
                    if action == 2 then items[key] = { step, 0 } end
                    if action == 3 and model[key] then items[key].x = step end
                end
                model[key] = (action == 2 or action == 3 and model[key]) and step or nil
            end
            local other
            for key, value in pairs(self.items) do
                other, count = next(pooled, other), count + 1
                assert(other == key and model[key] == value.x and pooled[key] == value)
                self.trail = (self.trail * 31 + tonumber(key:sub(2))) % 1000003
            end
            for _ in pairs(model) do count = count - 1 end
            assert(count == 0 and #pooled == #self.items)
        end)");
    project.Play(20);
    const std::string save = project.folder / "game.save";
    REQUIRE_OK(project.engine->SaveGame(save));
    project.Play(20);
    const uint64_t hash = UNWRAP(project.engine->StateHash());
    CHECK(project.Field<Map<String, Vec2>>("items").size() > 20);

    REQUIRE_OK(project.engine->LoadGame(save));
    project.Play(20);
    CHECK(UNWRAP(project.engine->StateHash()) == hash);
}

TEST_CASE("filling and emptying 50,000 keys takes linear time") {
    RunLua(kMapTypes, R"(
        local bag, note = xg.entities:Get(xg.entities:Create(Bag), Bag), Note()
        for key = 1, 50000 do bag.seen[key], note.stock["k" .. key] = true, key end
        for key = 1, 50000 do
            assert(bag.seen[key] and note.stock["k" .. key] == key)
            bag.seen[key], note.stock["k" .. key] = nil, nil
        end
        assert(#bag.seen == 0 and #note.stock == 2)
    )");
}

TEST_CASE("each instance of a prefab has its own entities as keys, and a scene may not repeat one") {
    Project project(R"(
        local Grudges = xg.Component("Grudges", { against = xg.Map("entity", "int32"), loot = xg.Map("string", "int32") })
        local query, Main = xg.entities:Query(Grudges), xg.Module("Main")
        function Main:Update()
            query:Each(function(grudges, entity)
                assert(grudges.against[entity] == 1 and #grudges.against == 2)
                print("gold " .. tostring(grudges.loot.gold) .. ", ash " .. tostring(grudges.loot.ash))
            end)
        end)",
                    "{}", R"("startScene": "level.scene.json", )");
    const auto writePrefab = [&](const std::string& second) {
        project.folder.Write("orc.scene.json", R"({"version": 1, "entities": [{"id": "orc", "components": {"Grudges":
            {"loot": {"gold": 3}, "against": [{"key": "orc", "value": 1}, {"key": ")" +
                                                   second + R"("}]}}}, {"id": "pet", "parent": "orc"}]})");
    };
    project.folder.Write("level.scene.json", R"({"version": 1, "entities": [{"id": "a", "prefab": "orc.scene.json"},
        {"id": "b", "prefab": "orc.scene.json", "components": {"Grudges": {"loot": {"ash": 1}}}}]})");
    writePrefab("orc");
    CHECK_ERROR(project.Open(), Code::InvalidData, R"(against[1].key: duplicate key "orc")");
    writePrefab("pet");
    project.Play();
    CHECK_LOGGED(project, "gold 3, ash nil");
    CHECK_LOGGED(project, "gold nil, ash 1");
}

TEST_CASE("a map that cannot be declared says why") {
    for (const auto& [field, message] :
         {std::pair(R"(xg.Map("float", "bool"))", "Bag.items: float cannot be a key"),
          std::pair(R"(xg.Field { type = "map<string>" })", "expected map<KEY, VALUE> or set<KEY>"),
          std::pair(R"(xg.Set("int32", { 1 }))", "the maps and sets of a component start empty")}) {
        Project project(std::string(R"(xg.Module("Main") xg.Component("Bag", { items = )") + field + " })");
        const Result<> opened = project.Open();
        CHECK_MESSAGE(opened.Message().Contains(message), opened.Message());
    }
}
