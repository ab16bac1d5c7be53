// Look-ups that have an index, against the scans that they stand for.
#include "stage.h"

#include <xg/ecs/snapshot.h>

#include <algorithm>

using namespace scene_test;

TEST_CASE_FIXTURE(Stage, "FindByName agrees with a query, through changes and restores") {
    Random random{8};
    Snapshotter snapshotter;
    REQUIRE_OK(ecs::AddWorldSection(snapshotter, world));
    Snapshot saved = UNWRAP(snapshotter.Capture());
    const auto someName = [&] { return Name{pools.Intern(Format("n{}", random.Below(30)))}; };
    const auto check = [&] {
        const Text wanted = someName().text;
        std::vector<Entity> expected;
        entities.ForEach([&](Entity entity, const Name& name) {
            if (pools.Read(name.text) == pools.Read(wanted)) expected.push_back(entity);
        });
        REQUIRE(FindByName(world, pools.Read(wanted)) == (expected.empty() ? Entity() : expected[0]));
        REQUIRE(std::ranges::equal(FindAllByName(world, pools.Read(wanted)), expected));
    };
    std::vector<Entity> made;
    for (int step = 0; step < 3000; ++step) {
        made.push_back(entities.Create(someName()));
        const Entity any =
            made[made.size() - 1 - random.Below(std::min<uint32_t>(20, static_cast<uint32_t>(made.size())))];
        const uint32_t change = entities.Has<Name>(any) ? random.Below(8) : 7;
        if (change == 0) entities.Destroy(any);
        if (change == 1) entities.Remove<Name>(any);
        if (change == 2) entities.Add(any, Transform{});
        if (change == 3) *entities.Get<Name>(any) = someName();
        if (change == 4) entities.Add(any, someName());
        if (change == 5) REQUIRE_OK(world.Notify());
        if (step % 700 == 100) REQUIRE_OK(snapshotter.Capture(saved));
        if (step % 700 == 400) REQUIRE_OK(snapshotter.Restore(saved));
        if (step % 700 == 0) {
            entities.ForEach([&](Name& name) {
                name = someName();
                check();
            });
        }
        if (random.Chance(0.5f)) check();
    }
}

TEST_CASE_FIXTURE(Stage, "a renamed entity is found wherever it lies in a large world") {
    std::vector<Entity> all;
    for (int count = 0; count < 9000; ++count) all.push_back(entities.Create(Name{}));
    CHECK(FindByName(world, "") == all[0]);
    for (const size_t row : {0, 255, 256, 4095, 4096, 8999}) {
        entities.Get<Name>(all[row])->text = pools.Intern(Format("{}", row));
        CHECK(FindByName(world, Format("{}", row)) == all[row]);
    }
}

TEST_CASE_FIXTURE(Stage, "each of many scenes and instances has its own entities, until it is unloaded") {
    std::vector<std::pair<SceneId, Entity>> loaded;
    for (int count = 0; count < 40; ++count) {
        const SceneId house = UNWRAP(scenes.Load("house.scene.json"));
        const Entity door = UNWRAP(scenes.Spawn("door.scene.json", {.scene = house}));
        CHECK(scenes.FindInInstance(door, "knob") == Get<Target>(door).entity);
        loaded.emplace_back(house, door);
    }
    for (Random random{9}; !loaded.empty(); loaded.pop_back()) {
        std::swap(loaded.back(), loaded[random.Below(static_cast<uint32_t>(loaded.size()))]);
        const auto [house, door] = loaded.back();
        const Entity knob = scenes.Find(house, "back/knob");
        CHECK(knob == Get<Target>(scenes.Find(house, "back")).entity);
        CHECK(Get<SceneMember>(knob).scene == house);

        REQUIRE_OK(scenes.Unload(house));
        CHECK(entities.Count() == (loaded.size() - 1) * 10);
        CHECK(!scenes.Find(house, "back"));
        CHECK(!scenes.FindInInstance(door, "knob"));
        CHECK_ERROR(scenes.Unload(house), Code::NotFound, "is not loaded");
    }
}
