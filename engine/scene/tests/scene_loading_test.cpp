#include "stage.h"

namespace scene_test {

TEST_CASE_FIXTURE(Stage, "a scene gives entities their components, names and parents") {
    Load(R"({"id": "b", "name": "Büro", "parent": "a", "components": {"game::Health": {"value": 5, "team": "Blue"}}},
            {"id": "a", "components": {"Transform": {"position": [1, 2, 3]}, "game::Solid": {}}},
            {})");
    CHECK(entities.Count() == 3);
    CHECK(Get<Transform>("a").position == Vec3{1, 2, 3});
    CHECK(Get<Transform>("a").scale == Vec3{1, 1, 1});
    CHECK(entities.Has<Solid>(At("a")));
    CHECK(Get<Health>("b").team == Team::Blue);
    CHECK(Get<Parent>("b").entity == At("a"));
    CHECK(pools.Read(Get<Name>("b").text) == "Büro");
    CHECK_FALSE(At("c"));
    CHECK(log.lines.empty());
}

TEST_CASE_FIXTURE(Stage, "references are remapped wherever they are, and dead ones stay dead") {
    entities.CreateMany(5, Solid{});
    Load(R"({"id": "a", "components": {"Patrol": {"home": {"at": "a"},
  "route": [{"at": "b", "note": "first"}, {"at": "gone"}, {"at": null}]}}},
{"id": "b", "parent": "0v1", "components": {"Target": {"entity": "a"}}})");
    const Span<const Waypoint> route = pools.Read(Get<Patrol>("a").route);
    REQUIRE(route.size() == 3);
    CHECK(route[0].at == At("b"));
    CHECK(pools.Read(route[0].note) == "first");
    CHECK_FALSE(route[1].at);
    CHECK(Get<Patrol>("a").home.at == At("a"));
    CHECK(Get<Target>("b").entity == At("a"));
    CHECK_FALSE(Get<Parent>("b").entity);
    CHECK(log.Contains("level.scene.json:3:50: entities[0].components.Patrol.route[1].at: "));
    CHECK(log.Contains("no entity has the id \"gone\""));
}

TEST_CASE_FIXTURE(Stage, "former names of fields and components are read") {
    Load(R"({"id": "a", "components": {"game::Life": {"hp": 7}}}, {"id": "b", "components": {"Life": {}}})");
    CHECK(Get<Health>("a").value == 7);
    CHECK(entities.Has<Health>(At("b")));
    CHECK(log.lines.empty());
}

TEST_CASE_FIXTURE(Stage, "a type defined at run time loads like any other") {
    const FieldDef fields[] = {{"power", DescOf<int32_t>(), "4"}, {"owner", DescOf<Entity>()}};
    const TypeSchema* spell = UNWRAP(types.Define({"lua::Spell", fields}));
    Load(R"({"id": "a", "components": {"Spell": {"owner": "a"}}})");
    auto* value = static_cast<int32_t*>(xg_ecs_write(world.Id(), At("a"), &spell->info));
    REQUIRE(value);
    CHECK(*value == 4);
    CHECK(*static_cast<const Entity*>(spell->desc->fields[1].In(value)) == At("a"));
    *value = 9;
    CHECK(Has(Json(), "\"power\": 9"));
}

TEST_CASE_FIXTURE(Stage, "scenes add up, and unloading one leaves the rest") {
    const Entity own = entities.Create(Solid{});
    const SceneId first = UNWRAP(scenes.Load("door.scene.json")), second = UNWRAP(scenes.Load("door.scene.json"));
    CHECK(Get<Target>(scenes.Find(second, "frame")).entity == scenes.Find(second, "knob"));
    CHECK(scenes.Find(first, "knob") != scenes.Find(second, "knob"));
    UNWRAP(scenes.Spawn("door.scene.json", {.scene = first}));
    CHECK(entities.Count() == 10);

    REQUIRE_OK(scenes.Unload(first));
    CHECK(entities.Count() == 4);
    CHECK(entities.IsAlive(own));
    CHECK(scenes.Find(second, "knob"));
    CHECK_ERROR(scenes.Unload(first), Code::NotFound, "is not loaded");
}

TEST_CASE_FIXTURE(Stage, "prefabs nest, and each instance has its own overrides and references") {
    Load(R"({"overrides": {"back/hinge": null,
                           "front/hinge": {"name": "Rusty", "components": {"Health": {"team": "Blue"}, "game::Solid": null}},
                           "front": {"components": {"Transform": {"position": [5, 0, 0]}, "Target": {"entity": "two/back/knob"}}}},
             "components": {"Health": {}}, "id": "one", "prefab": "house.scene.json"},
            {"id": "two", "prefab": "house.scene.json"})");
    CHECK(entities.Count() == 12);
    const Health& rusty = Get<Health>("one/front/hinge");
    CHECK((rusty.value == 20 && rusty.armour == 3 && rusty.team == Team::Blue));
    CHECK_FALSE(entities.Has<Solid>(At("one/front/hinge")));
    CHECK(Get<Transform>("one/front").scale.x == 2);
    CHECK(Get<Transform>("one/front").position.x == 5);
    CHECK(Get<Target>("one/front").entity == At("two/back/knob"));
    CHECK(entities.Has<Health>(At("one")));
    CHECK_FALSE(At("one/back/knob"));
    CHECK_FALSE(Get<Target>("one/back").entity);

    CHECK(Get<Health>("two/front/hinge").team == Team::Red);
    CHECK(Get<Health>("two/back/hinge").value == 10);
    CHECK(Get<Parent>("two/front").entity == At("two"));
    CHECK(pools.Read(Get<Patrol>("two/back/knob").route)[0].at == At("two/back"));
    CHECK(pools.Read(Get<Name>("two/back").text) == "Door");
    CHECK(log.lines.empty());
}

TEST_CASE_FIXTURE(Stage, "a prefab can be spawned, even inside a query") {
    const Entity holder = entities.Create(other::Solid{});
    Entity door;
    entities.ForEach([&](const other::Solid&) {
        door = UNWRAP(scenes.SpawnAt("door.scene.json", {.position = {0, 4, 0}}, {.parent = holder}));
    });
    const Entity knob = scenes.FindInInstance(door, "knob");
    CHECK(Get<Transform>(door).position.y == 4);
    CHECK(Get<Parent>(door).entity == holder);
    CHECK(Get<Target>(door).entity == knob);
    CHECK(pools.Read(Get<Patrol>(knob).title) == "brass");
    CHECK_ERROR(scenes.Spawn("none.scene.json"), Code::NotFound, "none.scene.json");
}

TEST_CASE_FIXTURE(Stage, "spawning allocates nothing in a steady state") {
    folder.Write("prefabs/a_bullet.scene.json",
                 SceneText(R"({"id": "a", "name": "Bullet", "components": {"Target": {"entity": "b"}}},
                                                            {"id": "b", "parent": "a"})"));
    const auto fire = [&] {
        const Entity bullet = *scenes.SpawnAt("prefabs/a_bullet.scene.json", {});
        entities.Destroy(entities.Get<Target>(bullet)->entity);
        entities.Destroy(bullet);
    };
    fire();
    fire();
    const uint64_t before = test::AllocationCount();
    fire();
    CHECK(test::AllocationCount() == before);
}

TEST_CASE_FIXTURE(Stage, "an error names the file, line, column and field, and leaves the world untouched") {
    folder.Write("ping.scene.json", SceneText(R"({"prefab": "pong.scene.json"})"));
    folder.Write("pong.scene.json", SceneText(R"({"prefab": "./ping.scene.json"})"));
    folder.Write("pair.scene.json", SceneText("{}, {}"));
    const struct {
        const char* entries;
        Code code;
        const char* message;
    } cases[] = {
        {R"({"components": {"Health": {"value": "x"}}})", Code::InvalidData,
         "level.scene.json:3:37: entities[1].components.Health.value: expected a number"},
        {R"({"components": {"Health": {"value": 1001}}})", Code::InvalidData,
         ":3:37: entities[1].components.Health.value: 1001 is outside"},
        {R"({"components": {"Health": {"armour": 256}}})", Code::InvalidData, "armour: 256 is outside"},
        {R"({"components": {"Health": {}, "game::Health": {}}})", Code::InvalidData,
         ":3:31: entities[1].components.game::Health: duplicate key"},
        {R"({"name": "a", "name": "b"})", Code::InvalidData, ":3:15: entities[1].name: duplicate key"},
        {R"({"components": {"Solid": {}}})", Code::InvalidData, "could be game::Solid or game::other::Solid"},
        {R"({"components": {"Settings": {}}})", Code::InvalidData, "not trivially copyable"},
        {R"({"components": {"Parent": {}}})", Code::InvalidData, "write \"parent\""},
        {R"({"id": "ok"})", Code::InvalidData, ":3:8: entities[1].id: entities[0] has the id \"ok\" too"},
        {R"({"id": "a/b"})", Code::InvalidData, "an id cannot"},
        {R"({"id": 4})", Code::InvalidData, ":3:8: entities[1].id: expected an id"},
        {R"({"id": "a", "parent": "b"}, {"id": "b", "parent": "a"})", Code::Cycle,
         ":3:23: entities[1].parent: parent cycle"},
        {R"({"id": "d", "prefab": "door.scene.json", "overrides": {"hinge": {"parent": "d/knob"}}})", Code::Cycle,
         "entities[1].overrides.hinge.parent: parent cycle"},
        {R"({"overrides": {}})", Code::InvalidData, "but no \"prefab\""},
        {R"({"prefab": "none.scene.json"})", Code::NotFound, ":3:12: entities[1].prefab: "},
        {R"({"prefab": "pair.scene.json"})", Code::InvalidData, "exactly one of its entities must have no parent"},
        {R"({"prefab": "ping.scene.json"})", Code::Cycle,
         "pong.scene.json:2:12: entities[0].prefab: prefab cycle: ping.scene.json -> pong.scene.json -> "
         "ping.scene.json"},
        {R"({"name": "a" "id": "b"})", Code::InvalidData, "level.scene.json:3:14: "},
        {"7", Code::InvalidData, ":3:1: entities[1]: expected an entity"},
    };
    const uint64_t memory = world.MemoryUsed();
    for (const auto& bad : cases)
        CHECK_ERROR(TryLoad(R"({"id": "ok", "name": "Fine", "components": {"Patrol": {"title": "t"}}},)"
                            "\n" +
                            std::string(bad.entries)),
                    bad.code, bad.message);
    CHECK_ERROR(scenes.LoadText("a", R"({"version": 2, "entities": 0})"), Code::VersionMismatch,
                "a:1:13: version: this is format 2");
    CHECK_ERROR(scenes.LoadText("a", R"({"entities": []})"), Code::InvalidData, "\"version\" is missing");
    CHECK_ERROR(scenes.LoadText("a", ""), Code::InvalidData, "a:1:1: ");
    CHECK(entities.Count() == 0);
    CHECK(world.MemoryUsed() == memory);
    CHECK(pools.Usage().entries == 0);
    CHECK(world.Get<LoadedScenes>().everLoaded == 0);
}

TEST_CASE_FIXTURE(Stage, "Validate lists every problem, and suggests names") {
    folder.Write(
        "bad.scene.json",
        SceneText(R"({"nme": "a", "components": {"Helth": {}, "Health": {"valeu": 1, "armour": -1, "team": "Blu"}}},
{"id": 1, "prefab": "door.scene.json", "overrides": {"hing": null}})"));
    const Array<SceneProblem> problems = scenes.Validate("bad.scene.json");
    const char* expected[] = {"\"name\"?", "\"Health\"?",    "\"value\"?", "-1 is outside",
                              "\"Blue\"?", "expected an id", "\"hinge\"?"};
    REQUIRE(problems.size() == 7);
    for (size_t i = 0; i < problems.size(); ++i) {
        CHECK_MESSAGE(problems[i].message.View().Contains(expected[i]), problems[i].message);
        CHECK((problems[i].code != Code::Ok) == (i >= 3 && i <= 5));
    }
}

TEST_CASE_FIXTURE(Stage, "a problem has the same place when its entry is read a second time") {
    for (const std::string gap : {" ", "\n", "\r\n  "}) {
        const std::string start =
            "{}," + gap + R"({"é": 1,)" + gap + R"("components": {"Health": {"ü": 2,)" + gap + R"("armour": -1}})";
        folder.Write("a.scene.json", SceneText(start + "}"));
        const Array<SceneProblem> once = scenes.Validate("a.scene.json");
        folder.Write("a.scene.json", SceneText(start + R"(, "prefab": "door.scene.json"})"));
        const Array<SceneProblem> twice = scenes.Validate("a.scene.json");
        REQUIRE(twice.size() == 3);
        for (size_t i = 0; i < 3; ++i) CHECK(twice[i].message == once[i].message);
    }
}

TEST_CASE_FIXTURE(Stage, "limits on nesting and size are enforced") {
    const auto instance = [](int level) { return "\"prefab\": \"" + std::to_string(level) + ".scene.json\""; };
    folder.Write("0.scene.json", SceneText("{}"));
    for (int level = 1; level <= 40; ++level)
        folder.Write(std::to_string(level) + ".scene.json", SceneText("{" + instance(level - 1) + "}"));
    REQUIRE_OK(scenes.Load("32.scene.json"));
    CHECK_ERROR(scenes.Load("33.scene.json"), Code::LimitExceeded, "nested more than 32 deep");

    for (int level = 1; level <= 3; ++level) {
        std::string entries = R"({"id": "root"})";
        for (int copy = 0; copy < 300; ++copy) entries += R"(, {"parent": "root", )" + instance(level - 1) + "}";
        folder.Write(std::to_string(level) + ".scene.json", SceneText(entries));
    }
    CHECK_ERROR(scenes.Load("3.scene.json"), Code::LimitExceeded, "more than 2000000 entities");
}

TEST_CASE_FIXTURE(Stage, "a chain of parents 50,000 deep loads") {
    std::string entries = R"({"id": "50000"})";
    for (int i = 0; i < 50'000; ++i) entries += Format(R"(,{{"id": "{}", "parent": "{}"}})", i, i + 1).c_str();
    Load(entries);
    CHECK(Get<Parent>("0").entity == At("1"));
}

TEST_CASE_FIXTURE(Stage, "a scene names no prefab or asset outside its project") {
    const FieldDef fields[] = {{"asset", DescOf<AssetRef<void>>()}};
    REQUIRE_OK(types.Define({"Holder", fields}));
    for (const std::string way : {"../", "a/../../", "/", "..\\\\", "C:/"}) {
        CHECK_ERROR(TryLoad(R"({"prefab": ")" + way + R"(door.scene.json"})"), Code::InvalidData,
                    "outside the project");
        CHECK_ERROR(TryLoad(R"({"components": {"Holder": {"asset": ")" + way + R"(a.png"}}})"), Code::InvalidData,
                    "outside the folder of assets");
    }
    REQUIRE_OK(TryLoad(R"({"prefab": "a/../door.scene.json", "components": {"Holder": {"asset": "a/../b..png"}}})"));
}

} // namespace scene_test
