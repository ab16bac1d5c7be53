#include "server.h"

#include <xg/base/log.h>

namespace xg::net {
namespace {

/// For which a dismissed guest keeps being told so, in case packets are lost.
constexpr float kLeavingSeconds = 0.5f;
/// Of holding the last input, before it counts as let go.
constexpr float kDrySeconds = 0.25f;
constexpr uint32_t kLoadingTimeouts = 12;

} // namespace

Guest::Guest(Server& host, const Peer& peer)
    : connection(*host.link, peer, *this), phaseSince(host.ticks), server(host) {}

void Guest::Enter(Phase next) {
    phase = next;
    phaseSince = server.ticks;
}

void Guest::Receive(Bytes datagram) {
    if (phase >= Phase::Leaving) return;
    if (!datagrams.Take()) return void(++connection.dropped.tooFrequent);
    connection.Receive(datagram);
}

bool Guest::OnBody(Bytes body) {
    if (phase != Phase::Playing || body.size() > kMaxInputBytes) return false;
    Decoder decoder(body);
    std::vector<InputFrame> frames;
    if (!CodeFrames(decoder, server.schema, frames) || !decoder.IsComplete()) return false;
    for (InputFrame& frame : frames) {
        if (frame.number <= input.Newest()) continue;
        std::erase_if(frame.items, [&](const InputFrame::Item& item) {
            const Object* object = server.objects.Find(item.id);
            if (!object) return true;
            if (object->settings.owner != player) return ++connection.dropped.forbidden, true;
            return !server.schema.IsValid(item.state, true) && ++connection.dropped.invalidValues;
        });
        input.Add(std::move(frame));
    }
    return true;
}

void Guest::OnHello(Bytes message) {
    ByteReader reader{message};
    if (const uint64_t version = reader.Number(); version != kProtocolVersion)
        return Dismiss({Goodbye::Kind::Refused,
                        Format("the server speaks protocol {}, and the client {}", kProtocolVersion, version)});
    Hello hello;
    const auto isControl = [](uint8_t byte) { return byte < ' ' || byte == 0x7f; };
    if (!Unpack(*DescOf<Hello>(), reader.rest, &hello) || hello.name.size() > kMaxNameBytes ||
        std::ranges::any_of(AsBytes(hello.name), isControl)) {
        ++connection.dropped.malformed;
        return Dismiss({Goodbye::Kind::Refused, "the client's greeting or its name makes no sense"});
    }
    if (const String mismatch = server.schema.Mismatch(hello.schema); !mismatch.empty())
        return Dismiss({Goodbye::Kind::Refused, mismatch});
    const NetPlayer* seated = server.FindSeat(*this, hello);
    if (!seated) return;
    identity = *seated;
    const Welcome welcome{player = identity.id};
    Enter(Phase::Loading);
    Buffer reply{static_cast<uint8_t>(MessageKind::Welcome)};
    Pack(*DescOf<Welcome>(), &welcome, reply);
    Post(server.sceneList, true);
    Post(reply, true);
}

void Guest::OnMessage(Bytes message) {
    const auto kind = static_cast<MessageKind>(message[0]);
    if (phase == Phase::Greeting && kind == MessageKind::Hello) {
        OnHello(message.Slice(1));
    } else if (phase == Phase::Loading && kind == MessageKind::Ready) {
        Enter(Phase::Playing);
        feed.emplace(server.home, server.schema, server.objects, player);
        LogInfo("player {}{} has joined", player, identity.name.empty() ? "" : Format(" ({})", identity.name));
    } else if (phase == Phase::Playing && kind == MessageKind::Rpc) {
        // A long call counts as several, so that the rate bounds the memory too.
        const size_t cost = 1 + message.size() / 256;
        if (!calls.Take(static_cast<double>(cost))) return void(++connection.dropped.tooFrequent);
        if (Invocation call; server.Decode(message, true, call, connection.dropped))
            invocations.push_back(std::move(call));
    } else if (phase == Phase::Playing || kind != MessageKind::Rpc) { // an unreliable call may overtake Ready
        ++connection.dropped.malformed;
    }
}

void Guest::OnGoodbye(const Goodbye&) {
    if (player != kHostPlayer) LogInfo("player {} has left", player);
    server.Unseat(*this, false);
    Enter(Phase::Gone);
}

void Guest::OnFate(uint32_t packet, bool arrived) {
    if (feed) feed->OnFate(packet, arrived);
}

void Guest::Dismiss(const Goodbye& goodbye) {
    if (phase >= Phase::Leaving) return;
    if (player != kHostPlayer) LogInfo("player {} is disconnected: {}", player, goodbye.reason);
    server.Unseat(*this, true);
    farewell = goodbye;
    Enter(Phase::Leaving);
}

void Guest::Post(Bytes message, bool reliable) {
    if (!connection.Post(message, reliable)) Dismiss({Goodbye::Kind::Busy, "the client has fallen too far behind"});
}

Entity Guest::EntityOf(uint32_t id) const {
    const Object* object = feed->Has(id) ? server.objects.Find(id) : nullptr;
    return object ? object->entity : Entity();
}

void Guest::Run(const Invocation& invocation) {
    const auto entityOf = [&](uint32_t id) { return EntityOf(id); };
    const Rpc& rpc = *invocation.rpc;
    const Context context{{server.home.resources.Get<Pools>().Id(), {}, entityOf}, true};
    server.WithArguments(invocation, context, [&](Entity holder, const void* const* arguments) {
        const bool mayCall =
            rpc.Is(NetFlags::FromAnyone) || server.home.OwnerOf(rpc.SubjectOf(holder, arguments)) == player;
        if (!rpc.Is(NetFlags::ToServer) || !mayCall) return void(++connection.dropped.forbidden);
        if (const Result<> ran = server.home.Run(rpc, holder, arguments, player); !ran)
            LogError("{}, called by player {}: {}", rpc.name, player, ran.Message());
    });
}

void Guest::WriteInput(const InputFrame& frame, bool released) {
    Home& home = server.home;
    const auto entityOf = [&](uint32_t id) { return EntityOf(id); };
    const Context context{{home.resources.Get<Pools>().Id(), {}, entityOf}, true};
    for (const InputFrame::Item& item : frame.items) {
        const Entity entity = entityOf(item.id);
        if (home.OwnerOf(entity) != player) continue;
        server.schema.ForEachPart(item.state, [&](TypeIndex index, const Layout& layout, View values) {
            const ReplicatedType& type = server.schema.types[index];
            if (void* component = type.isComponent ? xg_ecs_write(home.world, entity, type.info) : nullptr)
                layout.Write(released ? layout.defaults.At() : values, context, component);
        });
    }
}

void Guest::ReleaseControls() { WriteInput(input.Current(), true); }

void Guest::Play() {
    datagrams.Tick();
    calls.Tick();
    for (const Invocation& invocation : std::exchange(invocations, {}))
        if (phase == Phase::Playing) Run(invocation);
    if (phase != Phase::Playing) return;
    input.Advance();
    WriteInput(input.Current(), input.TicksDry() > server.home.Ticks(kDrySeconds));
}

void Guest::Send() {
    const Home& home = server.home;
    const uint32_t waited = server.ticks - phaseSince, timeout = home.Ticks(home.config.timeoutSeconds);
    // A client that is loading a scene sends nothing meanwhile.
    const bool isLate = phase == Phase::Greeting  ? waited > timeout
                        : phase == Phase::Loading ? waited > timeout * kLoadingTimeouts
                                                  : connection.TicksSilent() > timeout;
    if (isLate) Dismiss({Goodbye::Kind::Busy, "the connection timed out"});
    if (phase == Phase::Leaving && server.ticks - phaseSince > home.Ticks(kLeavingSeconds)) Enter(Phase::Gone);

    if (phase == Phase::Playing) feed->Send(connection, input.Current().number);
    if (phase == Phase::Leaving) connection.SayGoodbye(farewell);
    while (phase == Phase::Loading && (connection.HasMessagesDue() || connection.TicksIdle() >= Connection::kIdleTicks))
        connection.Begin(), connection.Finish();
    connection.Tick();
}

LinkStatistics Guest::Describe() const {
    LinkStatistics statistics{.player = identity.id, .name = identity.name, .connected = phase <= Phase::Playing};
    connection.Describe(statistics, server.home.tickRate);
    if (!feed) return statistics;
    statistics.entities = static_cast<uint32_t>(feed->Count());
    statistics.withheld = feed->withheld;
    server.DescribeTraffic(feed->bitsByType, statistics);
    return statistics;
}

} // namespace xg::net
