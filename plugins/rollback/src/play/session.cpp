// Entering and leaving a room, and keeping the connection.
#include "session.h"

#include "cargo.h"

#include <xg/base/log.h>
#include <xg/reflect/json.h>
#include <xg/runtime/local.h>
#include <xg/runtime/timeline.h>
#include <xg/runtime/together.h>

namespace xg::rollback {
namespace {

constexpr double kSecondsToBeAnswered = 10, kSecondsUntilResuming = 4, kSecondsUntilLost = 30;
/// For which a machine that has reached its last tick waits for the others to be compared with it.
constexpr double kSecondsToSettle = 8;

Result<> CheckRoomOptions(const RoomOptions& options, uint32_t capacity) {
    if (options.room.empty()) return Fail(Code::InvalidArgument, "a room needs a name");
    if (!IsPlainName(options.room) || !IsPlainName(options.name) || !IsPlainName(options.password))
        return Fail(Code::InvalidArgument,
                    "a room's name, a player's name and a password are each at most {} bytes of UTF-8, with no control "
                    "characters",
                    kMaxTextBytes);
    if (options.players == 0 || Max(options.players, options.localPlayers) > capacity)
        return Fail(Code::InvalidArgument, "a room of this game has 1 to {} players", capacity);
    return {};
}

} // namespace

Session::Session(PluginSetup& setup, const RollbackConfig& settings)
    : config(settings), launched(setup.Options()),
      seatFolder(launched.discardSaves ? String() : JoinPath(setup.DataFolder(), "seats")), ticker(setup, settings) {}

Result<> Session::Connect(StringView address, std::unique_ptr<Carrier> carrier, const RoomOptions* wanted) {
    if (!launched.replay.empty()) return Fail(Code::InvalidState, "a replay cannot join a room");
    if (uplink && options) return Fail(Code::InvalidState, "this game is in a room already; leave that first");
    if (wanted) XG_TRY(CheckRoomOptions(*wanted, config.maxPlayers));
    if (ticker.frames.FrameBytes() > kMaxFrameBytes)
        return Fail(Code::LimitExceeded, "a game with more than 324 actions cannot be played online");
    if (!carrier) {
        XG_TRY_ASSIGN(carrier, Carrier::Connect(launched.net, address));
    }
    if (sources.empty()) {
        XG_TRY_ASSIGN(sources, ReadSourceHashes(ticker.engine));
    }

    if (uplink) uplink->Leave();
    uplink.emplace(std::move(carrier), ticker.engine.Config().tickRate);
    relayName = address;
    status = {.state = wanted ? RoomState::Joining : RoomState::Browsing};
    options = wanted ? std::optional(*wanted) : std::nullopt;
    if (wanted) key.emplace(seatFolder, Format("{}\n{}\n{}", address, wanted->room, wanted->name));
    failure = {};
    nextBrowse = now;
    differingSources.Clear();
    hasAsked = false;
    hasPlayed = false;
    wantsToLeave = false;
    return {};
}

Result<> Session::Host(StringView listen, uint32_t port, const RoomOptions& wanted) {
    if (uplink && options) return Fail(Code::InvalidState, "this game is in a room already; leave that first");
    XG_TRY_ASSIGN(Relay opened,
                  Relay::Create({.maxRooms = 1, .listen = listen, .port = port, .secret = launched.net.secret}));
    const uint32_t bound = opened.Counters().port;
    const StringView host = listen.empty() || listen == "0.0.0.0" ? "127.0.0.1" : listen == "::" ? "::1" : listen;
    XG_TRY(Connect(Format("[{}]:{}", host, bound), nullptr, &wanted));
    relay.emplace(std::move(opened));
    status.port = bound;
    return {};
}

Result<> Session::Send(const Writer& message) {
    if (status.state != RoomState::Waiting && status.state != RoomState::Playing)
        return Fail(Code::InvalidState, "this game is in no room");
    uplink->stream.Send(message);
    return {};
}

Result<> Session::SendJoin() {
    const ProjectConfig& project = ticker.engine.Config();
    JoinRequest request{.room = options->room,
                        .password = options->password,
                        .name = options->name,
                        .token = key->token,
                        .game = HashName(project.name),
                        .sources = HashName(sources),
                        .tickRate = project.tickRate,
                        .frameBytes = static_cast<uint32_t>(ticker.frames.FrameBytes()),
                        .seats = options->localPlayers,
                        .playersToStart = options->players,
                        .capacity = config.maxPlayers,
                        .isReady = options->ready,
                        .isHeadless = launched.headless,
                        .hasBot = launched.autoplay,
                        .returns = hasPlayed};
    if (isTiedToRun && !hasPlayed) {
        XG_TRY_ASSIGN(request.stateHash, ticker.engine.StateHash());
    }
    Writer message(ToRelay::Join);
    request.Write(message);
    uplink->stream.Send(message);
    hasAsked = true;
    return {};
}

Result<> Session::KeepConnected() {
    const double silence = uplink->SecondsOfSilence();
    if (status.members.empty() && silence > kSecondsToBeAnswered)
        return Fail(Code::Io, "no relay answers at {}, or it wants another join secret", relayName);
    if (silence > kSecondsUntilLost) return Fail(Code::Io, "the connection to the relay at {} is lost", relayName);
    if (uplink->IsForgotten()) {
        LogInfo("the relay has given this machine up, so it joins again");
        uplink->Restart();
        match.reset();
        requests.clear();
        hasAsked = false;
        hasState = false;
    }
    if (silence < kSecondsUntilResuming) {
        nextResume = kSecondsUntilResuming;
    } else if (silence >= nextResume && !status.members.empty()) {
        nextResume = silence + kSecondsUntilResuming;
        uplink->Resume(key->token);
    }

    if (options) return hasAsked ? Result<>() : SendJoin();
    if (now < nextBrowse || uplink->stream.Backlog() > 0) return {};
    nextBrowse = now + 1;
    uplink->stream.Send(Writer(ToRelay::Browse).Fixed(HashName(ticker.engine.Config().name)).Fixed(HashName(sources)));
    return {};
}

Result<> Session::Play(uint32_t due, double seconds) {
    uplink->Receive(seconds);
    XG_TRY(TakeMessages());
    XG_TRY(KeepConnected());
    if (match && hasState) XG_TRY(match->Advance(due));
    XG_TRY(AnswerRequests());
    uplink->Flush();
    status.statistics.bytesSent = uplink->bytesSent;
    return {};
}

Result<> Session::Advance(uint32_t due, double seconds) {
    if (!uplink) return {};
    now += seconds;
    if (wantsToLeave) return Close({});
    if (relay) XG_TRY(relay->Poll(now));
    if (const Result<> played = Play(due, seconds); !played) return Close(played.GetError());
    return match && hasState && match->IsAtEnd() ? Finish(seconds) : Result<>();
}

Result<> Session::Finish(double seconds) {
    if (secondsAtEnd == 0) uplink->stream.Send(Writer(ToRelay::Finish).Number(ticker.confirmed));
    secondsAtEnd += Clamp(seconds, 1e-6, 0.25);
    if (!isSettled && secondsAtEnd < kSecondsToSettle) return {};
    return LeaveForGood();
}

Result<> Session::LeaveForGood() {
    if (!uplink) return {};
    hasEnded = true;
    return Close({});
}

Result<> Session::Close(Error why) {
    const bool hasFailed = why.code != Code::Ok, wasPlaying = ticker.HasBegun();
    uplink->Leave();
    if (key && (!hasFailed || !wasPlaying)) key->Discard();
    key.reset();
    match.reset();
    uplink.reset();
    relay.reset();
    options.reset();
    requests.clear();
    differsAt.reset();
    hasState = false;
    isSettled = false;
    secondsAtEnd = 0;

    // In a window, a game that has begun stays open to tell the player.
    hasEnded |= isTiedToRun && (launched.headless || !wasPlaying);
    if (hasFailed && !hasEnded) LogError("{}", why.message);
    status.state = hasFailed ? RoomState::Failed : RoomState::Offline;
    status.problem = why.message;
    status.port = 0;
    status.members.Clear();
    failure = std::move(why);

    const EngineId engine = ticker.engine.Id();
    XG_TRY(ticker.End());
    if (wasPlaying && isTiedToRun) XG_TRY(xg_together_count_ticks(engine, ticker.confirmed));
    if (wasPlaying && !hasEnded) XG_TRY(xg_together_set_bot(engine, launched.autoplay));
    if (wasPlaying && !hasEnded) Timeline(engine).NoteChange("an online game ended");
    isTiedToRun &= hasEnded;
    Tell(hasFailed ? RoomEventKind::Failed : RoomEventKind::Ended);
    return {};
}

void Session::Tell(RoomEventKind kind, const RoomMember& member) const {
    const ScriptEngineId local = xg_local_scripts(ticker.engine.Id());
    if (local != ScriptEngineId())
        ScriptEngine(local).SendToAll(RoomEvent{kind, member.id, member.name, status.problem});
}

void Session::Adjust(Pacing& pacing) const {
    pacing.hasEnded |= hasEnded;
    if (uplink && (isTiedToRun || ticker.HasBegun())) pacing.tiedTo = "an online game";
    if (match && hasState) pacing.pace *= match->Pace();
}

Result<> Session::Outcome() const { return hasEnded ? failure : Error(); }

String Session::Notice() const {
    if (!uplink || !options || (!isTiedToRun && !ticker.HasBegun())) return {};
    if (uplink->SecondsOfSilence() > 1) return "Waiting for the relay";
    if (status.state == RoomState::Playing) return {};
    if (status.state != RoomState::Waiting || match) return "Joining";
    size_t players = 0;
    for (const RoomMember& member : status.members) players += member.players.size();
    return Format("Waiting for players: {} of {}", players, options->players);
}

Result<String> Session::Report() const {
    if (!hasPlayed) return String();
    Array<uint32_t> players;
    for (uint32_t seat = 0; seat < kSeats; ++seat)
        if (ticker.seats >> seat & 1) players.Push(seat);
    XG_TRY_ASSIGN(const String list, ToJson(players, {.compact = true}));
    const RoomStatistics& counts = status.statistics;
    return Format(R"({{
    "role": "{}",
    "players": {},
    "confirmed_tick": {},
    "rollbacks": {},
    "repeated_ticks": {},
    "longest_rollback": {},
    "desyncs": {},
    "input_delay": {},
    "prediction_window": {},
    "round_trip_ms": {:.1},
    "bytes_sent": {}
  }})",
                  players.empty() ? "spectator" : "player", list, counts.confirmedTick, counts.rollbacks,
                  counts.repeatedTicks, counts.longestRollback, counts.desyncs, counts.inputDelay,
                  counts.predictionWindow, counts.roundTripMs, counts.bytesSent);
}

} // namespace xg::rollback
