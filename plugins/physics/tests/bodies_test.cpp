#include "fixture.h"

#include <xg/render/debug_draw.h>

TEST_CASE_FIXTURE(Playground, "every shape lands at its own height, then sleeps and writes nothing") {
    const Entity box = entities.Create(Transform{{0, 3, 0}, {}, {2, 2, 2}}, Collider{}, RigidBody{});
    const Entity ball = Drop({4, 3, 0}, {.shape = Shape::Sphere, .radius = 0.3f});
    const Entity capsule = Drop({8, 3, 0}, {.shape = Shape::Capsule, .offset = {0, 1, 0}}, {.lockRotation = true});
    const Entity hull = Drop({12, 3, 0}, {.shape = Shape::Convex, .mesh = "builtin:cube"});
    entities.Create(Transform{{12, 1, 0}, {}, {4, 1, 4}}, Collider{.shape = Shape::Mesh, .mesh = "builtin:plane"});
    Run(180);
    CHECK(Place(box).y == About(1));
    CHECK(Place(ball).y == About(0.3f));
    CHECK(Place(capsule).y == About(0));
    CHECK(Place(hull).y == About(1.5f));
    CHECK_FALSE(physics.IsAwake(box));

    ecs::Observer<Transform> observer(world);
    observer.Poll();
    Run(2);
    CHECK(observer.Poll().empty());
    physics.DrawDebug();
    CHECK(world.Get<DebugDraw>().vertices.size() > 200);

    entities.Destroy(floor);
    Run(30);
    CHECK(Place(box).y < 0.5f);
}

TEST_CASE_FIXTURE(Playground, "writing a component moves the body") {
    const Entity ball = Drop({0, 5, 0}, {.shape = Shape::Sphere}, {.mass = 2, .gravityScale = 0, .drag = 0});
    Run(60);
    entities.Get<RigidBody>(ball)->force = {120, 0, 0};
    Run(60);
    CHECK(entities.Get<RigidBody>(ball)->velocity.x == About(1));
    CHECK(Place(ball).x == About(1));
    entities.Get<Transform>(ball)->position = {0, 9, 0};
    entities.Get<RigidBody>(ball)->velocity = {0, 0, 2};
    Run(30);
    CHECK(Distance(Place(ball), {0, 9, 1}) < 0.01f);
    entities.Remove<RigidBody>(ball);
    Run(30);
    CHECK(Distance(Place(ball), {0, 9, 1}) < 0.01f);
}

TEST_CASE_FIXTURE(Playground, "a collider follows its parent") {
    const Entity root = entities.Create(Transform{{10, 0, 0}});
    const Entity shelf = entities.Create(Transform{{0, 2, 0}}, Parent{root}, Collider{});
    const Entity box = entities.Create(Transform{{0, 5, 0}}, Parent{root}, Collider{}, RigidBody{});
    Run(90);
    CHECK(Distance(Place(box), {0, 3, 0}) < 0.05f);
    entities.Get<Transform>(root)->position.x = 20;
    Run(1);
    CHECK(physics.CastRay({20, 9, 0}, {0, -20, 0}).entity == shelf);
}

TEST_CASE("layers pass through each other") {
    Playground ground({.maxBodies = 64, .passThrough = {{0, 3}}});
    const Entity ghost = ground.Drop({0, 1, 0}, {.layer = 3}), solid = ground.Drop({3, 1, 0}, {.layer = 4});
    ground.Run(60);
    CHECK(ground.Place(ghost).y < -1);
    CHECK(ground.Place(solid).y == About(0.5f));
}

TEST_CASE_FIXTURE(Playground, "contacts begin and end once, whatever sleeps between") {
    const Entity zone = entities.Create(Transform{}, Collider{.size = {3, 3, 3}, .trigger = true});
    const Entity box = Drop({0, 4, 0}, {.reportContacts = true});
    Drop({9, 1, 0});
    Run(200);
    REQUIRE_FALSE(physics.IsAwake(box));
    entities.Get<RigidBody>(box)->velocity.x = 0.2f;
    Run(100);
    REQUIRE(heard.size() == 2);
    CHECK((heard[0].trigger && heard[0].Other(box) == zone));
    CHECK((heard[1].a == floor && heard[1].normal.y > 0.99f));
    CHECK(heard[1].speed == About(8.1f, 0.4f));

    entities.Destroy(box);
    Run(5);
    REQUIRE(heard.size() == 4);
    CHECK((heard[2].kind == ContactKind::Ended && heard[2].a == floor && heard[3].a == zone));
}

TEST_CASE_FIXTURE(Playground, "rays, shape casts and overlaps") {
    const Entity near = Wall({0, 1, -5}, {2, 2, 2});
    const Entity far = entities.Create(Transform{{0, 1, -9}}, Collider{.layer = 2});
    const Entity zone = entities.Create(Transform{{0, 1, -2}}, Collider{.trigger = true});
    Run(1);
    const PhysicsHit hit = physics.CastRay({0, 1, 0}, kForward * 20);
    CHECK((hit.entity == near && hit.distance == About(4) && hit.normal.z == About(1)));
    CHECK(physics.CastRay({0, 1, 0}, kForward * 20, {.ignore = near}).entity == far);
    CHECK(physics.CastRay({0, 1, 0}, kForward * 20, {.layers = 1 << 2}).entity == far);
    CHECK(physics.CastRay({0, 1, 0}, kForward * 20, {.triggers = true}).entity == zone);
    CHECK_FALSE(physics.CastRay({0, 1, 0}, kForward * 3));

    const PhysicsHit swept = UNWRAP(physics.CastShape({.shape = Shape::Sphere}, {{0, 1, 0}}, kForward * 20));
    CHECK((swept.entity == near && swept.distance == About(3.5f) && swept.normal.z == About(1)));
    Array<Entity> found;
    REQUIRE_OK(physics.Overlap({.size = {1, 1, 6}}, {{0, 1, -7}}, found));
    CHECK(std::vector(found.begin(), found.end()) == std::vector{near, far});
    CHECK_ERROR(physics.Overlap({.shape = Shape::Mesh}, {}, found), Code::InvalidArgument, "use Convex");
}

TEST_CASE_FIXTURE(Playground, "joints hold, and let go with their entity") {
    const Entity welded = Drop({0, 5, 0}), door = Drop({5, 5, 0}), bob = Drop({12, 8, 0}, {}, {.drag = 3});
    const Entity weld = entities.Create(Joint{.body = welded, .other = floor});
    entities.Add(door, Joint{.kind = JointKind::Hinge,
                             .body = door,
                             .anchor = {-1, 0, 0},
                             .axis = {0, 0, 1},
                             .limited = true,
                             .min = -0.5f,
                             .max = 0.1f});
    entities.Add(bob, Joint{.kind = JointKind::Distance, .body = bob, .otherAnchor = {10, 8, 0}});
    Run(400);
    CHECK(Place(welded).y == About(5));
    CHECK(Distance(Place(door), {4 + Cos(0.5f), 5 - Sin(0.5f), 0}) < 0.05f);
    CHECK(Distance(Place(bob), {10, 6, 0}) < 0.1f);
    entities.Destroy(weld);
    entities.Destroy(bob);
    Run(100);
    CHECK(Place(welded).y == About(0.5f));
}

TEST_CASE("a body that makes no sense is reported by entity, and the rest play on") {
    Playground ground({.maxBodies = 3});
    const test::LogCapture log;
    ground.Drop({0, 1, 0}, {.size = {}});
    ground.Drop({kInfinity, 1, 0});
    ground.Drop({0, 1, 0}, {.shape = Shape::Mesh, .mesh = "builtin:cube"});
    ground.Drop({0, 1, 0}, {.shape = Shape::Convex, .mesh = "builtin:teapot"});
    const Entity good = ground.Drop({0, 1, 0});
    ground.Drop({3, 1, 0});
    ground.Drop({6, 1, 0});
    ground.Run(60);
    for (const char* text : {"1v1 has no body: a box needs a size", "2v1 has no body: its position", "such as Convex",
                             "teapot", "physics.maxBodies"})
        CHECK_MESSAGE(log.Contains(text), text);
    CHECK(log.lines.size() == 5);
    CHECK(ground.Place(good).y == About(0.5f));
}
