#include "party.h"

#include <xg/reflect/dynamic_object.h>

using namespace test;

TEST_CASE("reliable calls arrive once and in order over a bad link, and unreliable ones at most once") {
    Party party;
    Machine &ann = party.Join(kBadLink), &bob = party.Join(kBadLink);
    std::vector<std::string> said, announced;
    for (int index = 0; index < 400; ++index) {
        const std::string text = std::to_string(index) + std::string(index % 100 == 0 ? 5000 : 0, '.');
        REQUIRE_OK(ChatRpc::Say(*bob.network, text.c_str()));
        said.push_back("2: " + text);
        party.Run(index % 2);
    }
    party.Run(600);
    CHECK(std::exchange(party.server.chat->heard, {}) == said);

    for (int index = 0; index < 400; ++index) {
        REQUIRE_OK(ChatRpc::Announce(*party.server.network, announced.emplace_back(std::to_string(index)).c_str()));
        REQUIRE_OK(ChatRpc::Tick(*party.server.network, index));
        party.Run(1);
    }
    party.Settle();
    CHECK((party.server.chat->heard == announced && party.server.chat->ticks == 400));
    for (Machine* client : {&ann, &bob}) {
        CHECK(client->chat->heard == announced);
        CHECK((client->chat->ticks > 320 && client->chat->ticks < 390));
    }
}

TEST_CASE("a call about an entity reaches only its owner, and is taken only from its owner") {
    Party party;
    Machine &ann = party.Join(kBadLink), &bob = party.Join();
    Network& server = *party.server.network;
    const Entity entity = party.server.entities.Create(Health{1}, Networked{ann.Player()});
    REQUIRE_OK(HealthRpc::Whisper(server, entity, 5)); // before anyone has heard of the entity
    REQUIRE_OK(ChatRpc::Point(server, entity));
    party.Settle();
    CHECK(ann.entities.Get<Health>(ann.Only<Health>())->secret == 5);
    CHECK(ann.chat->pointedAt == ann.Only<Health>());
    for (Machine* other : {&bob, &party.server})
        CHECK((other->entities.Get<Health>(other->Only<Health>())->secret == 0 && !other->chat->pointedAt));

    REQUIRE_OK(HealthRpc::Heal(*ann.network, ann.Only<Health>(), 10));
    REQUIRE_OK(HealthRpc::Heal(*ann.network, ann.Only<Health>(), kInfinity));
    REQUIRE_OK(HealthRpc::Heal(*bob.network, bob.Only<Health>(), 100));
    party.Run(120);
    CHECK(party.server.WithHealth(11) == entity);
    CHECK(party.LinkOf(ann).dropped.invalidValues == 1);
    CHECK(party.LinkOf(bob).dropped.forbidden == 1);
    CHECK_ERROR(ChatRpc::Announce(*ann.network, "hello"), Code::InvalidState,
                "only the server can call game::Chat.Announce");
    CHECK_ERROR(ChatRpc::Say(*ann.network, std::string(40000, 'x').c_str()), Code::LimitExceeded, "game::Chat.Say");
    CHECK_ERROR(server.Call(*DescOf<Chat>(), "Shout", {}, nullptr), Code::NotFound, "game::Chat.Shout is not an RPC");
}

TEST_CASE("offline, every call runs at once on this machine") {
    Machine alone({});
    const Entity entity = alone.entities.Create(Health{1});
    REQUIRE_OK(HealthRpc::Heal(*alone.network, entity, 2));
    REQUIRE_OK(ChatRpc::Say(*alone.network, "echo"));
    CHECK(alone.WithHealth(3));
    CHECK(alone.chat->heard == std::vector<std::string>{"0: echo"});
}

TEST_CASE("an RPC declared at run time arrives as a message, with its caller") {
    Party party({.addTypes = [](TypeRegistry& types) {
        const FieldDef fields[] = {{"subject", DescOf<Entity>(), {}, {NetFlags::ToServer}},
                                   {"caller", DescOf<uint32_t>()},
                                   {"words", UNWRAP(types.ArrayOf(DescOf<String>()))}};
        UNWRAP(types.Define({"Door.Knock", fields}));
    }});
    Machine& client = party.Join();
    const Entity door = party.server.entities.Create(Health{}, Networked{client.Player()});
    std::vector<DynamicObject> received;
    party.server.chat->OnDynamic(*party.server.types.Find("Door.Knock")->desc,
                                 [&](const DynamicObject& message) { received.push_back(message); });
    party.Settle();

    DynamicObject knock(*client.types.Find("Door.Knock"));
    REQUIRE_OK(knock.ReadJson(R"({"caller": 77, "words": ["open", "up"]})"));
    for (const Entity subject : {Entity(), client.Only<Health>()}) {
        REQUIRE_OK(knock.Set("subject", subject));
        REQUIRE_OK(Check(xg_net_send(client.scripts.Id(), &knock.Type(), knock.Data())));
    }
    party.Run(5);
    REQUIRE(received.size() == 1);
    CHECK(*received[0].Find<Entity>("subject") == door);
    CHECK(*received[0].Find<uint32_t>("caller") == client.Player());
    CHECK(*received[0].Find<String>("words[1]") == "up");
    CHECK(party.LinkOf(client).dropped.forbidden == 1);
}

TEST_CASE("a number outside its range is refused in a call, and reported once in a replicated field") {
    Party party({.addTypes = [](TypeRegistry& types) {
        const FieldDef call[] = {{"subject", DescOf<Entity>(), {}, {NetFlags::ToServer | NetFlags::FromAnyone}},
                                 {"count", DescOf<int32_t>(), {}, {{}, 0, 99}}};
        const FieldDef state[] = {{"litres", DescOf<float>(), {}, {FieldFlags::Replicated, 0, 50}}};
        UNWRAP(types.Define({"Shop.Buy", call}));
        UNWRAP(types.Define({"Fuel", state}));
    }});
    Machine& client = party.Join();
    const LogCapture log;
    const auto buy = [&](int32_t count) {
        DynamicObject call(*client.types.Find("Shop.Buy"));
        *call.Find<int32_t>("count") = count;
        return Check(xg_net_send(client.scripts.Id(), &call.Type(), call.Data()));
    };
    const auto linesAfterFilling = [&](float litres) {
        const Entity tank = party.server.entities.Create();
        REQUIRE_OK(Check(xg_ecs_add(party.server.world.Id(), tank, &party.server.types.Find("Fuel")->info, &litres)));
        party.Run(2);
        return log.lines.size();
    };
    CHECK((linesAfterFilling(50) == 0 && linesAfterFilling(51) == 1 && linesAfterFilling(kNaN) == 1));
    CHECK(log.Contains("a replicated field of Fuel is out of its range"));
    REQUIRE_OK(buy(99));
    CHECK_ERROR(buy(100), Code::LimitExceeded, "Shop.Buy is not sent: an argument is out of its range");
}
