#include "prediction.h"
#include "server_clock.h"
#include "session.h"

#include <xg/base/log.h>
#include <xg/scene/scenes.h>

namespace xg::net {
namespace {

constexpr float kRetrySeconds = 0.5f;
/// For which a call waits for its subject, whose own packet may have been lost.
constexpr float kSubjectSeconds = 2;
constexpr size_t kMaxWaitingCalls = 65536;
constexpr int kGoodbyes = 8;

class Client final : public Session, private Connection::Listener {
public:
    Client(Home& game, Schema types, OwnedLink carrier, StringView server)
        : Session(game, std::move(types), std::move(carrier)), address(server.empty() ? "the server" : server) {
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
        if (isJoined) replicas.Enforce(), prediction.EndTick();
        // The server takes only so many packets a tick.
        for (int count = 0; count == 0 || (count < 3 && connection->HasMessagesDue()); ++count) {
            Buffer& packet = connection->Begin();
            if (count == 0 && isJoined) prediction.WriteInput(packet);
            connection->Finish();
        }
        connection->Tick();
    }

    void Stop() override {
        SayGoodbye();
        replicas.Clear();
    }

    bool Simulates(Entity entity) const override {
        const Replica* replica = replicas.Find(entity);
        return replica && replica->isPredicted && !IsOver();
    }

    void Describe(NetStatistics& statistics) const override {
        statistics.corrections = prediction.corrections;
        statistics.dropped = dropped;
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
    }

    void SayGoodbye() {
        for (int copy = 0; connection && !IsOver() && copy < kGoodbyes; ++copy) connection->SayGoodbye({});
    }

    void StartJoining() {
        End(NetState::Joining, {});
        joiningSince = ticks;
        lastRefusal = {};
    }

    void Hang() {
        if (connection) Add(dropped, connection->dropped);
        connection.reset();
        link->Close({});
        retryAt = ticks + home.Ticks(kRetrySeconds);
    }

    void Greet() {
        const Hello hello{home.options.name, token, schema.entries};
        Buffer message{static_cast<uint8_t>(MessageKind::Hello)};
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
        if (ticks - joiningSince > timeout) {
            StringView why = lastRefusal.empty() ? link->Diagnosis() : lastRefusal.View();
            return End(NetState::Failed, Format("cannot join {}: {}", address, why.empty() ? "no answer" : why));
        }
        if (!connection && ticks >= retryAt && link->IsReady()) Greet();
    }

    void Part(const Goodbye& reason) {
        const bool wasJoined = home.status.state == NetState::Joined;
        if (reason.kind == Goodbye::Kind::Left && wasJoined) {
            replicas.Settle();
            End(NetState::Ended, reason.reason);
        } else if (reason.kind != Goodbye::Kind::Busy) {
            SayGoodbye(); // the refusal may be this side's, and a seat would be kept
            End(NetState::Failed, Format("cannot {} {}: {}", wasJoined ? "stay on" : "join", address, reason.reason));
        } else {
            if (wasJoined) LogInfo("joining {} again: {}", address, reason.reason), StartJoining();
            if (!wasJoined) lastRefusal = reason.reason;
            Hang();
        }
    }

    void Show() {
        home.status.tick = clock.Newest();
        home.status.pace = clock.Pace();
        replicas.Apply(clock.Show(home.config.interpolationSeconds * home.tickRate));
        if (isComplete && !std::exchange(straysAreGone, true)) replicas.DestroyStrays();
        if (std::exchange(hasNews, false)) prediction.Reconcile(played.input);
        RunCalls(); // before the removals, so that a last call still finds its subject
        replicas.Despawn();
    }

    void RunCalls() {
        for (; !calls.empty(); calls.pop_front()) {
            const Invocation& call = calls.front().invocation;
            const Replica* subject = replicas.Find(call.subject);
            const bool isAwaited = call.subject != 0 && (!subject || (subject->IsPresent() && !subject->entity));
            if (isAwaited && ticks - calls.front().arrivedAt < home.Ticks(kSubjectSeconds)) return;
            WithArguments(call, replicas.GetContext(), [&](Entity holder, const void* const* arguments) {
                if (const Result<> ran = home.Run(*call.rpc, holder, arguments, kHostPlayer); !ran)
                    LogError("{}: {}", call.rpc->name, ran.Message());
            });
        }
    }

    Result<> Dispatch(const Rpc& rpc, Entity holder, const void* const* arguments) override {
        if (!rpc.Is(NetFlags::ToServer)) return Fail(Code::InvalidState, "only the server can call {}", rpc.name);
        if (home.status.state != NetState::Joined)
            return Fail(Code::InvalidState, "{} cannot be called before the client has joined", rpc.name);
        XG_TRY_ASSIGN(const Buffer message, Encode(rpc, holder, arguments, replicas.GetContext()));
        if (connection->Post(message, !rpc.Is(NetFlags::Unreliable))) return {};
        return Fail(Code::LimitExceeded, "{} is not sent: too many calls are waiting", rpc.name);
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

    void OnWelcome(const Welcome& welcome) {
        replicas.Clear();
        prediction.Clear();
        calls.clear();
        clock = {};
        played = {};
        isComplete = straysAreGone = hasNews = false;
        home.status.state = NetState::Joined;
        home.status.player = welcome.player;
        connection->Post({static_cast<uint8_t>(MessageKind::Ready)}, true);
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
        } else if (Invocation call; kind == MessageKind::Rpc && isJoined) {
            if (!Decode(message, false, call, connection->dropped)) return;
            if (call.rpc->Is(NetFlags::ToServer)) return void(++connection->dropped.forbidden);
            if (calls.size() == kMaxWaitingCalls) return void(++connection->dropped.tooFrequent);
            calls.push_back({std::move(call), ticks});
        } else {
            ++connection->dropped.malformed;
        }
    }

    bool OnBody(Bytes body) override {
        ByteReader reader{body};
        const UpdateHeader header = UpdateHeader::Read(reader);
        if (home.status.state != NetState::Joined || reader.failed || !replicas.Take(header.tick, reader.rest))
            return false;
        clock.Hear(header.tick);
        isComplete |= header.isComplete;
        // Until the server has played some input, every packet says zero.
        if (header.tick >= played.tick && header.input >= played.input) played = header, hasNews = true;
        return true;
    }

    void OnGoodbye(const Goodbye& said) override { goodbye = said; }
    void OnFate(uint32_t, bool) override {}

    String address;
    uint64_t token = SecureRandom();
    std::optional<Connection> connection;
    std::optional<Goodbye> goodbye;
    uint32_t joiningSince = 0, retryAt = 0;
    String lastRefusal;
    Array<String> serverScenes;
    NetDrops dropped;

    ServerClock clock;
    Replicas replicas{home, schema};
    Prediction prediction{home, schema, replicas};
    std::deque<WaitingCall> calls;
    UpdateHeader played;
    bool hasNews = false, isComplete = false, straysAreGone = false;
};

} // namespace

std::unique_ptr<Session> MakeClient(Home& home, Schema schema, OwnedLink link, StringView address) {
    return std::make_unique<Client>(home, std::move(schema), std::move(link), address);
}

} // namespace xg::net
