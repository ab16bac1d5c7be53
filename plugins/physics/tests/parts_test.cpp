// Compound bodies, whole models, height fields, locks, joints with motors, and pushes.
#include "fixture.h"

#include <xg/assets/library.h>
#include <xg/math/random.h>
#include <xg/physics/surface.h>
#include <xg/reflect/pools.h>
#include <xg/render/debug_draw.h>
#include <xg/scene/teleport.h>

namespace {

constexpr RigidBody kAdrift{.gravityScale = 0, .drag = 0, .angularDrag = 0};

Entity AddTerrain(Playground& ground, Vec3 place, Vec3 size, uint32_t columns, const std::vector<float>& heights) {
    const HeightField field{.columns = columns, .heights = ground.world.Get<Pools>().MakeList<float>(heights)};
    return ground.entities.Create(Transform{place}, Collider{.shape = Shape::HeightField, .size = size}, field);
}

float HeightAt(Playground& ground, float x, float z) { return ground.physics.CastRay({x, 50, z}, {0, -99, 0}).point.y; }

/// The highest of the triangles over that place that face upward.
float HeightAt(Span<const Vec3> corners, float x, float z) {
    float highest = -kInfinity;
    for (size_t at = 0; at < corners.size(); at += 3) {
        const Vec3 a = corners[at], b = corners[at + 1], c = corners[at + 2], point{x, 0, z};
        const float u = Cross(b - point, c - point).y, v = Cross(c - point, a - point).y,
                    w = Cross(a - point, b - point).y;
        if (u >= 0 && v >= 0 && w >= 0 && u + v + w > 0)
            highest = Max(highest, (a.y * u + b.y * v + c.y * w) / (u + v + w));
    }
    return highest;
}

/// Has one of everything in this file, and changes it by the tick's number.
struct Fair : SavedPlayground {
    explicit Fair(uint32_t threads) : SavedPlayground({.maxBodies = 128}, threads) {
        AddTerrain(*this, {0, 0, -9}, {8, 1, 8}, 3, {1, 0.5f, 1, 0.5f, 0.1f, 0.5f, 1, 0.5f, 1});
        for (int x = 0; x < 6; ++x) Wall({float(x), 0.25f, 9}, {1, 0.5f, 3});
        Drop({0, 1, 9}, {}, {.fast = true, .velocity = {6, 0, 0}});
        Drop({1, 3, -9}, {.shape = Shape::Sphere, .reportContacts = true}, {.lockZ = true});
        for (const JointKind kind : {JointKind::Hinge, JointKind::Slider, JointKind::Cone}) {
            const Entity arm = Drop({-9, 3, 3 * float(kind)});
            entities.Add(arm,
                         Joint{.kind = kind, .body = arm, .anchor = {1, 0, 0}, .limited = true, .min = -1, .max = 1});
        }
    }

    uint64_t Tick(uint64_t tick) {
        Run(1);
        Random random{tick};
        entities.Get<Transform>(lift)->position += Vec3{1, 1, 0} * (tick % 60 < 30 ? 0.04f : -0.04f);
        entities.Get<Character>(rider)->crouch = tick % 14 < 7;
        entities.Get<Character>(rider)->jump = tick % 90 == 20 ? 3.0f : 0.0f;
        entities.Get<Collider>(zone)->radius = 2 + float(tick % 9) / 3;
        if (tick % 37 == 0) REQUIRE_OK(Teleport(world, cart, random.Between({-2, 1, -2}, {2, 3, 2})));
        if (tick % 11 == 0)
            (void)physics.AddImpulseAt(cart, random.Between({-3, 0, -3}, {3, 4, 3}), Place(cart) + kRight);
        if (tick % 13 == 0)
            entities.Create(Transform{random.Between({-1, 0, -1}, {1, 1, 1})}, Parent{cart},
                            Collider{.friction = 0.1f});
        if (tick % 50 == 49) entities.Get<RigidBody>(cart)->motion = Motion(tick / 50 % 2 == 0);
        Array<Entity> wheels;
        REQUIRE_OK(GetChildren(world, cart, wheels));
        if (wheels.size() > 3) entities.Destroy(wheels[random.Below(3)]);
        entities.ForEach([&](Joint& joint) {
            if (random.Chance(0.1f)) joint.motor = JointMotor(random.Below(3));
            joint.target = float(tick / 20 % 3) - 1;
        });
        return UNWRAP(snapshotter.Hash());
    }

    Entity cart = entities.Create(Transform{{0, 2, 0}}, RigidBody{});
    Entity zone = entities.Create(Transform{{3, 0, 0}}, Collider{.shape = Shape::Sphere, .trigger = true});
    Entity lift = Drop({6, 1, 0}, {.size = {3, 0.2f, 3}, .reportContacts = true}, {.motion = Motion::Kinematic});
    Entity rider = entities.Create(Transform{{6, 1.2f, 0}}, Character{});
};

} // namespace

TEST_CASE_FIXTURE(Playground, "child colliders make one body, which follows their changes") {
    const Entity table = entities.Create(Transform{{0, 3, 0}}, RigidBody{});
    const Entity top = entities.Create(Transform{}, Parent{table}, Collider{.size = {3, 0.2f, 2}});
    const Entity frame = entities.Create(Transform{{0, -0.5f, 0}}, Parent{table});
    for (const float x : {-1.2f, 1.2f})
        entities.Create(Transform{{x, 0, 0}}, Parent{frame}, Collider{.size = {0.2f, 1, 2}});
    const Entity zone = entities.Create(Transform{}, Collider{.size = {9, 3, 9}, .trigger = true});
    Run(150);
    CHECK(Place(table).y == About(1));
    CHECK_FALSE(physics.IsAwake(table));
    CHECK_FALSE(physics.CastRay({0, 0.5f, 5}, {0, 0, -10}));
    const PhysicsHit hit = physics.CastRay({0, 5, 0}, {0, -9, 0});
    CHECK((hit.entity == table && hit.part == top));
    physics.DrawDebug();
    CHECK(world.Get<DebugDraw>().vertices.size() == 5 * 24);

    REQUIRE_OK(DestroyRecursive(world, frame));
    Run(90);
    CHECK(Place(table).y == About(0.1f));
    REQUIRE(heard.size() == 1);
    CHECK(heard[0].Other(zone) == table);

    const test::LogCapture log;
    const Entity flaw = entities.Create(Transform{}, Parent{table}, Collider{.size = {}});
    Run(2);
    CHECK(log.Contains(Format("has no body: its part {}: a box needs a size", flaw)));
    entities.Destroy(flaw);
    Run(1);
    CHECK(physics.CastRay({0, 5, 0}, {0, -9, 0}).entity == table);

    entities.Remove<RigidBody>(table);
    Run(1);
    CHECK(physics.CastRay({0, 5, 0}, {0, -9, 0}).entity == top);
}

TEST_CASE("each part has its own friction, and a child that passes through its parent stays apart") {
    Playground ground({.maxBodies = 16, .passThrough = {{0, 3}}});
    const Entity sled = ground.Drop({0, 1, 0}, {.friction = 1}, {.drag = 0, .velocity = {3, 0, 0}});
    ground.entities.Create(Transform{{0, -0.75f, 0}}, Parent{sled}, Collider{.size = {2, 0.5f, 2}, .friction = 0});
    const Entity hitBox = ground.entities.Create(Transform{{0, 1, 0}}, Parent{sled}, Collider{.layer = 3});
    ground.Run(60);
    CHECK(ground.Place(sled).x == About(3));
    CHECK(ground.physics.CastRay({3, 9, 0}, {0, -9, 0}).entity == hitBox);
}

TEST_CASE_FIXTURE(Playground, "a height field has its heights, from a list or a picture") {
    const Entity terrain = AddTerrain(*this, {0, 1, 0}, {8, 2, 2}, 3, {0, 1, 3, 0, 1, 2});
    const Entity ball = Drop({-1, 5, 0.5f}, {.shape = Shape::Sphere, .radius = 0.2f});
    Run(1);
    CHECK(HeightAt(*this, -2, 0) == About(2));
    CHECK(HeightAt(*this, 3.999f, -0.999f) == About(7));
    CHECK(HeightAt(*this, 0, 1.1f) == About(0));
    Run(90);
    CHECK(Place(ball).x < -2); // it rolled down

    world.Get<Pools>().Set(entities.Get<HeightField>(terrain)->heights, 2, 1.0f);
    Run(1);
    CHECK(HeightAt(*this, 3.999f, -0.999f) == About(3));

    for (const uint8_t red : {uint8_t{255}, uint8_t{51}}) {
        const uint8_t pixels[16] = {0, 0, 0, 0, red, 0, 0, 0, 0, 0, 0, 0, red};
        REQUIRE_OK(world.Get<AssetLibrary>().Add("hill", Texture{.width = 2, .height = 2, .pixels = pixels}));
        if (red == 255) entities.Get<HeightField>(terrain)->picture = "hill";
        Run(1);
        CHECK(HeightAt(*this, 0, 0) == About(1 + float(red) / 255));
    }

    const test::LogCapture log;
    AddTerrain(*this, {}, {1, 1, 1}, 3, {0, 0, 0, 0});
    AddTerrain(*this, {}, {1, 1, 1}, 4097, std::vector<float>(2 * 4097));
    entities.Create(Transform{}, Collider{.shape = Shape::HeightField});
    entities.Add(terrain, RigidBody{});
    Run(1);
    for (const char* text :
         {"4 heights do not fill rows of 3", "not 4097 by 2", "needs a HeightField", "such as Convex"})
        CHECK_MESSAGE(log.Contains(text), text);
}

TEST_CASE_FIXTURE(Playground, "the triangles of static colliders are where rays hit them") {
    Random random{1};
    const Entity holder = entities.Create(Transform{{0, 1, 0}, Quat::FromAxisAngle(kUp, 0.4f)});
    for (int index = 0; index < 15; ++index) {
        const Transform place{random.Between({-6, 0, -6}, {6, 2, 6}),
                              Quat::FromAxisAngle(kRight, float(index)),
                              {index % 2 ? -2.0f : 2.0f, 1, 2}};
        entities.Create(place, Parent{holder},
                        Collider{.shape = Shape(index % 5), .mesh = "builtin:cone", .offset = {0.3f, 0, 0}});
    }
    AddTerrain(*this, {0, 0.5f, 0}, {9, 1, 6}, 0, {0, 1, 0, 1, 0, 0.3f, 0, 0, 1});
    entities.Create(Transform{{0, 9, 0}}, Collider{.size = {9, 1, 9}, .trigger = true});
    Run(1);
    const Entity lift = Drop({0, 20, 0}, {}, {.motion = Motion::Kinematic});
    entities.Create(Transform{}, Parent{lift}, Collider{.size = {9, 1, 9}});
    Array<Vec3> corners;
    REQUIRE_OK(AppendStaticTriangles(world, corners));
    int misses = 0; // at the rims of round things, which the triangles only approach
    for (int ray = 0; ray < 1000; ++ray) {
        const Vec3 at = random.Between({-7, 0, -7}, {7, 0, 7});
        misses += !(Abs(HeightAt(corners, at.x, at.z) - HeightAt(*this, at.x, at.z)) < 0.15f);
    }
    CHECK(misses < 20);
}

TEST_CASE("colliders fit whole models, and a character climbs KayKit's stairs") {
    if (test::MoreFilesDir().empty()) SKIP("it needs XGE_TEST_MORE_FILES");
    for (const char* name :
         {"stairs.gltf.glb", "stairs_wide.gltf.glb", "stairs_walled.gltf.glb", "stairs_wood.gltf.glb"}) {
        for (const float speed : {1.0f, 3.0f, 7.0f}) {
            INFO(std::string(name), " at ", speed);
            Playground ground;
            const auto& assets = ground.world.Emplace<AssetLibrary>(
                AssetLibraryDesc{.root = String(test::MoreFilesDir() + "/kaykit/dungeon")});
            const Box bounds = UNWRAP(assets.Load<Model>(name))->bounds;
            const Entity stairs = ground.entities.Create(Transform{}, Collider{.shape = Shape::Mesh, .model = name});
            const Entity hero = ground.entities.Create(Transform{{0, 0, bounds.max.z + 1}},
                                                       Character{.stepHeight = 0.5f, .move = {0, 0, -speed}});
            for (int tick = 0; tick < int(900 / speed) && ground.Place(hero).z > bounds.min.z + 0.3f; ++tick)
                ground.Run(1);
            CHECK(ground.Place(hero).z < bounds.min.z + 0.31f);
            CHECK(ground.Place(hero).y > 3.5f);

            ground.entities.Destroy(hero);
            ground.entities.Get<Collider>(stairs)->shape = Shape::Box;
            ground.Run(1);
            CHECK(HeightAt(ground, 0, bounds.max.z - 0.1f) == About(bounds.max.y));
            ground.entities.Get<Collider>(stairs)->shape = Shape::Convex;
            ground.Run(1);
            Array<Vec3> corners;
            REQUIRE_OK(AppendStaticTriangles(ground.world, corners));
            CHECK(HeightAt(ground, 0.1f, bounds.Center().z) == About(HeightAt(corners, 0.1f, bounds.Center().z)));
        }
    }
}

TEST_CASE_FIXTURE(Playground, "locked axes hold") {
    const Vec3 all{1, 1, 1};
    const Entity flat =
        Drop({0, 9, 0}, {},
             {.velocity = all, .angularVelocity = all, .lockZ = true, .lockRotationX = true, .lockRotationY = true});
    const Entity held = Drop({9, 9, 0}, {}, {.lockRotation = true, .lockX = true, .lockY = true, .lockZ = true});
    Run(200);
    CHECK((Place(flat).z == 0 && Place(flat).x > 0.5f && Place(flat).y < 1));
    const Quat turn = entities.Get<const Transform>(flat)->rotation;
    CHECK((turn.x == 0 && turn.y == 0 && turn.z != 0));
    CHECK(Place(held) == Vec3{9, 9, 0});
}

TEST_CASE_FIXTURE(Playground, "motors keep a speed or hold a position, within their limits and strength") {
    for (const JointKind kind : {JointKind::Hinge, JointKind::Slider}) {
        const Entity arm = Drop({3 * float(kind), 9, 0});
        entities.Add(arm, Joint{.kind = kind,
                                .body = arm,
                                .limited = true,
                                .min = -1,
                                .max = 2,
                                .motor = JointMotor::Speed,
                                .target = 0.5f});
        const auto after = [&](int ticks) {
            Run(ticks);
            return UNWRAP(physics.JointPosition(arm));
        };
        CHECK(after(60) == About(0.5f));
        entities.Get<Joint>(arm)->target = 0.01f;
        CHECK(after(600) == About(0.6f));
        entities.Get<Joint>(arm)->target = 3;
        CHECK(after(90) == About(2));
        entities.Get<Joint>(arm)->motor = JointMotor::Position;
        entities.Get<Joint>(arm)->target = -0.7f;
        CHECK(after(90) == About(-0.7f));
        if (kind != JointKind::Slider) continue;
        CHECK(Distance(Place(arm), {9, 8.3f, 0}) < 0.02f);
        entities.Get<Joint>(arm)->strength = 5; // less than its weight
        CHECK(after(90) == About(-1));
    }
    CHECK_ERROR(physics.JointPosition(floor), Code::InvalidArgument, "has no Joint");
}

TEST_CASE_FIXTURE(Playground, "a cone limits its lean and its twist, and its motor aims it") {
    const Entity limb = Drop({1, 9, 0}, {}, {.drag = 2, .angularDrag = 2});
    entities.Add(limb, Joint{.kind = JointKind::Cone,
                             .body = limb,
                             .anchor = {-1, 0, 0},
                             .axis = kRight,
                             .limited = true,
                             .max = 0.5f,
                             .twist = 0.3f});
    Run(120);
    CHECK(UNWRAP(physics.JointPosition(limb)) == About(0.5f));
    CHECK(Distance(Place(limb), {Cos(0.5f), 9 - Sin(0.5f), 0}) < 0.05f);
    Joint& joint = *entities.Get<Joint>(limb);
    joint.motor = JointMotor::Position;
    joint.aim = {Cos(0.3f), 0, Sin(0.3f)};
    joint.target = 1;
    Run(120);
    CHECK(Distance(Place(limb), {Cos(0.3f), 9, Sin(0.3f)}) < 0.05f);
    CHECK((entities.Get<const Transform>(limb)->rotation * kUp).y == About(Cos(0.3f)));
}

TEST_CASE_FIXTURE(Playground, "impulses and forces follow mass and inertia, even before the first step") {
    RigidBody heavy = kAdrift;
    heavy.mass = 6; // so its inertia is one
    const Entity hit = Drop({0, 9, 0}, {}, heavy), pushed = Drop({9, 9, 0}, {}, heavy);
    REQUIRE_OK(physics.AddImpulseAt(hit, {0, 0, 12}, {0.5f, 9, 0}));
    REQUIRE_OK(physics.AddImpulse(hit, {6, 0, 0}));
    REQUIRE_OK(physics.AddAngularImpulse(hit, {0, 2, 0}));
    REQUIRE_OK(physics.AddForceAt(pushed, Vec3{0, 0, 12} * 60, {9.5f, 9, 0}));
    REQUIRE_OK(physics.AddForce(pushed, Vec3{6, 0, 0} * 60));
    REQUIRE_OK(physics.AddTorque(pushed, Vec3{0, 2, 0} * 60));
    Run(2);
    for (const Entity entity : {hit, pushed}) {
        CHECK(Distance(entities.Get<const RigidBody>(entity)->velocity, {1, 0, 2}) < 1e-3f);
        CHECK(Distance(entities.Get<const RigidBody>(entity)->angularVelocity, {0, -4, 0}) < 1e-3f);
    }
    CHECK_ERROR(physics.AddImpulse(floor, kUp), Code::InvalidArgument, "is not a dynamic body");
    CHECK_ERROR(physics.AddTorque(hit, {kInfinity, 0, 0}), Code::InvalidArgument, "not finite");
}

TEST_CASE("all of it is the same on any number of threads, after a load and after a rewind") {
    const test::LogCapture log;
    Fair reference(1), loading(4), rewinding(2);
    for (uint64_t tick = 0; tick < 260; ++tick) {
        INFO("tick ", tick);
        REQUIRE_OK(loading.Load(reference.Save()));
        const uint64_t hash = reference.Tick(tick);
        REQUIRE(loading.Tick(tick) == hash);

        const Snapshot before = UNWRAP(rewinding.snapshotter.Capture());
        rewinding.Tick(tick + 1000);
        rewinding.Tick(tick + 2000);
        REQUIRE_OK(rewinding.snapshotter.Restore(before));
        REQUIRE(rewinding.Tick(tick) == hash);
    }
    CHECK(reference.heard.size() > 20);
    CHECK(log.lines.empty());
}
