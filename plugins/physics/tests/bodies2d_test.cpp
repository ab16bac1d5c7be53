#include "fixture2d.h"

TEST_CASE("every 2D shape comes to rest on the floor, at any scale, z and flip") {
    for (const float pixels : {10.0f, 32.0f, 100.0f}) {
        Patio patio({.pixelsPerMetre = pixels, .maxBodies = 64});
        patio.Place(patio.Floor()).z = -500;
        const Collider2D shapes[] = {
            {},
            {.shape = Shape2D::Circle},
            {.shape = Shape2D::Capsule, .height = 20},
            patio.Polygon({{-12, -8}, {-12, 8}, {12, 8}, {12, -8}, {6, -8}, {6, 2}, {-6, 2}, {-6, -8}})};
        std::vector<Entity> bodies;
        for (const Collider2D& shape : shapes)
            bodies.push_back(patio.entities.Create(Transform{{50.0f * float(bodies.size()), 100, 7}, {}, {-1, 1, 0}},
                                                   shape, RigidBody2D{}));
        patio.Block({146, 0}, {154, 6}); // under the arch
        patio.Run(20);
        CHECK_NEAR(patio.Body(bodies[0]).velocity.y, -980 / 3.0f, 0.1f);
        patio.Run(100);
        for (const Entity body : bodies) {
            CHECK_NEAR(patio.Place(body).y, body == bodies[2] ? 10 : 8, pixels / 150);
            patio.Place(body).z += 1;
            if (body != bodies[3]) patio.entities.Get<Transform>(body)->scale.x = 1;
            patio.Run(1);
            CHECK(patio.Place(body).z == 8);
            CHECK_FALSE(patio.physics.IsAwake(body));
        }
    }
}

TEST_CASE("a 2D stack and a pyramid rest") {
    Patio patio;
    patio.Floor();
    Entity top, peak;
    for (int row = 0; row < 10; ++row) {
        top = patio.Put({float(row % 2), 8 + 17.0f * float(row)}, Collider2D{}, RigidBody2D{});
        for (int at = 0; at < 10 - row; ++at)
            peak = patio.Put({100 + 17.0f * float(at) + 8.5f * float(row), 8 + 16.0f * float(row)}, Collider2D{},
                             RigidBody2D{});
    }
    patio.Run(400);
    for (const Entity crate : {top, peak}) {
        CHECK_NEAR(patio.Place(crate).y, 152, 1.5f);
        CHECK_FALSE(patio.physics.IsAwake(crate));
    }
    CHECK_NEAR(patio.Place(top).x, 1, 2.0f);
}

TEST_CASE("fast 2D bodies keep their speed, and pass through nothing") {
    Random random(5);
    for (int shot = 0; shot < 60; ++shot) {
        CAPTURE(shot);
        Patio patio({.gravity = {}, .maxBodies = 16});
        const float speed = random.Between(1000.0f, 30000.0f);
        const Entity wall = patio.Block({2000, -200}, {2001, 200});
        if (shot % 3 > 0)
            patio.entities.Add(wall, RigidBody2D{.mass = 1e5f, .velocity = {shot % 3 == 2 ? -500.0f : 0, 0}});
        const Collider2D shape{
            .shape = Shape2D(shot / 3 % 3), .size = {4, 4}, .radius = 2, .height = 8, .reportContacts = true};
        const Entity bullet = patio.Put({random.Between(0.0f, 99.0f), 0}, shape, RigidBody2D{.velocity = {speed, 0}});
        patio.Run(2);
        CHECK_NEAR(patio.Body(bullet).velocity.x, speed, 0.1f);
        patio.Run(130);
        CHECK(patio.Place(bullet).x < patio.Place(wall).x);
        REQUIRE_FALSE(patio.heard.empty());
        CHECK(patio.heard[0].speed > speed * 0.99f);
    }

    Patio patio({.gravity = {}, .maxBodies = 16});
    const Entity bat =
        patio.Put({}, Collider2D{.size = {2, 40}}, RigidBody2D{.motion = Motion::Kinematic, .fast = true});
    const Entity ball = patio.Put({120, 0}, Collider2D{.shape = Shape2D::Circle, .radius = 2}, RigidBody2D{});
    for (int tick = 0; tick < 8; ++tick) {
        patio.Run(1);
        CHECK(patio.Place(ball).x > patio.Place(bat).x);
        patio.Place(bat).x += 50;
    }
}

TEST_CASE("a bouncy 2D ball keeps its speed in a box") {
    Patio patio({.gravity = {}, .maxBodies = 16});
    for (const float side : {-100.0f, 100.0f}) {
        patio.Block({side, -101}, {side + 1, 101});
        patio.Block({-101, side}, {101, side + 1});
    }
    const Entity ball = patio.Put({}, Collider2D{.shape = Shape2D::Circle, .radius = 3, .friction = 0, .bounce = 1},
                                  RigidBody2D{.velocity = {3000, 4000}});
    patio.Run(600);
    CHECK(Length(patio.Place(ball)) < 142);
    CHECK_NEAR(Length(patio.Body(ball).velocity), 5000, 20.0f);
}

TEST_CASE("nothing catches on the seams of 2D tiles, near the origin or far from it") {
    for (const float start : {0.0f, 60000.0f}) {
        for (int kind = 0; kind < 12; ++kind) {
            CAPTURE(start);
            CAPTURE(kind);
            Patio patio;
            std::vector<Patio::Outline> tiles;
            for (int at = -1; at < 200; ++at)
                for (const float y : {-16.0f, -32.0f}) tiles.push_back(Patio::Tile(start + 16.0f * float(at), y));
            patio.Lay(tiles, kind % 2 == 0, 0);
            const float speed = kind < 6 ? 37 : 1400;
            const Entity body = patio.Put({start, 8}, Collider2D{.shape = Shape2D(kind / 2 % 3), .height = 16.5f},
                                          RigidBody2D{.lockRotation = kind / 2 % 3 == 2, .velocity = {speed, 0}});
            for (int tick = 0; tick < 120; ++tick) {
                patio.Run(1);
                REQUIRE(Abs(patio.Place(body).y - 8) < 0.4f);
            }
            CHECK_NEAR(patio.Place(body).x - start, 2 * speed, 1.0f);
        }
    }
}

TEST_CASE("a 2D ball rolls down a slope of tiles as a disc does down one slab") {
    Patio patio;
    std::vector<Patio::Outline> tiles;
    for (int at = -1; at < 60; ++at) {
        const float x = 16.0f * float(at), y = -x / 2;
        tiles.push_back({{x, y}, {x, y - 8}, {x + 16, y - 8}});
        tiles.push_back(Patio::Tile(x, y - 24));
    }
    patio.Lay(tiles);
    const Entity ball =
        patio.Put(Normalize(Vec2{1, 2}) * 8, Collider2D{.shape = Shape2D::Circle}, RigidBody2D{.angularDrag = 0});
    patio.Run(120);
    CHECK_NEAR(Length(patio.Body(ball).velocity), 2 * 980 / Sqrt(5.0f) * 2 / 3, 2.0f);
    CHECK_NEAR(Length(patio.Place(ball)), 980 / Sqrt(5.0f) * 4 / 3, 8.0f);
}

TEST_CASE("a 2D box slides down a wall of tiles, and up a ramp of them") {
    Patio patio;
    std::vector<Patio::Outline> tiles;
    for (int at = 0; at < 40; ++at) {
        const float step = 16.0f * float(at);
        tiles.push_back(Patio::Tile(-116, -step));
        tiles.push_back(Patio::Tile(step, -16));
        tiles.push_back({{200 + step, step / 2}, {216 + step, step / 2}, {216 + step, step / 2 + 8}});
    }
    patio.Lay(tiles, true, 0);
    const Entity falling = patio.Put({-92, 0}, Collider2D{}, RigidBody2D{});
    const Entity sled = patio.Put({20, 8}, Collider2D{}, RigidBody2D{.lockRotation = true, .velocity = {900, 0}});
    for (int tick = 0; tick < 50; ++tick) {
        patio.Body(falling).force = {-2000, 0};
        patio.Run(1);
    }
    CHECK_NEAR(patio.Body(falling).velocity.y, -980 * 50 / 60.0f, 1.0f);
    CHECK(patio.Place(sled).y > 150);
    CHECK_NEAR(patio.Place(sled).y - 8, (patio.Place(sled).x + 8 - 200) / 2, 1.0f);
}

TEST_CASE("a 2D body passes a one-way platform upward, and lands on it") {
    Patio patio;
    patio.Block({-50, 60}, {50, 62}, true);
    const Entity crate = patio.Put({}, Collider2D{}, RigidBody2D{.velocity = {0, 900}});
    patio.Run(200);
    CHECK_NEAR(patio.Place(crate).y, 70, 0.2f);
}

TEST_CASE("a terrain's chunk is replaced under a sleeper, and is in no snapshot") {
    Patio patio;
    const Entity map = patio.Lay({Patio::Tile(-8, -16), Patio::Tile(-8, -64)});
    const Entity crate = patio.Put({0, 8}, Collider2D{}, RigidBody2D{});
    patio.Run(60);
    const uint64_t hash = UNWRAP(patio.snapshotter.Hash());
    REQUIRE_OK(SetTerrainChunk(patio.world, map, 0, {}));
    CHECK(UNWRAP(patio.snapshotter.Hash()) == hash);
    REQUIRE_OK(patio.physics.Wake({-8, -16}, {8, 0}));
    patio.Run(60);
    CHECK_NEAR(patio.Place(crate).y, -40, 0.2f);

    const Vec2 bow[] = {{0, 0}, {9, 9}, {9, 0}, {0, 9}};
    const TerrainPiece crossed[] = {{.points = bow}};
    CHECK(std::string(SetTerrainChunk(patio.world, map, 1, crossed).Message()).find("cross") != std::string::npos);
    CHECK(patio.physics.CastRay({0, -100}, {0, 40}).entity == map);
    REQUIRE_OK(ClearTerrain(patio.world, map));
    CHECK_FALSE(patio.physics.CastRay({0, -100}, {0, 40}));
}

TEST_CASE("a 2D trigger reports what falls or shoots through it") {
    Patio patio;
    const Entity zone = patio.Put({}, Collider2D{.size = {100, 2}, .trigger = true});
    const Entity slow = patio.Put({-20, 30}, Collider2D{}, RigidBody2D{});
    patio.Put({20, 130}, Collider2D{}, RigidBody2D{.velocity = {0, -6000}});
    patio.Put({0, 30}, Character2D{});
    patio.Run(60);
    REQUIRE(patio.heard.size() == 6);
    CHECK(std::ranges::count(patio.heard, ContactKind::Began, &Contact2D::kind) == 3);
    const auto entry = std::ranges::find(patio.heard, slow, &Contact2D::b);
    CHECK((entry->trigger && entry->a == zone));
    CHECK_NEAR(entry->point.x, -20, 0.1f);
    CHECK(entry->normal == Vec2{0, 1});
}

TEST_CASE("2D queries answer in pixels, and agree with a polygon's own outline") {
    Patio patio;
    const Entity floor = patio.Floor(), ledge = patio.Block({-20, 50}, {20, 52}, true);
    patio.Run(1);
    const PhysicsHit2D hit = patio.physics.CastRay({100, 300}, {0, -1000});
    CHECK((hit.entity == floor && hit.normal == Vec2{0, 1}));
    CHECK_NEAR(hit.distance, 300, 0.01f);
    CHECK(patio.physics.CastRay({0, 300}, {0, -1000}).entity == ledge);
    CHECK(patio.physics.CastRay({0, 300}, {0, -1000}, {.ignore = ledge}).entity == floor);
    CHECK_FALSE(patio.physics.CastRay({0, 10}, {0, 1000}));
    CHECK_NEAR(UNWRAP(patio.physics.CastShape({}, {100, 50}, {0, -99}, {}, kPi / 4)).distance, 50 - 8 * Sqrt(2.0f),
               0.02f);
    CHECK_FALSE(UNWRAP(patio.physics.CastShape({}, {100, 8}, {500, 0})));
    Array<Entity> found;
    REQUIRE_OK(patio.physics.Overlap({.shape = Shape2D::Circle, .radius = 30}, {0, 25}, found));
    CHECK(found.size() == 2);

    Random random(9);
    for (int round = 0; round < 20; ++round) {
        Patio::Outline star;
        const int count = 5 + 3 * round;
        for (int at = 0; at < count; ++at) {
            const float angle = (round % 2 ? 2 : -2) * kPi * float(at) / float(count);
            star.push_back(Vec2{Cos(angle), Sin(angle)} * random.Between(20.0f, 100.0f) + Vec2{0, 500});
        }
        const Entity shape = patio.Put({}, patio.Polygon(star));
        patio.Run(1);
        for (int sample = 0; sample < 100; ++sample) {
            const Vec2 point{random.Between(-100.0f, 100.0f), random.Between(400.0f, 600.0f)};
            bool isInside = false;
            for (int at = 0; at < count; ++at) {
                const Vec2 a = star[at], b = star[(at + 1) % count];
                if ((a.y > point.y) != (b.y > point.y))
                    isInside ^= point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x);
            }
            REQUIRE_OK(patio.physics.OverlapPoint(point, found));
            REQUIRE(found.size() == size_t{isInside});
        }
        patio.entities.Destroy(shape);
    }
}

TEST_CASE("2D pushes and joints are in pixels and radians") {
    Patio patio({.gravity = {}, .maxBodies = 16});
    const Entity disc = patio.Put({0, 500}, Collider2D{.shape = Shape2D::Circle, .radius = 10}, RigidBody2D{.mass = 2});
    REQUIRE_OK(patio.physics.AddImpulseAt(disc, {100, 0}, {0, 490}));
    CHECK_NEAR(patio.Body(disc).velocity.x, 50, 0.001f);
    CHECK_NEAR(patio.Body(disc).angularVelocity, 10, 0.01f);
    REQUIRE_OK(patio.physics.AddForce(disc, {0, 1200}));
    REQUIRE_OK(patio.physics.Step(0.05f));
    CHECK_NEAR(patio.Body(disc).velocity.y, 30, 0.01f);

    const auto join = [&](Vec2 at, Joint2D joint, Vec2 velocity) {
        joint.body = patio.Put(at, Collider2D{}, RigidBody2D{.velocity = velocity});
        patio.entities.Add(joint.body, joint);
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
    patio.Run(120);
    CHECK_NEAR(UNWRAP(patio.physics.JointPosition(arm)), 1, 0.01f);
    CHECK_NEAR(patio.Place(arm).y, 20 * Sin(1), 0.3f);
    CHECK_NEAR(UNWRAP(patio.physics.JointPosition(door)), 40, 0.3f);
    CHECK_NEAR(patio.Place(door).x, 100, 0.1f);
    CHECK_NEAR(Distance(patio.Place(bob), Vec3{300, 50, 0}), 50, 0.3f);
    CHECK_NEAR(patio.Place(sign).y, 0, 0.1f);
}

TEST_CASE("a 2D collider that makes no sense is logged, and has no body") {
    Patio patio;
    const test::LogCapture log;
    patio.Put({}, patio.Polygon({{0, 0}, {9, 9}, {9, 0}, {0, 9}}));
    patio.Put({}, patio.Polygon({{0, 0}, {9, 9}}));
    patio.Put({}, patio.Polygon(Patio::Outline(1025)));
    patio.Put({}, Collider2D{.size = {0, 5}});
    patio.Put({}, Collider2D{.shape = Shape2D::Terrain}, RigidBody2D{});
    patio.Run(2);
    for (const char* cause : {"cross", "three points", "at most 1024", "needs a size", "Terrain"})
        CHECK(log.Contains(cause));
    CHECK_FALSE(patio.physics.CastRay({1, 50}, {0, -100}));
}

TEST_CASE("a restored 2D game takes the same steps, on any number of threads and on every system") {
    const auto lay = [](Patio& patio) {
        std::vector<Patio::Outline> tiles = {{{-200, 0}, {-120, 0}, {-200, 200}}, {{120, 0}, {200, 0}, {200, 60}}};
        for (int at = -13; at < 13; ++at) tiles.push_back(Patio::Tile(16.0f * float(at), -16));
        patio.Lay(tiles);
    };
    const auto play = [](Patio& patio, int from, int to) {
        for (int tick = from; tick < to; ++tick) {
            patio.entities.ForEach([&](Character2D& walker) {
                walker.move.x = tick % 90 < 45 ? 130.0f : -130.0f;
                if (tick % 37 == 0) walker.jump = 300;
            });
            patio.entities.ForEach([&](Transform& place, const RigidBody2D& body) {
                if (body.motion == Motion::Kinematic) place.position.y = 30 + 20 * Sin(float(tick) / 20);
            });
            patio.Run(1);
        }
        return UNWRAP(patio.snapshotter.Hash());
    };
    const Physics2DConfig config{.pixelsPerMetre = 30, .maxBodies = 128};
    Patio patio(config), other(config, 3);
    lay(patio);
    lay(other);
    Entity last;
    for (int at = 0; at < 40; ++at) {
        Collider2D shape = at % 4 == 3 ? patio.Polygon({{-8, -8}, {8, -8}, {0, 0}, {8, 8}, {-8, 8}})
                                       : Collider2D{.shape = Shape2D(at % 4), .height = 22};
        shape.reportContacts = at % 3 == 0;
        const int column = at % 8, row = at / 8;
        const Entity body = patio.Put({float(column * 30 - 100), float(80 + row * 40)}, shape,
                                      RigidBody2D{.velocity = {0, -40.0f * float(at)}});
        if (at % 10 == 4) patio.Put({10, 0}, Parent{body}, patio.Polygon({{0, 0}, {6, 0}, {0, 6}}));
        if (at % 10 == 5) patio.entities.Add(body, Joint2D{.kind = JointKind2D::Hinge, .body = body, .other = last});
        last = body;
    }
    patio.Put({0, 30}, Collider2D{.size = {50, 4}, .oneWay = true}, RigidBody2D{.motion = Motion::Kinematic});
    patio.Put({50, 10}, Collider2D{.trigger = true});
    patio.Put({0, 40}, Character2D{.reportContacts = true});
    play(patio, 0, 40);
    for (int tick = 40; tick < 280; tick += 60) {
        const Snapshot kept = UNWRAP(patio.snapshotter.Capture());
        const uint64_t hash = play(patio, tick, tick + 60);
        REQUIRE_OK(patio.snapshotter.Restore(kept));
        CHECK(play(patio, tick, tick + 60) == hash);
        REQUIRE_OK(
            other.snapshotter.Restore(UNWRAP(Snapshot::Decode(UNWRAP(kept.Encode()))), {.types = other.types.Id()}));
        CHECK(play(other, tick, tick + 60) == hash);
    }
    uint32_t digest = 0;
    patio.entities.ForEach([&](const Transform& place) {
        digest += std::bit_cast<uint32_t>(place.position.x) * 31 + std::bit_cast<uint32_t>(place.position.y);
    });
    CHECK(digest == 115579575u);
}

TEST_CASE("in a random cave of tiles and slopes, no character gets into the rock, and no body stays in it") {
    for (uint32_t seed = 1; seed <= 3; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        Patio patio;
        std::vector<Patio::Outline> tiles;
        std::vector<Vec2> gaps;
        for (int cell = 0; cell < 400; ++cell) {
            const int x = cell % 20, y = cell / 20, kind = int(random.Between(0.0f, 24.0f));
            Patio::Outline tile = Patio::Tile(16.0f * float(x), 16.0f * float(y));
            const bool isEdge = x % 19 == 0 || y % 19 == 0;
            if (!isEdge && kind < 4) tile.erase(tile.begin() + kind);
            if (isEdge || kind < 7) {
                tiles.push_back(tile);
            } else {
                gaps.push_back(tile[0] + Vec2{8, 8});
            }
        }
        const Entity rock = patio.Lay(tiles);
        std::vector<Entity> bodies, walkers;
        for (size_t at = 0; at < 24; ++at) {
            const Collider2D shape{.shape = Shape2D(at % 3), .size = {9, 6}, .radius = 3, .height = 11, .bounce = 0.3f};
            if (at < 20) bodies.push_back(patio.Put(gaps[at * 8], shape, RigidBody2D{}));
            if (at >= 20) walkers.push_back(patio.Put(gaps[at * 8] - Vec2{0, 7}, Character2D{.size = {10, 14}}));
        }
        const auto isInRock = [&](Entity entity, Vec2 offset, Vec2 size) {
            const Vec2 place{patio.Place(entity).x, patio.Place(entity).y};
            Array<Entity> found;
            REQUIRE_OK(patio.physics.Overlap({.size = size}, place + offset, found));
            return std::ranges::count(found, rock) > 0 || Max(Abs(place.x - 160), Abs(place.y - 160)) > 150;
        };
        std::vector<int> ticksInRock(bodies.size());
        for (int tick = 0; tick < 600; ++tick) {
            CAPTURE(tick);
            patio.Body(bodies[tick % 20]).velocity = {random.Between(-4000.0f, 4000.0f),
                                                      random.Between(-4000.0f, 4000.0f)};
            if (tick % 5 == 0) patio.Walker(walkers[tick % 4]).move.x = random.Between(-600.0f, 600.0f);
            if (tick % 7 == 0) patio.Walker(walkers[tick % 4]).jump = random.Between(0.0f, 700.0f);
            patio.Run(1);
            // One that is squeezed or spinning can have its centre pressed in for a tick.
            for (size_t at = 0; at < bodies.size(); ++at) {
                ticksInRock[at] = isInRock(bodies[at], {}, {0.1f, 0.1f}) ? ticksInRock[at] + 1 : 0;
                REQUIRE(ticksInRock[at] < 2);
            }
            for (const Entity walker : walkers) REQUIRE_FALSE(isInRock(walker, {0, 7}, {9.3f, 13.3f}));
        }
    }
}

TEST_CASE("2D parts, and bodies below a moved, turned and flipped parent, are where they are drawn") {
    Patio patio;
    patio.Floor();
    const Entity cart = patio.Put({0, 20}, RigidBody2D{});
    const Entity left = patio.Put({-20, 0}, Parent{cart}, Collider2D{});
    patio.Put({20, 0}, Parent{cart}, Collider2D{});
    const Entity group =
        patio.entities.Create(Transform{{300, 50, 9}, Quat::FromAxisAngle({0, 0, 1}, kPi / 2), {-2, 2, 1}});
    const Entity crate = patio.Put({5, 0}, Parent{group}, Collider2D{}, RigidBody2D{});
    patio.Run(100);
    const PhysicsHit2D hit = patio.physics.CastRay({-20, 99}, {0, -200});
    CHECK((hit.entity == cart && hit.part == left));
    CHECK_NEAR(hit.point.y, 16, 0.2f);
    CHECK(Distance(patio.entities.Get<const WorldTransform>(crate)->matrix.Position(), Vec3{300, 16, 9}) < 0.2f);
    CHECK_FALSE(patio.physics.IsAwake(crate));
}

TEST_CASE("a negative scale mirrors a 2D polygon, an offset and the parts of a body") {
    const Patio::Outline wedge = {{10, 0}, {30, 0}, {30, 20}};
    for (const Vec2 flip : {Vec2{1, 1}, Vec2{-1, 1}, Vec2{1, -1}, Vec2{-1, -1}}) {
        Patio patio({.gravity = {}, .maxBodies = 16});
        const Entity ramp = patio.Put({0, 0}, patio.Polygon(wedge));
        const Entity sword = patio.Put({100, 0}, Collider2D{.size = {4, 4}, .offset = {28, 16}});
        const Entity cart = patio.Put({200, 0}, RigidBody2D{.velocity = {0, 6}});
        patio.Put({}, Parent{cart}, patio.Polygon(wedge));
        const Entity part = patio.Put({}, Parent{patio.Put({300, 0}, RigidBody2D{})}, patio.Polygon(wedge));
        patio.Run(1);
        for (const Entity entity : {ramp, sword, cart, part})
            patio.entities.Get<Transform>(entity)->scale = {flip.x, flip.y, 1};
        patio.Run(1);
        const Snapshot flipped = UNWRAP(patio.snapshotter.Capture());
        REQUIRE_OK(patio.snapshotter.Restore(flipped));
        patio.Run(1);
        CHECK_NEAR(patio.Body(cart).velocity.y, 6, 0.01f);
        for (const float x : {0.0f, 100.0f, 200.0f, 300.0f}) {
            for (const Vec2 side : {Vec2{1, 1}, Vec2{-1, 1}, Vec2{1, -1}, Vec2{-1, -1}}) {
                Array<Entity> found;
                REQUIRE_OK(patio.physics.OverlapPoint(Vec2{x, 0} + Vec2{28, 16} * side, found));
                CHECK(found.size() == (side == flip ? 1 : 0));
            }
        }
    }
}
