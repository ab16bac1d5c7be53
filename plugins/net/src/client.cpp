#include "hindsight.h"
#include "prediction.h"
#include "server_clock.h"
#include "session.h"

#include <xg/base/log.h>
#include <xg/scene/scenes.h>

namespace xg::net {
namespace {

constexpr float kRetrySeconds = 0.5f;
/// How long an unreliable call waits for the entity that it is about, whose own packet may have been lost.
constexpr float kSubjectSeconds = 2;
constexpr size_t kMaxUnreliableWaiting = 4096;
/// The server takes only so many packets a tick, and a larger burst.
constexpr int kPacketsInTick = 3, kLastPackets = 128;
constexpr int kClientGoodbyes = 8;

class Client final : public Session, private Connection::Listener {
public:
    Client(Home& game, Schema types, OwnedLink carrier, StringView server, TokenStore& store)
        : Session(game, std::move(types), std::move(carrier)), address(server.empty() ? "the server" : server),
          tokens(store) {
        home.status.players.Clear();
        StartJoining();
    }

    void Receive() override {
        if (IsOver()) return;
        ++ticks;
        clock.Tick();
        dropped.insecure += link->Poll(ticks / double{home.tickRate}, [&](const Peer&, Bytes datagram) {
            if (connection && !goodbye) connection->Receive(datagram);
        });
        if (home.status.state == NetState::Joined) Show();
        if (goodbye) Part(*std::exchange(goodbye, {}));
        WatchTheTime();
    }

    void NoteMoves(float seconds) override { prediction.NoteMoves(seconds); }

    void Send() override {
        if (IsOver() || !connection) return;
        const bool isJoined = home.status.state == NetState::Joined;
        if (isJoined) {
            replicas.Enforce();
            prediction.EndTick();
            PostCalls();
        }
        for (int count = 0; count == 0 || (count < kPacketsInTick && connection->HasMessagesDue()); ++count) {
            Buffer& packet = connection->Begin();
            if (count == 0 && isJoined) prediction.WriteInput(packet);
            connection->Finish();
        }
        connection->Tick();
    }

    void Stop() override {
        if (home.status.state == NetState::Joined) {
            PostCalls();
            for (int count = 0; count < kLastPackets && connection->HasMessagesDue(); ++count) {
                connection->Begin();
                connection->Finish();
            }
        }
        SayGoodbye();
        tokens.NoteLeaving();
        Abandon(outbox, kHostPlayer, "this client has left");
        replicas.Clear();
    }

    bool IsSettled() const override { return outbox.IsEmpty(); }

    /// When updates are late, the picture stands still at the newest.
    int32_t ViewStamp() const override { return StampOf(Min<double>(replicas.ShownTick(), clock.Newest())); }

    bool Simulates(Entity entity) const override {
        const Replica* replica = replicas.Find(entity);
        return replica && replica->isPredicted && !IsOver();
    }

    void Describe(NetStatistics& statistics) const override {
        statistics.corrections = prediction.corrections;
        statistics.dropped = dropped;
        statistics.undelivered = undelivered;
        if (!connection) return;
        const bool joined = home.status.state == NetState::Joined;
        LinkStatistics& server = statistics.links.Push({home.status.player, home.options.name, joined});
        connection->Describe(server, home.tickRate);
        for (const auto& [id, replica] : replicas.all) server.entities += replica.IsPresent();
        DescribeTraffic(replicas.bitsByType, server);
        Add(statistics.dropped, server.dropped);
    }

    uint64_t Hash() const override {
        uint64_t hash = 0;
        for (const auto& [id, replica] : replicas.all)
            if (replica.IsPresent())
                hash +=
                    HashOf(id, replica.entity, replica.module, replica.Newest()->types.back(), replicas.GetContext());
        return hash;
    }

private:
    struct WaitingCall {
        Invocation invocation;
        uint32_t arrivedAt = 0;
    };

    bool IsOver() const { return home.status.state >= NetState::Ended; }

    void End(NetState state, StringView problem) {
        home.status.state = state;
        home.status.problem = problem;
        home.status.pace = 1;
        if (IsOver()) Abandon(outbox, kHostPlayer, problem);
    }

    void SayGoodbye() {
        for (int copy = 0; connection && !IsOver() && copy < kClientGoodbyes; ++copy) connection->SayGoodbye({});
    }

    void StartJoining() {
        End(NetState::Joining, {});
        joiningSince = ticks;
        lastRefusal = {};
    }

    void Hang() {
        if (connection) Add(dropped, connection->dropped);
        connection.reset();
        outbox.Rewind();
        inbox.DropWaiting();
        link->Close({});
        retryAt = ticks + home.Ticks(kRetrySeconds);
    }

    void Greet() {
        const Hello hello{home.options.name, tokens.Recall(address), conversation, inbox.receipt, schema.entries};
        Buffer message = StartMessage(MessageKind::Hello);
        PutNumber(message, kProtocolVersion);
        Pack(*DescOf<Hello>(), &hello, message);
        if (message.size() > kMaxMessageBytes)
            return End(NetState::Failed, "the names of the replicated types and RPCs take over 32 KiB");
        connection.emplace(*link, Peer(), static_cast<Listener&>(*this)).Post(message, true);
    }

    void WatchTheTime() {
        const uint32_t timeout = home.Ticks(home.config.timeoutSeconds);
        if (home.status.state == NetState::Joined && connection->TicksSilent() > timeout)
            Part({Goodbye::Kind::Busy, "the connection timed out"});
        if (home.status.state != NetState::Joining) return;
        // A client that has joined before keeps trying for as long as the server holds its seat.
        const uint32_t patience = conversation != 0 ? Max(timeout, home.Ticks(home.config.rejoinSeconds)) : timeout;
        if (ticks - joiningSince > patience) {
            StringView why = lastRefusal.empty() ? link->Diagnosis() : lastRefusal.View();
            return End(NetState::Failed, Format("cannot join {}: {}", address, why.empty() ? "no answer" : why));
        }
        if (connection && connection->TicksSilent() > timeout) Hang();
        if (!connection && ticks >= retryAt && link->IsReady()) Greet();
    }

    void Part(const Goodbye& reason) {
        const bool wasJoined = home.status.state == NetState::Joined;
        if (reason.kind == Goodbye::Kind::Left && wasJoined) {
            replicas.Settle();
            End(NetState::Ended, reason.reason);
        } else if (reason.kind != Goodbye::Kind::Busy) {
            SayGoodbye(); // if this client is the one refusing, the server would otherwise hold its seat
            End(NetState::Failed, Format("cannot {} {}: {}", wasJoined ? "stay on" : "join", address, reason.reason));
        } else {
            if (wasJoined) {
                LogInfo("joining {} again: {}", address, reason.reason);
                StartJoining();
            } else {
                lastRefusal = reason.reason;
            }
            Hang();
        }
    }

    void Show() {
        home.status.tick = clock.Newest();
        home.status.pace = clock.Pace();
        replicas.Apply(clock.Show(home.config.interpolationSeconds * home.tickRate));
        if (isComplete && !std::exchange(straysAreGone, true)) replicas.DestroyStrays();
        if (std::exchange(hasNews, false)) prediction.Reconcile(played.input);
        // Before the removals, so that a last call still finds its subject.
        if (runsCalls) {
            RunReliableCalls();
            RunUnreliableCalls();
        }
        replicas.Despawn();
    }

    /// The server sends the subject of a reliable call with it, and keeps it here until the call has run.
    bool AwaitsSubject(const Invocation& call, uint32_t ticksWaited) {
        if (call.subject == 0 || ticksWaited >= home.Ticks(home.config.timeoutSeconds)) return false;
        const Replica* subject = replicas.Find(call.subject);
        if (!subject || subject->history.empty() || subject->history.back().tick < call.tick) return true;
        return !subject->entity && !subject->lacksScene;
    }

    Rejection Run(const Invocation& call) {
        Rejection why = Rejection::None;
        WithArguments(call, replicas.GetContext(), [&](Entity holder, const void* const* arguments) {
            if (call.rpc->Is(NetFlags::ToServer)) {
                ++dropped.forbidden;
                why = Rejection::Forbidden;
            } else {
                why = RunHere(*call.rpc, holder, arguments, kHostPlayer);
            }
        });
        return why;
    }

    void RunReliableCalls() {
        const bool hasServerStopped = goodbye && goodbye->kind == Goodbye::Kind::Left;
        while (const CallInbox::Call* next = inbox.Next()) {
            Invocation call;
            const bool isValid = Decode(next->bytes, false, call, dropped);
            if (isValid && !hasServerStopped && AwaitsSubject(call, ticks - next->arrivedAt)) return;
            const Rejection why = isValid ? Run(call) : Rejection::Invalid;
            inbox.Finish(why, IndexOf(call.rpc));
        }
    }

    void RunUnreliableCalls() {
        for (; !unreliableCalls.empty(); unreliableCalls.pop_front()) {
            const auto& [call, arrivedAt] = unreliableCalls.front();
            const Replica* subject = replicas.Find(call.subject);
            const bool isAwaited = call.subject != 0 && (!subject || (subject->IsPresent() && !subject->entity));
            if (isAwaited && ticks - arrivedAt < home.Ticks(kSubjectSeconds)) return;
            Run(call);
        }
    }

    void PostCalls() {
        outbox.Post(*connection);
        if (!inbox.PostReceipt(*connection)) goodbye = {Goodbye::Kind::Busy, "the server has fallen too far behind"};
    }

    /// A reliable call that is made while joining is sent once the client has joined.
    Result<> Dispatch(const Rpc& rpc, Entity holder, const void* const* arguments) override {
        if (!rpc.Is(NetFlags::ToServer)) return Fail(Code::InvalidState, "only the server can call {}", rpc.name);
        if (IsOver()) return Refuse(Fail(Code::Io, "{} is not sent: {}", rpc.name, home.status.problem));
        XG_TRY_ASSIGN(Buffer call, Encode(rpc, holder, arguments, replicas.GetContext()));
        if (rpc.Is(NetFlags::Unreliable)) {
            if (home.status.state == NetState::Joined) connection->Post(UnreliableMessage(call), false);
            return {};
        }
        if (outbox.Backlog() + CostOfCall(call.size()) > kMaxBacklogBytes)
            return Refuse(Fail(Code::LimitExceeded, "{} is not sent: too many calls are waiting", rpc.name));
        outbox.Push(std::make_shared<OutgoingCall>(OutgoingCall{std::move(call)}));
        return {};
    }

    Result<> MatchScenes(const Array<String>& paths) {
        if (!home.scenes) return {};
        const Array<LoadedScene> loaded = home.resources.Get<LoadedScenes>().scenes;
        for (const LoadedScene& scene : loaded)
            if (std::ranges::count(serverScenes, scene.path) > std::ranges::count(paths, scene.path))
                XG_TRY(home.scenes->Unload(scene.id));
        for (const String& path : paths) {
            if (std::ranges::count(loaded, path, &LoadedScene::path) > 0) continue;
            if (!IsInsideProject(path)) return Fail(Code::InvalidData, "its scene {} is outside the project", path);
            XG_TRY(home.scenes->Load(path));
        }
        serverScenes = paths;
        return {};
    }

    void ResumeCalls(const Welcome& welcome) {
        if (welcome.conversation == conversation) {
            Confirm(outbox, welcome.receipt, kHostPlayer);
            if (welcome.pastCalls > inbox.receipt.finished)
                LogError("this client fell too far behind, and missed {} of the server's reliable calls",
                         welcome.pastCalls - inbox.receipt.finished);
        } else if (conversation != 0) {
            Abandon(outbox, kHostPlayer, "this player's place was not kept");
            outbox = {};
            inbox = {};
        }
        conversation = welcome.conversation;
        inbox.receipt.finished = welcome.pastCalls;
    }

    void OnWelcome(const Welcome& welcome) {
        ResumeCalls(welcome);
        replicas.Clear();
        prediction.Clear();
        unreliableCalls.clear();
        clock = {};
        played = {};
        isComplete = straysAreGone = hasNews = false;
        home.status.state = NetState::Joined;
        home.status.player = welcome.player;
        connection->Post(StartMessage(MessageKind::Ready), true);
        LogInfo("joined {} as player {}", address, welcome.player);
    }

    void OnMessage(Bytes message) override {
        const auto kind = static_cast<MessageKind>(message[0]);
        const bool isJoined = home.status.state == NetState::Joined;
        if (goodbye) return;
        if (SceneList list; kind == MessageKind::SceneList && Unpack(*DescOf<SceneList>(), message.Slice(1), &list)) {
            if (const Result<> matched = MatchScenes(list.paths); !matched)
                goodbye = {Goodbye::Kind::Refused, matched.Message()};
        } else if (Welcome welcome; kind == MessageKind::Welcome && !isJoined &&
                                    Unpack(*DescOf<Welcome>(), message.Slice(1), &welcome)) {
            OnWelcome(welcome);
        } else if (Token token;
                   kind == MessageKind::Token && !isJoined && Unpack(*DescOf<Token>(), message.Slice(1), &token)) {
            tokens.Keep(address, token);
        } else if (kind == MessageKind::UnreliableCall && isJoined) {
            if (unreliableCalls.size() == kMaxUnreliableWaiting) {
                ++dropped.tooFrequent;
                return;
            }
            if (Invocation call; Decode(message.Slice(1), false, call, dropped))
                unreliableCalls.push_back({std::move(call), ticks});
        } else if ((kind == MessageKind::CallPiece || kind == MessageKind::CallEnd) && isJoined) {
            if (!inbox.Take(message, ticks))
                goodbye = {Goodbye::Kind::Refused, "it sends more calls than a client has room for"};
        } else if (const auto receipt =
                       kind == MessageKind::Receipt && isJoined ? ReadReceipt(message) : std::nullopt) {
            Confirm(outbox, *receipt, kHostPlayer);
        } else {
            ++connection->dropped.malformed;
        }
    }

    bool OnBody(Bytes body) override {
        ByteReader reader{body};
        const UpdateHeader header = UpdateHeader::Read(reader);
        if (home.status.state != NetState::Joined || !reader.Ok() || !replicas.Take(header.tick, reader.Rest()))
            return false;
        clock.Hear(header.tick);
        isComplete |= header.isComplete;
        // Until the server has played some input, every packet says zero.
        if (header.tick >= played.tick && header.input >= played.input) {
            played = header;
            hasNews = true;
        }
        return true;
    }

    void OnGoodbye(const Goodbye& said) override { goodbye = said; }
    void OnFate(uint32_t, bool) override {}

    String address;
    TokenStore& tokens;
    std::optional<Connection> connection;
    std::optional<Goodbye> goodbye;
    uint32_t joiningSince = 0, retryAt = 0;
    String lastRefusal;
    Array<String> serverScenes;
    NetDrops dropped;

    ServerClock clock;
    Replicas replicas{home, schema};
    Prediction prediction{home, schema, replicas};
    uint64_t conversation = 0; ///< zero until the first Welcome
    CallOutbox outbox;
    CallInbox inbox;
    std::deque<WaitingCall> unreliableCalls;
    UpdateHeader played;
    bool hasNews = false, isComplete = false, straysAreGone = false;
};

} // namespace

std::unique_ptr<Session> MakeClient(Home& home, Schema schema, OwnedLink link, StringView address, TokenStore& tokens) {
    return std::make_unique<Client>(home, std::move(schema), std::move(link), address, tokens);
}

} // namespace xg::net
