#include "fixture.h"

#include <xg/assets/library.h>

TEST_CASE("bodies that waited for room get it by rising entity, and are logged once") {
    Playground ground({.maxBodies = 2});
    const test::LogCapture log;
    const Entity holder = ground.Drop({0, 5, 0});
    ground.Drop({9, 5, 0}, {.size = {}});
    const Entity first = ground.Drop({3, 5, 0});
    const Entity second = ground.entities.Create(Transform{{6, 5, 0}}, Character{});
    ground.Run(5);
    CHECK(log.lines.size() == 3);

    ground.entities.Destroy(holder);
    ground.Run(1);
    CHECK(ground.Place(first).y < 5);
    CHECK(ground.Place(second).y == 5);
    ground.entities.Destroy(first);
    ground.Run(1);
    CHECK(ground.Place(second).y < 5);
    CHECK(log.lines.size() == 3);
}

TEST_CASE_FIXTURE(Playground, "a collider gets its body when its mesh arrives") {
    const test::LogCapture log;
    const Entity rock = Drop({0, 5, 0}, {.shape = Shape::Convex, .mesh = "rock"});
    Run(3);
    CHECK(log.Contains("1v1 has no body"));
    CHECK(Place(rock).y == 5);

    const AssetLibrary& assets = world.Get<AssetLibrary>();
    REQUIRE_OK(assets.Add("rock", *UNWRAP(assets.Load<Mesh>("builtin:cube"))));
    Run(1);
    CHECK(Place(rock).y < 5);
}

TEST_CASE("a body follows its mesh when that is replaced, with or without a restore in between") {
    for (const bool restores : {false, true}) {
        SavedPlayground ground({.maxBodies = 16});
        const AssetLibrary& assets = ground.world.Get<AssetLibrary>();
        const auto reshape = [&](const char* like) {
            REQUIRE_OK(assets.Add("rock", *UNWRAP(assets.Load<Mesh>(like))));
        };
        const auto hasCorner = [&] { return static_cast<bool>(ground.physics.CastRay({0.45f, 9, 0.45f}, {0, -6, 0})); };
        reshape("builtin:cube");
        ground.entities.Create(Transform{{0, 5, 0}}, Collider{.shape = Shape::Convex, .mesh = "rock"});
        ground.Run(1);
        const Snapshot snapshot = UNWRAP(ground.snapshotter.Capture());
        REQUIRE_OK(ground.snapshotter.Restore(snapshot));
        CHECK(hasCorner());

        reshape("builtin:sphere");
        for (int round = 0; round < 3; ++round) {
            if (restores) REQUIRE_OK(ground.snapshotter.Restore(snapshot));
            ground.Run(1);
            CHECK_FALSE(hasCorner());
        }
    }
}

TEST_CASE_FIXTURE(Playground, "a body goes with its Transform, and comes when a flat parent lets go") {
    const test::LogCapture log;
    const auto isSolid = [&] { return static_cast<bool>(physics.CastRay({0, 9, 0}, {0, -8, 0})); };
    const Entity flat = entities.Create(Transform{.scale = {1, 0, 1}});
    const Entity shelf = entities.Create(Transform{{0, 3, 0}}, Parent{flat}, Collider{});
    Run(2);
    CHECK_FALSE(isSolid());
    entities.Remove<Parent>(shelf);
    Run(1);
    CHECK(isSolid());
    entities.Remove<Transform>(shelf);
    Run(1);
    CHECK_FALSE(isSolid());
}

TEST_CASE_FIXTURE(Playground, "a field out of range is named") {
    const test::LogCapture log;
    Drop({0, 5, 0}, {.friction = -1});
    Drop({3, 5, 0}, {}, {.mass = kInfinity});
    Drop({6, 5, 0}, {.size = {1, 1, 1e8f}});
    entities.Create(Joint{.kind = JointKind::Distance, .body = floor, .limited = true, .min = kInfinity});
    entities.Create(Joint{.kind = JointKind::Distance, .body = floor, .limited = true, .max = kInfinity});
    Run(2);
    for (const char* text : {"1v1 has no body: its friction is -1", "2v1 has no body: its mass",
                             "3v1 has no body: its shape is too large", "4v1 has no joint: its limits"})
        CHECK_MESSAGE(log.Contains(text), text);
    CHECK(log.lines.size() == 4);
}

TEST_CASE_FIXTURE(Playground, "a body that flies out of range stays where it last stood") {
    const test::LogCapture log;
    const Entity rocket = entities.Create(Transform{{9.99e8f, 0, 0}}, Character{.move = {9e8f, 0, 0}});
    Run(2);
    CHECK(log.Contains("1v1 moved out of range"));
    CHECK(Place(rocket).x == 9.99e8f);
}
