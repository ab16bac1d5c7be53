// A reliable call runs once and in order, or its sender is told.
#include "party.h"

#include <xg/scene/transforms.h>

using namespace test;

namespace {

using Lines = std::vector<std::string>;

uint64_t Undelivered(const Machine& machine) { return machine.network->Statistics().undelivered; }

/// Makes numbered calls in both directions, and notes those that were accepted.
struct Talk : TappedParty {
    explicit Talk(const Setup& common = {}) : TappedParty(common) {}

    void Say(size_t padding = 0) {
        const std::string text = std::to_string(++serial) + std::string(padding, '.');
        if (ChatRpc::Say(*client.network, text.c_str())) said.push_back("1: " + text);
    }
    void Announce(size_t padding = 0) {
        const std::string text = "all " + std::to_string(++serial) + std::string(padding, '.');
        if (ChatRpc::Announce(*server.network, text.c_str())) announced.push_back(text);
    }
    void CheckAllArrive() {
        CHECK(RunUntil([&] { return client.network->IsSettled() && client.chat->heard.size() >= announced.size(); },
                       20000));
        Run(60);
        Lines fromClient = server.chat->heard;
        std::erase_if(fromClient, [](const std::string& line) { return line.starts_with("all "); });
        CHECK(bool(fromClient == said));
        CHECK(bool(client.chat->heard == announced));
        CHECK(Undelivered(client) + Undelivered(server) == 0);
    }

    Lines said, announced;
    int serial = 0;
};

} // namespace

TEST_CASE("a burst of calls all arrives, in both directions") {
    Talk talk;
    for (int call = 0; call < 3000; ++call) talk.Say();
    for (int call = 0; call < 20000; ++call) talk.Announce();
    CHECK((talk.said.size() == 3000 && talk.announced.size() == 20000));
    talk.CheckAllArrive();
}

TEST_CASE("a sender that outruns its receiver is refused, and what was accepted arrives") {
    const LogCapture log;
    Talk talk;
    for (int tick = 0; tick < 20; ++tick, talk.Run(1))
        for (int call = 0; call < 40; ++call) {
            talk.Say(5000);
            talk.Announce(30000);
        }
    CHECK((talk.said.size() < 400 && talk.announced.size() < 400));
    CHECK(log.Contains("game::Chat.Say is not sent: too many calls are waiting"));
    CHECK(log.Contains("game::Chat.Announce is not sent: too many calls are waiting"));
    CHECK_FALSE(log.Contains("disconnected"));
    talk.CheckAllArrive();
}

TEST_CASE("calls of any size survive loss and outages in either direction") {
    const LogCapture log;
    for (uint64_t seed = 1; seed <= 12; ++seed) {
        INFO("seed ", seed);
        Random random{seed};
        float lossUp = 0, lossDown = 0;
        Talk talk({.config = {.timeoutSeconds = 0.5f}, .options = {.link = {0.02f, 0.02f, 0, 0.05f, 0.05f, seed}}});
        talk.tap.onSend = [&](Tap::Packet&) { return !random.Chance(lossUp); };
        talk.tap.onReceive = [&](Tap::Packet&) { return !random.Chance(lossDown); };
        const auto padding = [&] { return random.Chance(0.01f) ? random.Below(32000) : random.Below(20); };
        for (int spell = 0; spell < 20; ++spell) {
            lossUp = random.Chance(0.25f) ? 1 : 0.3f;
            lossDown = random.Chance(0.25f) ? 1 : 0.3f;
            for (uint32_t ticks = random.Below(80); ticks > 0; --ticks, talk.Run(1)) {
                for (uint32_t count = random.Below(3); count > 0; --count) talk.Say(padding());
                for (uint32_t count = random.Below(3); count > 0; --count) talk.Announce(padding());
            }
        }
        lossUp = lossDown = 0.1f;
        talk.CheckAllArrive();
        CHECK(talk.said.size() + talk.announced.size() == static_cast<size_t>(talk.serial));
        CHECK(talk.server.network->Statistics().links.size() > 1); // it did reconnect
    }
}

TEST_CASE("a call made before the first joining waits for it, and the last before leaving still run") {
    const LogCapture log;
    Party party;
    Machine& client = party.Connect({});
    REQUIRE_OK(ChatRpc::Say(*client.network, "early"));
    party.Await(client);
    party.Run(3);
    REQUIRE_OK(ChatRpc::Say(*client.network, "late"));
    REQUIRE_OK(client.network->Stop());
    party.Run(3);
    CHECK(party.server.chat->heard == Lines{"1: early", "1: late"});
    CHECK(party.server.network->Players().size() == 1);

    Machine& other = party.Join();
    REQUIRE_OK(ChatRpc::Announce(*party.server.network, "closing"));
    REQUIRE_OK(party.server.network->Stop());
    party.Run(1);
    CHECK(other.chat->heard == Lines{"closing"});
    CHECK_ERROR(ChatRpc::Say(*other.network, "hello?"), Code::Io, "is not sent: the server has stopped");
}

TEST_CASE("a call finds its entity, however late that is sent and however soon it is destroyed") {
    Party party({.config = {.bytesPerSecond = 1000}});
    Machine& client = party.Join(kBadLink);
    ecs::Entities& entities = party.server.entities;
    Network& server = *party.server.network;
    for (int32_t index = 0; index < 3000; ++index) entities.Create(Health{-index}, Transform{}); // a long queue
    std::vector<int32_t> expected;
    Random random;
    for (int32_t serial = 1; serial <= 150; ++serial) {
        const Entity entity = entities.Create(Health{}, Networked{.owner = random.Below(2), .priority = 0.001f});
        party.Run(static_cast<int>(random.Below(3)));
        entities.Add(entity, Bell{serial});
        const bool ringsAtOnce = random.Chance(0.5f);
        if (ringsAtOnce) REQUIRE_OK(BellRpc::Ring(server, entity));
        party.Run(1);
        if (!ringsAtOnce) REQUIRE_OK(BellRpc::Ring(server, entity));
        entities.Destroy(entity);
        const Entity fleeting = entities.Create(Bell{-serial});
        REQUIRE_OK(BellRpc::Ring(server, fleeting));
        entities.Destroy(fleeting);
        expected.insert(expected.end(), {serial, -serial});
    }
    party.Run(200);
    CHECK(client.rung == expected);
    CHECK(Undelivered(party.server) == 0);
    CHECK(party.RunUntil([&] { return client.entities.Count<Bell>() == 0; }, 6000));
}

TEST_CASE("a call finds a part of a prefab that has gone, and does not wait for a scene that has") {
    const LogCapture log;
    const TempDir folder;
    folder.Write("tower.scene.json", R"({"version": 1, "entities": [
        {"id": "tower", "components": {"Transform": {}}},
        {"id": "bell", "parent": "tower", "components": {"Bell": {"note": 3}}}]})");
    Party party({.folder = folder.Path()});
    Machine &client = party.Join(), &server = party.server;
    const Entity tower = UNWRAP(server.scenes.Spawn("tower.scene.json"));
    REQUIRE_OK(BellRpc::Ring(*server.network, server.Only<Bell>()));
    REQUIRE_OK(DestroyRecursive(server.entities, tower));
    party.Run(10);
    CHECK((client.rung == std::vector{3} && client.entities.Count() == 0));

    const SceneId scene = UNWRAP(server.scenes.Load("tower.scene.json"));
    party.Settle();
    REQUIRE_OK(BellRpc::Ring(*server.network, server.Only<Bell>()));
    REQUIRE_OK(ChatRpc::Announce(*server.network, "next"));
    REQUIRE_OK(server.scenes.Unload(scene));
    party.Run(10);
    CHECK((Undelivered(server) == 1 && client.chat->heard == Lines{"next"}));
}

TEST_CASE("calls about entities cross a reconnection") {
    const LogCapture log;
    for (const float radius : {0.0f, 10.0f}) {
        TappedParty party({.config = {.interestRadius = radius, .timeoutSeconds = 1}});
        ecs::Entities& entities = party.server.entities;
        const Entity owned = entities.Create(Health{1}, Networked{1});
        const Entity near = entities.Create(Bell{1}, Transform{}),
                     far = entities.Create(Bell{2}, Transform{{99, 0, 0}});
        party.Settle();
        party.tap.onReceive = party.tap.onSend = [](Tap::Packet&) { return false; };
        party.Run(100);
        REQUIRE(party.client.network->State() == NetState::Joining);
        REQUIRE_OK(HealthRpc::Heal(*party.client.network, party.client.Only<Health>(), 5));
        REQUIRE_OK(HealthRpc::Whisper(*party.server.network, owned, 7));
        for (const Entity bell : {near, far}) {
            REQUIRE_OK(BellRpc::Ring(*party.server.network, bell));
            entities.Destroy(bell);
        }
        party.Run(10);
        party.tap.onReceive = party.tap.onSend = {};
        party.Await(party.client);
        party.Settle();
        CHECK(party.server.WithHealth(6) == owned);
        CHECK(party.client.entities.Get<Health>(party.client.Only<Health>())->secret == 7);
        CHECK(party.client.rung == (radius == 0 ? std::vector{1, 2} : std::vector{1}));
        CHECK((party.Agrees(party.client) && party.client.entities.Count() == 1));
    }
}

TEST_CASE("the sender learns of a call that did not run") {
    const LogCapture log;
    Party party({.config = {.timeoutSeconds = 1}});
    Machine& client = party.Join();
    const Entity entity = party.server.entities.Create(Health{1});
    party.Settle();
    REQUIRE_OK(HealthRpc::Heal(*client.network, client.Only<Health>(), 1));
    party.Run(5);
    CHECK(log.Contains("the server did not run 1 reliable call; the latest is game::Health.Heal: it is not this"));
    REQUIRE_OK(HealthRpc::Heal(*client.network, client.Only<Health>(), kNaN));
    party.Run(5);
    CHECK((Undelivered(client) == 2 && log.Contains("game::Health.Heal: an argument is out of range")));

    const Bag unsendable{party.server.world.Get<Pools>().Intern(std::string(32'768, 'a'))};
    REQUIRE_OK(BellRpc::Ring(*party.server.network, party.server.entities.Create(Bell{1}, unsendable)));
    REQUIRE_OK(ChatRpc::Announce(*party.server.network, "next"));
    party.Run(70);
    CHECK(log.Contains("player 1 did not run 1 reliable call; the latest is game::Bell.Ring: its entity"));
    CHECK((Undelivered(party.server) == 1 && client.chat->heard == Lines{"next"}));

    party.server.entities.Add(entity, Networked{9});
    CHECK_ERROR(HealthRpc::Whisper(*party.server.network, entity, 1), Code::Io, "player 9 is not in the game");
}

TEST_CASE("when a place is not kept, both sides learn of the calls that they had made, and none is run later") {
    const LogCapture log;
    Talk talk({.config = {.timeoutSeconds = 1, .rejoinSeconds = 1}});
    talk.client.isFrozen = true;
    talk.Say();
    talk.Announce();
    talk.Announce();
    talk.Run(200);
    CHECK((Undelivered(talk.server) == 2 && log.Contains("player 1 may not have run the last 2 reliable calls")));
    talk.client.isFrozen = false;
    talk.tap.onReceive = [](Tap::Packet&) { return false; }; // what was sent meanwhile
    talk.Run(1);
    talk.tap.onReceive = {};
    REQUIRE(talk.RunUntil([&] { return talk.client.Player() == 2; }));
    CHECK((Undelivered(talk.client) == 1 && log.Contains("this player's place was not kept")));
    REQUIRE_OK(ChatRpc::Say(*talk.client.network, "new"));
    talk.Run(10);
    CHECK((talk.server.chat->heard.size() == 3 && talk.server.chat->heard.back() == "2: new"));
    CHECK(talk.client.chat->heard.empty());
}

TEST_CASE("a game that has played its last tick confirms no more calls") {
    const LogCapture log;
    Talk talk;
    REQUIRE_OK(talk.server.network->StopRunningCalls());
    talk.Say();
    talk.Run(10);
    REQUIRE_OK(talk.server.network->Stop());
    talk.Run(1);
    CHECK((talk.server.chat->heard.empty() && Undelivered(talk.client) == 1));
}
