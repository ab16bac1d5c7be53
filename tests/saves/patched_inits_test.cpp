// What a patched Init does to the timers, made assets and requests of a saved or running game.
#include "scripted.h"

#include <xg/runtime/loading.h>
#include <xg/runtime/materials.h>
#include <xg/runtime/meshes.h>

#include <filesystem>

using namespace xg;
using test::Edited;

namespace {

struct Patched : test::Scripted {
    Patched() { List(kHero); }

    static std::string Script(const std::string& init, const std::string& more = "") {
        return R"(
            local Lamp = xg.Component("Lamp", { glow = 0.0 })
            local M = xg.Module("Hero", { a = 0, b = 0, c = 0, t = 0, lamp = xg.Field { type = "entity" } })
            function M:A() self.a = self.a + 1 end
            function M:B() self.b = self.b + 1 end
            function M:C() self.c = self.c + 1 end
            function M:Play() end
            function M:Update() self.t = self.t + 1; if self.t == 3 then self:Play() end end
            local T = 1 / 60
            local function Triangle() return { positions = { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 } } } end
            )" +
               more + R"(
            function M:Init()
                self.timers, self.scenes = self:Require(xg.Timers), self:Require(xg.SceneLoader)
                self.materials, self.meshes = self:Require(xg.Materials), self:Require(xg.Meshes)
                self.assets = self:Require(xg.AssetLoader)
                )" +
               init + "\nend";
    }

    /// Plays ten ticks.
    void Ship(const std::string& init, const std::string& more = "") {
        Code(Script(init, more));
        Begin();
        Tick(10);
        Save();
    }
    void Patch(const std::string& init, const std::string& more = "") {
        Code(Script(init, more));
        if (isLive) {
            REQUIRE_OK(engine->Reload("lua"));
        } else {
            Load();
        }
    }
    void EachWay() {
        SUBCASE("load") { isLive = false; }
        SUBCASE("reload") { isLive = true; }
    }
    int32_t Count(StringView field) const { return Int(At("/hero"), field); }
    void Scene(const std::string& name) const {
        Write("scenes/" + name + ".scene.json", R"({"version": 1, "entities": [{"id": "x", "name": "x"}]})");
    }
    void Picture(const std::string& name) const { Write("assets/" + name, "no test decodes it"); }
    ~Patched() { CHECK_MESSAGE(engine->Scripts().ErrorCount() == 0, Log()); }

    static constexpr const char* kHero = R"({"type": "Hero", "name": "hero"})";
    bool isLive = false;
};

} // namespace

TEST_CASE_FIXTURE(Patched, "a timer that a patch adds to an Init starts, once, and what had ended stays gone") {
    EachWay();
    const std::string old = R"(self:After(T, "B"); self:Every(T, "C", { name = "c" }))";
    const std::string play = R"(function M:Play() self.timers:Cancel(self.timers:Find(self:Id(), "c")) end)";
    Ship(old, play);
    Patch(R"(self:Every(T, "A"); )" + old, play);
    if (!isLive) CHECK_HAS(Taken(), "the timer of /hero (call A) is new");
    Tick(5);
    CHECK(Fields("/hero").starts_with("{a:5,b:1,c:3,"));

    const uint64_t hash = Hash();
    Save();
    Load();
    CHECK(Hash() == hash);
    Patch(R"(self:Every(T, "A"); self:After(2 * T, "B"); self:Every(T, "C", { name = "c" }))", play);
    Tick(5);
    CHECK(Fields("/hero").starts_with("{a:10,b:1,c:3,"));
}

TEST_CASE_FIXTURE(Patched, "a timer follows the Init that retunes or drops it, and play's own does not") {
    EachWay();
    const std::string play = R"(function M:Play() self:Every(T, "C") end)";
    Ship(R"(self:Every(100 * T, "A"); self:Every(T, "B"))", play);
    Patch(R"(self:Every(12 * T, "A"); self:Every(T, "C"))", play);
    CHECK_HAS(Log(), "left out: the timer of /hero (call B): Init no longer starts it");
    Tick(2);
    CHECK(Fields("/hero").starts_with("{a:1,b:10,c:9,"));
    Tick(12);
    CHECK(Count("a") == 2);
}

TEST_CASE_FIXTURE(Patched, "an edited sequence is the same one") {
    EachWay();
    const std::string steps = R"(self:NewSequence():Call("A"):Wait(20 * T):Call("B"):Start())";
    Ship(steps + R"( self:NewSequence():Call("C"):Start())");
    Patch(Edited(steps, ":Start()", R"(:Call("B"):Start())") + R"( self:NewSequence():Wait(T):Call("C"):Start())");
    Tick(10);
    CHECK(Fields("/hero").starts_with("{a:1,b:2,c:1,"));
}

TEST_CASE_FIXTURE(Patched, "an Init that reads the saved game does not lose or change its timers") {
    const std::string init = R"(if self.t == 0 then self:Every(T, "A") end; self:Every((self.t + 1) * T, "B"))";
    Ship(init);
    Patch(init + " -- a patch");
    Tick(5);
    CHECK(Fields("/hero").starts_with("{a:15,b:15,"));
    CHECK(LeftOut() + Taken() == "");
}

TEST_CASE_FIXTURE(Patched, "a new tween finds the saved entity through its field, or is reported") {
    EachWay();
    const std::string lamp = "self.lamp = xg.entities:Create(Lamp)\n";
    Ship(lamp);
    Patch(lamp + R"(
        self:NewSequence():Tween(xg.FieldOf(self.lamp, Lamp, "glow"), 7, T):Call("Look"):Start()
        self:Tween(xg.FieldOf(xg.entities:Create(xg.Transform), xg.Transform, "position.x"), 1, 1))",
          "function M:Look() self.a = math.floor(xg.entities:Get(self.lamp, Lamp).glow) end");
    CHECK_HAS(Log(), "which is new: it needs something that the saved game does not have");
    Tick(2);
    CHECK(Count("a") == 7);
}

TEST_CASE_FIXTURE(Patched, "a new module keeps its timers, and one that waits for it takes its own") {
    Ship(R"(self:Every(T, "A"))");
    List(std::string(R"({"type": "Clock", "name": "clock"}, )") + kHero);
    Patch(R"(self:Every(T, "A"); self:Every(T, "B"); self.materials:Make("extra", "builtin:default"))", R"(
        local Clock = xg.Module("Clock", { n = 0 })
        function Clock:Init() self:Every(T, "N") end
        function Clock:N() self.n = self.n + 1 end)");
    Tick(4);
    CHECK(Fields("/hero").starts_with("{a:14,b:4,"));
    CHECK(Fields("/clock") == "{n:4}");
    CHECK(UNWRAP(Get<Materials>().Find("extra")));
    CHECK(LeftOut() == "");
}

TEST_CASE_FIXTURE(Patched, "a saved timer whose method, message or field has gone is left out") {
    EachWay();
    Ship("self:On(Ring, function() end)", R"(
        local Ring = xg.Message("Ring")
        local Dial = xg.Component("Dial", { turn = 0.0 })
        function M:Old() end
        function M:Play()
            self:Every(T, "Old")
            self:Every(T, Ring)
            self:NewSequence():WaitFor(Ring):WaitFor(Ring):Call("B"):Wait(1):Repeat():Start()
            local turn = xg.FieldOf(xg.entities:Create(Dial), Dial, "turn")
            self:NewSequence():Tween(turn, 1, 10 * T):Call("A"):Start()
        end)");
    Patch("", R"(local Dial = xg.Component("Dial", { angle = 0.0 }))");
    const std::string told = isLive ? Log() : LeftOut();
    for (const char* part :
         {"cannot call Old", "cannot send Ring", "cannot wait for Ring", "the step \"tween Dial.turn"})
        CHECK_HAS(told, part);
    Tick(2);
    CHECK(Count("a") == 0);
    Tick();
    CHECK(Count("a") == 1);
}

TEST_CASE_FIXTURE(Patched, "what a patched Init makes or requests under a new name is there") {
    EachWay();
    for (const char* name : {"old", "hall", "lift"}) Scene(name);
    const std::string old = R"(
        self.materials:Make("old", "builtin:default"); self.meshes:Make("old", Triangle())
        self.assets:Request("builtin:cube"); self.scenes:EnterAt("scenes/old.scene.json", 2)
        self:On(xg.SceneEntered, function() self.a = self.a + 1 end)
    )";
    const std::string play = R"(
        function M:Play() self.materials:Remove("old"); self.meshes:Remove("old"); self.assets:ReleaseAll() end)";
    Ship(old, play);
    Patch(old + R"(
        self.materials:Make("extra", "builtin:default"); self.meshes:Make("extra", Triangle())
        self.assets:Request("builtin:sphere")
        self.scenes:Request("scenes/hall.scene.json"); self.scenes:EnterAt("scenes/lift.scene.json", 2))",
          play);
    Tick(2);
    CHECK(Count("a") == 2);
    CHECK(UNWRAP(Get<Materials>().Find("extra")));
    CHECK(UNWRAP(Get<Meshes>().Find("extra")));
    CHECK(UNWRAP(Get<AssetLoader>().Status("builtin:sphere")).state == LoadState::Ready);
    CHECK(UNWRAP(Get<SceneLoader>().Status("scenes/hall.scene.json")).state == LoadState::Ready);
    CHECK(!UNWRAP(Get<Materials>().Find("old")));
    CHECK(!UNWRAP(Get<Meshes>().Find("old")));
    CHECK(UNWRAP(Get<AssetLoader>().Status("builtin:cube")).state == LoadStatus().state);
}

TEST_CASE_FIXTURE(Patched, "requests and made materials follow renamed files, and those that are gone are listed") {
    for (const char* name : {"hall", "lost"}) Scene(name);
    for (const char* name : {"old.png", "lost.png", "torn.png"}) Picture(name);
    Ship("self:On(xg.SceneEntered, function(_, scene) if scene.ok then self:A() end end)", R"(
        function M:Play()
            self.scenes:EnterAt("scenes/hall.scene.json", 12); self.scenes:Request("scenes/lost.scene.json")
            self.assets:Request("old.png"); self.assets:Request("lost.png"); self.assets:Request("never.png")
        end)");
    const AssetRef<Material> paint = UNWRAP(Get<Materials>().Make("paint", {}));
    MaterialValues values = UNWRAP(Get<Materials>().Read(paint));
    values.baseColorMap = AssetRef<Texture>("old.png");
    values.normalMap = AssetRef<Texture>("torn.png");
    REQUIRE_OK(Get<Materials>().Write(paint, values));
    Save();
    Load();
    CHECK(LeftOut() == "");

    for (const char* file :
         {"scenes/hall.scene.json", "scenes/lost.scene.json", "assets/old.png", "assets/lost.png", "assets/torn.png"})
        std::filesystem::remove(folder / (std::string("game/") + file));
    Scene("great hall");
    Picture("new.png");
    List(kHero, R"("renamedFiles": [{"from": "scenes/hall.scene.json", "to": "scenes/great hall.scene.json"},
                                    {"from": "old.png", "to": "new.png"}],)");
    Load();
    for (const char* part : {"the scene scenes/lost.scene.json", "the asset lost.png", "the asset torn.png"})
        CHECK_HAS(LeftOut(), part);
    CHECK(LastLoad(engine->Id()).leftOut.size() == 3);
    CHECK(UNWRAP(Get<AssetLoader>().Status("new.png")).state != LoadStatus().state);
    CHECK(UNWRAP(Get<Materials>().Read(paint)).baseColorMap.Name() == "new.png");
    Tick(4);
    CHECK(Count("a") == 1);
}
