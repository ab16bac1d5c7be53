#include "../../plugins/physics/tests/zoo.h"
#include "fuzz.h"
#include "test.h"

#include <xg/assets/library.h>
#include <xg/platform.h>
#include <xg/reflect/snapshot.h>
#include <xg/runtime/timeline.h>
#include <xg/scene.h>

#include <cstring>

using namespace fuzz;

TEST_CASE("every seed and every kept case passes its target") {
    const test::LogCapture log;
    for (const Target& target : Targets()) {
        const std::vector<std::string> files = SeedFiles(target);
        CHECK(!files.empty());
        for (const std::string& file : files) {
            INFO(file);
            target.run(UNWRAP(ReadFile(file)));
        }
    }
}

TEST_CASE("the seed with every kind of body reaches Jolt's own state") {
    const test::LogCapture log;
    const std::string seed = test::SourceDir() + "/tests/fuzz/cases/snapshot/every-kind-of-body";
    Engine engine = UNWRAP(keepsake::Open(ProjectFolder()));
    if (!IsFile(seed)) { // delete it to make it again
        auto& entities = *engine.Scripts().GetSystem<ecs::Entities>(ScriptId::Root);
        entities.ForEach<ecs::With<Collider>>([](Transform& place) { place.position.y -= 0.5f; }); // the floor, to zero
        test::BuildZoo(entities, [&](int sixtieths) {
            for (int tick = 0; tick < sixtieths / 2; ++tick) REQUIRE_OK(engine.Tick());
        });
        REQUIRE_OK(UNWRAP(engine.Snapshots().Capture()).Save(seed));
    }
    REQUIRE_OK(engine.LoadGame(seed));
    CHECK_FALSE(log.Contains("the saved"));

    const std::string stored = test::ReadFile(seed);
    std::vector<uint8_t> file(stored.begin(), stored.end());
    MutateSealed(file, 1, [](std::vector<uint8_t>& part) {
        constexpr size_t kToBodyCount = 21;
        ++part.at(AsText(part).Find(StringView("\0\5\5\0", 4), AsText(part).Find("\4jolt")) + kToBodyCount);
    });
    CHECK_ERROR(engine.LoadGame(Scratch("altered.save", file)), Code::InvalidData, "the number of bodies is wrong");
}

TEST_CASE("a saved game with right checksums is refused when it claims too much, or is of a later version") {
    const std::string seed = test::SourceDir() + "/tests/fuzz/cases/save/slot.save";
    if (!IsFile(seed)) { // delete it to make it again
        const test::TempDir data;
        SetEnvironment("XGE_DATA", data.Path());
        Engine drawn =
            UNWRAP(keepsake::Open(ProjectFolder(), {.headless = true, .ticks = 3, .width = 32, .height = 18}));
        REQUIRE_OK(drawn.SwitchRenderer("vulkan"));
        REQUIRE_OK(drawn.Run());
        REQUIRE_OK(drawn.SaveGame(drawn.SavePath()));
        REQUIRE_OK(WriteTextFile(seed, test::ReadFile(drawn.SavePath().c_str())));
    }
    const std::string stored = test::ReadFile(seed);
    Engine engine = UNWRAP(keepsake::Open(ProjectFolder()));
    const auto load = [&](uint32_t choice, size_t at, auto value) {
        std::vector<uint8_t> file(stored.begin(), stored.end());
        MutateSealed(file, choice,
                     [&](std::vector<uint8_t>& part) { std::memcpy(&part.at(at), &value, sizeof value); });
        return engine.LoadGame(Scratch("altered.save", file));
    };
    constexpr uint32_t kHeader = 4, kState = 1;
    CHECK(load(kState, 0, 'X'));
    CHECK_ERROR(load(kState, 0, 'Y'), Code::InvalidData, "this is not a");
    CHECK_ERROR(load(kHeader, 4, 3), Code::VersionMismatch, "format version 3");
    CHECK_ERROR(load(kHeader, 16, uint64_t{1} << 40), Code::InvalidData, "at most 1 GiB");
    for (const uint64_t size : {0, 100, 1 << 20, 1 << 30})
        CHECK_ERROR(load(kHeader, 16, size), Code::InvalidData, "malformed");
    CHECK_ERROR(load(kHeader, 48, -1.0), Code::InvalidData, "malformed");
}

TEST_CASE("a rewind brings back the closure that a removed module's Init gave to another's system") {
    const test::LogCapture log;
    Engine engine = OpenTablesGame();
    const Snapshot start = UNWRAP(engine.Snapshots().Capture());
    REQUIRE_OK(engine.Tick());
    REQUIRE_OK(engine.Snapshots().Restore(start));
    CHECK(UNWRAP(engine.StateHash()) == start.Hash());
}

TEST_CASE("altered Lua state is refused, or loads") {
    const test::LogCapture log;
    const std::string seed = test::SourceDir() + "/tests/fuzz/cases/tables/every-kind-of-node";
    Engine engine = OpenTablesGame();
    if (!IsFile(seed)) { // delete it to make it again
        for (int tick = 0; tick < 3; ++tick) REQUIRE_OK(engine.Tick());
        REQUIRE_OK(UNWRAP(engine.Snapshots().Capture()).Save(seed));
    }
    REQUIRE_OK(engine.LoadGame(seed));
    REQUIRE_OK(engine.Tick());
    CHECK(log.Contains("all is there"));

    const std::string stored = test::ReadFile(seed);
    Random random{19};
    for (int round = 0; round < 150; ++round) {
        std::vector<uint8_t> file(stored.begin(), stored.end());
        MutateSealed(file, 1, [&](std::vector<uint8_t>& part) {
            const size_t start = AsText(part).Find("\3lua");
            REQUIRE(start < part.size());
            part[start + random.Below(static_cast<uint32_t>(part.size() - start))] =
                static_cast<uint8_t>(random.Below(12));
        });
        FuzzTables(file);
    }
}

TEST_CASE("a mutated file gets past its checksums") {
    const auto mutate = [](const std::string& name, StringView word, uint32_t chunk = 0) {
        const std::string stored = test::ReadFile(keepsake::StoredFolder().c_str() + ("/0.1/" + name));
        std::vector<uint8_t> file(stored.begin(), stored.end());
        MutateSealed(file, chunk * 16 + 1, [&](std::vector<uint8_t>& part) { part.at(AsText(part).Find(word)) = '_'; });
        return Scratch(name.substr(name.find('/') + 1), file);
    };
    CHECK(Snapshot::Load(mutate("game.save", "oak")));
    CHECK(UNWRAP(DescribeRecording(mutate("project/play.xrec", "Keepsake"))).project == "_eepsake");
    CHECK(IsFile(Format("{}/project/_trings.json", mutate("game.xgpack", "strings.json"))));
    const String folder(ParentPath(mutate("cooked/wedge.gltf.cooked", "rise")));
    CHECK(UNWRAP(AssetLibrary({.root = folder, .importModule = ""}).Load<Model>("wedge.gltf"))->FindClip("_ise"));
}

TEST_CASE("a changed world with a bit altered is refused or loaded") {
    const test::LogCapture log;
    const std::string seed = test::SourceDir() + "/tests/fuzz/cases/merge/played";
    if (!IsFile(seed)) { // delete it to make it again
        Engine engine = UNWRAP(keepsake::Open(ProjectFolder()));
        Scenes& scenes = *engine.Scripts().GetSystem<Scenes>(ScriptId::Root);
        const Entity chest = UNWRAP(scenes.SpawnAt("scenes/chest.scene.json", {{1, 2, 3}}));
        ecs::Entities entities(scenes.WorldId());
        entities.Create(Transform{}, Parent{chest});
        entities.Destroy(entities.Create());
        for (int tick = 0; tick < 5; ++tick) REQUIRE_OK(engine.Tick());
        const String save = Scratch("seed.save", {});
        REQUIRE_OK(engine.SaveGame(save));
        Array<uint8_t> changes;
        struct Taker {
            Array<uint8_t>& bytes;
            static void Capture(const SnapshotWriter&) {}
            Result<> Prepare(const SnapshotReader& reader) const { return reader.ReadAll("changes", bytes); }
            static void Commit(const SnapshotReader&) {}
        };
        Snapshotter sections;
        REQUIRE_OK(sections.Add("world changes", 1, Taker{changes}));
        REQUIRE_OK(sections.Restore(UNWRAP(Snapshot::Load(save)), {.dropUnknown = true}));
        REQUIRE_OK(CreateFolders(ParentPath(seed)));
        REQUIRE_OK(WriteFile(seed, changes));
    }
    const Array<uint8_t> sound = UNWRAP(ReadFile(seed));
    FuzzMerge(sound);
    CHECK_FALSE(log.Contains("left out"));
    Random random{1};
    for (int trial = 0; trial < 100; ++trial) {
        INFO("trial ", trial);
        Array<uint8_t> altered = sound;
        altered[random.Below(static_cast<uint32_t>(sound.size()))] ^= static_cast<uint8_t>(1 << random.Below(8));
        FuzzMerge(altered);
    }
    CHECK(log.Contains("left out")); // so some got past the decoder
}
