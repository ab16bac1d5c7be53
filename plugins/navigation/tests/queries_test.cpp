#include "damaged_mesh.h"
#include "fixture.h"

#include <xg/assets/library.h>
#include <xg/math/random.h>
#include <xg/platform/file.h>

namespace {

/// The model: the shortest way among upright boxes, by Dijkstra's search over their corners.
float ShortestAmong(const std::vector<Box>& boxes, Vec3 from, Vec3 to) {
    std::vector<Vec3> points{from, to};
    for (const Box& box : boxes)
        for (const float x : {box.min.x - 0.001f, box.max.x + 0.001f})
            for (const float z : {box.min.z - 0.001f, box.max.z + 0.001f}) points.push_back({x, 0, z});
    const auto sees = [&](Vec3 a, Vec3 b) {
        return std::ranges::none_of(boxes, [&](const Box& box) { return Intersect(Ray{a, b - a}, box) <= 1; });
    };
    std::vector<float> best(points.size(), kInfinity);
    std::vector<bool> done(points.size());
    best[0] = 0;
    for (size_t at = 0; at < points.size();) {
        done[at] = true;
        size_t next = points.size();
        for (size_t other = 0; other < points.size(); ++other) {
            if (done[other]) continue;
            if (sees(points[at], points[other]))
                best[other] = Min(best[other], best[at] + Distance(points[at], points[other]));
            if (best[other] < (next < points.size() ? best[next] : kInfinity)) next = other;
        }
        at = next;
    }
    return best[1];
}

std::vector<Box> Grown(std::vector<Box> boxes, float by) {
    for (Box& box : boxes) box = Box::Around(box.Center(), box.HalfSize() + Vec3{by, by, by});
    return boxes;
}

} // namespace

TEST_CASE("paths among random walls keep clear of them, and are nearly the shortest") {
    Random random{21};
    float sum = 0, count = 0;
    for (int level = 0; level < 10; ++level) {
        Yard yard;
        yard.Floor(44, 44);
        std::vector<Box> walls;
        for (int wall = 0; wall < 12; ++wall) {
            const Vec3 size{random.Between(0.3f, 6), 4, random.Between(0.3f, 6)};
            walls.push_back(Box::Around(random.Between({-15, 0, -15}, {15, 0, 15}), size / 2));
            yard.Block(walls.back().Center(), size);
        }
        const std::vector<Box> tight = Grown(walls, 0.15f), loose = Grown(walls, 0.6f);
        for (int trip = 0; trip < 40; ++trip) {
            const Vec3 from = random.Between({-20, 0, -20}, {20, 0, 20}),
                       to = random.Between({-20, 0, -20}, {20, 0, 20});
            const float shortest = ShortestAmong(loose, from, to);
            if (shortest == kInfinity) continue;
            INFO("level ", level, ", trip ", trip);
            const NavPath path = yard.Path(from, to);
            REQUIRE(path.status == NavPathStatus::Complete);
            CHECK(Distance(path.points[0], from) < 0.01f);
            CHECK(Distance(path.points[path.points.size() - 1], to) < 0.01f);
            CHECK(path.length <= shortest * 1.1f);
            for (size_t at = 1; at < path.points.size(); ++at)
                for (const Box& wall : tight)
                    CHECK(Intersect(Ray{path.points[at - 1], path.points[at] - path.points[at - 1]}, wall) > 1);
            sum += path.length / shortest;
            ++count;
        }
    }
    CHECK(count > 200);
    CHECK(sum / count < 1.005f);
}

TEST_CASE("each kind passes only where it fits") {
    Yard yard({.kinds = {{.name = "person"},
                         {.name = "ogre", .radius = 0.9f, .height = 3.2f},
                         {.name = "rat", .radius = 0.15f, .height = 0.3f, .stepHeight = 0.1f}}});
    yard.Floor(12, 8);
    const auto passing = [&] {
        std::string names;
        for (const char* kind : {"person", "ogre", "rat"})
            if (yard.Reaches({-4, 0, 0}, {4, 0, 0}, kind)) names += kind;
        return names;
    };
    SUBCASE("a door of one metre, wherever it lies among the cells") {
        yard.WallWithGap(1);
        for (int shift = 0; shift < 6; ++shift) {
            CHECK(passing() == "personrat");
            yard.entities.ForEach([](Transform& place) { place.position.z += 0.021f; });
        }
    }
    SUBCASE("a crack") {
        yard.WallWithGap(0.6f);
        CHECK(passing() == "rat");
    }
    SUBCASE("a low beam") {
        yard.Block({0, 4, 0}, {1, 4, 20});
        CHECK(passing() == "personrat");
    }
    SUBCASE("a kerb") {
        yard.Block({0, 0, 0}, {3, 0.6f, 20});
        CHECK(passing() == "personogre");
    }
    CHECK_ERROR(yard.navigation.FindPath({}, {}, "orge"), Code::NotFound, "navigation.kinds has no \"orge\"");
}

TEST_CASE("a slope is walked up to maxSlope, and a steeper one is not, though it stands on the floor") {
    for (const float angle : {0.3f, 0.78f, 0.9f}) {
        Yard yard;
        yard.Floor(30, 8);
        const Quat tilt = Quat::FromAxisAngle({0, 0, 1}, angle);
        yard.Block(tilt * Vec3{0, -4, 0}, {16, 8, 4}, tilt);
        CHECK_MESSAGE(yard.Reaches({-12, 0, 0}, tilt * Vec3{6, 0, 0}) == (angle < 0.8f), angle);
    }
}

TEST_CASE("a goal that cannot be reached gives a partial path to the nearest place") {
    Yard yard;
    yard.Floor(20, 20);
    yard.Block({4, 1.5f, 0}, {0.1f, 3, 30});
    for (const Vec3 goal : {Vec3{4.2f, 0, 5}, Vec3{8, 0, 5}, Vec3{900, 0, 5}}) {
        const NavPath path = yard.Path({-8, 0, -8}, goal);
        CHECK(path.status == NavPathStatus::Partial);
        CHECK(Distance(path.points[path.points.size() - 1], Vec3{3.5f, 0, 5}) < 0.5f);
    }
    CHECK(yard.Path({-8, 0, -8}, {0, 10, 0}).status == NavPathStatus::Partial);
    CHECK(yard.Reaches({-8, 0, -8}, {3.9f, 1, 5})); // beside the wall, at the height of a body's middle
    CHECK(yard.Path({-80, 0, 0}, {}).status == NavPathStatus::None);
    CHECK_ERROR(yard.navigation.FindPath({}, {kInfinity, 0, 0}), Code::InvalidArgument, "is not within");
}

TEST_CASE("nearest points and rays") {
    Yard yard;
    yard.Floor(20, 20, {0, 2, 0});
    yard.Block({5, 6, 0}, {4, 12, 8});

    CHECK(Distance(UNWRAP(yard.navigation.NearestPoint({-3, 5, 1})).position, Vec3{-3, 2, 1}) < 0.01f);
    const NavPoint outOfWall = UNWRAP(yard.navigation.NearestPoint({4, 2, 0}));
    CHECK(Distance(outOfWall.position, Vec3{2.6f, 2, 0}) < 0.15f);
    CHECK_FALSE(UNWRAP(yard.navigation.NearestPoint({-50, 2, 0})).found);
    CHECK(UNWRAP(yard.navigation.NearestPoint({-50, 2, 0}, 45)).found);

    const NavHit hit = UNWRAP(yard.navigation.CastRay({-8, 2, 0}, {16, 0, 0}));
    CHECK(hit.blocked);
    CHECK(Distance(hit.point, outOfWall.position) < 0.05f);
    CHECK(Distance(hit.normal, Vec3{-1, 0, 0}) < 0.05f);
    CHECK(Abs(hit.distance - 10.6f) < 0.15f);
    const NavHit clear = UNWRAP(yard.navigation.CastRay({0, 2, 0}, {0, 0, 8})); // along the borders of tiles
    CHECK_FALSE(clear.blocked);
    CHECK(Distance(clear.point, Vec3{0, 2, 8}) < 0.01f);
    CHECK_FALSE(UNWRAP(yard.navigation.CastRay(outOfWall.position, {-3, 0, 0})).blocked);
    CHECK(UNWRAP(yard.navigation.CastRay({-50, 2, 0}, {60, 0, 0})).distance == 0);
}

TEST_CASE("a costly area is crossed only when the way round costs more") {
    Yard yard({.kinds = {{.name = "knight"},
                         {.name = "frog", .areas = {{.name = "mud"}}},
                         {.name = "lady", .areas = {{.name = "mud", .blocked = true}}}},
               .areas = {{.name = "mud", .cost = 4}, {.name = "road", .cost = 0.2f}}});
    yard.Floor(30, 40);
    const Entity mud = yard.entities.Create(Transform{}, NavArea{.name = yard.Intern("mud"), .size = {4, 1, 8}});
    const auto length = [&](StringView kind) { return yard.Path({-8, 0, 0}, {8, 0, 0}, kind).length; };
    CHECK(Abs(length("knight") - 18.4f) < 0.3f);
    CHECK(length("frog") < 16.01f);

    yard.entities.Get<NavArea>(mud)->size.z = 34;
    CHECK(length("knight") < 16.5f);
    CHECK(length("lady") > 38);

    yard.entities.Destroy(mud);
    yard.entities.Create(Transform{{0, 0, 3}}, NavArea{.name = yard.Intern("road"), .size = {20, 1, 2}});
    CHECK(yard.Path({-8, 0, 0}, {8, 0, 0}).points[1].z > 1.5f);
}

TEST_CASE("links join places at any distance, one way or both") {
    Yard yard({.kinds = {{.name = "cat"}, {.name = "cart", .jumps = false}}});
    yard.Floor(6, 6);
    yard.Floor(6, 6, {80, -5, 0});
    const Entity link = yard.entities.Create(Transform{{3, 0, 0}}, NavLink{.to = {74, -5, 0}, .bothWays = false});
    const NavPath path = yard.Path({}, {80, -5, 0});
    CHECK(path.status == NavPathStatus::Complete);
    REQUIRE(path.links.size() == 1);
    CHECK(path.links[0] == link);
    CHECK(path.points.size() == 4);
    CHECK_FALSE(yard.Reaches({}, {80, -5, 0}, "cart"));
    CHECK_FALSE(yard.Reaches({80, -5, 0}, {}));
    yard.entities.Get<NavLink>(link)->bothWays = true;
    CHECK(yard.Reaches({80, -5, 0}, {}));
    yard.entities.Get<NavLink>(link)->enabled = false;
    CHECK_FALSE(yard.Reaches({}, {80, -5, 0}));
}

TEST_CASE("only what stands still is part of the level, and a query sees each change at once") {
    Yard yard({.ignoredLayers = {3}});
    yard.Floor(12, 8);
    const auto isOpen = [&] { return yard.Reaches({-4, 0, 0}, {4, 0, 0}); };
    const Entity frame = yard.entities.Create(Transform{});
    const Entity wall = yard.entities.Create(Transform{}, Parent{frame}, Collider{.size = {0.02f, 6, 20}});
    CHECK_FALSE(isOpen());
    yard.entities.Add(frame, RigidBody{.motion = Motion::Kinematic});
    CHECK(isOpen());
    yard.entities.Add(wall, NavObstacle{});
    CHECK_FALSE(isOpen());
    yard.entities.Get<Transform>(wall)->rotation = Quat::FromAxisAngle(kUp, 0.4f);
    CHECK_FALSE(isOpen());
    yard.entities.Get<Transform>(wall)->position.y = 5; // its lower edge is now above their heads
    CHECK(isOpen());
    yard.entities.Get<Transform>(wall)->position.y = 4;
    CHECK_FALSE(isOpen());
    yard.entities.Get<NavObstacle>(wall)->enabled = false;
    CHECK(isOpen());
    yard.entities.Remove<NavObstacle>(wall);
    yard.entities.Destroy(frame);
    CHECK_FALSE(isOpen());
    yard.entities.Get<Collider>(wall)->layer = 3;
    CHECK(isOpen());
    *yard.entities.Get<Collider>(wall) = {.size = {1, 20, 20}, .trigger = true};
    CHECK(isOpen());
}

TEST_CASE("an obstacle with no size covers the colliders below it, as a hinge does its door") {
    Yard yard;
    yard.Floor(12, 8);
    yard.WallWithGap(3);
    const auto isOpen = [&] {
        REQUIRE_OK(yard.navigation.Bake());
        return yard.Reaches({-4, 0, 0}, {4, 0, 0});
    };
    const Entity hinge =
        yard.entities.Create(Transform{{0, 0, -1.5f}}, RigidBody{.motion = Motion::Kinematic}, NavObstacle{});
    CHECK(isOpen());
    const Entity door = yard.entities.Create(Transform{{0, 1, 1.5f}}, Parent{hinge}, Collider{.size = {0.1f, 2, 3}});
    CHECK_FALSE(isOpen());
    yard.entities.Get<Transform>(hinge)->rotation = Quat::FromAxisAngle(kUp, kPi / 2);
    CHECK(isOpen());
    yard.entities.Get<Transform>(hinge)->rotation = {};
    CHECK_FALSE(isOpen());
    yard.entities.Get<Collider>(door)->trigger = true;
    CHECK(isOpen());
    yard.entities.Get<Collider>(door)->trigger = false;
    CHECK_FALSE(isOpen());
    yard.entities.Destroy(door);
    CHECK(isOpen());
}

TEST_CASE("every shape of collider is ground") {
    Yard yard;
    const float heights[] = {0, 0, 0, 0, 1, 0, 0, 0, 0};
    const Entity hill = yard.entities.Create(Transform{}, Collider{.shape = Shape::HeightField, .size = {20, 2, 20}},
                                             HeightField{.heights = yard.world.Get<Pools>().MakeList<float>(heights)});
    CHECK(Abs(UNWRAP(yard.navigation.NearestPoint({0, 2.2f, 0})).position.y - 2) < 0.2f);
    yard.world.Get<Pools>().Set(yard.entities.Get<HeightField>(hill)->heights, 4, 0.0f);
    CHECK(Abs(UNWRAP(yard.navigation.NearestPoint({0, 2.2f, 0})).position.y) < 0.01f);

    for (const Shape shape : {Shape::Sphere, Shape::Capsule, Shape::Convex, Shape::Mesh}) {
        const Entity pillar = yard.entities.Create(Transform{.position = {0, 1.9f, 0}, .scale = {-4, 4, 4}},
                                                   Collider{.shape = shape, .height = 1, .mesh = "builtin:cylinder"});
        CHECK(UNWRAP(yard.navigation.CastRay({-8, 0, 0}, {16, 0, 0})).blocked);
        CHECK(Abs(yard.Path({-8, 0, 0}, {8, 0, 0}).length - 16.7f) < 0.3f);
        yard.entities.Destroy(pillar);
    }
}

TEST_CASE("a level past the limits is refused by name, and a wide floor is not") {
    const test::LogCapture log;
    Yard yard;
    yard.Floor(400, 400);
    yard.Floor(20000, 20000, {0, -50, 0});
    yard.Block({1e6f, 0, 0}, {1, 1, 1});
    const NavPath path = yard.Path({-190, 0, -170}, {190, 0, 183});
    CHECK(Abs(path.length - Length(Vec3{380, 0, 353})) < 0.1f);
    CHECK(log.Contains("it is too large: a navigation mesh has at most 262144 tiles"));
    CHECK(log.Contains("is not within 50000 m of the origin"));

    CHECK_ERROR(yard.navigation.NearestPoint({}, 1001), Code::InvalidArgument, "within 0 to 1000 m");
    NavigationConfig crowded;
    crowded.kinds.Resize(17);
    CHECK_ERROR(Navigation::Create(yard.world, crowded), Code::LimitExceeded, "16 kinds and 62 areas");
    CHECK_ERROR(Navigation::Create(yard.world, {.kinds = {{.name = "a"}, {.name = "a"}}}), Code::InvalidData,
                "navigation.kinds[1]: \"a\" is listed twice");
    CHECK_ERROR(Navigation::Create(yard.world, {.kinds = {{.areas = {{.name = "mud"}}}}}), Code::InvalidData,
                "navigation.kinds[0].areas[0]: navigation.areas has no \"mud\"");
}

TEST_CASE("Recast's own levels can be crossed") {
    if (test::MoreFilesDir().empty()) SKIP("XGE_TEST_MORE_FILES is not set");
    Yard yard({.kinds = {{.radius = 0.6f, .height = 2, .stepHeight = 0.9f, .cellSize = 0.3f}}}, 2);
    const test::TempDir cache;
    const std::string root = test::MoreFilesDir() + "/navigation";
    yard.world.Emplace<AssetLibrary>(AssetLibraryDesc{.root = root, .cache = cache.Path()});
    yard.entities.Create(Transform{}, Collider{.shape = Shape::Mesh, .model = "dungeon.obj"});
    const Vec3 top = UNWRAP(yard.navigation.NearestPoint({22, 16, -80})).position;
    const Entity agent = yard.Send({-4, 10, -2}, top, {.speed = 8});
    CHECK(UNWRAP(yard.navigation.PathOf(agent)).status == NavPathStatus::Complete);
    CHECK(yard.RunOut(agent, 40) == NavStatus::Arrived);
    CHECK(Distance(yard.Place(agent), top) < 0.3f);
}

TEST_CASE("a cooked mesh is used, and a damaged one is built again or does no harm") {
    const test::LogCapture log;
    const test::TempDir folder;
    const Array<uint8_t> sound = test::CookYard();
    const auto walk = [&](Bytes file) {
        REQUIRE_OK(WriteFile(folder / "yard.navmesh", file, WriteMode::Cache));
        return test::WalkYard(folder.Path());
    };
    CHECK(walk(test::Damage(sound, {})) == 0);
    CHECK(log.lines.empty());
    CHECK(walk(Bytes(sound).Slice(0, sound.size() - 1)) > 0);
    CHECK(log.Contains("yard.navmesh: the file is damaged"));

    Random random{3};
    int rebuilt = 0;
    for (int trial = 0; trial < 150; ++trial) {
        uint8_t faults[6];
        for (uint8_t& byte : faults) byte = static_cast<uint8_t>(random.Below(256));
        rebuilt += walk(test::Damage(sound, faults)) > 0;
    }
    CHECK(rebuilt > 10);
    CHECK(rebuilt < 150);
}
