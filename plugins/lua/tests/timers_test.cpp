#include "fixture.h"

using namespace xg;

namespace {

const std::string kCutscene = R"(
    local Lamp = xg.Component("Lamp", { glow = 0.0, label = "" })
    local Rung = xg.Message("Rung", { times = 1 })
    local Main = xg.Module("Main", { ticks = 0, rung = 0, shade = 0.0, seen = 0.0, lamp = xg.Field { type = "entity" } })
    function Main:Count() self.ticks = self.ticks + 1 end
    function Main:Look() self.seen = xg.entities:Get(self.lamp, Lamp).glow end
    function Main:Init()
        self:On(Rung, function(_, rung) self.rung = self.rung + rung.times end)
        self.lamp = xg.entities:Create(Lamp)
        self:Every(1 / 60, "Count")
        self:NewSequence()
            :Together(self:NewSequence():Tween(xg.FieldOf(self.lamp, Lamp, "glow"), 8, 8 / 60),
                      self:NewSequence():Tween("shade", 4, 4 / 60, { delay = 2 / 60 }))
            :Call("Look")
            :Then(self:NewSequence():Send(Rung { times = 5 }):Repeat(2))
            :Start()
    end
)";

std::string Replaced(std::string text, const std::string& old, const std::string& with) {
    for (size_t at = 0; (at = text.find(old, at)) != text.npos; at += with.size()) text.replace(at, old.size(), with);
    return text;
}

void CheckTheEnd(Project& project, const char* shade) {
    CHECK(project.Field<float>(shade) == doctest::Approx(2));
    project.Tick(3);
    CHECK(project.Field<int32_t>("rung") == 0);
    project.Tick();
    CHECK(project.Field<int32_t>("ticks") == 8);
    CHECK(project.Field<int32_t>("rung") == 10);
    CHECK(project.Field<float>(shade) == 4);
    CHECK(project.Field<float>("seen") == 8);
}

} // namespace

TEST_CASE("a cutscene goes on after a load or a reload, and Init does not start it twice") {
    Project project(kCutscene);
    project.Play(4);
    SUBCASE("load") {
        REQUIRE_OK(project.engine->SaveGame(project.folder / "half.save"));
        project.engine.reset();
        REQUIRE_OK(project.Open({.load = StringView(project.folder / "half.save")}));
    }
    SUBCASE("reload") { REQUIRE_OK(project.engine->Reload("lua")); }
    CheckTheEnd(project, "shade");
    CHECK(project.engine->Scripts().ErrorCount() == 0);
}

TEST_CASE("a cutscene follows types and fields that are renamed and moved") {
    Project project(kCutscene);
    project.Play(4);
    std::string patched = Replaced(Replaced(kCutscene, "shade", "tone"), "glow", "power");
    patched = Replaced(patched, "tone = 0.0", R"(tone = xg.Field { 0.0, formerly = "shade" })");
    patched = Replaced(patched, R"("Lamp", { power = 0.0, label = "" })",
                       R"("Torch", { a = xg.Vec3(), power = xg.Field { 0.0, type = "double", formerly = "glow" } },
                          { formerly = "Lamp" })");
    patched = Replaced(patched, R"("Rung", { times = 1 })", R"("Chimed", { a = 0, times = 1 }, { formerly = "Rung" })");
    project.Write(patched);
    REQUIRE_OK(project.engine->Reload("lua"));
    CheckTheEnd(project, "tone");
    CHECK_MESSAGE(project.engine->Scripts().ErrorCount() == 0, project.Log());
}

TEST_CASE("a step whose field or function has been removed is reported, and the rest plays") {
    Project project(kCutscene);
    project.Play(4);
    project.Write(Replaced(Replaced(kCutscene, "shade", "other"), "Look", "Stare"));
    REQUIRE_OK(project.engine->Reload("lua"));
    project.Tick(4);
    CHECK(project.Field<int32_t>("rung") == 10);
    CHECK_LOGGED(project, "Main has no field \"shade\"");
    CHECK_LOGGED(project, "left out: the step \"call Look\"");
    CHECK(project.engine->Scripts().ErrorCount() == 0);
}

TEST_CASE("Lua's values, options and waits") {
    Project project(R"(
        local Go = xg.Message("Go")
        local Lamp = xg.Component("Lamp", { label = "", tint = xg.Color(), friend = xg.Field { type = "entity" } })
        local Main = xg.Module("Main", { tick = 0, level = 0.0, timer = 0, lamp = xg.Field { type = "entity" } })
        function Main:Init()
            self.timers, self.lamp = self:Require(xg.Timers), xg.entities:Create(Lamp)
            self:After(2 / 60, Go)
            self:NewSequence():WaitFor(Go)
                :Set(xg.FieldOf(self.lamp, Lamp, "label"), 'a "b"')
                :Set(xg.FieldOf(self.lamp, Lamp, "friend"), self.lamp)
                :Set(xg.FieldOf(self.lamp, "Lamp", "tint"), { 0, 0.5, 1 })
                :Set(xg.ResourceField(xg.TimeScale, "value"), 0)
                :Start()
            self.timer = self:Tween(xg.ModuleField(self:Id(), "level"), 4, 4 / 60,
                { easing = "InQuad", pingPong = true, loops = xg.Forever, unscaled = true, name = "pulse" })
        end
        function Main:Update()
            self.tick = self.tick + 1
            if self.tick < 6 then return end
            local lamp = xg.entities:Get(self.lamp, Lamp)
            assert(lamp.label == 'a "b"' and lamp.friend == self.lamp and lamp.tint.g == 0.5)
            assert(xg.entities:Resource(xg.TimeScale).value == 0 and math.abs(self.level - 1) < 1e-5)
            assert(self.timers:Find(self:Id(), "pulse") == self.timer and self.timers:Cancel(self.timer))
            print("checked")
        end)");
    project.Play(6);
    CHECK_LOGGED(project, "checked");
}

TEST_CASE("Lua's mistakes with timers are errors at the call") {
    RunLua("", R"(
        local x = xg.FieldOf(xg.entities:Create(xg.Transform), xg.Transform, "position.x")
        fails("the name of a module's function and not a function", function() self:After(1, function() end) end)
        fails("has no such method", function() self:After(1, "Missing") end)
        fails("expected a number of seconds", function() self:After("Init", 1) end)
        fails('Main has no field "size"', function() self:Tween("size", 1, 1) end)
        fails("the value for position.x: expected float", function() self:Tween(x, xg.Vec3(), 1) end)
        fails('did you mean "OutBack"', function() self:Tween(x, 1, 1, { easing = "OutBak" }) end)
        fails('did you mean "loops"', function() self:Tween(x, 1, 1, { loop = 2 }) end)
        fails("expected a sequence", function() self:NewSequence():Together(self:Tween(x, 1, 1)) end)
        local mesh = xg.FieldOf(nil, xg.MeshRenderer, "mesh")
        fails("outside the project", function() self:NewSequence():Set(mesh, "../other.glb") end)
    )");
}

TEST_CASE("the manual's door opens") {
    const std::string page = test::ReadFile(test::SourceDir() + "/docs/timers.md");
    const size_t start = page.find("```lua\n") + 7;
    Project project(page.substr(start, page.find("```", start) - start) + R"(
        local Main = xg.Module("Main", { door = xg.Field { type = "entity" } })
        function Main:Init()
            self.door = xg.entities:Create(xg.Transform)
            self:AddChild(Gate, "gate", { door = self.door })
            self:NewSequence():Wait(0.1):Send(Knocked, "gate"):Wait(2):Call("Look"):Start()
        end
        function Main:Look() print("height " .. xg.entities:Get(self.door, xg.Transform).position.y) end)");
    project.Play(400);
    CHECK_LOGGED(project, "height 3.0");
    CHECK_LOGGED(project, "shut");
}
