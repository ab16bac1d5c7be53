// What ordinary levels do to physics: platforms, teleports, triggers, tiles and speed.
#include "fixture.h"

#include <xg/math/random.h>
#include <xg/scene/teleport.h>

#include <algorithm>

namespace {

constexpr float kTick = 1.0f / 60;
constexpr RigidBody kKinematic{.motion = Motion::Kinematic};
constexpr Collider kBall{.shape = Shape::Sphere, .radius = 0.05f};

struct Level : Playground {
    Vec3& At(Entity entity) { return entities.Get<Transform>(entity)->position; }
    Character& Walker(Entity entity) { return *entities.Get<Character>(entity); }
    Vec3 Velocity(Entity entity) { return entities.Get<const RigidBody>(entity)->velocity; }
    /// What has been reported of the pair: B for each beginning, and E for each end.
    std::string Story(Entity a, Entity b) const {
        std::string story;
        for (const Contact& contact : heard)
            if (contact.Other(a) == b) story += contact.kind == ContactKind::Began ? 'B' : 'E';
        return story;
    }
};

struct Deck : Level {
    Deck() { Run(10); }
    Vec3 Standing() { return Place(hero) - Place(deck); }
    void Move(Vec3 velocity, int ticks) {
        for (int tick = 0; tick < ticks; ++tick) {
            At(deck) += velocity * kTick;
            Run(1);
        }
    }

    Entity deck = Drop({0, 200, 0}, {.size = {8, 0.5f, 8}}, kKinematic);
    Entity hero = entities.Create(Transform{{-2, 200.25f, 0}}, Character{});
};

} // namespace

TEST_CASE_FIXTURE(Deck, "a rider keeps its place through every start, stop and reversal") {
    const Vec3 place = Standing();
    Random random{1};
    for (int leg = 0; leg < 60; ++leg) {
        const Vec3 velocity = leg % 4 == 3 ? Vec3{} : random.Between({-20, -20, -20}, {20, 20, 20});
        for (int tick = 0; tick < 12; ++tick) {
            Move(velocity, 1);
            REQUIRE_MESSAGE(Distance(Standing(), place) < 0.03f, "leg ", leg, ", tick ", tick);
            REQUIRE(Walker(hero).grounded);
        }
    }
}

TEST_CASE_FIXTURE(Deck, "a rider who jumps lands where it took off, and one who walks does so on the deck") {
    for (const Vec3 velocity : {Vec3{3, 0, 0}, Vec3{0, 4, -9}, Vec3{-5, -6, 2}, Vec3{0, -12, 0}}) {
        Move(velocity, 10);
        const Vec3 place = Standing();
        Walker(hero).jump = 5;
        Move(velocity, 30);
        CHECK(Standing().y - place.y == About(1.3f, 0.1f));
        Move(velocity, 45);
        CHECK(Distance(Standing(), place) < 0.1f);
        const Vec3 landing = Standing();
        Walker(hero).move = {3, 0, 0};
        Move(velocity, 20);
        Walker(hero).move = {};
        CHECK(Distance(Standing(), landing + kRight) < 0.03f);
    }
}

TEST_CASE_FIXTURE(Deck, "a turntable carries a rider round, on its own collider or a child's") {
    SUBCASE("its own") {}
    SUBCASE("a child's") {
        entities.Create(Transform{}, Parent{deck}, *entities.Get<const Collider>(deck));
        entities.Remove<Collider>(deck);
        Run(2);
    }
    for (int tick = 1; tick <= 90; ++tick) {
        entities.Get<Transform>(deck)->rotation = Quat::FromAxisAngle(kUp, kPi * float(tick) / 90);
        Run(1);
    }
    CHECK(Distance(Standing(), {2, 0.27f, 0}) < 0.05f);
}

TEST_CASE_FIXTURE(Deck, "a wall scrapes a rider off") {
    Wall({0, 202, 0}, {1, 3, 8});
    Move({3, 0, 0}, 60);
    CHECK(Place(hero).x == About(-0.87f, 0.06f));
}

TEST_CASE("a teleport of any distance flings nothing") {
    for (const float height : {0.1f, 0.6f, 3.0f, 500.0f}) {
        for (const bool calls : {false, true}) {
            INFO(height, calls ? " by the call" : " by writing");
            Deck level;
            const Entity crate = level.Drop({2, 200.75f, 0});
            level.Run(10);
            for (const Entity entity : {level.deck, crate, level.hero}) {
                if (calls) REQUIRE_OK(Teleport(level.world, entity, level.Place(entity) + kUp * height));
                if (!calls) level.At(entity).y += height;
            }
            for (int tick = 0; tick < 20; ++tick) {
                level.Run(1);
                REQUIRE(Length(level.Velocity(crate)) < 0.3f);
                REQUIRE(level.Standing().y == About(0.26f, 0.04f));
            }
        }
    }
}

TEST_CASE("a platform that alone is moved a short way in one tick flings nothing") {
    const Transform jumps[] = {{{0, 0.02f, 0}},      {{0, 0.1f, 0}}, {{0, 0.7f, 0}},
                               {{0.4f, 0.4f, 0.2f}}, {{0.6f, 0, 0}}, {{}, Quat::FromAxisAngle({0, 0, 1}, 0.1f)}};
    for (const Transform& jump : jumps) {
        for (const Vec3 drift : {Vec3{}, Vec3{1, 0.5f, 0}}) {
            INFO("jump ", &jump - jumps, ", drift ", drift.x);
            Deck level;
            const Entity loads[] = {level.Drop({2, 200.75f, 0}), level.Drop({2, 201.75f, 0}),
                                    level.Drop({2, 200.75f, 2}, {.shape = Shape::Sphere, .bounce = 0.5f})};
            level.Move(drift, 60);
            Vec3 before[3];
            std::ranges::transform(loads, before, [&](Entity load) { return level.Velocity(load); });
            level.At(level.deck) += jump.position;
            level.entities.Get<Transform>(level.deck)->rotation = jump.rotation;
            float fastest = 0;
            for (int tick = 0; tick < 20; ++tick) {
                level.Move(drift, 1);
                for (int load = 0; load < 3; ++load)
                    fastest = Max(fastest, Distance(level.Velocity(loads[load]), before[load]));
                REQUIRE(Distance(level.Walker(level.hero).velocity, drift) < 0.5f);
            }
            CHECK(fastest < Max(1.0f, 0.04f * Length(jump.position) / kTick)); // the solver leaves a stack a little
        }
    }
}

TEST_CASE_FIXTURE(Deck, "a platform that starts at once, or moves unevenly, gives its speed to what it pushes") {
    const Entity crate = Drop({2, 200.75f, 0});
    Run(60);
    SUBCASE("at once") { Move({0, 12, 0}, 2); }
    SUBCASE("in every other tick") {
        for (const float speed : {12.0f, 0.0f, 12.0f}) Move({0, speed, 0}, 1);
    }
    CHECK(Velocity(crate).y == About(12, 0.5f));
    CHECK(Place(crate).y - Place(deck).y == About(0.75f));
}

TEST_CASE_FIXTURE(Deck, "a teleported platform leaves its riders, and crosses no trigger") {
    const Entity gate = entities.Create(Transform{{20, 200, 0}}, Collider{.trigger = true});
    const Entity root = entities.Create(Transform{});
    REQUIRE_OK(SetParent(world, deck, root));
    Run(1);
    SUBCASE("by the call, on its parent") {
        REQUIRE_OK(Teleport(world, root, {0.3f, 0, 0}));
        Run(1);
        REQUIRE_OK(Teleport(world, deck, {40, 200, 0}));
    }
    SUBCASE("by a sudden move") { At(deck).x = 40; }
    Run(30);
    CHECK(Place(hero).x == About(-2));
    CHECK(Place(hero).y < 199.5f);
    CHECK(Story(gate, deck).empty());
    CHECK_ERROR(Teleport(world, entities.Create(), {}), Code::InvalidArgument, "it has no Transform");
    CHECK_ERROR(Teleport(world, deck, {kInfinity, 0, 0}), Code::InvalidArgument, "not finite");
}

TEST_CASE("whatever crosses a thin trigger enters once and leaves once, at any speed") {
    for (const float speed : {2.0f, 9.0f, 45.0f, 130.0f, 900.0f}) {
        INFO(speed);
        Level level;
        const Entity gate =
            level.entities.Create(Transform{{3, 0, 0}}, Collider{.size = {0.05f, 40, 40}, .trigger = true});
        const RigidBody flying{.gravityScale = 0, .drag = 0, .velocity = {speed, 0, 0}};
        RigidBody sweeping = flying;
        sweeping.fast = true;
        const Entity blade = level.Drop({0, 9, 0}, kBall, {.motion = Motion::Kinematic, .fast = true});
        const Entity movers[] = {blade, level.Drop({0, 5, 0}, kBall, flying), level.Drop({0, 7, 0}, kBall, sweeping),
                                 level.entities.Create(Transform{}, Character{.move = {speed, 0, 0}})};
        for (int tick = 0; tick < 120; ++tick) {
            level.Run(1);
            level.At(blade).x += speed * kTick;
        }
        for (const Entity mover : movers) CHECK_MESSAGE(level.Story(gate, mover) == "BE", mover.index);
    }
}

TEST_CASE_FIXTURE(Level, "a fast trigger meets a fast body") {
    const Entity shot = Drop({0, 5, 0}, {.shape = Shape::Sphere, .radius = 0.05f, .trigger = true},
                             {.gravityScale = 0, .velocity = {600, 0, 0}});
    const Entity bird = Drop({6, 5, 0}, kBall, {.gravityScale = 0, .velocity = {-600, 0, 0}});
    Run(3);
    CHECK(Story(shot, bird) == "BE");
}

TEST_CASE("a trigger reports what a model of spheres says, as both sides move, sleep and change size") {
    Level level;
    Random random{2};
    const Entity zone = level.entities.Create(Transform{{0, 50, 0}},
                                              Collider{.shape = Shape::Sphere, .radius = 0.25f, .trigger = true});
    const Entity things[] = {level.Drop({2, 50, 0}, {.shape = Shape::Sphere}, {.gravityScale = 0}),
                             level.Drop({-3, 50, 0}, {.shape = Shape::Sphere}, kKinematic)};
    std::string stories[2];
    for (int round = 0; round < 150; ++round) {
        const Entity changed = random.Chance(0.7f) ? zone : things[random.Below(2)];
        if (changed == zone && random.Chance(0.5f)) {
            level.At(zone).x = float(random.Below(9)) - 4;
        } else { // no two ever just touch
            level.entities.Get<Collider>(changed)->radius =
                changed == zone ? 0.25f + float(random.Below(4)) : 0.5f * float(1 + random.Below(2));
        }
        level.Run(random.Chance(0.2f) ? 50 : 1);
        for (int index = 0; index < 2; ++index) {
            const auto radius = [&](Entity entity) { return level.entities.Get<const Collider>(entity)->radius; };
            const bool isInside =
                Distance(level.Place(zone), level.Place(things[index])) < radius(zone) + radius(things[index]);
            if (isInside != (stories[index].size() % 2 == 1)) stories[index] += isInside ? 'B' : 'E';
            REQUIRE_MESSAGE(level.Story(zone, things[index]) == stories[index], "round ", round);
        }
    }
    CHECK(stories[0].size() > 20);
}

TEST_CASE_FIXTURE(Level, "what is wholly inside a trigger made of triangles has not left it") {
    const Entity room = entities.Create(Transform{{0, 9, 0}, {}, {4, 4, 4}},
                                        Collider{.shape = Shape::Mesh, .mesh = "builtin:cube", .trigger = true});
    const Entity ball = Drop({-4, 9.3f, 0.2f}, kBall, {.gravityScale = 0, .drag = 0, .velocity = {4, 0, 0}});
    Run(120);
    CHECK(Story(room, ball) == "BE");
}

TEST_CASE_FIXTURE(Level, "kinematic bodies and characters report what they run into, once") {
    const Entity blade = Drop({0, 5, 0}, {.reportContacts = true}, kKinematic);
    const Entity wall = Wall({3, 5, 0}, {1, 1, 1}), door = Drop({6, 5, 0}, {}, kKinematic);
    const Entity hero = entities.Create(Transform{{0, 0, 9}}, Character{.move = {3, 0, 0}});
    const Entity spikes = entities.Create(Transform{{3, 1, 9}}, Collider{.size = {1, 2, 3}, .reportContacts = true});
    const Entity scout = entities.Create(Transform{{0, 0, -9}}, Character{.reportContacts = true});
    for (int tick = 0; tick < 120; ++tick) {
        At(blade).x += 0.1f;
        Walker(hero).crouch = tick % 20 < 10;
        Run(1);
    }
    CHECK(Story(blade, wall) == "BE");
    CHECK(Story(blade, door) == "BE");
    CHECK(Story(hero, spikes) == "B");
    CHECK(Story(hero, floor).empty());
    CHECK(Story(scout, floor) == "B");
}

TEST_CASE("things slide and roll over tiles as over one slab") {
    const Collider things[] = {
        {}, {.size = {0.3f, 0.3f, 0.3f}}, {.shape = Shape::Sphere}, {.shape = Shape::Convex, .mesh = "builtin:cube"}};
    const Collider tiles[] = {
        {}, {.shape = Shape::Mesh, .mesh = "builtin:cube"}, {.shape = Shape::Convex, .mesh = "builtin:cube"}};
    const auto slide = [](const Collider& thing, const Collider* tile, const RigidBody& body, float& highest) {
        Level level;
        level.entities.Destroy(level.floor);
        if (!tile) level.Wall({0, -0.5f, 0}, {100, 1, 100});
        for (int x = -1; x < 26 && tile; ++x)
            for (int z = -1; z < 11; ++z) level.entities.Create(Transform{{float(x), -0.5f, float(z)}}, *tile);
        const Entity crate = level.Drop({0.2f, thing.size.y / 2 + 0.3f, 0.4f}, thing, {.fast = body.fast});
        level.Run(40);
        level.entities.Get<RigidBody>(crate)->velocity = body.velocity;
        for (int tick = 0; tick < (body.fast ? 25 : 120); ++tick) {
            level.Run(1);
            highest = Max(highest, level.Place(crate).y - thing.size.y / 2);
        }
        return level.Place(crate);
    };
    for (const RigidBody& body : {RigidBody{.velocity = {8, 0, 0}}, RigidBody{.velocity = {3, 0, 1}},
                                  RigidBody{.velocity = {9, 0, 4}}, RigidBody{.fast = true, .velocity = {50, 0, 5}}}) {
        for (const Collider& thing : things) {
            float highest = 0;
            const Vec3 onSlab = slide(thing, nullptr, body, highest);
            for (const Collider& tile : tiles) {
                INFO("thing ", &thing - things, ", tile ", &tile - tiles, ", speed ", body.velocity.x);
                highest = 0;
                CHECK(Distance(slide(thing, &tile, body, highest), onSlab) < 0.3f);
                CHECK(highest < 0.02f);
            }
        }
    }
}

TEST_CASE_FIXTURE(Level, "a real step still stops a crate, and a ball still leaves the edge at a seam") {
    Wall({3, 0.04f, 0}, {1, 0.08f, 4});
    const Entity crate = Drop({0, 0.5f, 0}, {}, {.lockRotation = true, .velocity = {5, 0, 0}});
    for (const float z : {19.5f, 20.5f}) Wall({0, 5, z}, {2, 1, 1});
    const Entity ball = Drop({0.8f, 6, 20}, {.shape = Shape::Sphere}, {.velocity = {0.5f, 0, 0}});
    Run(200);
    CHECK(Place(crate).x < 2.1f);
    CHECK(Place(ball).y < 1);
}

TEST_CASE_FIXTURE(Level, "a body keeps any sensible speed, and is slowed only with a warning") {
    const test::LogCapture log;
    const RigidBody wanted{
        .gravityScale = 0, .drag = 0, .angularDrag = 0, .velocity = {20000, 0, 0}, .angularVelocity = {0, 3000, 0}};
    const Entity shell = Drop({0, 9, 0}, kBall, wanted);
    Run(3);
    CHECK(Velocity(shell) == wanted.velocity);
    CHECK(entities.Get<const RigidBody>(shell)->angularVelocity == wanted.angularVelocity);
    CHECK(log.lines.empty());
    entities.Get<RigidBody>(shell)->velocity.x = 5e6f;
    Run(1);
    CHECK(log.Contains("1v1 is slowed to the limit of 1000000 metres"));
}

TEST_CASE_FIXTURE(Level, "a character crouches under a beam, and stands up only past it") {
    Wall({3, 2, 0}, {2, 2, 4});
    const Entity hero = entities.Create(Transform{}, Character{.move = {3, 0, 0}});
    Run(60);
    CHECK(Place(hero).x < 1.7f);
    Walker(hero).crouch = true;
    Run(25);
    Walker(hero).crouch = false;
    Run(5);
    CHECK((Walker(hero).crouching && Walker(hero).grounded));
    Run(40);
    CHECK((Place(hero).x > 4.5f && !Walker(hero).crouching));
}
