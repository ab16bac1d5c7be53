#include "party.h"

#include <xg/reflect/dynamic_object.h>

using namespace test;

namespace {

String Letters(size_t count) { return std::string(count, 'a').c_str(); }

Result<> HostWith(std::function<void(TypeRegistry&)> addTypes) {
    MemoryNetwork wires;
    Machine server({.addTypes = std::move(addTypes)});
    return server.network->HostOn(wires.ServerEnd());
}

void DefineReplicated(TypeRegistry& types, StringView name, const TypeDesc* type) {
    const FieldDef fields[] = {{"value", type, {}, {FieldFlags::Replicated}}};
    UNWRAP(types.Define({name, fields}));
}

} // namespace

TEST_CASE("a reliable call takes at most 32 KiB, and an unreliable one 4 KiB") {
    Party party({.addTypes = [](TypeRegistry& types) {
        const FieldDef fields[] = {{"subject", DescOf<Entity>(), {}, {NetFlags::ToAll | NetFlags::Unreliable}},
                                   {"text", DescOf<String>()}};
        UNWRAP(types.Define({"Crowd.Shout", fields}));
    }});
    Machine& client = party.Join();
    REQUIRE_OK(ChatRpc::Say(*client.network, Letters(32'750)));
    CHECK_ERROR(ChatRpc::Say(*client.network, Letters(32'768)), Code::LimitExceeded, "and may take 32768");
    CHECK(party.RunUntil([&] { return party.server.chat->heard.size() == 1; }));

    const LogCapture log;
    const auto shout = [&](size_t size) {
        DynamicObject call(*party.server.types.Find("Crowd.Shout"));
        REQUIRE_OK(call.Set("text", Letters(size)));
        return Check(xg_net_send(party.server.scripts.Id(), &call.Type(), call.Data()));
    };
    REQUIRE_OK(shout(4080));
    CHECK_ERROR(shout(4096), Code::LimitExceeded, "and may take 4096");
}

TEST_CASE("an entity whose replicated fields take over 32 KiB is logged and not sent") {
    Party party;
    Machine& client = party.Join();
    const LogCapture log;
    Pools& pools = party.server.world.Get<Pools>();
    party.server.entities.Create(Health{1}, Bag{pools.Intern(Letters(32'700))});
    party.server.entities.Create(Health{2}, Bag{pools.Intern(Letters(32'768))});
    party.Run(200);
    CHECK((client.WithHealth(1) && !client.WithHealth(2)));
    CHECK(log.Contains("is not sent: its replicated fields take over 32768 bytes"));
}

TEST_CASE("256 unreliable calls wait to be sent, and 1 MiB of reliable ones") {
    Party party;
    Machine& client = party.Join();
    for (int call = 0; call < 257; ++call) REQUIRE_OK(ChatRpc::Tick(*party.server.network, call));
    party.Run(30);
    CHECK(client.chat->ticks == 256);

    const String text = Letters(32'700);
    for (int call = 0; call < 32; ++call) REQUIRE_OK(ChatRpc::Say(*client.network, text));
    CHECK_ERROR(ChatRpc::Say(*client.network, text), Code::LimitExceeded, "too many calls are waiting");
}

TEST_CASE("4,096 unreliable calls wait on a client behind one whose entity has not come") {
    Party party({.addTypes = [](TypeRegistry& types) {
        const FieldDef fields[] = {{"subject", DescOf<Entity>(), {}, {NetFlags::ToOwner | NetFlags::Unreliable}}};
        UNWRAP(types.Define({"Crowd.Nudge", fields}));
    }});
    Machine& client = party.Join();
    const LogCapture log;
    const Bag unsendable{party.server.world.Get<Pools>().Intern(Letters(32'768))};
    const Entity subject = party.server.entities.Create(unsendable, Networked{client.Player()});
    REQUIRE_OK(Check(xg_net_send(party.server.scripts.Id(), party.server.types.Find("Crowd.Nudge")->desc, &subject)));
    for (int call = 0; call < 4096; ++call) {
        if (call % 256 == 0) party.Run(1);
        REQUIRE_OK(ChatRpc::Tick(*party.server.network, 0));
    }
    party.Run(5);
    CHECK(client.network->Statistics().dropped.tooFrequent == 1);
}

TEST_CASE("a client may send a burst of 256 packets, and of 512 calls") {
    TappedParty party;
    party.Run(60);
    party.client.isFrozen = true;
    party.Run(1);
    for (int packet = 0; packet < 257; ++packet) party.tap.Inject({});
    party.Run(1);
    CHECK(party.LinkOf(party.client).dropped.tooFrequent == 1);

    Machine& talker = party.Join();
    for (int call = 0; call < 800; ++call) REQUIRE_OK(ChatRpc::Say(*talker.network, "a"));
    party.Run(10);
    const size_t heard = party.server.chat->heard.size();
    CHECK((heard >= 512 && heard <= 512 + 8 * 10));
    party.Run(40);
    CHECK(party.server.chat->heard.size() == 800);
}

TEST_CASE("a client sends the input of 64 entities, and says so when it has more") {
    Party party;
    Machine& client = party.Join();
    const LogCapture log;
    client.play = [&] { client.entities.ForEach([](Stick& stick) { stick.push = 1; }); };
    for (int entity = 0; entity < 65; ++entity) party.server.entities.Create(Stick{}, Networked{client.Player()});
    party.Run(60);
    int pushed = 0;
    party.server.entities.ForEach([&](const Stick& stick) { pushed += stick.push == 1; });
    CHECK(pushed == 64);
    CHECK((log.lines.size() == 1 && log.Contains("a client sends that of at most 64 entities")));
}

TEST_CASE("input of over 4 KiB a tick is logged and not sent") {
    Party party({.addTypes = [](TypeRegistry& types) {
        const FieldDef fields[] = {{"text", DescOf<Text>(), {}, {NetFlags::FromOwner}}};
        UNWRAP(types.Define({"Draft", fields}));
    }});
    Machine& client = party.Join();
    const LogCapture log;
    const auto write = [](Machine& machine, Entity entity, size_t size) {
        const Text text = machine.world.Get<Pools>().Intern(Letters(size));
        REQUIRE_OK(Check(xg_ecs_add(machine.world.Id(), entity, &machine.types.Find("Draft")->info, &text)));
    };
    const Entity entity = party.server.entities.Create(Health{}, Networked{client.Player()});
    write(party.server, entity, 0);
    party.Settle();
    const auto arrives = [&](size_t size) {
        client.play = [&] { write(client, client.Only<Health>(), size); };
        party.Run(10);
        const void* text = xg_ecs_read(party.server.world.Id(), entity, &party.server.types.Find("Draft")->info);
        return party.server.world.Get<Pools>().Read(*static_cast<const Text*>(text)).size() == size;
    };
    CHECK((arrives(4070) && log.lines.empty()));
    CHECK_FALSE(arrives(4096));
    CHECK((log.lines.size() == 1 && log.Contains("that of one tick takes over 4096 bytes")));
}

TEST_CASE("a server takes 64 strangers in a tick") {
    Party party;
    for (int stranger = 0; stranger < 65; ++stranger) Tap(party.wires).Inject({1, 2, 3});
    party.Run(1);
    CHECK(party.server.network->Statistics().dropped.tooFrequent == 1);
}

TEST_CASE("a player's name is at most 64 bytes") {
    Party party;
    party.Join({}, Letters(64));
    Machine other({.options = {.name = Letters(65)}});
    CHECK_ERROR(other.network->ConnectThrough(party.wires.ClientEnd()), Code::InvalidArgument,
                "a player's name is at most 64 bytes");
}

TEST_CASE("a replicated type has at most 16,384 values, in arrays 8 deep") {
    const auto wide = [](uint32_t count) {
        return HostWith([=](TypeRegistry& types) {
            DefineReplicated(types, "Wide", UNWRAP(types.FixedArrayOf(DescOf<uint8_t>(), count)));
        });
    };
    REQUIRE_OK(wide(16'384));
    CHECK_ERROR(wide(16'385), Code::LimitExceeded, "it has over 16384 values");
    const auto deep = [](int depth) {
        return HostWith([=](TypeRegistry& types) {
            const TypeDesc* type = DescOf<int32_t>();
            for (int level = 0; level < depth; ++level) type = UNWRAP(types.ArrayOf(type));
            DefineReplicated(types, "Deep", type);
        });
    };
    REQUIRE_OK(deep(8));
    CHECK_ERROR(deep(9), Code::LimitExceeded, "arrays nest more than 8 deep");
}

TEST_CASE("there are at most 4,096 replicated types and RPCs, with 32 KiB of names") {
    const auto many = [](int count, size_t nameSize) {
        return [=](TypeRegistry& types) {
            for (int index = 0; index < count; ++index)
                DefineReplicated(types, Format("{}{}", Letters(nameSize), index), DescOf<bool>());
        };
    };
    CHECK_ERROR(HostWith(many(4096, 1)), Code::LimitExceeded, "there are over 4096 replicated types and RPCs");

    const LogCapture log;
    Party party({.addTypes = many(128, 256)});
    Machine& client = party.Connect(party.setup);
    party.Run(5);
    CHECK(client.network->State() == NetState::Failed);
    CHECK(client.network->Status().problem.View().Contains("the replicated types and RPCs take over 32 KiB"));
}

TEST_CASE("a simulated link holds 16,384 packets") {
    TappedParty party({.options = {.link = {.delay = 0.1f}}});
    party.client.isFrozen = true;
    party.Run(60);
    for (int packet = 0; packet <= 16'384; ++packet) party.tap.Inject({});
    party.Run(10);
    const NetDrops dropped = party.LinkOf(party.client).dropped;
    CHECK(dropped.malformed + dropped.tooFrequent == 16'384);
}
