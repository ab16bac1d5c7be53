#include "party.h"

#include <xg/audio.h>
#include <xg/physics2d.h>
#include <xg/scene/teleport.h>

using namespace test;

namespace {

/// A character on a floor, with a wall at x = 6, that a client pushes along x.
struct Walk {
    explicit Walk(bool resimulates) : party({.hasPhysics = true}), client(party.Join(kBadLink)) {
        for (Machine* machine : {&party.server, &client}) {
            machine->entities.Create(Transform{{0, -0.5f, 0}}, Collider{.size = {80, 1, 80}});
            machine->entities.Create(Transform{{6.5f, 2, 0}}, Collider{.size = {1, 4, 80}});
            const auto step = [machine](Entity entity, float) {
                machine->entities.Get<Character>(entity)->move.x = 4 * machine->entities.Get<const Stick>(entity)->push;
            };
            if (resimulates) machine->network->OnResimulate(step);
            machine->play = [=, this] {
                const Entity entity = machine->Only<Stick>();
                if (entity && machine->network->Owns(entity)) machine->entities.Get<Stick>(entity)->push = push;
                if (entity && machine->network->Simulates(entity)) step(entity, kTick);
            };
        }
        party.server.entities.Create(Transform{}, Character{}, Stick{}, Networked{client.Player()});
        party.Run(200);
    }

    static Vec3& PlaceOn(Machine& machine) { return machine.entities.Get<Transform>(machine.Only<Stick>())->position; }
    uint64_t Corrections() const { return client.network->Statistics().corrections; }

    Party party;
    Machine& client;
    float push = 0;
};

} // namespace

TEST_CASE("a client's character answers in the same tick, meets walls, and ends exactly where the server's does") {
    for (const bool resimulates : {true, false}) {
        Walk walk(resimulates);
        walk.push = 1;
        walk.party.Run(1);
        CHECK(Walk::PlaceOn(walk.client).x > 0.06f);
        CHECK(Walk::PlaceOn(walk.party.server).x == 0);

        const uint64_t before = walk.Corrections();
        for (int tick = 0; tick < 600; ++tick) {
            walk.push = tick % 200 < 130 ? 1 : -1;
            walk.party.Run(1);
            REQUIRE(Walk::PlaceOn(walk.client).x < 5.7f);
        }
        // Only input that reaches the server too late makes a prediction wrong.
        CHECK(walk.Corrections() - before < 20);
        walk.push = 0;
        walk.party.Run(60);
        CHECK(Walk::PlaceOn(walk.client) == Walk::PlaceOn(walk.party.server));
        CHECK(walk.party.Agrees(walk.client));
    }
}

TEST_CASE("after a correction, the ticks since are repeated, so the client stays ahead of the server") {
    for (const bool resimulates : {true, false}) {
        Walk walk(resimulates);
        walk.push = -1;
        walk.party.Run(60);
        const uint64_t before = walk.Corrections();
        Walk::PlaceOn(walk.party.server).z = 5;
        for (int tick = 0; tick < 40; ++tick) {
            const float x = Walk::PlaceOn(walk.client).x;
            walk.party.Run(1);
            REQUIRE(Walk::PlaceOn(walk.client).x < x + 0.01f); // it is never pulled back to where the server was
        }
        CHECK(walk.Corrections() > before);
        CHECK(Walk::PlaceOn(walk.client).z == doctest::Approx(5));
        CHECK(Walk::PlaceOn(walk.client).x < Walk::PlaceOn(walk.party.server).x - 0.2f);
    }
}

TEST_CASE("others see the character where the server has it, and the controls of a silent client are let go") {
    Walk walk(true);
    Machine& watcher = walk.party.Join(); // with no floor, so its own physics would drop the character
    walk.push = -1;
    walk.party.Run(60);
    walk.client.isFrozen = true;
    walk.party.Run(100);
    CHECK(walk.party.server.entities.Get<Stick>(walk.party.server.Only<Stick>())->push == 0);
    CHECK(!watcher.network->Simulates(watcher.Only<Stick>()));
    CHECK(Distance(Walk::PlaceOn(watcher), Walk::PlaceOn(walk.party.server)) < 0.002f);
}

TEST_CASE("a client that keeps to its pace runs as many ticks as the server, whatever their clocks") {
    for (const double clockError : {0.9, 1.1}) {
        Party party;
        Machine& client = party.Join(kBadLink);
        double owed = 0;
        int ticks = 0;
        for (int tick = 0; tick < 3000; ++tick) {
            party.server.Tick();
            for (owed += clockError * client.network->Status().pace; owed >= 1; --owed, ++ticks) client.Tick();
        }
        CHECK(std::abs(ticks - 3000) < 15);
    }
}

TEST_CASE("a move that is repeated after a correction is not heard again") {
    Walk walk(false);
    ecs::World world;
    Audio audio =
        UNWRAP(Audio::Create(world, {.root = SourceDir() + "/samples/arena/assets", .output = AudioOutput::Offline}));
    REQUIRE_OK(walk.client.scripts.ShareSystem(ScriptId::Root, audio));
    int repeats = 0;
    walk.client.network->OnResimulate([&](Entity, float) { repeats += audio.Play("sounds/music.wav"); });
    Walk::PlaceOn(walk.party.server).z = 5;
    walk.party.Run(40);
    CHECK((repeats > 0 && audio.VoiceCount() == 0));
    audio.Play("sounds/music.wav");
    CHECK(audio.VoiceCount() == 1);
}

TEST_CASE("a client predicts a crouch, and keeps it through a correction") {
    Walk walk(false);
    for (Machine* machine : {&walk.party.server, &walk.client}) {
        machine->entities.Create(Transform{{-7, 2, 0}}, Collider{.size = {10, 2, 80}});
        machine->play = [machine, play = machine->play] {
            play();
            if (const Entity entity = machine->Only<Stick>(); machine->network->Simulates(entity))
                machine->entities.Get<Character>(entity)->crouch = machine->entities.Get<const Stick>(entity)->push < 0;
        };
    }
    walk.push = -1;
    walk.party.Run(20);
    Walk::PlaceOn(walk.party.server).z = 5;
    walk.party.Run(60);
    CHECK(Walk::PlaceOn(walk.client).x < -5);
    walk.push = 0;
    walk.party.Run(60);
    CHECK(walk.client.entities.Get<const Character>(walk.client.Only<Stick>())->crouching);
    CHECK(Walk::PlaceOn(walk.client) == Walk::PlaceOn(walk.party.server));
}

TEST_CASE("a predicted character stays on a lift that the server moves") {
    Walk walk(false);
    Machine& server = walk.party.server;
    const Entity lift = server.entities.Create(Transform{{0, 5, 0}}, Collider{.size = {4, 0.5f, 4}},
                                               RigidBody{.motion = Motion::Kinematic}, Health{});
    walk.party.Run(60);
    walk.client.entities.Add(walk.client.Only<Health>(), Collider{.size = {4, 0.5f, 4}});
    Walk::PlaceOn(server).y = 5.3f;
    walk.party.Run(60);
    for (int tick = 0; tick < 300; ++tick) {
        server.entities.Get<Transform>(lift)->position += Vec3{0, 1, 0.5f} * (tick % 200 < 100 ? kTick : -kTick);
        walk.party.Run(1);
        const Vec3 shown = walk.client.entities.Get<const Transform>(walk.client.Only<Health>())->position;
        REQUIRE_MESSAGE(Abs(Walk::PlaceOn(walk.client).y - shown.y - 0.27f) < 0.1f, "tick ", tick);
    }
}

TEST_CASE("a client never shows an entity part of the way through a teleport") {
    Party party;
    Machine& client = party.Join(kBadLink);
    const Entity mover = party.server.entities.Create(Health{}, Transform{});
    party.server.play = [&] { party.server.entities.Get<Transform>(mover)->position.z += 0.1f; };
    party.Run(100);
    for (int jump = 1; jump <= 10; ++jump) {
        REQUIRE_OK(Teleport(party.server.world, mover, {float(jump), 0, 0}));
        float shown = 0;
        for (int tick = 0; tick < 40; ++tick) {
            party.Run(1);
            shown = client.entities.Get<const Transform>(client.Only<Health>())->position.x;
            REQUIRE(Min(Abs(shown - float(jump)), Abs(shown - float(jump - 1))) < 0.01f);
        }
        CHECK(Abs(shown - float(jump)) < 0.01f);
    }
}

TEST_CASE("a client predicts its 2D character as it runs, jumps and drops, and ends where the server's does") {
    Party party({.addTypes = [](TypeRegistry& types) { REQUIRE_OK(types.Add<Character2D>()); }});
    Machine& client = party.Join(kBadLink);
    std::deque<Physics2D> systems;
    float push = 0;
    for (Machine* machine : {&party.server, &client}) {
        Physics2D* physics =
            &systems.emplace_back(UNWRAP(Physics2D::Create(machine->world, {.pixelsPerMetre = 30, .maxBodies = 16})));
        REQUIRE_OK(machine->scripts.ShareSystem(ScriptId::Root, *physics));
        machine->entities.Create(Transform{{0, -8, 0}}, Collider2D{.size = {9000, 16}});
        machine->entities.Create(Transform{{0, 29, 0}}, Collider2D{.size = {9000, 2}, .oneWay = true});
        machine->step = [physics] { REQUIRE_OK(physics->Step(kTick)); };
        machine->play = [machine, &push] {
            const Entity entity = machine->Only<Stick>();
            if (entity && machine->network->Owns(entity)) machine->entities.Get<Stick>(entity)->push = push;
            if (!entity || !machine->network->Simulates(entity)) return;
            const float asked = machine->entities.Get<const Stick>(entity)->push;
            Character2D& hero = *machine->entities.Get<Character2D>(entity);
            hero.move.x = 100 * asked;
            hero.drop = asked < 0;
            if (asked > 0 && hero.grounded) hero.jump = 300;
        };
    }
    party.server.entities.Create(Transform{}, Character2D{}, Stick{}, Networked{client.Player()});
    party.Run(200);
    const uint64_t before = client.network->Statistics().corrections;
    for (const float way : {1.0f, -1.0f}) {
        push = way;
        party.Run(100);
        Walk::PlaceOn(party.server).x += 50; // which the client must correct for, and stay ahead
        party.Run(60);
        CHECK((Walk::PlaceOn(client).x - Walk::PlaceOn(party.server).x) * way > 5);
        push = 0;
        party.Run(90);
        CHECK(Walk::PlaceOn(client) == Walk::PlaceOn(party.server));
        CHECK(Abs(Walk::PlaceOn(client).y - (way > 0 ? 30.0f : 0.0f)) < 0.01f);
    }
    CHECK(client.network->Statistics().corrections - before < 20);
}
