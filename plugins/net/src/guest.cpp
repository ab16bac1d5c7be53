#include "server.h"

#include <xg/base/log.h>

namespace xg::net {
namespace {

/// How long the goodbye to a dismissed guest is repeated, in case packets are lost.
constexpr float kLeavingSeconds = 0.5f;
/// How long the last input stays held when no more arrives, before it is released.
constexpr float kDrySeconds = 0.25f;
constexpr uint32_t kLoadingTimeouts = 12;

/// A long call counts as several, so that the rate bounds the work too.
double WeightOfCall(size_t bytes) {
    const size_t weight = 1 + bytes / 256;
    return static_cast<double>(weight);
}

} // namespace

Guest::Guest(Server& host, const Peer& peer)
    : connection(*host.link, peer, *this), phaseSince(host.ticks), server(host) {}

void Guest::Enter(Phase next) {
    phase = next;
    phaseSince = server.ticks;
}

void Guest::Receive(Bytes datagram) {
    if (phase >= Phase::Leaving || hasLeft) return;
    if (!datagrams.Take()) {
        ++connection.dropped.tooFrequent;
        return;
    }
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
            if (object->settings.owner != identity.id) {
                ++connection.dropped.forbidden;
                return true;
            }
            if (server.schema.IsValid(item.state, true)) return false;
            ++connection.dropped.invalidValues;
            return true;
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
    if (!Unpack(*DescOf<Hello>(), reader.Rest(), &hello) || hello.name.size() > kMaxNameBytes ||
        std::ranges::any_of(AsBytes(hello.name), isControl)) {
        ++connection.dropped.malformed;
        return Dismiss({Goodbye::Kind::Refused, "the client's greeting or its name makes no sense"});
    }
    if (const String mismatch = server.schema.Mismatch(hello.schema); !mismatch.empty())
        return Dismiss({Goodbye::Kind::Refused, mismatch});
    seat = server.FindSeat(*this, hello);
    if (!seat) return;
    identity = seat->player;
    Enter(Phase::Loading);
    const Welcome welcome{identity.id, seat->conversation, seat->inbox.receipt, seat->outbox.Past()};
    Buffer token = StartMessage(MessageKind::Token), reply = StartMessage(MessageKind::Welcome);
    Pack(*DescOf<Token>(), &seat->token, token);
    Pack(*DescOf<Welcome>(), &welcome, reply);
    Post(token, true);
    Post(server.sceneList, true);
    Post(reply, true);
}

void Guest::OnUnreliableCall(Bytes call) {
    if (!unreliableRate.Take(WeightOfCall(call.size()))) {
        ++connection.dropped.tooFrequent;
        return;
    }
    if (Invocation invocation; server.Decode(call, true, invocation, connection.dropped))
        unreliableCalls.push_back(std::move(invocation));
}

void Guest::OnReceipt(Bytes message) {
    const std::optional<Receipt> receipt = ReadReceipt(message);
    if (!receipt) {
        ++connection.dropped.malformed;
        return;
    }
    server.Confirm(seat->outbox, *receipt, identity.id, [&](const OutgoingCall& call) {
        if (call.subject) feed->Release(*call.subject);
    });
}

void Guest::OnMessage(Bytes message) {
    const auto kind = static_cast<MessageKind>(message[0]);
    if (phase == Phase::Greeting && kind == MessageKind::Hello) {
        OnHello(message.Slice(1));
    } else if (phase == Phase::Loading && kind == MessageKind::Ready) {
        Enter(Phase::Playing);
        seat->hasPlayed = true;
        feed.emplace(server.home, server.schema, server.objects, identity.id);
        LogInfo("player {}{} has joined", identity.id, identity.name.empty() ? "" : Format(" ({})", identity.name));
    } else if (kind == MessageKind::UnreliableCall) {
        // An unreliable call may arrive before the client's Ready, and is then dropped.
        if (phase == Phase::Playing) OnUnreliableCall(message.Slice(1));
    } else if (phase == Phase::Playing && (kind == MessageKind::CallPiece || kind == MessageKind::CallEnd)) {
        if (seat->inbox.Take(message, server.ticks)) return;
        ++connection.dropped.tooFrequent;
        Dismiss({Goodbye::Kind::Refused, "the client sends more calls than the server has room for"});
    } else if (phase == Phase::Playing && kind == MessageKind::Receipt) {
        OnReceipt(message);
    } else {
        ++connection.dropped.malformed;
    }
}

void Guest::OnGoodbye(const Goodbye&) {
    hasLeft = true;
    if (phase != Phase::Playing || !seat->inbox.Next()) Leave();
}

void Guest::Leave() {
    if (seat) LogInfo("player {} has left", identity.id);
    server.Unseat(*this, false);
    Enter(Phase::Gone);
}

void Guest::OnFate(uint32_t packet, bool arrived) {
    if (feed) feed->OnFate(packet, arrived);
}

void Guest::Dismiss(const Goodbye& goodbye) {
    if (phase >= Phase::Leaving) return;
    if (seat) LogInfo("player {} is disconnected: {}", identity.id, goodbye.reason);
    server.Unseat(*this, true);
    farewell = goodbye;
    Enter(Phase::Leaving);
}

void Guest::Post(Bytes message, bool reliable) {
    if (!connection.Post(message, reliable)) Dismiss({Goodbye::Kind::Busy, "the client has fallen too far behind"});
    if (reliable) messagesOwed = connection.MessagesPosted();
}

bool Guest::IsSettled() const {
    if (phase != Phase::Playing) return true;
    return feed->IsSettled() && connection.MessagesConfirmed() >= messagesOwed && seat->outbox.IsEmpty();
}

Entity Guest::EntityOf(uint32_t id) const {
    const Object* object = feed->Has(id) ? server.objects.Find(id) : nullptr;
    return object ? object->entity : Entity();
}

Entity Guest::EntityOf(uint32_t id, NamedEntities& named) const {
    const Entity entity = EntityOf(id);
    if (server.journal.IsOn()) named[id] = entity;
    return entity;
}

Rejection Guest::Run(const Invocation& invocation) {
    Home& home = server.home;
    NamedEntities named;
    const auto entityOf = [&](uint32_t id) { return EntityOf(id, named); };
    const Rpc& rpc = *invocation.rpc;
    const Context context{{home.resources.Get<Pools>().Id(), {}, entityOf}, true};
    Rejection why = Rejection::None;
    server.WithArguments(invocation, context, [&](Entity holder, const void* const* arguments) {
        const bool mayCall =
            rpc.Is(NetFlags::FromAnyone) || home.OwnerOf(rpc.SubjectOf(holder, arguments)) == identity.id;
        if (!rpc.Is(NetFlags::ToServer) || !mayCall) {
            ++connection.dropped.forbidden;
            why = Rejection::Forbidden;
        } else {
            server.journal.NoteCall(invocation, identity.id, named);
            why = server.RunHere(rpc, holder, arguments, identity.id);
        }
    });
    return why;
}

/// Reliable calls past the rate wait their turn. Those of a client that has left are the last, and all run.
void Guest::RunCalls() {
    if (!server.runsCalls) return unreliableCalls.clear();
    while (const CallInbox::Call* next = seat->inbox.Next()) {
        if (!hasLeft && !reliableRate.Take(WeightOfCall(next->bytes.size()))) break;
        Invocation invocation;
        const bool isValid = server.Decode(next->bytes, true, invocation, connection.dropped);
        const Rejection why = isValid ? Run(invocation) : Rejection::Invalid;
        seat->inbox.Finish(why, server.IndexOf(invocation.rpc));
    }
    for (const Invocation& invocation : std::exchange(unreliableCalls, {})) Run(invocation);
}

void Guest::WriteInput(const InputFrame& frame, bool released) {
    if (!server.runsCalls) return; // the last tick has been played, and the state must stay as that left it
    Home& home = server.home;
    NamedEntities named;
    const auto entityOf = [&](uint32_t id) { return EntityOf(id, named); };
    const Context context{{home.resources.Get<Pools>().Id(), {}, entityOf}, true};
    for (const InputFrame::Item& item : frame.items) {
        const Entity entity = EntityOf(item.id);
        if (home.OwnerOf(entity) != identity.id) continue;
        server.schema.ForEachPart(item.state, [&](TypeIndex index, const Layout& layout, View values) {
            const ReplicatedType& type = server.schema.types[index];
            void* component = type.isComponent ? xg_ecs_write(home.world, entity, type.info) : nullptr;
            if (!component) return;
            const View written = released ? layout.defaults.At() : values;
            named.clear();
            layout.Write(written, context, component);
            server.journal.NoteInput(entity, index, written, named);
        });
    }
}

void Guest::ReleaseControls() { WriteInput(input.Current(), true); }

void Guest::Play() {
    datagrams.Tick();
    reliableRate.Tick();
    unreliableRate.Tick();
    if (phase != Phase::Playing) return;
    // Calls that were made during a reconnection name entities that a new feed does not have yet.
    if (!feed->IsNew() || hasLeft) RunCalls();
    if (hasLeft) return Leave();
    input.Advance();
    WriteInput(input.Current(), input.TicksDry() > server.home.Ticks(kDrySeconds));
}

void Guest::PostCalls() {
    if (phase != Phase::Playing) return;
    seat->outbox.Post(connection, [&](const OutgoingCall& call) {
        if (call.subject) feed->Hold(*call.subject);
    });
    if (!seat->inbox.PostReceipt(connection)) Dismiss({Goodbye::Kind::Busy, "the client has fallen too far behind"});
}

void Guest::SendMessages() {
    while (connection.HasMessagesDue() || connection.TicksIdle() >= Connection::kIdleTicks) {
        connection.Begin();
        connection.Finish();
    }
}

void Guest::Flush() {
    PostCalls();
    if (phase == Phase::Playing) SendMessages();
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

    PostCalls();
    if (phase == Phase::Playing) feed->Send(connection, input.Current().number);
    if (phase == Phase::Leaving) connection.SayGoodbye(farewell);
    if (phase == Phase::Loading) SendMessages();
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
