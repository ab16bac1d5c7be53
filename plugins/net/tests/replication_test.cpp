#include "party.h"

#include <xg/reflect/dynamic_object.h>
#include <xg/scene/transforms.h>

#include <map>

using namespace test;

TEST_CASE("marking a field is all it takes, for the first client and for one who joins late") {
    Party party;
    Machine& first = party.Join();
    party.server.entities.Create(Health{7, 99}, Transform{{1, 2, 3}});
    party.server.entities.Create(Transform{}, Waypoint{}); // nothing of the game's is marked, so it is the server's own
    party.server.chat->topic = "slimes";
    party.Settle();
    Machine& late = party.Join(kBadLink);
    party.Settle();
    for (Machine* client : {&first, &late}) {
        const Entity entity = client->Only<Transform>();
        REQUIRE(entity == client->WithHealth(7));
        CHECK(client->entities.Get<Health>(entity)->secret == 0);
        CHECK(client->entities.Get<Transform>(entity)->position == Vec3{1, 2, 3});
        CHECK(client->chat->topic == "slimes");
        CHECK(party.Agrees(*client));
    }

    SUBCASE("the hash notices a difference, and the server's word is restored") {
        first.entities.Get<Health>(first.WithHealth(7))->value = 8;
        CHECK(!party.Agrees(first));
        late.chat->topic = "mutiny";
        late.entities.Destroy(late.WithHealth(7));
        party.Run(1);
        CHECK((party.Agrees(first) && party.Agrees(late)));
    }
    SUBCASE("so is a resource, as soon as a client has one") {
        party.server.world.Get<Health>().value = 5;
        party.Run(2);
        const Health& copy = first.world.Get<Health>();
        party.Run(1);
        CHECK((copy.value == 5 && party.Agrees(first)));
    }
    SUBCASE("a client that stops keeps nothing, and is no longer a player") {
        REQUIRE_OK(first.network->Stop());
        party.Run(2);
        CHECK(first.entities.Count() == 0);
        CHECK(party.server.network->Players().size() == 2);
    }
}

TEST_CASE("random spawns, despawns, additions, removals and changes all arrive over a bad link") {
    for (const uint32_t bytesPerSecond : {64000, 1500}) {
        Party party({.config = {.bytesPerSecond = bytesPerSecond}});
        ecs::Entities& entities = party.server.entities;
        Pools& pools = party.server.world.Get<Pools>();
        Random random{bytesPerSecond};
        std::vector<Entity> alive;
        int32_t serial = 0;
        party.server.play = [&] {
            if (alive.size() < 5 || random.Chance(0.3f)) alive.push_back(entities.Create(Health{++serial}));
            for (int step = 0; step < 6; ++step) {
                const auto pick = [&] { return alive[random.Below(uint32_t(alive.size()))]; };
                switch (const Entity entity = pick(); random.Below(24)) {
                case 0:
                    if (alive.size() > 1) {
                        entities.Destroy(entity);
                        std::erase(alive, entity);
                    }
                    break;
                case 1:
                    entities.Remove<Transform>(entity);
                    entities.Remove<Bag>(entity);
                    break;
                case 2: entities.Add(entity, Follows{pick()}); break;
                case 3: entities.Remove<Follows>(entity); break;
                case 4:
                    entities.Add(entity, Bag{pools.Intern(Format("{}", serial)), pools.MakeList<int32_t>({serial})});
                    break;
                case 5: entities.Add(entity, Networked{.owner = random.Below(3)}); break;
                default: entities.Add(entity, Transform{random.Direction() * 9, Quat::FromEuler(random.Unit() * 7, 0)});
                }
            }
        };
        party.Join(kBadLink);
        party.Run(300);
        party.Join(kBadLink);
        party.Run(300);
        party.server.play = {};
        party.Settle();
        for (Machine& client : party.clients) {
            CHECK(party.Agrees(client));
            CHECK(client.entities.Count() == alive.size());
            CHECK(client.network->Statistics().dropped.malformed == 0);
            for (const Entity entity : alive) {
                const Entity copy = client.WithHealth(entities.Get<const Health>(entity)->value);
                REQUIRE(client.entities.Has<Bag>(copy) == entities.Has<Bag>(entity));
                REQUIRE(client.entities.Has<Follows>(copy) == entities.Has<Follows>(entity));
                if (!entities.Has<Follows>(entity)) continue;
                const auto* leader = entities.Get<const Health>(entities.Get<const Follows>(entity)->leader);
                const auto* copied =
                    client.entities.Get<const Health>(client.entities.Get<const Follows>(copy)->leader);
                REQUIRE((leader ? leader->value : 0) == (copied ? copied->value : 0));
            }
        }
    }
}

TEST_CASE("a client loads the server's scenes before any state arrives, and binds to what is in them") {
    const TempDir folder;
    folder.Write("level.scene.json", R"({"version": 1, "entities": [
        {"id": "wall", "components": {"Transform": {}, "Collider": {}}},
        {"id": "door", "parent": "wall", "components": {"Transform": {}, "Health": {"value": 1, "secret": 11}}},
        {"id": "vase", "components": {"Health": {"value": 2}}}]})");
    folder.Write("cart.scene.json", R"({"version": 1, "entities": [
        {"id": "cart", "components": {"Transform": {}, "Collider": {"radius": 4}, "RigidBody": {}}},
        {"id": "wheel", "parent": "cart", "components": {"Health": {"value": 3, "secret": 33}}}]})");
    folder.Write("more.scene.json",
                 R"({"version": 1, "entities": [{"id": "a", "components": {"Health": {"value": 4}}}]})");
    Party party({.config = {.maxPlayers = 3}, .folder = folder.Path()});
    Machine& server = party.server;
    UNWRAP(server.scenes.Load("level.scene.json"));
    UNWRAP(server.scenes.Spawn("cart.scene.json"));
    server.entities.Destroy(server.WithHealth(2));
    server.entities.Get<Health>(server.WithHealth(1))->value = 10;
    server.entities.Get<Health>(server.WithHealth(3))->value = 30;

    Machine& client = party.Join(kBadLink);
    party.Settle();
    CHECK(client.entities.Count() == 4);
    CHECK(party.Agrees(client));
    REQUIRE((client.WithHealth(10) && client.WithHealth(30)));
    CHECK(client.entities.Get<Health>(client.WithHealth(10))->secret == 11);
    CHECK(client.entities.Get<Health>(client.WithHealth(30))->secret == 33);
    const Entity cart = client.entities.Get<Parent>(client.WithHealth(30))->entity;
    CHECK(client.entities.Get<Collider>(cart)->radius == 4);
    CHECK(client.entities.Get<RigidBody>(cart)->motion == Motion::Kinematic);

    const SceneId more = UNWRAP(server.scenes.Load("more.scene.json"));
    party.Settle();
    CHECK((client.entities.Count() == 5 && client.entities.Has<SceneMember>(client.WithHealth(4))));
    REQUIRE_OK(server.scenes.Unload(more));
    party.Settle();
    CHECK((client.entities.Count() == 4 && party.Agrees(client)));

    Machine& lacking = party.Connect({});
    party.Run(30);
    CHECK(lacking.network->State() == NetState::Failed);
    CHECK(lacking.network->Status().problem.View().Contains("level.scene.json"));
    Machine& next = party.Connect(party.setup); // to the seat that it has given up
    party.Run(20);
    CHECK(next.network->State() == NetState::Joined);
}

TEST_CASE("a client has what is near what it owns, and what comes back into view is whole again") {
    Party party({.config = {.interestRadius = 10}});
    Machine& client = party.Join(kBadLink);
    ecs::Entities& entities = party.server.entities;
    const Entity near = entities.Create(Health{1}, Transform{{3, 0, 0}});
    entities.Create(Health{2}, Transform{{-500, 0, 0}}, Parent{near});
    entities.Create(Health{3}, Transform{{100, 0, 0}});
    entities.Create(Health{4}, Transform{{900, 0, 0}}, Networked{.everywhere = true}, Follows{near});
    const Entity eyes = entities.Create(Transform{}, Networked{client.Player()});
    const auto lookFrom = [&](float x) {
        entities.Get<Transform>(eyes)->position.x = x;
        party.Settle();
        std::string seen;
        for (int32_t value = 1; value <= 4; ++value) seen += client.WithHealth(value) ? std::to_string(value) : "";
        return seen;
    };
    CHECK(lookFrom(0) == "124");
    CHECK(lookFrom(14) == "124"); // past the radius, and inside the margin
    CHECK(lookFrom(95) == "34");
    CHECK(lookFrom(14) == "4");
    Random random;
    for (int tick = 0; tick < 300; ++tick, party.Run(1))
        if (random.Chance(0.3f)) entities.Get<Transform>(eyes)->position.x = random.Chance(0.5f) ? 0 : 95;
    REQUIRE(lookFrom(0) == "124");
    CHECK(client.entities.Count() == 4);
    CHECK(client.entities.Get<Parent>(client.WithHealth(2))->entity == client.WithHealth(1));
    CHECK(client.entities.Get<Follows>(client.WithHealth(4))->leader == client.WithHealth(1));
}

TEST_CASE("the budget holds, priority shares it out, nothing starves, and no packet is over the MTU") {
    TappedParty party({.config = {.bytesPerSecond = 6000, .interpolationSeconds = 0}});
    size_t largest = 0, total = 0;
    party.tap.onReceive = [&](Tap::Packet& packet) {
        largest = Max(largest, packet.size());
        total += packet.size();
        return true;
    };
    ecs::Entities& entities = party.server.entities;
    for (int32_t index = 0; index < 200; ++index)
        entities.Create(Health{index}, Transform{}, Networked{.priority = index < 10 ? 10.0f : 1.0f});
    Random random;
    party.server.play = [&] { entities.ForEach([&](Transform& place) { place.position = random.Direction() * 50; }); };
    party.Run(200);

    total = 0;
    std::map<int32_t, std::pair<Vec3, int>> updates;
    for (int tick = 0; tick < 600; ++tick, party.Run(1))
        party.client.entities.ForEach([&](const Health& health, const Transform& place) {
            updates[health.value].second +=
                std::exchange(updates[health.value].first, place.position) != place.position;
        });
    CHECK((total > 54000 && total < 63000));
    REQUIRE(updates.size() == 200);
    for (const auto& [index, seen] : updates) CHECK(seen.second > (index < 10 ? 100 : 10));
    CHECK(updates[0].second > 5 * updates[199].second);
    CHECK(party.LinkOf(party.client).withheld > 0);
    CHECK(party.LinkOf(party.client).components[0].type == "xg::Transform");

    party.server.play = {};
    Pools& pools = party.server.world.Get<Pools>();
    Bag bag;
    for (int32_t number = 0; number < 3000; ++number) pools.Push(bag.numbers, number);
    entities.Create(bag);
    party.Settle();
    CHECK(party.Agrees(party.client));
    CHECK((largest > 1000 && largest <= kMaxPacketBytes));

    const LogCapture log;
    entities.Create(Bag{pools.Intern(std::string(40000, 'x'))});
    entities.Create(Health{777});
    party.Run(200);
    CHECK((log.Contains("take over 32768 bytes") && party.client.WithHealth(777)));
}

TEST_CASE("an Interpolated field moves evenly through jitter and loss, a little behind the server") {
    Party party;
    Machine& client = party.Join(kBadLink);
    const Entity mover = party.server.entities.Create(Health{}, Transform{});
    party.server.play = [&] { party.server.entities.Get<Transform>(mover)->position.x += 0.1f; };
    party.Run(300);
    const auto shown = [&] { return client.entities.Get<const Transform>(client.Only<Health>())->position.x; };
    for (int tick = 0; tick < 600; ++tick) {
        const float before = shown();
        party.Run(1);
        REQUIRE(Abs(shown() - before - 0.1f) < 0.03f);
    }
    const float lag = party.server.entities.Get<const Transform>(mover)->position.x - shown();
    CHECK((lag > 0.9f && lag < 1.4f));
    const LinkStatistics link = party.LinkOf(client);
    CHECK((link.roundTripMs > 140 && link.roundTripMs < 200));
    CHECK((link.loss > 0.05f && link.loss < 0.2f));
}

TEST_CASE("a type made at run time replicates, and a client with other types is refused by name") {
    const auto fuel = [](double most) {
        return [=](TypeRegistry& types) {
            const FieldDef fields[] = {{"litres", DescOf<int32_t>(), "40", {FieldFlags::Replicated, 0, most}}};
            UNWRAP(types.Define({"Fuel", fields}));
        };
    };
    Party party({.addTypes = fuel(50)});
    const int32_t litres = 17;
    REQUIRE_OK(Check(xg_ecs_add(party.server.world.Id(), party.server.entities.Create(),
                                &party.server.types.Find("Fuel")->info, &litres)));
    Machine& client = party.Join();
    party.Settle();
    const void* copy = xg_ecs_read(client.world.Id(), client.Only<Networked>(), &client.types.Find("Fuel")->info);
    CHECK((copy && *static_cast<const int32_t*>(copy) == 17));

    const auto refusal = [&](Setup setup) {
        setup.options.link = kBadLink;
        Machine& other = party.Connect(setup);
        CHECK(party.RunUntil([&] { return other.network->State() == NetState::Failed; }, 300));
        return std::string(other.network->Status().problem.c_str());
    };
    CHECK(refusal({.addTypes = fuel(60)}).ends_with("Fuel differs between the server and the client"));
    CHECK(refusal({}).ends_with("the server has Fuel, and the client does not"));
    CHECK(refusal({.config = {.positionStep = 0.5}, .addTypes = fuel(50)})
              .ends_with("xg::Transform differs between the server and the client"));
}

TEST_CASE("a player who is cut off gets the same place back, and a full game turns others away") {
    Party party({.config = {.maxPlayers = 3, .timeoutSeconds = 2, .rejoinSeconds = 5}});
    Machine &ann = party.Join(kBadLink, "ann"), &bob = party.Join({}, "bob");
    party.server.entities.Create(Health{1}, Networked{ann.Player()});
    party.Settle();
    const auto fails = [&](StringView name, StringView why) {
        Machine& other = party.Connect({party.setup.config, {.name = name}});
        party.Run(130);
        return other.network->Status().problem.View().Contains(why);
    };
    CHECK(fails("cat", "the game is full"));
    CHECK(fails("bob", "a player named bob is connected"));

    CHECK(ann.network->Owns(ann.WithHealth(1)));
    CHECK(!bob.network->Owns(bob.WithHealth(1)));

    const uint32_t player = bob.Player();
    bob.isFrozen = true;
    party.Run(200);
    CHECK(!party.server.network->Players()[2].connected);
    party.server.entities.Create(Health{2});
    bob.isFrozen = false;
    party.Await(bob);
    party.Settle();
    CHECK((bob.Player() == player && party.Agrees(bob) && bob.entities.Count() == 2));

    bob.isFrozen = true;
    party.Run(500);
    CHECK(party.server.network->Players().size() == 2);
    REQUIRE_OK(party.server.network->Stop());
    party.Run(20);
    CHECK(ann.network->State() == NetState::Ended);
}
