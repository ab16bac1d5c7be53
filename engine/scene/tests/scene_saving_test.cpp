#include "stage.h"

#include <xg/ecs/snapshot.h>
#include <xg/platform/file.h>
#include <xg/reflect/json.h>

#include <algorithm>
#include <map>

namespace scene_test {
namespace {

const std::string kByHand = R"(// The first level.
{
  "entities": [
    // Solid ground.
    {"id": "floor", "components": {"Transform": {"position": [0, -1.0, 0], "scale": [1, 1, 1]},},}, // wide
    /* Who moves. */
    {"id": "hero", "parent": "floor", "components": {"Health": {"hp": 50}}},
    {"name": "Rock"} // last
  ],
  "author": "Zoë",
  "version": 1,
}
)";

std::string Replaced(std::string text, const std::string& from, const std::string& to) {
    for (size_t at = 0; (at = text.find(from, at)) != text.npos; at += to.size()) text.replace(at, from.size(), to);
    return text;
}

std::string Utf16(const std::string& text) {
    std::string wide = "\xFF\xFE";
    for (const char c : Replaced(text, "ë", "\xEB")) wide += {c, 0};
    return wide;
}

Snapshotter SnapshotterOf(Stage& stage) {
    Snapshotter snapshotter;
    REQUIRE_OK(ecs::AddWorldSection(snapshotter, stage.world));
    return snapshotter;
}

/// Everything that a file should preserve, by the entities' names.
std::map<std::string, std::string> Contents(Stage& stage) {
    const auto nameOf = [&](Entity entity) {
        const Name* name = stage.entities.Get<const Name>(entity);
        return name ? String(stage.pools.Read(name->text)) : String();
    };
    const auto writeEntity = [&](Entity entity, String* id) { *id = nameOf(entity); };
    std::map<std::string, std::string> contents;
    stage.entities.ForEach(
        [&](Entity entity, const Parent* parent, const Health* health, const Target* target, const Patrol* patrol) {
            std::string& text = contents[nameOf(entity).c_str()];
            const auto add = [&](const auto* value) {
                text += value ? UNWRAP(ToJson(*value, {.pools = stage.pools.Id(), .writeEntity = writeEntity})).c_str()
                              : "-";
            };
            text += nameOf(parent ? parent->entity : Entity()).c_str();
            add(health);
            add(target);
            add(patrol);
            text += stage.entities.Has<Solid>(entity) ? "solid" : "";
        });
    return contents;
}

void ChangeAtRandom(Stage& stage, Random& random) {
    std::vector<Entity> all;
    stage.entities.ForEach([&](Entity entity) { all.push_back(entity); });
    const auto any = [&] { return all.empty() ? Entity() : all[random.Below(static_cast<uint32_t>(all.size()))]; };
    const Entity entity = any();
    switch (random.Below(10)) {
    case 0: stage.entities.Create(SceneMember{stage.scene}); break;
    case 1:
        UNWRAP(stage.scenes.Spawn(random.Below(2) ? "door.scene.json" : "house.scene.json", {any(), stage.scene}));
        break;
    case 2: stage.entities.Destroy(entity); break;
    case 3: stage.entities.Add(entity, Health{static_cast<float>(random.Below(1000)) / 7}); break;
    case 4: stage.entities.Add(entity, Target{any()}); break;
    case 5:
        stage.entities.Remove<Health>(entity);
        stage.entities.Remove<Solid>(entity);
        break;
    case 6: (void)SetParent(stage.world, entity, any()); break;
    case 7: stage.entities.Remove<Parent>(entity); break;
    case 8: stage.entities.Remove<PrefabInstance>(entity); break;
    default:
        if (Patrol* patrol = stage.entities.Get<Patrol>(entity))
            stage.pools.Push(patrol->route, {any(), stage.pools.Intern("on")});
    }
}

} // namespace

TEST_CASE_FIXTURE(Stage, "however it was written, a scene gives the same state, and saves byte for byte") {
    std::vector<uint64_t> hashes;
    const std::string reordered =
        Replaced(kByHand, R"("id": "hero", "parent": "floor")", R"("parent": "floor", "id": "hero")");
    for (const std::string& text :
         {kByHand, "\xEF\xBB\xBF" + Replaced(kByHand, "\n", "\r\n"), Utf16(kByHand), reordered}) {
        Stage stage;
        const std::string file = stage.folder.Write("level.scene.json", text);
        stage.scene = UNWRAP(stage.scenes.Load("level.scene.json"));
        hashes.push_back(UNWRAP(SnapshotterOf(stage).Hash()));
        REQUIRE_OK(UpdateTransforms(stage.world));
        REQUIRE_OK(stage.scenes.Save(stage.scene));
        CHECK(test::ReadFile(file) == text);

        stage.Get<Health>("hero").armour = 1;
        CHECK(Has(stage.Json(), "Zoë"));
    }
    CHECK(std::count(hashes.begin(), hashes.end(), hashes[0]) == 4);
}

TEST_CASE_FIXTURE(Stage, "a change rewrites only its own entry") {
    const std::string named = Replaced(kByHand, "{\"name\"", "{\"id\": \"rock\", \"name\"");
    scene = UNWRAP(scenes.LoadText("level.scene.json", named));
    Get<Health>("hero").armour = 2;
    CHECK(Json() == Replaced(named, R"({"id": "hero", "parent": "floor", "components": {"Health": {"hp": 50}}})", R"({
      "id": "hero",
      "parent": "floor",
      "components": {
        "game::Health": {
          "value": 50,
          "armour": 2
        }
      }
    })"));

    entities.Destroy(At("floor"));
    const std::string text = Json();
    CHECK_FALSE((Has(text, "floor") || Has(text, "Solid ground") || Has(text, "wide")));
    CHECK((Has(text, "/* Who moves. */") && Has(text, "\"Rock\"} // last")));
}

TEST_CASE("any entries can go, whatever lies between them") {
    const char* gaps[] = {",", ", ", ",\n", ", // } ] ,\n", " // a\r\n,", "/* { */,/* \n // */", ",\n// b\n"};
    Random random{5};
    for (int round = 0; round < 100; ++round) {
        std::string entries;
        for (int i = 0; i < 5; ++i) entries += Format(R"({{"id": "{}"}}{})", i, gaps[random.Below(7)]).c_str();
        Stage stage;
        stage.scene = UNWRAP(stage.scenes.LoadText("a", R"({"version": 1, "entities": [)" + entries + "]}"));
        for (int i = 0; i < 5; ++i)
            if (random.Chance(0.5f)) stage.entities.Destroy(stage.At(Format("{}", i)));
        if (random.Chance(0.5f)) stage.entities.Create(SceneMember{stage.scene});
        const uint32_t count = stage.entities.Count();
        UNWRAP(stage.scenes.LoadText("b", stage.Json()));
        CHECK_MESSAGE(stage.entities.Count() == count * 2, entries);
    }
}

TEST_CASE_FIXTURE(Stage, "new entities get random ids, which then stay") {
    const auto saveOne = [](Stage& stage) {
        stage.scene = UNWRAP(stage.scenes.Create("new.scene.json"));
        stage.entities.Create(SceneMember{stage.scene}, Health{});
        return stage.Json();
    };
    Stage colleague;
    const std::string text = saveOne(*this);
    CHECK(text != saveOne(colleague));
    CHECK(Json() == text);

    const std::string id = text.substr(text.find("\"id\": \"") + 7, 16);
    CHECK(Replaced(text, id, "ID") ==
          "{\n  \"version\": 1,\n  \"entities\": [\n    {\n      \"id\": \"ID\",\n      \"components\": {\n"
          "        \"game::Health\": {}\n      }\n    }\n  ]\n}\n");
    Get<Health>(id).value = 1;
    CHECK(Has(Json(), id));
}

TEST_CASE_FIXTURE(Stage, "what no type explains is kept and written back") {
    Load(R"({"id": "a", "colour": "red", "prefab": "door.scene.json",
             "components": {"mod::Fire": {"heat": [1.50, 2]}, "Health": {"mana": 3}, "Patrol": {"home": {"floor": 12}}},
             "overrides": {"latch": {"name": "Gone"}, "hinge": {"components": {"Health": {"oil": true}, "mod::Ice": 77}}}})");
    Get<Health>("a").value = 1;
    const std::string text = Json();
    for (const char* kept : {"\"colour\": \"red\"", "\"heat\": [1.50, 2]", "\"mana\": 3", "\"floor\": 12", "\"Gone\"",
                             "\"oil\": true", "\"mod::Ice\": 77"})
        CHECK_MESSAGE(Has(text, kept), text);
}

TEST_CASE_FIXTURE(Stage, "an instance is saved as its differences from the prefab") {
    Load(R"({"id": "home", "prefab": "house.scene.json"})");
    Get<Health>("home/front/hinge").armour = 9;
    entities.Remove<Solid>(At("home/front/hinge"));
    REQUIRE_OK(DestroyRecursive(world, At("home/back")));
    CHECK(Replaced(Replaced(Json(), "\n", ""), " ", "") ==
          R"({"version":1,"entities":[{"id":"home","prefab":"house.scene.json","overrides":{)"
          R"("front/hinge":{"components":{"game::Health":{"armour":9},"game::Solid":null}},"back":null}}]})");
}

TEST_CASE_FIXTURE(Stage, "a reference to a dead entity is not saved as the one that took its place") {
    Load(R"({"id": "a"}, {"id": "b", "parent": "a", "components": {"Target": {"entity": "a"}}})");
    entities.Destroy(At("a"));
    entities.Create(SceneMember{scene});
    Stage later;
    later.scene = UNWRAP(later.scenes.LoadText("level.scene.json", Json()));
    CHECK_FALSE(later.Get<Target>("b").entity);
    CHECK_FALSE(later.entities.Has<Parent>(later.At("b")));
}

TEST_CASE_FIXTURE(Stage, "a save that fails leaves the file as it was") {
    scene = UNWRAP(scenes.Load("door.scene.json"));
    Get<Health>("hinge").value = -5;
    CHECK_ERROR(scenes.Save(scene), Code::InvalidData, "-5 is outside the range");
    Get<Health>("hinge").value = 5;
    CHECK_FALSE(scenes.Save(scene, "no such folder/door.scene.json"));
    CHECK(test::ReadFile(folder / "door.scene.json") == kDoor);

    // The new text arrives by a rename, so whoever has the old file open still sees all of it.
#if !XG_WINDOWS
    const MappedFile old = UNWRAP(MappedFile::Open(folder / "door.scene.json"));
    REQUIRE_OK(scenes.Save(scene));
    CHECK(AsText(old.Contents()) == StringView(kDoor));
    CHECK(Has(test::ReadFile(folder / "door.scene.json"), "\"value\": 5"));
#endif
}

TEST_CASE_FIXTURE(Stage, "scenes can be searched, saved and unloaded after a restore in another world") {
    scene = UNWRAP(scenes.Load("house.scene.json"));
    const Snapshot saved = UNWRAP(Snapshot::Decode(UNWRAP(UNWRAP(SnapshotterOf(*this).Capture()).Encode())));

    Stage later(folder.Path());
    UNWRAP(later.scenes.Load("door.scene.json"));
    REQUIRE_OK(SnapshotterOf(later).Restore(saved, {.types = later.types.Id()}));
    later.scene = scene;
    CHECK(later.At("front/knob") == At("front/knob"));
    CHECK(later.Json() == kHouse);
    CHECK(UNWRAP(later.scenes.Load("door.scene.json")) != scene);
    REQUIRE_OK(later.scenes.Unload(scene));
    CHECK(later.entities.Count() == 3);
}

TEST_CASE("random edits survive saving and loading") {
    for (uint64_t seed = 0; seed < 30; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        Stage stage;
        stage.Load(
            R"({"prefab": "house.scene.json"}, {"id": "d", "prefab": "door.scene.json"}, {/* bare */}, {"parent": "d/knob"})");
        for (int round = 0; round < 4; ++round) {
            for (int edit = 0; edit < 8; ++edit) ChangeAtRandom(stage, random);
            stage.entities.ForEach(
                [&](Entity entity) { stage.entities.Add(entity, Name{stage.pools.Intern(ToString(entity))}); });
            const std::string text = stage.Json();
            CHECK(stage.Json() == text);

            Stage later;
            later.scene = UNWRAP(later.scenes.LoadText("level.scene.json", text));
            CHECK_MESSAGE(Contents(later) == Contents(stage), text);
            CHECK(later.Json() == text);
            CHECK(later.log.lines.empty());
        }
    }
}

} // namespace scene_test
