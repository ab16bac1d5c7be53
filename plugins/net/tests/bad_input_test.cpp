#include "party.h"

using namespace test;

namespace {

/// A tapped client that owns something and talks, and a second client that should notice nothing.
struct Scene : TappedParty {
    Scene() : bystander(Join()) {
        owned = server.entities.Create(Health{}, Stick{}, Transform{}, Networked{client.Player()});
        server.play = [this] { server.entities.Get<Transform>(owned)->position.x += 0.1f; };
        client.play = [this] {
            client.entities.ForEach([&](Stick& stick) { stick.push = push; });
            if (talks) (void)ChatRpc::Say(*client.network, "hello");
        };
        Run(10);
    }

    void CheckBystander() {
        server.play = {};
        Run(30);
        CHECK(Agrees(bystander));
        CHECK(LinkOf(bystander).loss == 0);
        CHECK(LinkOf(bystander).withheld == 0);
    }
    float PushOnServer() { return server.entities.Get<const Stick>(owned)->push; }

    Machine& bystander;
    Entity owned;
    float push = 0.5f;
    bool talks = false;
};

void Damage(Tap::Packet& packet, Random& random) {
    const uint32_t at = random.Below(static_cast<uint32_t>(packet.size()));
    switch (random.Below(4)) {
    case 0: return packet.resize(at);
    case 1: packet[at] ^= 1 << random.Below(8); break;
    case 2: packet.resize(at + random.Below(1000)); [[fallthrough]];
    default:
        for (size_t index = at; index < packet.size(); ++index) packet[index] = static_cast<uint8_t>(random.Next());
    }
}

} // namespace

TEST_CASE("oversized, replayed and too-frequent packets are dropped and counted") {
    Scene scene;
    Tap::Packet first;
    scene.talks = true;
    scene.tap.onSend = [&](Tap::Packet& packet) {
        if (first.empty()) first = packet;
        return true;
    };
    scene.Run(1);
    scene.talks = false;
    scene.tap.Inject(first);
    scene.Run(100);
    scene.tap.Inject(first);
    scene.tap.Inject(Tap::Packet(kMaxPacketBytes + 1));
    scene.tap.Inject({});
    scene.Run(1);
    const NetDrops dropped = scene.LinkOf(scene.client).dropped;
    CHECK((dropped.replayed == 2 && dropped.oversized == 1 && dropped.malformed == 1 && dropped.tooFrequent == 0));
    CHECK(scene.server.chat->heard.size() == 1);

    for (int call = 0; call < 2000; ++call) REQUIRE_OK(ChatRpc::Say(*scene.client.network, "spam"));
    scene.Run(30);
    CHECK(scene.server.chat->heard.size() < 800);
    CHECK(scene.LinkOf(scene.client).dropped.tooFrequent == 0); // the rest wait their turn
    for (int copy = 0; copy < 5000; ++copy) scene.tap.Inject(first);
    scene.Run(1);
    CHECK(scene.LinkOf(scene.client).dropped.tooFrequent > 4700);
    scene.CheckBystander();
}

TEST_CASE("a client that sends more calls than the server has room for is disconnected") {
    const LogCapture log;
    Scene scene;
    // The same packet again and again, under new numbers, is a client that ignores the window.
    Tap::Packet model;
    scene.client.play = {};
    scene.tap.onSend = [&](Tap::Packet& packet) {
        model = packet;
        return false;
    };
    REQUIRE_OK(ChatRpc::Say(*scene.client.network, std::string(900, 'x').c_str()));
    scene.Run(1);
    scene.client.isFrozen = true;
    constexpr size_t kPacketNumber = 1, kMessageNumber = 9;
    const auto advance = [&](size_t at) { model[at + 1] += ++model[at] == 0; };
    for (int tick = 0; tick < 100; ++tick, scene.Run(1))
        for (int copy = 0; copy < 8; ++copy) {
            scene.tap.Inject(model);
            advance(kPacketNumber);
            advance(kMessageNumber);
        }
    CHECK(log.Contains("player 1 is disconnected: the client sends more calls than the server has room for"));
    CHECK(scene.server.chat->heard.size() <= (512 + 8 * 100) / 4);
    scene.CheckBystander();
}

TEST_CASE("input that is not finite, out of range or for another's entity never reaches the world") {
    Scene scene;
    REQUIRE(scene.PushOnServer() == 0.5f);
    for (const float push : {kInfinity, kNaN, 1.5f}) {
        scene.push = push;
        scene.Run(5);
        CHECK(scene.PushOnServer() == 0.5f);
    }
    scene.push = 1;
    scene.Run(5);
    CHECK(scene.LinkOf(scene.client).dropped.invalidValues == 15);

    scene.tap.onReceive = [](Tap::Packet&) { return false; }; // so it goes on as if it were the owner
    scene.server.entities.Add(scene.owned, Networked{scene.bystander.Player()});
    scene.server.entities.Add(scene.owned, Stick{});
    scene.Run(20);
    CHECK(scene.PushOnServer() == 0);
    CHECK(scene.LinkOf(scene.client).dropped.forbidden >= 19);
    scene.CheckBystander();
}

TEST_CASE("damaged packets, in either direction and at any stage, harm only their own connection") {
    const LogCapture log;
    uint64_t malformed = 0;
    for (uint64_t seed = 0; seed < 12; ++seed) {
        Scene scene;
        Random random{seed};
        const auto damage = [&](Tap::Packet& packet) {
            if (random.Chance(0.3f)) Damage(packet, random);
            return true;
        };
        (seed % 2 ? scene.tap.onSend : scene.tap.onReceive) = damage;
        scene.talks = true;
        for (int round = 0; round < 20; ++round) {
            scene.Run(40);
            malformed += (seed % 2 ? scene.server : scene.client).network->Statistics().dropped.malformed;
            REQUIRE(Abs(scene.PushOnServer()) <= 1);
            if (round < 8) continue;
            REQUIRE_OK(scene.client.network->Stop());
            REQUIRE_OK(scene.client.network->ConnectThrough(scene.tap.End()));
            scene.tap.inner.close(scene.tap.inner.self, nullptr);
        }
        scene.CheckBystander();
    }
    CHECK(malformed > 1000);
}

TEST_CASE("a client that stops listening is dropped before it is owed much, and strangers cannot fill the server") {
    const LogCapture log;
    Scene scene;
    scene.tap.onReceive = [](Tap::Packet&) { return false; };
    const String text = std::string(30000, 'x').c_str();
    for (int tick = 0; tick < 150; ++tick, scene.Run(1)) REQUIRE_OK(ChatRpc::Announce(*scene.server.network, text));
    CHECK(log.Contains("player 1 is disconnected: the client has fallen too far behind"));
    CHECK(scene.bystander.chat->heard.size() == 150);
    CHECK(scene.server.network->Statistics().undelivered > 130);

    for (int stranger = 0; stranger < 500; ++stranger) Tap(scene.wires).Inject({1, 2, 3});
    scene.Run(1);
    CHECK(scene.server.network->Statistics().dropped.tooFrequent > 400);
    scene.Join();
    scene.CheckBystander();
}
