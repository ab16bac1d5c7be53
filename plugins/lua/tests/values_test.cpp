// Structs, arrays, entities and queries, as a script sees them.
#include "fixture.h"

namespace {

const std::string kTypes = R"(
    local entities, Vec3 = xg.entities, xg.Vec3
    local Mood = xg.Enum("game.Mood", { "Calm", "Angry" })
    local Stop = xg.Struct("game.Stop", { at = xg.Vec2(1, 2), name = "" })
    local Unit = xg.Component("game.Unit", {
        speed = 2.5, count = 3, mood = xg.Field { "Angry", type = Mood }, small = xg.Field { type = "uint8" },
        target = xg.Field { type = "entity" }, place = Vec3(0, 1, 0), route = xg.Field { type = "game.Stop[]" },
        aNameThatIsTooLongForLuaToInternAsAShortString = 1.0,
    })
    local Frozen = xg.Component("game.Frozen")
    local Note = xg.Message("game.Note", { lines = { "a", "b" }, stops = xg.Field { type = "game.Stop[]" } })
    local Health = xg.Type("native.Health"))";

} // namespace

TEST_CASE("fields have defaults and types, and a wrong value changes nothing") {
    RunLua(kTypes, R"(
        local unit = Unit { speed = 4, place = { 1, 2, 3 } }
        assert(unit.speed == 4 and unit.count == 3 and unit.mood == "Angry" and unit.target == nil)
        assert(unit.place == Vec3(1, 2, 3) and Unit().place.y == 1 and Stop().at.y == 2)
        unit.aNameThatIsTooLongForLuaToInternAsAShortString = 7
        assert(unit["aNameThatIsTooLongForLuaToIntern" .. "AsAShortString"] == 7)

        fails('game.Unit has no "sped"; did you mean "speed"?', function() return unit.sped end)
        fails('did you mean "speed"?', function() Unit { sped = 1 } end)
        fails("cannot set game.Unit.count: expected int32, got 1.5", function() unit.count = 1.5 end)
        fails("expected uint8, got 256", function() unit.small = 256 end)
        fails("expected float, got string", function() unit.speed = "1" end)
        fails('did you mean "Calm"?', function() unit.mood = "Clam" end)
        fails("expected xg.Vec3, got xg.Vec2", function() unit.place = xg.Vec2() end)
        fails("y: expected float", function() unit.place = { 9, true } end)
        fails("scripts/main.lua:", function() unit.place = nil end)
        assert(unit.count == 3 and unit.place.x == 1)

        local health = Health { moves = { "Swim", "Fly" }, corners = { 1, 2 } }
        assert(table.concat(health.moves, " ") == "Swim Fly" and #health.corners == 3 and health.corners[2] == 2)
        fails("has no item 4", function() health.corners[4] = 1 end)
        local endless = {}
        endless.replies = { endless }
        fails("nest at most", function() xg.Type("native.Greeting")(endless) end))");
}

TEST_CASE("in a component, an array's default gives only its type") {
    RunLua(kTypes + R"(
        local Bag = xg.Component("game.Bag", {
            counts = { 1, 2, 3 }, names = { "a" }, grid = { { 0.5 } }, path = { Vec3() }, stops = { Stop() },
        }))",
           R"(
        local bag = Bag()
        assert(#bag.counts + #bag.names + #bag.grid + #bag.path + #bag.stops == 0)
        bag.counts[1], bag.names[1], bag.grid[1], bag.path[1], bag.stops[1] = 7, "b", { 1.5 }, { 1, 2, 3 }, {}
        assert(bag.counts[1] == 7 and bag.names[1] == "b" and bag.grid[1][1] == 1.5 and bag.path[1].z == 3))");
}

TEST_CASE("a struct may have very many fields") {
    RunLua(R"(
        local fields = {}
        for at = 1, 500 do fields["f" .. at] = at + 0.5 end
        local Many = xg.Struct("Many", fields))",
           R"(
        local many = Many { f7 = 1 }
        many.f499 = many.f7 + many.f500
        assert(many.f499 == 501.5)
        fails('has no "f0"', function() return many.f0 end))");
}

TEST_CASE("a wrong declaration is refused, with its line") {
    const std::pair<const char*, const char*> cases[] = {
        {"xg.Component('A', { a = {} })", "A.a needs a name, and a default or else a type"},
        {"xg.Component('A', { a = xg.Field { type = 'flaot' } })", "did you mean \"float\"?"},
        {"xg.Component('A', { a = xg.Field { 1, replicate = true } })", "there is no option replicate"},
        {"xg.Component('A', { a = 'text' })", "start empty"},
        {"xg.Component('A', { a = xg.Type('native.Greeting') })", "a component cannot hold"},
        {"xg.Component('a b')", "a type needs a name such as"},
        {"xg.Component('A') xg.Message('A')", "A is declared twice"},
        {"xg.Component('native.Hit', { damage = 1.0 })", "another layout"},
        {"xg.System('S', {}, { Go = { 'far' } })", "is written \"name: type\""},
        {"xg.entities:Create()", "the top level of a script cannot use the world"},
        {"require('main')", "main requires itself"}};
    for (const auto& [script, cause] : cases) {
        const xg::Result<> opened = Project(std::string("\n") + script).Open();
        CHECK_MESSAGE((opened.Message().Contains(cause) && opened.Message().Contains("scripts/main.lua:2: ")),
                      opened.Message());
    }
}

TEST_CASE("vectors do arithmetic") {
    RunLua(kTypes, R"(
        local a = Vec3(1, 2, 3)
        assert(a + a == 2 * a and a - a == Vec3() and -a / 2 == a * -0.5 and a * a == Vec3(1, 4, 9))
        assert(xg.Vec2(3, 4):Length() == 5 and Vec3(1, 0, 0):Cross { 0, 1, 0 } == Vec3(0, 0, 1))
        local turn = xg.Quat.FromEuler(math.pi / 2)
        assert((turn * Vec3(1, 0, 0)):Distance(Vec3(0, 0, -1)) < 1e-6)
        assert(((turn * turn) * a):Distance { -1, 2, -3 } < 1e-5)
        assert(xg.Color.FromSrgb(0xff0000):WithAlpha(0.5) == xg.Color(1, 0, 0, 0.5))
        assert(tostring(a):gsub(" ", "") == "xg.Vec3[1,2,3]")
        fails("arithmetic on xg.Vec3 and xg.Vec2", function() return a + xg.Vec2() end)
        fails("arithmetic on xg.Vec3 and 1", function() return a + 1 end))");
}

TEST_CASE("arrays and lists behave as a Lua table does") {
    RunLua(kTypes, R"(
        assert(table.concat(Note().lines) == "ab")
        local function ByX(a, b) return a.at.x < b.at.x end
        for _, array in ipairs { Note().stops, entities:Get(entities:Create(Unit), Unit).route } do
            local model = {}
            for step = 1, 400 do
                local action, at = math.random(6), math.random(#model + 1)
                local stop = Stop { at = { math.random(20), step }, name = "stop " .. step }
                if action <= 2 then
                    table.insert(array, at, stop) table.insert(model, at, stop)
                elseif action == 3 and at <= #model then
                    assert(table.remove(array, at).name == table.remove(model, at).name)
                elseif action == 4 and at <= #model then
                    array[#array + 1], model[#model + 1] = array[at], model[at]:Copy()
                elseif action == 5 and at <= #model then
                    array[at].at.x, model[at].at.x = step, step
                elseif step % 10 == 0 then
                    table.sort(array, ByX) table.sort(model, ByX)
                end
                assert(#array == #model and array[#model + 1] == nil and array[0] == nil)
                for place, item in ipairs(array) do
                    assert(item.at == model[place].at and item.name == model[place].name)
                end
            end
            local last = array[#array]
            while table.remove(array) do end
            assert(#array == 0 and last.name == model[#model].name)
        end
        local unit = Unit { route = Note { stops = { { name = "x" } } }.stops }
        local copy = unit:Copy()
        unit.route[1].name = "y"
        assert(copy.route[1].name == "x"))");
}

TEST_CASE("a component that a script keeps follows its entity, and never dangles") {
    RunLua(kTypes, R"(
        local entity = entities:Create(Unit { count = 1 }, xg.Transform)
        local unit = entities:Get(entity, Unit)
        local place = unit.place
        for _ = 1, 2000 do entities:Create(unit, xg.Transform) end
        entities:Add(entity, Frozen)
        place.x, unit.target = 5, entity
        assert(entities:Get(entity, "game.Unit").place.x == 5 and unit.target == entity)
        assert(entities:Has(entity, Frozen))
        entities:Remove(entity, Unit)
        fails("no longer has a game.Unit", function() return place.x end)
        entities:Destroy(entity)
        assert(not entities:IsAlive(entity) and not entities:Get(entity, xg.Transform) and not entities:Get(nil, Unit))
        assert(entities:Count() == 2000)
        fails("is dead", function() entities:Add(entity, Frozen) end)
        fails("not a component", function() entities:Create(Note) end)
        fails("with a colon", function() entities.Create(Unit) end)
        entities:Resource(xg.TimeScale).value = 0.5
        assert(entities:Resource(xg.TimeScale).value == 0.5))");
}

TEST_CASE("queries visit what a search of all entities finds") {
    RunLua(kTypes, R"(
        local all = {}
        for count = 1, 200 do
            all[count] = entities:Create(Unit { count = count })
            if math.random(2) == 1 then entities:Add(all[count], Health { value = count }) end
            if math.random(3) == 1 then entities:Add(all[count], Frozen) end
        end
        entities:Query(Unit, xg.OptionalRead(Health), xg.Without(Frozen)):Each(function(unit, health, entity)
            assert(all[unit.count] == entity)
            unit.place.x = health and health.value or -1
        end)
        local frozen = entities:Query(Frozen, xg.Write(Unit, "place.z", "count"), xg.Read(Health, "value"))
        frozen:EachValues(function(z, count, value)
            return z + value, -count
        end)
        for count, entity in ipairs(all) do
            local unit = entities:Get(entity, Unit)
            local isFrozen, hasHealth = entities:Has(entity, Frozen), entities:Has(entity, Health)
            assert(unit.place.x == (isFrozen and 0 or hasHealth and count or -1))
            assert(unit.place.z == (isFrozen and hasHealth and count or 0) and (unit.count < 0) == (unit.place.z > 0))
        end

        local changed = entities:Query(xg.Changed(Unit))
        assert(#changed:Entities() == 200 and entities:Get(all[3], Unit).speed and #changed:Entities() == 0)
        entities:Get(all[7], Unit).place.y = 2
        assert(changed:Entities()[1] == all[7]))");
}

TEST_CASE("a query ends cleanly, however its function does") {
    RunLua(kTypes, R"(
        local units, kept = entities:Query(Unit)
        entities:Create(Unit) entities:Create(Unit)
        fails("midway", function()
            units:Each(function(unit, entity)
                kept = unit.place
                entities:Destroy(entity)
                units:Each(function() assert(units:Count() == 2) end)
                error("midway")
            end)
        end)
        assert(units:Count() == 1)
        fails("a row of a query that has ended", function() return kept.x end)
        local outer
        units:Each(function(unit) outer = unit end)
        entities:Create(Unit { speed = 9 }, Frozen)
        local function Nest(depth)
            units:Each(function(unit, entity)
                if depth < 6 then Nest(depth + 1) end
                assert(unit.speed == entities:Get(entity, Unit).speed and not pcall(function() return outer.speed end))
            end)
        end
        Nest(1)
        fails("only reads", function() entities:Query(xg.Read(Unit)):Each(function(unit) unit.place.x = 1 end) end)
        fails("result 1 of EachValues",
            function() entities:Query(xg.Write(Unit, "speed")):EachValues(function() end) end)
        fails("name the fields", function() units:EachValues(print) end)
        fails("yield across", coroutine.wrap(function() units:Each(coroutine.yield) end)))");
}
