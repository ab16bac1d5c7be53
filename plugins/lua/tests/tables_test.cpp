// What scripts keep on `self` outside declared fields.
#include "fixture.h"

#include <xg/reflect/snapshot.h>
#include <xg/runtime/reload.h>
#include <xg/runtime/timeline.h>

#include <algorithm>

using namespace xg;

namespace {

uint64_t HashOf(const Project& project) { return UNWRAP(project.engine->StateHash()); }
std::string SaveOfTables(const Project& project) { return project.folder / "mid.save"; }

void Save(Project& project) { REQUIRE_OK(project.engine->SaveGame(SaveOfTables(project))); }
void Load(Project& project) { REQUIRE_OK(project.engine->LoadGame(SaveOfTables(project))); }
void LoadTables(Project& project) {
    project.engine.reset();
    REQUIRE_OK(project.Open());
    Load(project);
}

/// Main counts its ticks, and its Update runs `update` after that.
std::string TableGame(const std::string& top, const std::string& init, const std::string& update) {
    return "local Main = xg.Module('Main', { tick = 0, result = '', at = xg.Vec3(), list = { 1, 2 } })\n" + top +
           "\nfunction Main:Init() " + init + " end\nfunction Main:Update() self.tick = self.tick + 1\n" + update +
           " end";
}

std::string ResultOf(Project& project) { return project.Field<String>("result").c_str(); }

/// The game must go the same way, tick for tick, after each way of leaving it at tick `middle`.
void CheckSurvives(const std::string& script, int middle = 5, int more = 5) {
    Project project(script);
    project.Play(middle);
    Save(project);
    std::vector<uint64_t> hashes{HashOf(project)};
    for (int tick = 0; tick < more; ++tick) {
        project.Play();
        hashes.push_back(HashOf(project));
    }
    for (const std::string way : {"rewind", "load", "load in a new game", "reload"}) {
        CAPTURE(way);
        if (way == "rewind") REQUIRE_OK(Timeline(project.engine->Id()).Seek(middle));
        if (way == "load" || way == "reload") Load(project);
        if (way == "load in a new game") LoadTables(project);
        if (way == "reload") REQUIRE_OK(project.engine->Reload("lua"));
        for (size_t tick = 0; tick < hashes.size(); ++tick) {
            if (tick > 0) project.Play();
            REQUIRE_MESSAGE(HashOf(project) == hashes[tick], tick, " ", project.Log());
        }
        CHECK(UNWRAP(project.engine->Snapshots().Capture()).Hash() == hashes.back());
    }
    CHECK_MESSAGE(!project.Logged("left out"), project.Log());
    CHECK_MESSAGE(!project.Logged("has changed"), project.Log());
}

} // namespace

TEST_CASE("plain values and tables survive: nested, shared, cyclic, added and removed") {
    CheckSurvives(TableGame("", "self.state, self.gone = { n = 0, deep = { {} } }, 1 self.state.me = self.state", R"(
        local state = self.state
        if self.tick == 2 then
            self.gone, self.alias = nil, state.deep[1]
            self.odd = { math.mininteger, 2.0, 1 / 0, "a\0b", false, [-1.5] = true, [true] = 0 }
        end
        state.n = state.n + 1
        table.insert(state.deep[1], state.n)
        assert(state.n == self.tick and state.me == state)
        if self.tick < 2 then return end
        assert(self.gone == nil and self.alias == state.deep[1] and #self.alias == self.tick)
        local odd = self.odd
        assert(odd[1] == math.mininteger and math.type(odd[2]) == "float" and odd[3] == 1 / 0 and odd[4] == "a\0b")
        assert(odd[5] == false and odd[-1.5] and odd[true] == 0))"));
}

TEST_CASE("metatables, loaded functions, file-level tables and the order of table keys survive") {
    CheckSurvives(TableGame(R"(
        local Stack = {}
        Stack.__index = Stack
        function Stack:Top() return self[#self] end
        local kinds = { { damage = 1 }, { damage = 2 } }
        local function Idle() return "idle" end)",
                            "self.kind = kinds[math.random(2)]", R"(
        if self.tick == 1 then
            local first, second, third = { 1 }, { 2 }, { 3 }
            self.later, self.set = { third, first }, { [second] = true, [kinds[1]] = true }
            self.stack = setmetatable({ 7 }, Stack)
            self.own = setmetatable({}, { __index = self.stack })
            self.calls, self.other = { Idle, math.max, Main.Update, xg.Transform }, kinds[2]
        end
        if self.tick == 7 then for _, key in ipairs(self.later) do self.set[key] = true end end
        local order = ""
        for key in pairs(self.set) do order = order .. (key[1] or "k") end
        assert(order == (self.tick < 7 and "k2" or "k123"), order)
        assert(self.stack:Top() == 7 and getmetatable(self.stack) == Stack and self.own[1] == 7)
        assert(self.calls[1] == Idle and self.calls[2] == math.max and self.calls[3] == Main.Update)
        assert(self.calls[4] == xg.Transform and self.other == kinds[2] and self.kind.damage))"));
}

TEST_CASE("a system's keys are state, and a table stays shared between modules that come and go") {
    CheckSurvives(TableGame(R"(
        local Board = xg.System("Board")
        function Board:Post(note) self.notes = self.notes or {} table.insert(self.notes, note) end
        local Child = xg.Module("Child", { health = 3 })
        function Child:Init() self.board, self.roll = self:Require(Board), math.random(1000) end
        function Child:Update() self.board:Post(self.roll) self.shared.n = self.shared.n + 1 end)",
                            "self.board, self.shared = self:RegisterSystem(Board), { n = 0 }", R"(
        if self.tick == 2 or self.tick == 3 then
            local child = self:GetModule(self:AddChild(Child))
            child.shared, child.act = self.shared, nil
            self.children = self.children or {}
            table.insert(self.children, child)
        end
        if self.tick == 4 then self.children[1].health = 0 self.children[1]:Remove() end
        if self.tick == 8 then self.children[2]:Remove() end
        if self.tick < 5 then return end
        assert(self.children[1].health == 0 and self.children[1].shared == self.shared)
        assert(self.children[2].shared == self.shared and #self.board.notes == self.shared.n)
        if self.tick < 8 then assert(self.children[2] == self:GetModule("Child")) end)"));
}

TEST_CASE("the engine's values are stored, and views go on pointing at their places") {
    CheckSurvives(TableGame("local Bag = xg.Component('Bag', { label = '', spots = { xg.Vec2() } })",
                            "self.speed = xg.Vec3(1, 0, 0)", R"(
        if self.tick == 1 then
            self.entity = xg.entities:Create(Bag { label = "sack", spots = { { 1, 2 } } })
            local bag = xg.entities:Get(self.entity, Bag)
            self.bag, self.spot, self.copy, self.own, self.old = bag, bag.spots[1], bag:Copy(), self.at, self.list
            self.same, self.scale, self.list = { self.speed }, xg.entities:Resource(xg.TimeScale), {}
        end
        self.speed.y, self.spot.x, self.own.z = self.speed.y + 1, self.tick, self.tick
        assert(self.same[1].y == self.tick and self.at.z == self.tick and self.scale.value == 1)
        assert(xg.entities:Get(self.entity, Bag).spots[1].x == self.tick and self.bag.label == "sack")
        assert(self.copy.label == "sack" and #self.old == 2 and self.old[2] == 2))"));
}

TEST_CASE("what Init made is made again, and its closures still hold the tables of self") {
    CheckSurvives(TableGame(R"(
        local Ping, Bus = xg.Message("Ping"), xg.System("Bus")
        local Child = xg.Module("Child")
        function Child:Init()
            self.heard = 0
            for step = 1, 2 do table.insert(self:Require(Bus).all, function() self.heard = self.heard + step end) end
        end)",
                            R"(
        local counts = { calls = 0, pings = 0 }
        local function Late() return "late" end
        self.counts, self.observer, self.cache = counts, self:Observe(xg.Transform), xg.Transient {}
        self.tools = { query = xg.entities:Query(xg.Transform), count = function() counts.calls = counts.calls + 1 end }
        self:On(Ping, function() counts.pings, self.mode = counts.pings + 1, Late end)
        self.bus = self:RegisterSystem(Bus)
        self.bus.all = {}
        self:AddChild(Child))",
                            R"(
        self.chosen = self.chosen or self.tools.count
        self.chosen()
        self:SendToAll(Ping)
        self.observer:Poll()
        self.cache[function() end] = true
        if self.tick == 3 then self:AddChild(Child, "late") table.remove(self.bus.all, 1) end
        for _, listener in ipairs(self.bus.all) do listener() end
        assert(self.counts.calls == self.tick and self.counts.pings == self.tick - 1 and self.tools.query:Count() == 0)
        if self.tick > 3 then assert(self.mode() == "late" and self:GetModule("late").heard == 3 * (self.tick - 2)) end)"));
}

TEST_CASE("a count that an observer keeps on self stays right") {
    CheckSurvives(TableGame("local Tag = xg.Component('Tag') local all = xg.entities:Query(Tag)",
                            "self.observer, self.count = self:Observe(Tag), 0", R"(
        local changes = self.observer:Poll()
        self.count = self.count + #changes.added - #changes.removed
        assert(self.count == all:Count())
        xg.entities:Create(Tag)
        xg.entities:Create(Tag)
        xg.entities:Destroy(all:Entities()[1]))"));
}

TEST_CASE("random graphs come back with their shape") {
    for (int seed = 1; seed <= 8; ++seed) {
        CAPTURE(seed);
        // The result, a declared field, spells out the whole graph in the order of `pairs`.
        CheckSurvives(TableGame(R"(
            local function Spell(value, seen, out)
                if type(value) ~= "table" or seen[value] then return table.insert(out, tostring(seen[value] or value)) end
                seen[value] = "#" .. #out
                for key, item in pairs(value) do Spell(key, seen, out) Spell(item, seen, out) end
                Spell(getmetatable(value) or ".", seen, out)
            end)",
                                "self.pool = { {}, {} } math.randomseed(" + std::to_string(seed) + ")", R"(
            local pool = self.pool
            local function Any() return ({ math.random(5), "s" .. math.random(3), {}, pool[math.random(#pool)] })[math.random(4)] end
            for _ = 1, 25 do
                local choice, target = math.random(10), pool[math.random(#pool)]
                if choice == 1 then table.insert(pool, math.random(#pool), {})
                elseif choice == 2 and #pool > 2 then table.remove(pool, math.random(#pool))
                elseif choice == 3 then setmetatable(target, pool[math.random(#pool)])
                else target[Any()] = choice > 4 and Any() or nil end
            end
            local out = {}
            Spell(pool, {}, out)
            self.result = table.concat(out, " "))"));
    }
}

TEST_CASE("a chain of 50,000 tables overflows no stack") {
    const std::string chain = "for _ = 1, 25000 do self.head = { self.head } end ";
    Project project(TableGame("", chain, "if self.tick == 1 then " + chain + R"( end
        local length, link = 0, self.head
        while link do length, link = length + 1, link[1] end
        assert(length == 50000))"));
    project.Play();
    Save(project);
    Load(project);
    project.Play();
}

TEST_CASE("systems, queries and closures from Init leave the hash as it is without them") {
    const auto hashWith = [](const std::string& init) {
        Project project(TableGame("local all, shapes = xg.entities:Query(xg.Transform), {}", init, ""));
        project.Play(2);
        return HashOf(project);
    };
    const uint64_t bare = hashWith("");
    CHECK(hashWith("self.input, self.all, self.shapes, self.f = self:Require(xg.Input), all, shapes, function() end "
                   "self.own, self.parent, self.none = xg.entities:Query(xg.Transform), self:GetModule('..'), nil") ==
          bare);
    CHECK(hashWith("self.n = 1") != bare);
    CHECK(hashWith("self.n = 1") != hashWith("self.n = 2"));
}

TEST_CASE("what cannot be stored is an error that names its path") {
    const std::pair<const char*, const char*> cases[] = {
        {"self.a = { list = { 1, { on = function() end } } }",
         "self.a.list[2].on of the module /parent/main is a function (scripts/main.lua:5)"},
        {"self.a = setmetatable({}, { __index = function() end })", "self.a<metatable>.__index of the module"},
        {"self.q = xg.entities:Query(xg.Transform)", "self.q of the module /parent/main is a query"},
        {"self:RegisterSystem(Box).f = { function() end }", "self.f[1] of the Box of /parent/main is a function"},
        {"xg.entities:Create(xg.Transform) xg.entities:Query(xg.Transform):Each(function(t) self.p = t.position end)",
         "self.p of the module /parent/main is from a row of a query"}};
    for (const auto& [update, message] : cases) {
        Project project(TableGame("local Box = xg.System('Box')", "", update));
        project.Play();
        CHECK_ERROR(project.engine->SaveGame(SaveOfTables(project)), Code::Unsupported, message);
    }
}

TEST_CASE("a changed file-level local or global is a warning at a capture, once") {
    Project project(
        TableGame("local count, config, still, at, memo = 0, { sizes = {} }, { 1 }, xg.Vec2(), xg.Transient {} "
                  "Total = 0",
                  "", R"(
        count, config.sizes[1], at.x, Total, memo.x = count + still[1], count, count + 1, Total + 1, count
        self.tik = 1)"));
    project.Play(3);
    HashOf(project);
    CHECK_FALSE(project.Logged("has changed"));
    Save(project);
    for (const std::string name : {"count", "config.sizes", "at"})
        CHECK_LOGGED(project, "the file-level local scripts/main.lua:" + name + " has changed");
    CHECK_LOGGED(project, "the global Total has changed");
    CHECK_LOGGED(project, R"(Main has a new key "tik"; did you mean its field "tick"?)");
    CHECK_FALSE((project.Logged("still") || project.Logged("memo")));
    project.log.lines.clear();
    project.Play();
    Save(project);
    CHECK_FALSE(project.Logged("has changed"));
}

TEST_CASE("a patch gives new constants where play changed nothing, and keeps the rest") {
    const auto version = [](const std::string& n, const std::string& more, const std::string& rows) {
        return TableGame("local rows = { " + rows + " }",
                         "self.entity = xg.entities:Create(xg.Transform) self.jump, self.lives, self.spent = " + n +
                             ", " + n + ", " + n + " self.guns, self.bag = { { " + n + " } }, { " + n + " } " + more +
                             " self.roll = " + n + " + math.random(1)",
                         R"(
            if self.tick == 1 then
                self.lives, self.spent, self.bag[2], self.current = 0, nil, "key", self.guns[1]
                self.rows = { rows[1], rows[2], rows[3] }
            end
            assert(self.current == self.guns[1] and self.spent == nil and xg.entities:IsAlive(self.entity))
            self.result = table.concat({ self.jump, self.lives, self.current[1], self.bag[1], self.roll, self.old or "-",
                self.new or "-", #self.rows, self.rows[#self.rows].id }, " "))");
    };
    for (const std::string way : {"load", "reload", "reload past a failed Init"}) {
        CAPTURE(way);
        Project project(version("1", "self.old = 'old'", "{ id = 'a' }, { id = 'b' }, { id = 'c' }"));
        project.Play(2);
        CHECK(ResultOf(project) == "1 0 1 1 2 old - 3 c");
        Save(project);
        const std::string rows = "{ id = 'z' }, { id = 'c' }, { id = 'a' }";
        if (way == "reload past a failed Init") {
            project.Write(version("3", "nosuch()", rows));
            REQUIRE_OK(project.engine->Reload("lua"));
        }
        project.Write(version("5", "self.new = 'new'", rows));
        if (way == "load") {
            LoadTables(project);
        } else {
            REQUIRE_OK(project.engine->Reload("lua"));
        }
        project.Play();
        CHECK(ResultOf(project) == "5 0 5 1 2 - new 2 c");
        CHECK_LOGGED(project, "left out: Lua's reference to scripts/main.lua:rows[id = b], which no longer exists");
    }
}

TEST_CASE("tables survive a patch that adds a module, and one that renames their system") {
    const auto game = [](const std::string& box, const std::string& more) {
        return TableGame("local Box = " + box + R"(
            local New = xg.Module("New")
            function New:Init() self.own = { n = 10 } end
            function New:Update() self.own.n = self.own.n + 1 end)",
                         "self.box, self.state = self:RegisterSystem(Box), { n = 0 } " + more, R"(
            self.state.n, self.box.n = self.state.n + 1, (self.box.n or 0) + 1
            local new = self:GetModule("New")
            self.result = self.state.n .. " " .. self.box.n .. " " .. (new and new.own.n or "-"))");
    };
    Project project(game("xg.System('Box')", ""));
    project.Play(3);
    Save(project);
    project.Write(game("xg.System('Chest', {}, {}, { formerly = 'Box' })", "self:AddChild(New)"));
    LoadTables(project);
    project.Play(2);
    CHECK_MESSAGE(ResultOf(project) == "5 5 11", project.Log());
}

TEST_CASE("a save with no Lua state gives each key what Init gave it") {
    Project project(TableGame("", "", ""));
    project.Play(3);
    Save(project);
    project.engine.reset();
    project.Write(TableGame("", "self.state = { n = 0 }", R"(
        self.state.n = self.state.n + 1
        self.result, self.extra = self.state.n .. (self.extra or ""), "+")"));
    project.Play(6);
    Load(project);
    project.Play();
    CHECK(ResultOf(project) == "1");
}

TEST_CASE("a failed Init costs the tables of its module, its system and its children nothing") {
    const auto game = [](const std::string& first) {
        return TableGame(R"(local Box, Child = xg.System("Box"), xg.Module("Child")
            function Child:Init() self.own = { n = 0, add = function(own) own.n = own.n + 1 end } end)",
                         first + " self.box = self:RegisterSystem(Box) self.box.n = 0 self:AddChild(Child)", R"(
            self.child = self.child or self:GetModule("Child")
            self.child.own:add()
            self.box.n = self.box.n + 1
            self.result = self.box.n .. " " .. self.child.own.n)");
    };
    Project project(game(""));
    project.Play(5);
    for (const char* first : {"nosuch()", "other()", ""}) {
        project.Write(game(first));
        REQUIRE_OK(project.engine->Reload("lua"));
        project.Tick();
    }
    CHECK_MESSAGE(ResultOf(project) == "6 6", project.Log());
}

TEST_CASE("a load or a rewind cancels the coroutines that play began") {
    Project project(TableGame(R"(
        local hidden
        local function Fuse(self) while true do self.result = self.result .. "!" coroutine.yield() end end)",
                              "", R"(
        if self.tick == 2 then
            self.fuse, self.step, hidden = coroutine.create(Fuse), coroutine.wrap(Fuse), coroutine.create(Fuse)
        end
        self.result = ""
        if self.fuse then
            self.step(self)
            self.result = self.result .. coroutine.status(self.fuse)
            assert(coroutine.resume(self.fuse, self))
        end
        if hidden then coroutine.resume(hidden, self) end)"));
    project.Play(3);
    CHECK(ResultOf(project) == "!suspended!!");
    const uint64_t hash = HashOf(project);
    Save(project);
    Load(project);
    CHECK(HashOf(project) == hash);
    project.Play();
    CHECK(ResultOf(project) == "dead");

    REQUIRE_OK(Timeline(project.engine->Id()).Seek(0));
    project.Play();
    CHECK(ResultOf(project) == "");
    project.Play();
    CHECK(ResultOf(project) == "!suspended!!");
}

TEST_CASE("a load runs Init again only to make its coroutine anew") {
    const std::string init = R"(
        print("init")
        self.count = coroutine.wrap(function() for n = 1, 6 do coroutine.yield(n) end end))";
    Project project(TableGame("", init, "if self.tick < 8 then self.result = tostring((self.count())) end"));
    const auto inits = [&] {
        return std::count_if(project.log.lines.begin(), project.log.lines.end(),
                             [](const std::string& line) { return line.ends_with("init"); });
    };
    project.Play(0);
    Save(project);
    Load(project);
    CHECK(inits() == 1);
    project.Play(3);
    Load(project);
    CHECK(inits() == 2);
    project.Play(2);
    CHECK(ResultOf(project) == "2");
    project.Play(8);
    Save(project);
    Load(project);
    CHECK(inits() == 2);
}

TEST_CASE("the text of a value on self outlasts sweeps of the pools") {
    Project project(
        TableGame("local Note = xg.Struct('Note', { text = '' })", "self.notes = { Note { text = 'kept' } }", R"(
        for n = 1, 64 do Note { text = string.rep("x", 1 << 14) .. self.tick .. " " .. n } end
        assert(self.notes[1].text == "kept"))"));
    project.Play(12);
}
