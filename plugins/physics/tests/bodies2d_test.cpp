#include "fixture2d.h"

TEST_CASE("every 2D shape comes to rest on the floor, at any scale, z and flip") {
    for (const float pixels : {10.0f, 32.0f, 100.0f}) {
        Field field({.pixelsPerMetre = pixels, .maxBodies = 64});
        field.Place(field.Floor()).z = -500;
        const Collider2D shapes[] = {
            {},
            {.shape = Shape2D::Circle},
            {.shape = Shape2D::Capsule, .height = 20},
            field.Polygon({{-12, -8}, {-12, 8}, {12, 8}, {12, -8}, {6, -8}, {6, 2}, {-6, 2}, {-6, -8}})};
        std::vector<Entity> bodies;
        for (const Collider2D& shape : shapes)
            bodies.push_back(field.entities.Create(Transform{{50.0f * float(bodies.size()), 100, 7}, {}, {-1, 1, 0}},
                                                   shape, RigidBody2D{}));
        field.Block({146, 0}, {154, 6}); // under the arch
        field.Run(20);
        CHECK_NEAR(field.Body(bodies[0]).velocity.y, -980 / 3.0f, 0.1f);
        field.Run(100);
        for (const Entity body : bodies) {
            CHECK_NEAR(field.Place(body).y, body == bodies[2] ? 10 : 8, pixels / 150);
            field.Place(body).z += 1;
            field.entities.Get<Transform>(body)->scale.x = 1;
            field.Run(1);
            CHECK(field.Place(body).z == 8);
            CHECK_FALSE(field.physics.IsAwake(body));
        }
    }
}

TEST_CASE("a 2D stack and a pyramid rest") {
    Field field;
    field.Floor();
    Entity top, peak;
    for (int row = 0; row < 10; ++row) {
        top = field.Put({float(row % 2), 8 + 17.0f * float(row)}, Collider2D{}, RigidBody2D{});
        for (int at = 0; at < 10 - row; ++at)
            peak = field.Put({100 + 17.0f * float(at) + 8.5f * float(row), 8 + 16.0f * float(row)}, Collider2D{},
                             RigidBody2D{});
    }
    field.Run(400);
    for (const Entity crate : {top, peak}) {
        CHECK_NEAR(field.Place(crate).y, 152, 1.5f);
        CHECK_FALSE(field.physics.IsAwake(crate));
    }
    CHECK_NEAR(field.Place(top).x, 1, 2.0f);
}

TEST_CASE("fast 2D bodies keep their speed, and pass through nothing") {
    Random random(5);
    for (int shot = 0; shot < 60; ++shot) {
        CAPTURE(shot);
        Field field({.gravity = {}, .maxBodies = 16});
        const float speed = random.Between(1000.0f, 30000.0f);
        const Entity wall = field.Block({2000, -200}, {2001, 200});
        if (shot % 3 > 0)
            field.entities.Add(wall, RigidBody2D{.mass = 1e5f, .velocity = {shot % 3 == 2 ? -500.0f : 0, 0}});
        const Collider2D shape{
            .shape = Shape2D(shot / 3 % 3), .size = {4, 4}, .radius = 2, .height = 8, .reportContacts = true};
        const Entity bullet = field.Put({random.Between(0.0f, 99.0f), 0}, shape, RigidBody2D{.velocity = {speed, 0}});
        field.Run(2);
        CHECK_NEAR(field.Body(bullet).velocity.x, speed, 0.1f);
        field.Run(130);
        CHECK(field.Place(bullet).x < field.Place(wall).x);
        REQUIRE_FALSE(field.heard.empty());
        CHECK(field.heard[0].speed > speed * 0.99f);
    }

    Field field({.gravity = {}, .maxBodies = 16});
    const Entity bat =
        field.Put({}, Collider2D{.size = {2, 40}}, RigidBody2D{.motion = Motion::Kinematic, .fast = true});
    const Entity ball = field.Put({120, 0}, Collider2D{.shape = Shape2D::Circle, .radius = 2}, RigidBody2D{});
    for (int tick = 0; tick < 8; ++tick) {
        field.Run(1);
        CHECK(field.Place(ball).x > field.Place(bat).x);
        field.Place(bat).x += 50;
    }
}

TEST_CASE("a bouncy 2D ball keeps its speed in a box") {
    Field field({.gravity = {}, .maxBodies = 16});
    for (const float side : {-100.0f, 100.0f}) {
        field.Block({side, -101}, {side + 1, 101});
        field.Block({-101, side}, {101, side + 1});
    }
    const Entity ball = field.Put({}, Collider2D{.shape = Shape2D::Circle, .radius = 3, .friction = 0, .bounce = 1},
                                  RigidBody2D{.velocity = {3000, 4000}});
    field.Run(600);
    CHECK(Length(field.Place(ball)) < 142);
    CHECK_NEAR(Length(field.Body(ball).velocity), 5000, 20.0f);
}

TEST_CASE("nothing catches on the seams of 2D tiles, near the origin or far from it") {
    for (const float start : {0.0f, 60000.0f}) {
        for (int kind = 0; kind < 12; ++kind) {
            CAPTURE(start);
            CAPTURE(kind);
            Field field;
            std::vector<Field::Outline> tiles;
            for (int at = -1; at < 200; ++at)
                for (const float y : {-16.0f, -32.0f}) tiles.push_back(Field::Tile(start + 16.0f * float(at), y));
            field.Lay(tiles, kind % 2 == 0, 0);
            const float speed = kind < 6 ? 37 : 1400;
            const Entity body = field.Put({start, 8}, Collider2D{.shape = Shape2D(kind / 2 % 3), .height = 16.5f},
                                          RigidBody2D{.lockRotation = kind / 2 % 3 == 2, .velocity = {speed, 0}});
            for (int tick = 0; tick < 120; ++tick) {
                field.Run(1);
                REQUIRE(Abs(field.Place(body).y - 8) < 0.4f);
            }
            CHECK_NEAR(field.Place(body).x - start, 2 * speed, 1.0f);
        }
    }
}

TEST_CASE("a 2D box slides down a wall of tiles, and up a ramp of them") {
    Field field;
    std::vector<Field::Outline> tiles;
    for (int at = 0; at < 40; ++at) {
        const float step = 16.0f * float(at);
        tiles.push_back(Field::Tile(-116, -step));
        tiles.push_back(Field::Tile(step, -16));
        tiles.push_back({{200 + step, step / 2}, {216 + step, step / 2}, {216 + step, step / 2 + 8}});
    }
    field.Lay(tiles, true, 0);
    const Entity falling = field.Put({-92, 0}, Collider2D{}, RigidBody2D{});
    const Entity sled = field.Put({20, 8}, Collider2D{}, RigidBody2D{.lockRotation = true, .velocity = {900, 0}});
    for (int tick = 0; tick < 50; ++tick) {
        field.Body(falling).force = {-2000, 0};
        field.Run(1);
    }
    CHECK_NEAR(field.Body(falling).velocity.y, -980 * 50 / 60.0f, 1.0f);
    CHECK(field.Place(sled).y > 150);
    CHECK_NEAR(field.Place(sled).y - 8, (field.Place(sled).x + 8 - 200) / 2, 1.0f);
}

TEST_CASE("a 2D body passes a one-way platform upward, and lands on it") {
    Field field;
    field.Block({-50, 60}, {50, 62}, true);
    const Entity crate = field.Put({}, Collider2D{}, RigidBody2D{.velocity = {0, 900}});
    field.Run(200);
    CHECK_NEAR(field.Place(crate).y, 70, 0.2f);
}

TEST_CASE("a terrain's chunk is replaced under a sleeper, and is in no snapshot") {
    Field field;
    const Entity map = field.Lay({Field::Tile(-8, -16), Field::Tile(-8, -64)});
    const Entity crate = field.Put({0, 8}, Collider2D{}, RigidBody2D{});
    field.Run(60);
    const uint64_t hash = UNWRAP(field.snapshotter.Hash());
    REQUIRE_OK(SetTerrainChunk(field.world, map, 0, {}));
    CHECK(UNWRAP(field.snapshotter.Hash()) == hash);
    REQUIRE_OK(field.physics.Wake({-8, -16}, {8, 0}));
    field.Run(60);
    CHECK_NEAR(field.Place(crate).y, -40, 0.2f);

    const Vec2 bow[] = {{0, 0}, {9, 9}, {9, 0}, {0, 9}};
    const TerrainPiece crossed[] = {{.points = bow}};
    CHECK(std::string(SetTerrainChunk(field.world, map, 1, crossed).Message()).find("cross") != std::string::npos);
    CHECK(field.physics.CastRay({0, -100}, {0, 40}).entity == map);
    REQUIRE_OK(ClearTerrain(field.world, map));
    CHECK_FALSE(field.physics.CastRay({0, -100}, {0, 40}));
}

TEST_CASE("a 2D trigger reports what falls or shoots through it") {
    Field field;
    const Entity zone = field.Put({}, Collider2D{.size = {100, 2}, .trigger = true});
    const Entity slow = field.Put({-20, 30}, Collider2D{}, RigidBody2D{});
    field.Put({20, 130}, Collider2D{}, RigidBody2D{.velocity = {0, -6000}});
    field.Put({0, 30}, Character2D{});
    field.Run(60);
    REQUIRE(field.heard.size() == 6);
    CHECK(std::ranges::count(field.heard, ContactKind::Began, &Contact2D::kind) == 3);
    const auto entry = std::ranges::find(field.heard, slow, &Contact2D::b);
    CHECK((entry->trigger && entry->a == zone));
    CHECK_NEAR(entry->point.x, -20, 0.1f);
    CHECK(entry->normal == Vec2{0, 1});
}

TEST_CASE("2D queries answer in pixels, and agree with a polygon's own outline") {
    Field field;
    const Entity floor = field.Floor(), ledge = field.Block({-20, 50}, {20, 52}, true);
    field.Run(1);
    const PhysicsHit2D hit = field.physics.CastRay({100, 300}, {0, -1000});
    CHECK((hit.entity == floor && hit.normal == Vec2{0, 1}));
    CHECK_NEAR(hit.distance, 300, 0.01f);
    CHECK(field.physics.CastRay({0, 300}, {0, -1000}).entity == ledge);
    CHECK(field.physics.CastRay({0, 300}, {0, -1000}, {.ignore = ledge}).entity == floor);
    CHECK_FALSE(field.physics.CastRay({0, 10}, {0, 1000}));
    CHECK_NEAR(UNWRAP(field.physics.CastShape({}, {100, 50}, {0, -99}, {}, kPi / 4)).distance, 50 - 8 * Sqrt(2.0f),
               0.02f);
    CHECK_FALSE(UNWRAP(field.physics.CastShape({}, {100, 8}, {500, 0})));
    Array<Entity> found;
    REQUIRE_OK(field.physics.Overlap({.shape = Shape2D::Circle, .radius = 30}, {0, 25}, found));
    CHECK(found.size() == 2);

    Random random(9);
    for (int round = 0; round < 20; ++round) {
        Field::Outline star;
        const int count = 5 + 3 * round;
        for (int at = 0; at < count; ++at) {
            const float angle = (round % 2 ? 2 : -2) * kPi * float(at) / float(count);
            star.push_back(Vec2{Cos(angle), Sin(angle)} * random.Between(20.0f, 100.0f) + Vec2{0, 500});
        }
        const Entity shape = field.Put({}, field.Polygon(star));
        field.Run(1);
        for (int sample = 0; sample < 100; ++sample) {
            const Vec2 point{random.Between(-100.0f, 100.0f), random.Between(400.0f, 600.0f)};
            bool isInside = false;
            for (int at = 0; at < count; ++at) {
                const Vec2 a = star[at], b = star[(at + 1) % count];
                if ((a.y > point.y) != (b.y > point.y))
                    isInside ^= point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x);
            }
            REQUIRE_OK(field.physics.OverlapPoint(point, found));
            REQUIRE(found.size() == size_t{isInside});
        }
        field.entities.Destroy(shape);
    }
}

TEST_CASE("2D pushes and joints are in pixels and radians") {
    Field field({.gravity = {}, .maxBodies = 16});
    const Entity disc = field.Put({0, 500}, Collider2D{.shape = Shape2D::Circle, .radius = 10}, RigidBody2D{.mass = 2});
    REQUIRE_OK(field.physics.AddImpulseAt(disc, {100, 0}, {0, 490}));
    CHECK_NEAR(field.Body(disc).velocity.x, 50, 0.001f);
    CHECK_NEAR(field.Body(disc).angularVelocity, 10, 0.01f);
    REQUIRE_OK(field.physics.AddForce(disc, {0, 1200}));
    REQUIRE_OK(field.physics.Step(0.05f));
    CHECK_NEAR(field.Body(disc).velocity.y, 30, 0.01f);

    const auto join = [&](Vec2 at, Joint2D joint, Vec2 velocity) {
        joint.body = field.Put(at, Collider2D{}, RigidBody2D{.velocity = velocity});
        field.entities.Add(joint.body, joint);
        return joint.body;
    };
    const Entity arm =
        join({0, 0}, {.kind = JointKind2D::Hinge, .anchor = {-20, 0}, .motor = JointMotor::Position, .target = 1}, {});
    const Entity door = join({100, 0},
                             {.kind = JointKind2D::Slider,
                              .axis = {0, 1},
                              .limited = true,
                              .max = 40,
                              .motor = JointMotor::Speed,
                              .target = 60},
                             {90, 0});
    const Entity bob = join({300, 0}, {.kind = JointKind2D::Distance, .otherAnchor = {300, 50}}, {200, 0});
    const Entity sign = join({500, 0}, {.anchor = {30, 0}}, {0, 200});
    field.Run(120);
    CHECK_NEAR(UNWRAP(field.physics.JointPosition(arm)), 1, 0.01f);
    CHECK_NEAR(field.Place(arm).y, 20 * Sin(1), 0.3f);
    CHECK_NEAR(UNWRAP(field.physics.JointPosition(door)), 40, 0.3f);
    CHECK_NEAR(field.Place(door).x, 100, 0.1f);
    CHECK_NEAR(Distance(field.Place(bob), Vec3{300, 50, 0}), 50, 0.3f);
    CHECK_NEAR(field.Place(sign).y, 0, 0.1f);
}

TEST_CASE("a 2D collider that makes no sense is logged, and has no body") {
    Field field;
    const test::LogCapture log;
    field.Put({}, field.Polygon({{0, 0}, {9, 9}, {9, 0}, {0, 9}}));
    field.Put({}, field.Polygon({{0, 0}, {9, 9}}));
    field.Put({}, field.Polygon(Field::Outline(1025)));
    field.Put({}, Collider2D{.size = {0, 5}});
    field.Put({}, Collider2D{.shape = Shape2D::Terrain}, RigidBody2D{});
    field.Run(2);
    for (const char* cause : {"cross", "three points", "at most 1024", "needs a size", "Terrain"})
        CHECK(log.Contains(cause));
    CHECK_FALSE(field.physics.CastRay({1, 50}, {0, -100}));
}

TEST_CASE("a restored 2D game takes the same steps, on any number of threads and on every system") {
    const auto lay = [](Field& field) {
        std::vector<Field::Outline> tiles = {{{-200, 0}, {-120, 0}, {-200, 200}}, {{120, 0}, {200, 0}, {200, 60}}};
        for (int at = -13; at < 13; ++at) tiles.push_back(Field::Tile(16.0f * float(at), -16));
        field.Lay(tiles);
    };
    const auto play = [](Field& field, int from, int to) {
        for (int tick = from; tick < to; ++tick) {
            field.entities.ForEach([&](Character2D& walker) {
                walker.move.x = tick % 90 < 45 ? 130.0f : -130.0f;
                if (tick % 37 == 0) walker.jump = 300;
            });
            field.entities.ForEach([&](Transform& place, const RigidBody2D& body) {
                if (body.motion == Motion::Kinematic) place.position.y = 30 + 20 * Sin(float(tick) / 20);
            });
            field.Run(1);
        }
        return UNWRAP(field.snapshotter.Hash());
    };
    const Physics2DConfig config{.pixelsPerMetre = 30, .maxBodies = 128};
    Field field(config), other(config, 3);
    lay(field);
    lay(other);
    Entity last;
    for (int at = 0; at < 40; ++at) {
        Collider2D shape = at % 4 == 3 ? field.Polygon({{-8, -8}, {8, -8}, {0, 0}, {8, 8}, {-8, 8}})
                                       : Collider2D{.shape = Shape2D(at % 4), .height = 22};
        shape.reportContacts = at % 3 == 0;
        const Entity body = field.Put({float(at % 8 * 30 - 100), float(80 + at / 8 * 40)}, shape,
                                      RigidBody2D{.velocity = {0, -40.0f * float(at)}});
        if (at % 10 == 4) field.Put({10, 0}, Parent{body}, field.Polygon({{0, 0}, {6, 0}, {0, 6}}));
        if (at % 10 == 5) field.entities.Add(body, Joint2D{.kind = JointKind2D::Hinge, .body = body, .other = last});
        last = body;
    }
    field.Put({0, 30}, Collider2D{.size = {50, 4}, .oneWay = true}, RigidBody2D{.motion = Motion::Kinematic});
    field.Put({50, 10}, Collider2D{.trigger = true});
    field.Put({0, 40}, Character2D{.reportContacts = true});
    play(field, 0, 40);
    for (int tick = 40; tick < 280; tick += 60) {
        const Snapshot kept = UNWRAP(field.snapshotter.Capture());
        const uint64_t hash = play(field, tick, tick + 60);
        REQUIRE_OK(field.snapshotter.Restore(kept));
        CHECK(play(field, tick, tick + 60) == hash);
        REQUIRE_OK(
            other.snapshotter.Restore(UNWRAP(Snapshot::Decode(UNWRAP(kept.Encode()))), {.types = other.types.Id()}));
        CHECK(play(other, tick, tick + 60) == hash);
    }
    uint32_t digest = 0;
    field.entities.ForEach([&](const Transform& place) {
        digest += std::bit_cast<uint32_t>(place.position.x) * 31 + std::bit_cast<uint32_t>(place.position.y);
    });
    CHECK(digest == 0u);
}
