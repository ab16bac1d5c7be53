#include "level.h"

#include <xg/base/replace.h>
#include <xg/gameplay/field_clip.h>
#include <xg/physics.h>
#include <xg/render/components.h>

using namespace xg;
using test::Join;
using test::Level;
using test::Thing;

namespace {

bool IsNear(Vec3 a, Vec3 b, float within = 1e-3f) { return Distance(a, b) < within; }

constexpr const char* kLamp = "scenes/lamp.scene.json";
constexpr const char* kBody = R"("Collider": {}, "RigidBody": {},)";

std::string Floor(float top) { return Thing("floor", {0, top - 0.5f, 0}, R"("Collider": {"size": [100, 1, 100]},)"); }

/// Ticks until the watcher has brought the change.
void Await(Level& level, const std::function<bool()>& isDone) {
    const double end = NowSeconds() + 20;
    level.EachTick([&] {
        if (isDone() || NowSeconds() > end) level.engine->Quit();
    });
    REQUIRE_OK(level.engine->Run());
    REQUIRE(isDone());
}

} // namespace

TEST_CASE_FIXTURE(Level, "an old save takes the patch's level and keeps what play did") {
    WriteScene(Join({Thing("fence", {1, 0, 0}, "", R"("name": "Old fence",)"), Thing("rock", {2, 0, 0}),
                     Thing("crate", {3, 0, 0}), Thing("coin", {4, 0, 0})}));
    Start();
    const Entity fence = Find("fence"), crate = Find("crate");
    PlaceOf("crate").x = 30;
    Entities().Destroy(Find("coin"));
    Save();

    WriteScene(Join({Thing("chest", {5, 0, 0}), Thing("rock", {20, 0, 0}), Thing("coin", {40, 0, 0}),
                     R"({"id": "crate", "components": {"Transform": {"position": [3, 9, 0], "scale": [2, 2, 2]}}})"}));
    const test::LogCapture log;
    Load();
    CHECK(PlaceOf("chest").x == 5);
    CHECK(Of<WorldTransform>("rock").matrix.columns[3].x == 20);
    CHECK(Find("crate") == crate);
    CHECK(PlaceOf("crate") == Vec3{30, 0, 0}); // a vector is one value
    CHECK(Of<Transform>("crate").scale.x == 2);
    CHECK_FALSE(Find("coin"));
    CHECK_FALSE(Entities().IsAlive(fence));
    CHECK(Entities().Count() == 3);
    CHECK(log.Contains("\"Old fence\" (id fence) of scenes/start.scene.json: the file no longer has it"));
}

TEST_CASE_FIXTURE(Level, "what a removed entity held stays where it was, and references to it are null") {
    WriteScene(Join({R"({"id": "cart", "components": {"Transform": {"position": [10, 0, 0], "scale": [2, 2, 2]}}})",
                     Thing("shed", {0, 0, 5}), Thing("sack", {1, 0, 0}, "", R"("parent": "cart",)")}));
    Start();
    const Entity cart = Find("cart"), shed = Find("shed");
    const List<Entity> both = Get<Pools>().MakeList<Entity>({cart, shed});
    const Entity rider = Entities().Create(Transform{{0, 1, 0}}, Parent{cart}, ModelInstance{{}, both});
    PlaceOf("sack").x = 2;
    Save();

    WriteScene(Join({Thing("shed", {0, 0, 5}), Thing("sack", {0, 0, 0}, "", R"("parent": "shed",)")}));
    Load();
    CHECK_FALSE(Of<Parent>(rider).entity);
    CHECK(IsNear(Of<Transform>(rider).position, {10, 2, 0}));
    CHECK(IsNear(Of<Transform>(rider).scale, {2, 2, 2}));
    CHECK_FALSE(Get<Pools>().At(Of<ModelInstance>(rider).nodes, 0));
    CHECK(Get<Pools>().At(Of<ModelInstance>(rider).nodes, 1) == shed);
    CHECK(Of<Parent>("sack").entity == shed);
    CHECK(IsNear(PlaceOf("sack"), {14, 0, -5}));
}

TEST_CASE_FIXTURE(Level, "a destroyed entity gains no children, and play's parent wins a cycle") {
    WriteScene(Join({Thing("chest", {}), Thing("a", {}), Thing("b", {})}));
    Start();
    Entities().Destroy(Find("chest"));
    Entities().Add(Find("a"), Parent{Find("b")});
    Save();

    WriteScene(
        Join({Thing("chest", {}), Thing("gem", {}, "", R"("parent": "lid",)"),
              Thing("lid", {}, "", R"("parent": "chest",)"), Thing("a", {}), Thing("b", {}, "", R"("parent": "a",)")}));
    Load();
    CHECK(Entities().Count() == 2);
    CHECK(Of<Parent>("a").entity == Find("b"));
    CHECK_FALSE(Of<Parent>("b").entity);
}

TEST_CASE_FIXTURE(Level, "instances follow their prefab, placed or spawned, and under its new name") {
    WriteScene(Join({Thing("post", {}), Thing("bulb", {0, 1, 0}, "", R"("parent": "post",)")}), kLamp);
    WriteScene(R"({"id": "lamp", "prefab": "scenes/lamp.scene.json"})");
    Start();
    const Entity spawned = UNWRAP(Get<Scenes>().SpawnAt(kLamp, {{7, 0, 0}}));
    Of<Transform>("lamp/bulb").scale.x = 3;
    Save();

    Remove(kLamp);
    WriteScene(Join({Thing("pole", {1, 0, 0}), Thing("bulb", {0, 2, 0}, "", R"("parent": "pole",)"),
                     Thing("moth", {}, "", R"("parent": "bulb",)")}),
               "props/lamp.scene.json");
    WriteScene(R"({"id": "lamp", "prefab": "props/lamp.scene.json"})");
    SUBCASE("renamed") {
        Configure(R"("renamedFiles": [{"from": "scenes/lamp.scene.json", "to": "props/lamp.scene.json"}],)");
        Load();
        const Entity bulb = Get<Scenes>().FindInInstance(spawned, "bulb");
        CHECK(Of<Transform>(spawned).position.x == 7);
        CHECK(Of<Transform>(bulb).position.y == 2);
        CHECK(Of<Parent>(Get<Scenes>().FindInInstance(spawned, "moth")).entity == bulb);
        CHECK(Get<Pools>().Read(Of<PrefabInstance>(spawned).path) == "props/lamp.scene.json");
        SaveAndRestart();
    }
    SUBCASE("removed") {
        const test::LogCapture log;
        Load();
        CHECK(Entities().Count() == 3);
        CHECK(log.Contains("scenes/lamp.scene.json, 2 of the entities: the game no longer has that file"));
    }
    CHECK(PlaceOf("lamp/bulb").y == 2);
    CHECK(Of<Transform>("lamp/bulb").scale.x == 3);
    CHECK(Find("lamp/moth"));
}

TEST_CASE_FIXTURE(Level, "a start scene that is gone gives way to the present one, and a broken scene refuses") {
    WriteScene(Join({Thing("rock", {1, 0, 0}), Thing("crate", {})}));
    Write("scenes/cave.scene.json", R"({"version": 1, "entities": [{"id": "bat"}]})");
    Start();
    REQUIRE_OK(Get<Scenes>().Load("scenes/cave.scene.json"));
    PlaceOf("crate").x = 9;
    Save();

    Remove(kStart);
    WriteScene(Join({Thing("rock", {2, 0, 0}), Thing("crate", {})}), "scenes/town.scene.json");
    Configure("", "scenes/town.scene.json");
    Load();
    CHECK(PlaceOf("rock").x == 2);
    CHECK(PlaceOf("crate").x == 9);
    CHECK(Get<ecs::World>().Get<LoadedScenes>().scenes[0].path == "scenes/town.scene.json");

    Write("scenes/cave.scene.json", "{");
    const uint64_t hash = Hash();
    CHECK_ERROR(engine->LoadGame(folder / "game.save"), Code::InvalidData, "cave.scene.json:1:");
    CHECK(Hash() == hash);
}

TEST_CASE_FIXTURE(Level, "saved values follow a renamed asset, and a removed one is listed") {
    WriteScene("");
    for (const char* file : {"old/oak.material.json", "ash.material.json"}) Write(std::string("assets/") + file, "{}");
    Start();
    const Entity oak = Entities().Create(MeshRenderer{.material = "old/oak.material.json"});
    Entities().Create(MeshRenderer{.material = "ash.material.json"});
    Save();

    Remove("assets/old");
    Remove("assets/ash.material.json");
    Write("assets/new/oak.material.json", "{}");
    Configure(R"("renamedFiles": [{"from": "old", "to": "new"}],)");
    const test::LogCapture log;
    Load();
    CHECK(Of<MeshRenderer>(oak).material.Name() == "new/oak.material.json");
    CHECK(log.Contains("the asset ash.material.json: the game no longer has it"));
    CHECK_FALSE(log.Contains("oak"));

    // A save that knew of the rename means the old name when it says it.
    Of<MeshRenderer>(oak).material = "old/oak.material.json";
    SaveAndRestart();
}

TEST_CASE_FIXTURE(Level, "a scene that has no file is all state, and a version 1 save opens whole") {
    WriteScene(Thing("rock", {1, 0, 0}));
    Start();
    const SceneId made =
        UNWRAP(Get<Scenes>().LoadText("scenes/made.scene.json", R"({"version": 1, "entities": [{"id": "a"}]})"));
    SaveAndRestart();
    CHECK(Get<Scenes>().Find(made, "a"));

    REQUIRE_OK(UNWRAP(engine->Snapshots().Capture()).Save(folder / "game.save"));
    WriteScene(Thing("tree", {}));
    Load();
    CHECK(PlaceOf("rock").x == 1);
    CHECK_FALSE(Find("tree"));
    SaveAndRestart();
}

TEST_CASE_FIXTURE(Level, "a program can restore a save as a snapshot") {
    WriteScene(Thing("rock", {1, 0, 0}));
    Start();
    PlaceOf("rock").y = 2;
    Tick();
    Save();
    const uint64_t hash = Hash();
    Start();
    REQUIRE_OK(engine->Snapshots().Restore(UNWRAP(Snapshot::Load(folder / "game.save"))));
    CHECK(Hash() == hash);
}

TEST_CASE_FIXTURE(Level, "a long list of what was left out is cut short") {
    std::string entries = Thing("last", {});
    for (int index = 0; index < 500; ++index) entries += "," + Thing("e" + std::to_string(index), {});
    WriteScene(entries);
    Start();
    Save();
    WriteScene("");
    const test::LogCapture log;
    Load();
    CHECK(log.lines.size() < 110);
    CHECK(log.Contains("and 401 more in the world"));
}

TEST_CASE_FIXTURE(Level, "a body that only settled follows a patch, and one that was pushed stays") {
    if (!Module::Load("physics")) SKIP("there is no physics");
    Configure(test::kPhysics);
    const std::string pushed = Thing("pushed", {-5, 1, 0}, kBody),
                      walker = Thing("npc", {9, 2, 9}, R"("Character": {},)");
    const std::string level = Join({Floor(0), Thing("crate", {0, 2, 0}, kBody), pushed, walker});
    WriteScene(level);
    Start();
    Of<RigidBody>("pushed").velocity = {0, 0, 4};
    Tick(150);
    const Vec3 rest = PlaceOf("pushed"), settled = PlaceOf("crate");
    REQUIRE(rest.z > 1);
    Save();

    SUBCASE("with no patch, play goes on as if it had never stopped") {
        Tick(20);
        const uint64_t hash = Hash();
        Load();
        Tick(20);
        CHECK(Hash() == hash);
    }
    SUBCASE("a patch that touches no body wakes none") {
        WriteScene(Join({level, Thing("cloud", {})}));
        Load();
        CHECK(PlaceOf("crate") == settled);
        CHECK_FALSE(Get<Physics>().IsAwake(Find("crate")));
    }
    SUBCASE("moved") {
        WriteScene(Join({Floor(0), Thing("crate", {5, 2, 0}, kBody), Thing("pushed", {-9, 1, 0}, kBody), walker}));
        Load();
        CHECK(PlaceOf("crate") == Vec3{5, 2, 0});
        CHECK(PlaceOf("pushed") == rest);
        CHECK(Get<Physics>().CastRay({5, 9, 0}, {0, -20, 0}).entity == Find("crate")); // before any step
        CHECK(Get<Physics>().CastRay({0, 9, 0}, {0, -20, 0}).entity == Find("floor"));
        SaveAndRestart();
    }
    SUBCASE("a body gains a part, and the floor a hill") {
        const char* hill = R"("Collider": {"shape": "HeightField"}, "HeightField": {"heights": [2, 2, 2, 2]},)";
        WriteScene(Join({level, Thing("lid", {0, 1, 0}, R"("Collider": {},)", R"("parent": "crate",)"),
                         Thing("hill", {20, 0, 0}, hill)}));
        Load();
        const PhysicsHit hit = Get<Physics>().CastRay({0, 9, 0}, {0, -20, 0});
        CHECK((hit.entity == Find("crate") && hit.part == Find("lid")));
        CHECK(Get<Physics>().CastRay({20, 9, 0}, {0, -20, 0}).entity == Find("hill"));
        SaveAndRestart();
    }
    SUBCASE("the floor is raised") {
        WriteScene(Join({Floor(1.4f), Thing("crate", {0, 2, 0}, kBody), pushed, walker}));
        Load();
        Tick(90);
        CHECK(IsNear(PlaceOf("crate"), {0, 1.9f, 0}, 0.05f));
        CHECK(IsNear(PlaceOf("npc"), {9, 1.4f, 9}, 0.05f));
    }
    SUBCASE("the floor is removed") {
        WriteScene(Join({Thing("crate", {0, 2, 0}, kBody), pushed, walker}));
        Load();
        Tick(30);
        CHECK(PlaceOf("pushed").y < 0);
    }
}

TEST_CASE_FIXTURE(Level, "a value that only a clip drives follows a patch") {
    const auto door = [](const std::string& id, const std::string& end) {
        return Thing(id, {1, 0, 0},
                     R"("FieldClip": {"loop": false, "tracks": [{"component": "xg::Transform",
            "field": "position.y", "keys": [{"time": 0, "value": "0"}, {"time": 0.1, "value": ")" +
                         end + R"("}]}]},)");
    };
    WriteScene(Join({door("opened", "3"), door("forced", "3"), door("stilled", "3")}));
    Start();
    Tick(10);
    REQUIRE_FALSE(Of<FieldClip>("opened").playing);
    PlaceOf("forced").z = 4;
    Tick();
    SaveAndRestart();

    WriteScene(Join({door("opened", "5"), door("forced", "5"), Thing("stilled", {2, 0, 0})}));
    Load();
    CHECK(PlaceOf("opened") == Vec3{1, 5, 0});
    CHECK(PlaceOf("forced") == Vec3{1, 3, 4});
    CHECK(PlaceOf("stilled") == Vec3{2, 0, 0});
}

TEST_CASE_FIXTURE(Level, "under --watch, edits to scenes and prefabs show in the running game") {
    WriteScene(Thing("post", {}), kLamp);
    WriteScene(Join({Thing("rock", {1, 0, 0}), Thing("crate", {}), Thing("fence", {})}));
    Start({.headless = true, .watch = true});
    const Entity lamp = UNWRAP(Get<Scenes>().Spawn(kLamp));
    PlaceOf("crate").x = 9;

    SUBCASE("a sound edit") {
        WriteScene(Thing("post", {0, 4, 0}), kLamp);
        WriteScene(Join({Thing("rock", {2, 0, 0}), Thing("crate", {1, 1, 1})}));
        Await(*this, [&] { return !Find("fence") && Of<Transform>(lamp).position.y == 4; });
        CHECK(PlaceOf("rock").x == 2);
        CHECK(Of<Transform>(UNWRAP(Get<Scenes>().Spawn(kLamp))).position.y == 4);
    }
    SUBCASE("a file that is missing") {
        const test::LogCapture log;
        Remove(kStart);
        Await(*this, [&] { return log.Contains("the scenes were not reloaded"); });
        CHECK(Entities().Count() == 4);
    }
    CHECK(PlaceOf("crate").x == 9);
}

TEST_CASE_FIXTURE(Level, "a patch may change the defaults, fields and types of components and resources") {
    Configure(R"("hosts": ["lua"], "modules": [{"type": "Game"}],)");
    WriteScene(R"({"id": "orc", "components": {"Foe": {}}}, {"id": "fence"})");
    Write("scripts/game.lua", R"(
        local E = xg.entities
        local Foe = xg.Component("Foe", { hp = 10, speed = 1, mood = 0.0, luck = 0 })
        local Rules = xg.Resource("Rules", { score = 0, limit = 3 })
        local Spark, Weather = xg.Component("Spark", { rate = 1 }), xg.Resource("Weather", { rain = 0 })
        local Game = xg.Module("Game", { friend = xg.Field { type = "entity" } })
        function Game:Init() E:Create(Foe, Spark) end
        function Game:Update()
            E:Query(xg.Write(Foe)):Each(function(foe) foe.hp, foe.mood, foe.luck = 7, 1.5, 1 end)
            E:Resource(Rules).score, E:Resource(Weather).rain = 5, 1
            self.friend = self:Require(xg.Scenes):Find({ value = 1 }, "fence")
            assert(self.friend)
        end)");
    const std::string patched = R"(
        local E = xg.entities
        local Foe = xg.Component("Foe", { health = xg.Field { 20, formerly = "hp" }, speed = 2, mood = 4 })
        local Rules = xg.Resource("Rules", { score = 1, limit = 9 })
        local Game = xg.Module("Game", { friend = xg.Field { type = "entity" } })
        function Game:Update()
            local rules = E:Resource(Rules)
            E:Query(xg.Read(Foe)):Each(function(foe) print(("foe %d %d %d"):format(foe.health, foe.speed, foe.mood)) end)
            print(("rules %d %d, friend %s"):format(rules.score, rules.limit, self.friend))
        end)";
    Start();
    Tick();
    const test::LogCapture log;
    SUBCASE("in a save") {
        Save();
        Write("scripts/game.lua", patched);
        WriteScene(R"({"id": "orc", "components": {"Foe": {}}})");
        Load();
        Tick();
        for (const char* line :
             {"foe 7 2 4", "foe 7 1 4", "friend nil", "the component Spark, on 1 of", "the resource Weather",
              "Foe.luck, in 2 of the entities: the type no longer has", "1.5 does not fit"})
            CHECK_MESSAGE(log.Contains(line), std::string(line));
    }
    SUBCASE("in a reload") {
        Write("scripts/game.lua", Replace(Replace(patched, "mood = 4", "mood = 4.0"), "%d %d %d", "%d %d %g").c_str());
        REQUIRE_OK(engine->Reload("lua"));
        Tick();
        CHECK(log.Contains("foe 7 2 1.5"));
        CHECK(log.Contains("foe 7 1 1.5"));
    }
    CHECK(log.Contains("rules 5 9"));
}
