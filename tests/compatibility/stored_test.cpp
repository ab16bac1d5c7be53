// Every folder in stored/ was written by a release, and is never changed.
#include "keepsake.h"
#include "test.h"

#include <xg/assets.h>
#include <xg/gameplay.h>
#include <xg/physics.h>
#include <xg/platform.h>
#include <xg/reflect.h>
#include <xg/runtime/timeline.h>
#include <xg/scene.h>

using namespace xg;
using namespace keepsake;

namespace {

void ForEachRelease(FunctionRef<void(const std::string& folder)> check) {
    const test::TempDir user;
    SetEnvironment("XGE_CACHE", user / "cache");
    const Array<String> releases = UNWRAP(ListFolder(StoredFolder()));
    REQUIRE(!releases.empty());
    for (const String& release : releases) {
        INFO("release ", release);
        const test::LogCapture log;
        check(JoinPath(StoredFolder(), release).c_str());
        // A recording's hashes cover the fields of physics' components, which have grown since.
        for (const std::string& line : log.lines)
            if (!line.starts_with("the replay differs")) FAIL_CHECK("it logged: ", line);
    }
}

template <class T>
T& Part(const Engine& engine) {
    return *engine.Scripts().GetSystem<T>(ScriptId::Root);
}

template <class T>
T& ModuleAt(const Engine& engine, StringView path) {
    T* module = engine.Scripts().Get<T>(engine.Scripts().Find(path));
    REQUIRE(module);
    return *module;
}

void CheckChest(const Chest& chest, const Pools& pools) {
    CHECK(pools.Read(chest.label) == "oak");
    REQUIRE(pools.Read(chest.coins).size() == 1);
    CHECK(pools.Read(pools.Read(chest.coins)[0].mint) == "north");
    CHECK(pools.Read(chest.coins)[0].worth == 5);
    CHECK(chest.look.Name() == "stone.material.json");
    CHECK(chest.weight == 12.5f);
}

void CheckLedger(const Ledger& ledger, const Pools& pools) {
    CHECK((ledger.isOpen && ledger.debt == -300 && ledger.serial == UINT64_MAX && ledger.rarity == Rarity::Cursed));
    CHECK((ledger.rate == 0.1 && ledger.place == Vec3{1, -2.5f, 3} && ledger.turn.y == 1 && ledger.seal[2] == 9));
    CHECK((ledger.owner == "Zoë" && ledger.notes.size() == 2 && ledger.notes[0] == "first" && ledger.ink.g == 0));
    CHECK(ledger.extra.text.View().Contains("null"));
    REQUIRE(ledger.chests.size() == 1);
    CHECK(ledger.chests[0].key == Entity{3, 1});
    CheckChest(ledger.chests[0], pools);
}

void CheckHall(const Engine& engine) {
    auto& entities = Part<ecs::Entities>(engine);
    const Pools& pools = Part<Pools>(engine);
    CHECK(entities.Count<SceneMember>() == 6);
    REQUIRE(entities.Count<Chest>() == 1);
    entities.ForEach([&](Entity entity, const Chest& chest) {
        CheckChest(chest, pools);
        CHECK(entities.Get<const Parent>(chest.key)->entity == entity);
        CHECK(pools.Read(entities.Get<const Name>(chest.key)->text) == "Lid");
    });
    CHECK(ModuleAt<Keeper>(engine, "keeper").motto == "keep");
}

void CheckAfterSixtyTicks(const Engine& engine) {
    CheckHall(engine);
    CHECK(ModuleAt<Keeper>(engine, "keeper").ticks == 60);
    CHECK(ModuleAt<Porter>(engine, "keeper/Porter").knocks == 80);
    CHECK(Part<ecs::World>(engine).Get<Purse>().gold == 30);
}

void CheckAssets(const AssetLibrary& library) {
    const auto wedge = UNWRAP(library.Load<Model>("wedge.gltf"));
    REQUIRE((wedge->nodes.size() == 2 && wedge->FindClip("rise")));
    CHECK((wedge->skins.size() == 1 && wedge->cameras.size() == 1 && wedge->lights.size() == 1));
    NodePose poses[2];
    SampleClip(*wedge, *wedge->FindClip("rise"), 1, poses);
    CHECK(poses[1].Matrix().Position().y == 2);

    const auto mesh = UNWRAP(library.Load(wedge->nodes[0].mesh));
    REQUIRE((mesh->vertices.size() == 3 && mesh->primitives.size() == 1));
    CHECK((mesh->bounds.max.x >= 1 && mesh->skin.size() == 3 && mesh->morphDeltas.size() == 3));
    const auto stone = UNWRAP(library.Load(mesh->primitives[0].material));
    CHECK((stone->roughness == 0.75f && stone->baseColor.g == 0 && stone->baseColorMap.scale.x == 4));
    const auto dots = UNWRAP(library.Load(stone->baseColorMap.texture));
    CHECK((dots->width == 4 && dots->mipCount == 3 && dots->pixels[4] == 60));
    CHECK(!UNWRAP(library.Load(stone->shader))->code.empty());
    CHECK(UNWRAP(library.Load<Environment>("sky.hdr"))->radiance[15].x == doctest::Approx(2).epsilon(0.01));
}

} // namespace

TEST_CASE("a value opens from its JSON and its binary form") {
    ForEachRelease([](const std::string& folder) {
        const Pools pools;
        CheckLedger(UNWRAP(FromJson<Ledger>(test::ReadFile(folder + "/ledger.json"), {.pools = pools.Id()})), pools);
        CheckLedger(UNWRAP(FromBinary<Ledger>(AsBytes(test::ReadFile(folder + "/ledger.bin")), pools.Id())), pools);
    });
}

TEST_CASE("a project opens with its scenes, bindings and strings, from a folder and from a pack") {
    ForEachRelease([](const std::string& folder) {
        for (const char* project : {"/project", "/game.xgpack/project"}) {
            const Engine engine = UNWRAP(Open(folder + project));
            CHECK((engine.Config().tickRate == 30 && engine.Config().window.title == "Kept"));
            CHECK(Part<StringTable>(engine).Translate("dig", "fr") == "Creuser");
            CHECK(Part<Actions>(engine).Controls("dig").size() == 2);
            CheckHall(engine);
        }
    });
}

TEST_CASE("a player's settings open") {
    ForEachRelease([](const std::string& folder) {
        const test::TempDir data;
        data.Write("Keepsake/settings.json", test::ReadFile(folder + "/settings.json"));
        SetEnvironment("XGE_DATA", data.Path());
        const Engine engine = UNWRAP(Open(folder + "/project", {}));
        CHECK(Part<PlayerSettings>(engine).language == "fr");
        CHECK(Part<PlayerSettings>(engine).Volume("music") == 0.25f);
        CHECK(Part<Actions>(engine).Controls("dig")[0] == "J");
    });
}

TEST_CASE("a saved game opens, and plays on") {
    ForEachRelease([](const std::string& folder) {
        Engine engine = UNWRAP(Open(folder + "/project"));
        REQUIRE_OK(engine.LoadGame(folder + "/game.save"));
        CheckAfterSixtyTicks(engine);
        for (int tick = 0; tick < 30; ++tick) REQUIRE_OK(engine.Tick());
        Part<ecs::Entities>(engine).ForEach([](const Transform& place, const Collider& collider, const RigidBody&) {
            CHECK(place.position.y == doctest::Approx(collider.shape == Shape::Sphere ? 1 : 3).epsilon(0.03));
        });
    });
}

TEST_CASE("a recording opens, and plays to where it ended") {
    ForEachRelease([](const std::string& folder) {
        const String path = JoinPath(folder, "project/play.xrec");
        const RecordingInfo info = UNWRAP(DescribeRecording(path));
        CHECK((info.damage.empty() && info.last == 60 && info.seed == 7));
        Engine engine = UNWRAP(Open(folder + "/project", {.headless = true, .replay = path}));
        for (int tick = 0; tick < 60; ++tick) REQUIRE_OK(engine.Tick());
        CheckAfterSixtyTicks(engine);
    });
}

TEST_CASE("materials and overrides open, and so do cooked assets with no importer") {
    ForEachRelease([](const std::string& folder) {
        CheckAssets(AssetLibrary({.root = folder + "/project/assets"}));
        CheckAssets(AssetLibrary({.root = folder + "/cooked", .importModule = ""}));
    });
}

TEST_CASE("a slot with Lua's tables, a map and a tween opens, and so does the player's data") {
    const test::TempDir data;
    const std::string folder = std::string(StoredFolder().c_str()) + "/0.2/scripted";
    for (const std::string file : {"camp.save", "player.json"})
        data.Write("Scripted/headless/" + file, test::ReadFile(folder + "/data/" + file));
    SetEnvironment("XGE_DATA", data.Path());
    const test::LogCapture log;
    Engine engine = UNWRAP(Engine::Create({.folder = folder, .options = {.renderer = "none", .headless = true}}));
    REQUIRE_OK(engine.LoadGame(engine.SavePath("camp")));
    for (int tick = 0; tick < 10; ++tick) REQUIRE_OK(engine.Tick());
    CHECK(log.Contains("3 ropes, ford, cave, glow 8, best 42, By the ford"));
}
