#include "fixture2d.h"

#include <xg/gameplay.h>
#include <xg/platform/system.h>
#include <xg/runtime/engine.h>
#include <xg/runtime/overlay.h>
#include <xg/runtime/plugin_catalog.h>

#include <fstream>
#include <sstream>

TEST_CASE("a 2D character runs over tiles and hills at its own speed, and never leaves the ground") {
    for (const float start : {0.0f, 60000.0f}) {
        for (const float speed : {6.0f, 120.0f, 3000.0f}) {
            CAPTURE(start);
            CAPTURE(speed);
            Patio patio;
            const float heights[] = {0, 0, 0, 16, 32, 32, 40, 48, 32, 16, 8, 8, 0, 16, 0, 0};
            std::vector<Patio::Outline> tiles;
            for (int at = 0; at < 15; ++at) {
                const float x = start + 16.0f * float(at);
                tiles.push_back({{x, -16}, {x + 16, -16}, {x + 16, heights[at + 1]}, {x, heights[at]}});
            }
            patio.Lay(tiles, speed != 120);
            const Entity hero = patio.Put({start + 16, 0}, Character2D{.stepHeight = 0});
            patio.Run(1);
            const int ticks = int(200 * 60 / speed);
            for (const float way : {1.0f, -1.0f}) {
                patio.Walker(hero).move.x = way * speed;
                for (int tick = 0; tick < ticks; ++tick) {
                    patio.Run(1);
                    REQUIRE(patio.Walker(hero).grounded);
                    REQUIRE(patio.Walker(hero).wall == 0);
                }
                CHECK_NEAR(patio.Place(hero).x - start, way > 0 ? 216 : 16, start > 0 ? 4 : 0.3f);
            }
            CHECK_NEAR(patio.Place(hero).y, 0, 0.01f);
        }
    }
}

TEST_CASE("a 2D character stands still on a slope, but slides down one that is too steep, and cannot climb it") {
    Patio patio;
    patio.Floor();
    patio.Lay({{{-200, 0}, {-100, 0}, {-200, 100}}, {{100, 0}, {150, 0}, {150, 100}}});
    const Entity stands = patio.Put({-150, 70}, Character2D{}), slides = patio.Put({135, 90}, Character2D{});
    patio.Run(15);
    CHECK_FALSE(patio.Walker(slides).grounded);
    const Vec3 rest = patio.Place(stands);
    patio.Run(100);
    CHECK(patio.Place(stands) == rest);
    CHECK(rest.x == -150);
    CHECK_NEAR(patio.Walker(stands).groundNormal.x, Sqrt(0.5f), 0.001f);
    patio.Walker(slides).move.x = 200;
    for (int tick = 0; tick < 60; ++tick) {
        patio.Run(1);
        REQUIRE(patio.Walker(slides).grounded);
    }
    CHECK(patio.Walker(slides).wall == 1);
    CHECK(Distance(patio.Place(slides), Vec3{94, 0, 0}) < 0.1f);
}

TEST_CASE("a 2D character meets steps, walls, ceilings and a gap of its own size") {
    Patio patio;
    patio.Floor();
    patio.Block({20, 0}, {200, 2});
    patio.Block({60, 26}, {100, 60});
    std::vector<Patio::Outline> wall;
    for (int at = 0; at < 12; ++at) wall.push_back(Patio::Tile(150, 16.0f * float(at)));
    patio.Lay(wall);
    const Entity hero = patio.Put({0, -3}, Character2D{.move = {90, 0}});
    patio.Run(120);
    CHECK(Distance(patio.Place(hero), Vec3{144, 2, 0}) < 0.01f);
    CHECK((patio.Walker(hero).wall == 1 && Abs(patio.Walker(hero).velocity.x) < 0.01f));

    patio.Walker(hero).jump = 490; // along the wall
    patio.Run(30);
    CHECK_NEAR(patio.Place(hero).y, 2 + 122.5f, 0.1f);
    patio.Run(31);
    CHECK(patio.Walker(hero).grounded);

    REQUIRE_OK(Teleport(patio.world, hero, {80, 2, 0}));
    patio.Walker(hero).jump = 300;
    patio.Run(1);
    CHECK((patio.Walker(hero).ceiling && patio.Walker(hero).velocity.y <= 0));
    patio.Walker(hero).move.x = 60000;
    patio.Run(3);
    CHECK_NEAR(patio.Place(hero).x, 144, 0.01f);
}

TEST_CASE("a 2D character jumps up through one-way platforms, and drops through one at a time") {
    Patio patio;
    patio.Floor();
    patio.Block({-30, 24}, {30, 40}, true);
    const Vec2 line[] = {{-30, 48}, {30, 48}};
    const TerrainPiece plank[] = {{.points = line, .oneWay = true}};
    REQUIRE_OK(SetTerrainChunk(patio.world, patio.Lay({}), 0, plank));
    const Entity hero = patio.Put({}, Character2D{.jump = 340});
    for (const float level : {48.0f, 40.0f, 0.0f, 0.0f}) {
        patio.Run(60);
        CHECK_NEAR(patio.Place(hero).y, level, 0.01f);
        CHECK(patio.Walker(hero).grounded);
        patio.Walker(hero).drop = true;
    }
    patio.Walker(hero).jump = 260; // its feet get into the lower one, but not above it
    patio.Run(60);
    CHECK_NEAR(patio.Place(hero).y, 0, 0.01f);
}

TEST_CASE("a 2D character keeps its place on a moving platform, and leaves it with its speed") {
    for (const bool oneWay : {false, true}) {
        CAPTURE(oneWay);
        Patio patio;
        const Entity lift =
            patio.Put({0, -2}, Collider2D{.size = {48, 4}, .oneWay = oneWay}, RigidBody2D{.motion = Motion::Kinematic});
        const Entity hero = patio.Put({5, 0}, Character2D{});
        patio.Run(2);
        const auto ride = [&](Vec3 stride, int ticks, bool isOn) {
            for (int tick = 0; tick < ticks; ++tick) {
                patio.Place(lift) += stride;
                patio.Run(1);
                if (!isOn) continue;
                REQUIRE(Distance(patio.Place(hero) - patio.Place(lift), Vec3{5, 2, 0}) < 0.05f);
                REQUIRE(patio.Walker(hero).ground == lift);
            }
        };
        for (const Vec3 stride : {Vec3{3, 0, 0}, Vec3{0, 9, 0}, Vec3{}, Vec3{-4, -12, 0}, Vec3{2, 1, 0}})
            ride(stride, 20, true);
        patio.Walker(hero).jump = 200;
        ride({2, 1, 0}, 10, false);
        CHECK_NEAR(patio.Walker(hero).velocity.x, 120, 0.1f);
        ride({2, 1, 0}, 30, false);
        CHECK(patio.Walker(hero).ground == lift);
        CHECK_NEAR(patio.Place(hero).x - patio.Place(lift).x, 5, 0.1f);
        patio.Walker(hero).drop = true;
        ride({0, -2, 0}, 30, false);
        CHECK(patio.Walker(hero).grounded != oneWay);
    }
}

TEST_CASE("a 2D character is picked up and pushed by platforms, and pushes crates") {
    Patio patio;
    patio.Floor();
    const RigidBody2D driven{.motion = Motion::Kinematic};
    const Entity lift = patio.Put({0, -30}, Collider2D{.size = {48, 2}, .oneWay = true}, driven);
    const Entity ram = patio.Put({200, 10}, Collider2D{.size = {2, 20}}, driven);
    const Entity crate = patio.Put({-480, 8}, Collider2D{}, RigidBody2D{});
    const Entity safe = patio.Put({-980, 8}, Collider2D{}, RigidBody2D{.mass = 1000});
    const Entity lifted = patio.Put({}, Character2D{}), rammed = patio.Put({250, 0}, Character2D{});
    for (const float x : {-500.0f, -1000.0f}) patio.Put({x, 0}, Character2D{.move = {100, 0}});
    patio.Run(1);
    for (int tick = 0; tick < 60; ++tick) {
        patio.Place(lift).y += 7;
        patio.Place(ram).x += 20;
        patio.Run(1);
    }
    CHECK_NEAR(patio.Place(lifted).y, 391, 0.05f);
    CHECK_NEAR(patio.Place(rammed).x, 1407, 0.05f);
    CHECK(patio.Place(crate).x > -405);
    CHECK_NEAR(patio.Place(safe).x, -980, 1.0f);
}

TEST_CASE("a 2D character rests on a crate, tips a seesaw, and rides a turning plank and a moving map") {
    Patio patio;
    patio.Floor();
    const Entity crate = patio.Put({0, 8}, Collider2D{}, RigidBody2D{});
    const Entity seesaw = patio.Put({200, 20}, Collider2D{.size = {120, 4}}, RigidBody2D{});
    patio.entities.Add(seesaw, Joint2D{.kind = JointKind2D::Hinge, .body = seesaw});
    const RigidBody2D driven{.motion = Motion::Kinematic};
    const Entity plank = patio.Put({400, 100}, Collider2D{.size = {120, 4}, .oneWay = true}, driven);
    const Entity map = patio.Lay({Patio::Tile(584, 100), Patio::Tile(600, 100)});
    patio.entities.Add(map, driven);
    const Entity rests = patio.Put({0, 30}, Character2D{}), tips = patio.Put({240, 30}, Character2D{});
    const Entity turns = patio.Put({440, 102}, Character2D{}), sails = patio.Put({600, 116}, Character2D{});
    const Entity cargo = patio.Put({611, 119}, Collider2D{.size = {6, 6}, .friction = 1}, RigidBody2D{});
    const Entity hoist = patio.Put({-200, 10}, Collider2D{.size = {40, 4}}, RigidBody2D{});
    patio.entities.Add(hoist, Joint2D{.kind = JointKind2D::Slider,
                                      .body = hoist,
                                      .axis = {0, 1},
                                      .motor = JointMotor::Speed,
                                      .target = 150,
                                      .strength = 20000});
    const Entity hoisted = patio.Put({-200, 12}, Character2D{});
    patio.Run(2);
    for (int tick = 1; tick <= 180; ++tick) {
        patio.entities.Get<Transform>(plank)->rotation = Quat::FromAxisAngle({0, 0, 1}, 0.5f * Sin(float(tick) / 15));
        patio.Place(map) += Vec3{0.4f, 0.2f, 0};
        patio.Run(1);
        REQUIRE(patio.Walker(turns).ground == plank);
    }
    CHECK(patio.Place(hoist).y > 450);
    CHECK_NEAR(patio.Place(hoisted).y, patio.Place(hoist).y + 2, 0.1f);
    CHECK(patio.Walker(rests).ground == crate);
    CHECK_NEAR(patio.Place(rests).y, 16, 0.3f);
    CHECK_FALSE(patio.physics.IsAwake(crate));
    CHECK(patio.Walker(tips).ground == seesaw);
    CHECK(UNWRAP(patio.physics.JointPosition(seesaw)) < -0.28f);
    CHECK(Distance(patio.Place(sails), Vec3{672, 152, 0}) < 0.1f);
    CHECK(Distance(patio.Place(cargo), Vec3{683, 155, 0}) < 1);
}

TEST_CASE("with no gravity a 2D character moves both ways, and slides along walls") {
    Patio patio({.gravity = {}, .maxBodies = 16});
    patio.Block({20, -500}, {30, 500});
    const Entity hero = patio.Put({}, Character2D{.move = {60, -60}});
    patio.Run(60);
    CHECK(Distance(patio.Place(hero), Vec3{14, -60, 0}) < 0.05f);
}

TEST_CASE("the manual's platformer plays, and its saves load into a patched level") {
    if (!Module::Load("lua")) SKIP("there is no Lua");
    std::stringstream page;
    page << std::ifstream(XGE_PHYSICS_2D_PAGE).rdbuf();
    if (page.str().empty()) SKIP("the manual is not here");
    const size_t first = page.str().find("```lua\n") + 7;
    const test::TempDir folder;
    SetEnvironment("XGE_DATA", folder / "data");
    folder.Write("scripts/main.lua", page.str().substr(first, page.str().find("```", first) - first));
    folder.Write("project.json", R"({"hosts": ["lua"], "physics2d": {"enabled": true}, "startScene": "level.scene.json",
                                     "modules": [{"type": "game::Hero"}]})");
    const auto start = [&](const std::string& x) {
        folder.Write("level.scene.json", R"({"version": 1, "entities": [{"id": "crate", "components": {
            "Transform": {"position": [)" + x +
                                             R"(, 30, 0]}, "RigidBody2D": {},
            "Collider2D": {"shape": "Polygon", "points": [[-8, 0], [8, 0], [0, 9]]}}}]})");
        return UNWRAP(Engine::Create({.folder = folder.Path(), .options = {.renderer = "none", .headless = true}}));
    };
    Engine engine = start("-60");
    auto& keys = *engine.Scripts().GetSystem<InputQueue>(ScriptId::Root);
    auto& entities = *engine.Scripts().GetSystem<ecs::Entities>(ScriptId::Root);
    const auto play = [&](int ticks) {
        while (ticks-- > 0) REQUIRE_OK(engine.Tick());
        Vec3 place;
        entities.ForEach<ecs::With<Character2D>>([&](const Transform& hero) { place = hero.position; });
        return place;
    };
    play(2);
    keys.Hold(Key::Space);
    CHECK_NEAR(play(60).y, 40, 0.01f);
    keys.Hold(Key::Space, false);
    play(1);
    keys.Hold(Key::S);
    keys.Tap(Key::Space);
    CHECK_NEAR(play(40).y, 0, 0.01f);
    keys.Hold(Key::S, false);
    keys.Hold(Key::D);
    const size_t colliders = entities.Count<Collider2D>();
    CHECK_NEAR(play(90).y, 32, 0.01f);
    CHECK(entities.Count<Collider2D>() == colliders - 1); // the coin
    REQUIRE_OK(engine.SaveGame(folder / "game.save"));
    CHECK(play(16).y < 32); // it has run off the edge
    keys.Hold(Key::Space);
    CHECK(play(12).y > 60);
    CHECK(engine.Scripts().ErrorCount() == 0);

    DebugDraw lines;
    const ecs::WorldId world = engine.Scripts().GetSystem<ecs::World>(ScriptId::Root)->Id();
    REQUIRE_OK(PluginCatalog(engine).DrawOverlays({.world = world, .lines = &lines}, {String("Colliders")}));
    for (const Vec3 corner : {Vec3{-200, -16, 0}, Vec3{136, 32, 0}, play(0) + Vec3{6, 24, 0}})
        CHECK(std::ranges::any_of(lines.vertices,
                                  [&](const DebugVertex& end) { return Distance(end.position, corner) < 0.01f; }));

    Engine patched = start("-170");
    REQUIRE_OK(patched.LoadGame(folder / "game.save"));
    const auto& physics = *patched.Scripts().GetSystem<Physics2D>(ScriptId::Root);
    CHECK_NEAR(physics.CastRay({-170, 99}, {0, -200}).point.y, 39, 0.1f);
    CHECK_NEAR(physics.CastRay({-60, 99}, {0, -200}).point.y, 0, 0.1f);
    CHECK_NEAR(physics.CastRay({180, 99}, {0, -200}).point.y, 32 + 24, 0.1f);
}
