// Modules, messages and systems, within Lua and with C++.
#include "fixture.h"

#include <xg/net/flags.h>

using namespace xg;

TEST_CASE("modules run by group and tree order, with inherited fields and functions") {
    Project project(R"(
        local Main = xg.Module("Main", { order = "" })
        local Step = xg.Module("game.Step", { letter = "?" })
        function Step:Update() local main = self:GetModule("..") main.order = main.order .. self.letter end
        function Step:Shutdown() print("down " .. self:Path()) end
        local Early = xg.Module("game.Early", { extra = 1 }, { base = Step, group = "Input" })
        local Late = xg.Module("game.Late", {}, { base = Step, group = "Rules", after = "Animation" })
        function Main:Init()
            self.late = self:AddChild(Late, "late", { letter = "L" })
            self:AddChild("game.Step")
            self:AddChild(Early, nil, { letter = "E" })
            assert(#self:Children() == 3 and self:Find("late") == self.late and self:Parent(self.late) == self:Id())
            fails('has no "leter"', function() self:AddChild(Step, nil, { leter = "x" }) end)
        end
        function Main:Update() if #self.order > 3 and self:Find("late") then self:Remove(self.late) end end)");
    project.Play(3);
    CHECK(project.Field<String>("order") == "E?LE?E?");
    CHECK_LOGGED(project, "down /parent/main/late");
}

TEST_CASE("each route reaches whom it should") {
    Project project(R"(
        local Ping = xg.Message("Ping", { route = "" })
        local Main = xg.Module("Main", { heard = "" })
        local Node = xg.Module("Node")
        local function Hear(self, ping, sender)
            local main = self:GetModule("/parent/main")
            assert(self:Path(sender) == "/parent/main/a")
            main.heard = main.heard .. ping.route .. ":" .. self:Path():match("%a+$") .. " "
            return true
        end
        function Node:Init() self:On(Ping, Hear) end
        function Main:Init()
            self:On(Ping, Hear)
            local a, b, Route = self:GetModule(self:AddChild(Node, "a")), self:AddChild(Node, "b"), xg.Route
            a:AddChild(Node, "c")
            for name, route in pairs {
                children = Route.ToChildren(), direct = Route.Direct(b), parent = Route.ToParent(),
                path = Route.ToSpecificNode("../b"), siblings = Route.ToSiblings(), under = Route.ChildrenOf(self),
                filter = Route.Filtered(function(module) return module == b end), domain = Route.ToDomain("Worker"),
            } do assert(a:Send(Ping { route = name }, route)) end
            a:Broadcast(Ping { route = "below" })
            fails("in the filter", function() a:Send(Ping, Route.Filtered(function() error("in the filter") end)) end)
        end)");
    project.Play();
    CHECK(project.Field<String>("heard") ==
          "children:c direct:b filter:b parent:main path:b siblings:b under:a under:b below:c ");
}

TEST_CASE("Lua uses C++'s messages, systems and modules") {
    Project project(R"(
        local Hit, Greeting = xg.Message("native.Hit", { damage = 0 }), xg.Type("native.Greeting")
        local Main = xg.Module("Main", { answer = "" })
        function Main:Init()
            local bank = self:Require("native.Bank")
            assert(bank:Spend(3) == 7 and bank.coins == 7)
            fails("native.Bank.Spend: only 7 coins", function() bank:Spend(8) end)
            fails("amount: expected int32, got nil", function() bank:Spend() end)
            fails("call it with a colon", function() bank.Spend(1) end)
            fails("no xg::Physics is in the scope", function() self:Require(xg.Physics) end)
            assert(self:GetSystem(xg.Physics) == nil)
            self:Send(Hit { damage = 4 }, xg.Route.ToParent())
            self:Send(Greeting { text = "hello" }, xg.Route.ToParent())
            self:On(Greeting, function(_, greeting)
                self.answer = greeting.text .. " " .. greeting.replies[1].text .. " " .. self:GetModule("..").damage
            end)
        end)");
    project.Play();
    CHECK(project.Field<String>("answer") == "welcome hello 4");
}

TEST_CASE("C++ uses Lua's components, messages, systems and ECS systems") {
    Project project(R"(
        local Fuel = xg.Component("game.Fuel",
            { litres = xg.Field { 40.0, range = { 0, 50 }, replicated = true, quantum = 0.5 } })
        xg.EcsSystem("game.Burn", { Fuel }, function(dt, fuel) fuel.litres = fuel.litres - 60 * dt end)
        local Refill = xg.Message("game.Refill", { litres = 1.0 })
        local Score = xg.System("game.Score", { points = 0 },
            { Add = { "amount: int32", "why: string", returns = "int32" } })
        function Score:Add(amount, why)
            assert(why ~= "", "a reason is needed")
            self.points = self.points + amount
            return self.points
        end
        local Main = xg.Module("Main", { car = xg.Field { type = "entity" } })
        function Main:Init()
            self.car = xg.entities:Create(Fuel)
            assert(self:RegisterSystem(Score, { points = 1 }):Add(1, "start") == 2)
            self:On(Refill, function(_, refill) xg.entities:Get(self.car, Fuel).litres = refill.litres end)
        end)");
    project.Play(0);
    ScriptEngine scripts = project.engine->Scripts();
    const FieldMeta& meta = project.Type("game::Fuel").fields[0].meta;
    CHECK((meta.flags == FieldFlags::Replicated && meta.maximum == 50 && meta.quantum == 0.5));

    DynamicObject refill(project.Type("game::Refill"));
    REQUIRE_OK(refill.Set("litres", 20.0f));
    scripts.Send(refill, Route::Direct(project.Main()));
    REQUIRE_OK(scripts.Add({.typeName = "game::Burn"}));
    project.Play(5);
    const TypeInfo& fuel = scripts.GetSystem<TypeRegistry>(ScriptId::Root)->Find("game::Fuel")->info;
    const void* litres =
        xg_ecs_read(scripts.GetSystem<ecs::World>(ScriptId::Root)->Id(), project.Field<Entity>("car"), &fuel);
    CHECK(*static_cast<const float*>(litres) == doctest::Approx(15));

    const MethodDesc& add = *project.Type("game::Score").FindMethod("Add");
    void* score = xg_system_get(scripts.Id(), project.Main(), HashName("game::Score"));
    int32_t amount = 5, total = 0;
    String why = "a test";
    void* const arguments[] = {&amount, &why};
    REQUIRE_OK(add.Call(score, arguments, &total));
    CHECK(total == 7);
    why = "";
    CHECK_ERROR(add.Call(score, arguments, &total), Code::Failed, "scripts/main.lua:9: a reason is needed");
}

TEST_CASE("an RPC carries the network's flags, and arrives as a message") {
    Project project(R"(
        local Fire = xg.Rpc("Fire", { power = 1.0 }, { toServer = true, unreliable = true, fromAnyone = true })
        for _, target in ipairs { "toOwner", "toAll" } do xg.Rpc(target, {}, { [target] = true }) end
        local Main = xg.Module("Main",
            { power = xg.Field { 0.0, replicated = true, interpolated = true, fromOwner = true } })
        function Main:Init()
            self:On(Fire, function(_, call) self.power = call.power end)
            self:SendRpc(Fire { power = 3 })
        end)");
    project.Play();
    CHECK(project.Field<float>("power") == 3);
    const auto flagsOf = [&](const char* type) { return project.Type(type).fields[0].meta.flags; };
    CHECK(flagsOf("Fire") == (NetFlags::ToServer | NetFlags::Unreliable | NetFlags::FromAnyone));
    CHECK((flagsOf("toOwner") == NetFlags::ToOwner && flagsOf("toAll") == NetFlags::ToAll));
    CHECK(flagsOf("Main") == (FieldFlags::Replicated | FieldFlags::Interpolated | NetFlags::FromOwner));
}

TEST_CASE("the engine's systems are reached through their descriptions") {
    Project project(R"(
        local Main = xg.Module("Main", { jumps = 0 })
        function Main:Init()
            local world, scenes = self:Require(xg.World), self:Require(xg.Scenes)
            local crate = scenes:SpawnAt("scenes/crate.scene.json", { position = { 1, 2, 3 } })
            local lid = xg.entities:Create(xg.Transform { position = { 0, 1, 0 } })
            world:SetParent(lid, crate)
            assert(world:FindByName("crate") == crate and world:Children(crate)[1] == lid)
            assert(world:WorldMatrix(lid).w.y == 3)
            local actor, metadata = self:Require(xg.ActorRegistry):Create(), self:Require(xg.MetadataGraph)
            metadata:AddTag(actor, "hero")
            assert(metadata:FindByTag("hero")[1] == actor and xg.Math.Sin(1) == xg.Vec2(math.sin(1), 0).x)
            self:Require(xg.DebugDraw):Line({ 0, 0, 0 }, { 1, 1, 1 })
            self:Require(xg.InputQueue):Tap("Space")
        end
        function Main:Update()
            if self:Require(xg.Input):WasPressed("Space") then self.jumps = self.jumps + 1 end
        end)");
    project.folder.Write(
        "scenes/crate.scene.json",
        R"({"version": 1, "entities": [{"id": "a", "name": "crate", "components": {"Transform": {}}}]})");
    project.Play(3);
    CHECK(project.Field<int32_t>("jumps") == 1);
}

TEST_CASE("a restored snapshot plays on as the original did") {
    const std::string script = R"(
        local Dot = xg.Component("Dot", { at = xg.Vec2(), label = "" })
        local Born = xg.Message("Born", { label = "" })
        local Tally = xg.System("Tally", { labels = xg.Field { type = "string[]" } })
        local Worker = xg.Module("Worker", { age = 0 })
        function Worker:Update()
            self.age = self.age + 1
            self:Send(Born { label = "dot " .. math.random(100) }, xg.Route.ToParent())
            if self.age > 6 then self:Remove() end
        end
        local Main, dots = xg.Module("Main"), xg.entities:Query(Dot)
        function Main:Init()
            self.tally = self:RegisterSystem(Tally)
            self:On(Born, function(_, born)
                table.insert(self.tally.labels, born.label)
                xg.entities:Create(Dot { label = born.label })
            end)
        end
        function Main:Update()
            if math.random(3) == 1 then self:AddChild(Worker) end
            dots:Each(function(dot) dot.at = dot.at + xg.Vec2(math.sin(#self.tally.labels), math.random()) end)
        end)";
    Project original(script), loaded(script);
    original.Play(20);
    REQUIRE_OK(original.engine->SaveGame(original.folder / "game.save"));
    const uint64_t before = UNWRAP(original.engine->StateHash());
    original.Play(20);
    REQUIRE_OK(loaded.Open({.threads = 2, .load = StringView(original.folder / "game.save")}));
    CHECK(UNWRAP(loaded.engine->StateHash()) == before);
    loaded.Play(20);
    CHECK(UNWRAP(loaded.engine->StateHash()) == UNWRAP(original.engine->StateHash()));
    CHECK(UNWRAP(loaded.engine->StateHash()) != before);
}

TEST_CASE("the annotations name every function that a script has, and the project's types") {
    Project project(R"(
        local Main = xg.Module("Main", { speed = xg.Field { 1.0, tooltip = "How fast.\nreturn" } })
        function Main:Init()
            local text = io.open(self.file):read("a")
            local described = {}
            assert(load(text, "=annotations", "t", described))()
            for _, group in ipairs { { xg, described.xg }, { xg.Route, described.xg.Route },
                                    { xg.entities, described.xg.entities } } do
                for name in pairs(group[1]) do assert(group[2][name], name .. " is not described") end
                for name in pairs(group[2]) do assert(type(group[2][name]) ~= "function" or group[1][name], name) end
            end
            assert(described.xg.Physics.CastRay and described.xg.Vec3.Cross and described.xg.Transform)
            for name in text:gmatch("function Module:(%a+)%(") do assert(self[name], name) end
            assert(text:find("---@class Main : xg.Module\n---@field speed number How fast. return", 1, true))
        end)",
                    R"({"annotations": "types/xg.lua", "trusted": true})");
    project.folder.Write("scripts/place.lua",
                         "require('main') xg.Type('Main').file = [[" + project.folder / "types/xg.lua" + "]]");
    REQUIRE_OK(project.Open({.watch = true}));
    CHECK_MESSAGE(project.engine->Scripts().ErrorCount() == 0, project.Log());
}

TEST_CASE("the manual's examples run") {
    Project project("xg.Module('Main')");
    const std::string page = test::ReadFile(test::SourceDir() + "/docs/lua.md");
    std::vector<std::string> modules;
    for (size_t at = 0; (at = page.find("```lua\n", at)) != page.npos; ++at) {
        const std::string code = page.substr(at + 7, page.find("```", at + 3) - at - 7);
        project.folder.Write(Format("scripts/example{}.lua", 100000 + at).c_str(), code);
        if (const size_t name = code.find("xg.Module(\"game."); name != code.npos)
            modules.push_back("game::" + code.substr(name + 16, code.find('"', name + 16) - name - 16));
    }
    REQUIRE(modules.size() >= 3);
    project.Play(0);
    for (const std::string& module : modules) REQUIRE_OK(project.engine->Scripts().Add({.typeName = module}));
    project.Tick(10);
    REQUIRE_OK(project.engine->Scripts().Draw(1));
    CHECK_MESSAGE(project.engine->Scripts().ErrorCount() == 0, project.Log());
}
