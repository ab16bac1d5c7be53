// Two games play in a relay's room, and a third joins late. The input says which of their packets to damage, and how.
#include "../../support/slow_network.h"
#include "fuzz.h"

#include <xg/base/byte_reader.h>
#include <xg/net/relay.h>
#include <xg/net/rooms.h>
#include <xg/platform/input.h>

#include <algorithm>

namespace fuzz {

void FuzzRooms(Bytes input) {
    ByteReader script(input);
    test::SlowNetwork network;
    uint32_t packetsToSpare = script.Fixed<uint8_t>();
    network.tamper = [&](size_t, bool, test::SlowNetwork::Packet& packet) {
        if (!script.Ok() || packetsToSpare-- > 0) return;
        packetsToSpare = script.Fixed<uint8_t>() % 32;
        const auto how = script.Fixed<uint8_t>();
        const size_t at = script.Fixed<uint8_t>() % packet.size();
        const Bytes with = script.Raw(how / 4);
        if (how % 4 == 0) packet.resize(at);
        if (how % 4 == 1) packet.insert(packet.begin() + static_cast<ptrdiff_t>(at), with.begin(), with.end());
        if (how % 4 >= 2) std::copy_n(with.begin(), Min(with.size(), packet.size() - at), &packet[at]);
    };

    const Transport serverEnd = network.ServerEnd();
    Relay relay = *Relay::Create({.transport = &serverEnd});
    const ProjectConfig config{.settings = {{"rollback", R"({"enabled": true})"}}};
    const RunOptions options{.renderer = "none", .headless = true, .threads = 1, .discardSaves = true};
    std::vector<Engine> games;
    for (uint32_t frame = 0; frame < 150; ++frame) {
        if (frame < 2 || frame == 40) {
            const Engine& game = games.emplace_back(*Engine::Create({.config = &config, .options = options}));
            XG_ASSERT(Rooms(game.Id()).JoinThrough(network.ClientEnd(), {}), xg_error_message());
        }
        network.now += 1.0 / 60;
        XG_ASSERT(relay.Poll(network.now), xg_error_message());
        for (Engine& game : games) {
            InputQueue& queue = *game.Scripts().GetSystem<InputQueue>(ScriptId::Root);
            queue.Push(Event::Pad(0, PadControl::South, static_cast<float>(frame % 5) / 4));
            XG_ASSERT(game.Tick(), xg_error_message()); // a bad packet may end the session, but never the game
        }
    }
    if (!input.empty()) return;
    for (const Engine& game : games)
        XG_ASSERT(Rooms(game.Id()).State() == RoomState::Playing, "with no damage, all must play");
}

} // namespace fuzz
