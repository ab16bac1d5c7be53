// Four Engines play in one room, on a simulated link. What they sent is then given to a relay many times over, each
// time under another room's name, so that only the relay is timed.
#include "rooms.h"

#include "../../tests/support/slow_network.h"
#include "bench.h"

#include <xg/net/relay.h>
#include <xg/net/rooms.h>
#include <xg/platform.h>

#include <algorithm>
#include <cstring>

using namespace xg;

namespace {

constexpr int kPlayers = 4, kWarmUpFrames = 120, kFrames = 720;
constexpr StringView kRoomName = "room-000";

struct Arrival {
    int frame = 0;
    Peer from;
    test::SlowNetwork::Packet bytes;
};

struct Played {
    std::vector<Arrival> arrivals;
    double kilobits = 0;
};

String WriteRoomProject() {
    const String folder = JoinPath(GetFolder(KnownFolder::Temporary), Format("xge-rooms-{}", NowNanoseconds()));
    constexpr StringView kProject = R"({"input": "input.json", "rollback": {"enabled": true}})";
    String actions;
    for (const char* stick : {"LeftStick", "RightStick"})
        for (const char* way : {"Left", "Right", "Up", "Down"})
            actions += Format(R"({{"action": "{}{}", "controls": ["Gamepad{}{}"]}},)", stick, way, stick, way);
    const String map = Format(R"({{"actions": [{}{{"action": "fire", "controls": ["GamepadSouth"]}}]}})", actions);
    XG_ASSERT(CreateFolders(folder) && WriteTextFile(JoinPath(folder, "project.json"), kProject) &&
                  WriteTextFile(JoinPath(folder, "input.json"), map),
              xg_error_message());
    return folder;
}

/// Both sticks circle all the time, and a button is pressed five times a second.
void MoveSticks(InputQueue& queue, int frame, int player) {
    for (uint8_t axis = 0; axis < 4; ++axis) {
        const float value =
            Sin(static_cast<float>(frame) * 0.07f + static_cast<float>(axis) * 1.57f + static_cast<float>(player));
        const int negative = int(PadControl::LeftStickLeft) + 2 * axis;
        queue.Push(Event::Pad(0, PadControl(negative), -value));
        queue.Push(Event::Pad(0, PadControl(negative + 1), value));
    }
    queue.Push(Event::Pad(0, PadControl::South, frame % 12 < 6 ? 1 : 0));
}

Played PlayOneRoom() {
    struct Tap {
        Transport inner;
        Played played;
        int frame = 0;
    };
    test::SlowNetwork network;
    network.delay = 0.075;
    network.loss = 0.05f;
    Tap tap{network.ServerEnd()};
    Transport tapped{.self = &tap};
    tapped.destroy = [](void* self) { static_cast<Tap*>(self)->inner.destroy(static_cast<Tap*>(self)->inner.self); };
    tapped.send = [](void* self, const Peer* to, Bytes packet) {
        static_cast<Tap*>(self)->inner.send(static_cast<Tap*>(self)->inner.self, to, packet);
    };
    tapped.poll = [](void* self, double now, PacketReceiver receive) {
        Tap& own = *static_cast<Tap*>(self);
        return own.inner.poll(own.inner.self, now, [&](const Peer& from, Bytes packet) {
            own.played.arrivals.push_back({own.frame, from, {packet.begin(), packet.end()}});
            receive(from, packet);
        });
    };
    Relay relay = *Relay::Create({.transport = &tapped});

    const String folder = WriteRoomProject();
    const RunOptions options{.renderer = "none", .headless = true, .threads = 1, .discardSaves = true};
    std::vector<Engine> games;
    for (int player = 0; player < kPlayers; ++player) {
        const Engine& game = games.emplace_back(*Engine::Create({.folder = folder, .options = options}));
        XG_ASSERT(Rooms(game.Id()).JoinThrough(network.ClientEnd(), {.room = kRoomName, .players = kPlayers}),
                  xg_error_message());
    }
    uint64_t before = 0;
    for (; tap.frame < kFrames; ++tap.frame) {
        if (tap.frame == kWarmUpFrames) before = network.BytesSentBy(1);
        network.now = tap.frame / 60.0;
        XG_ASSERT(relay.Poll(network.now), xg_error_message());
        for (int player = 0; Engine& game : games) {
            MoveSticks(*game.Scripts().GetSystem<InputQueue>(ScriptId::Root), tap.frame, player++);
            XG_ASSERT(game.Tick(), xg_error_message());
        }
    }
    XG_ASSERT(relay.Counters().ticks > kFrames - kWarmUpFrames, "the room did not play");
    tap.played.kilobits =
        static_cast<double>(network.BytesSentBy(1) - before) * 8 / 1000 * 60 / (kFrames - kWarmUpFrames);
    (void)RemovePath(folder);
    return std::move(tap.played);
}

/// The seconds that one room costs the relay for a second of play.
double CostOfRoom(const Played& played, uint32_t rooms) {
    std::vector<Arrival> due;
    Transport feed{.self = &due};
    feed.send = [](void*, const Peer*, Bytes packet) { bench::Keep(packet.data()); };
    feed.poll = [](void* self, double, PacketReceiver receive) {
        for (const Arrival& arrival : *static_cast<std::vector<Arrival>*>(self)) receive(arrival.from, arrival.bytes);
        return 0U;
    };
    Relay relay = *Relay::Create({.transport = &feed});
    double seconds = 0;
    auto next = played.arrivals.begin();
    for (int frame = 0; frame < kFrames; ++frame) {
        due.clear();
        for (; next != played.arrivals.end() && next->frame == frame; ++next) {
            const size_t name = AsText(next->bytes).Find(kRoomName);
            for (uint32_t room = 0; room < rooms; ++room) {
                Arrival& copy = due.emplace_back(*next);
                copy.from.words[2] = room;
                if (name != StringView::kNotFound)
                    std::memcpy(&copy.bytes[name + kRoomName.size() - 3], Format("{}", 100 + room).data(), 3);
            }
        }
        const double spent = bench::Seconds([&] { XG_ASSERT(relay.Poll(frame / 60.0), xg_error_message()); });
        if (frame >= kWarmUpFrames) seconds += spent;
    }
    XG_ASSERT(relay.Counters().ticks > uint64_t{rooms} * (kFrames - kWarmUpFrames), "some rooms did not play");
    return seconds / rooms * 60 / (kFrames - kWarmUpFrames);
}

} // namespace

void RoomRows() {
    const std::string sent = "A player in a room, both sticks moving, with headers";
    const std::string cost = "A second of one room of four, in a relay with 200 rooms";
    if (!bench::Selected(sent) && !bench::Selected(cost)) return;
    const Played played = PlayOneRoom();
    bench::Count(sent, played.kilobits, 24, "kbit/s");
    bench::Compare(
        cost, "the same with 20 rooms", bench::AtMost(1.3), [&] { return CostOfRoom(played, 200); },
        [&] { return CostOfRoom(played, 20); }, 5);
}
