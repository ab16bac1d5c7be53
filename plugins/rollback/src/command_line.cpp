#include "command_line.h"

#include "wire/protocol.h"

#include <xg/base/log.h>
#include <xg/net/fleet_service.h>
#include <xg/net/relay.h>
#include <xg/platform/system.h>

namespace xg::rollback {
namespace {

constexpr StringView kRelaySecretVariable = "XGE_JOIN_SECRET";
constexpr StringView kOptionsOfJoin[] = {"--room", "--players", "--local-players", "--spectate", "--password-file"};

/// Less any line ending. Empty only when the option is not given.
Result<String> ReadSecretFrom(const CommandArguments& arguments, StringView option) {
    if (!arguments.Has(option)) return String();
    const Result<String> contents = ReadTextFile(arguments.Text(option));
    if (!contents) return Fail(contents.GetCode(), "{}: {}", option, contents.Message());
    StringView secret = *contents;
    while (secret.EndsWith("\n") || secret.EndsWith("\r")) secret = secret.Slice(0, secret.size() - 1);
    if (secret.empty()) return Fail(Code::InvalidArgument, "{}: {} is empty", option, arguments.Text(option));
    return String(secret);
}

Result<> CheckJoinOptions(RunOptions& options) {
    const CommandArguments& arguments = options.arguments;
    const bool joins = arguments.Has("--join");
    for (const StringView option : kOptionsOfJoin)
        if (arguments.Has(option) && !joins) return Fail(Code::InvalidArgument, "{} needs --join HOST:PORT", option);
    if (joins && (arguments.Has("--host") || arguments.Has("--connect")))
        return Fail(Code::InvalidArgument, "give --join or one of --host and --connect, not both");
    if (arguments.Has("--spectate") && arguments.Has("--local-players"))
        return Fail(Code::InvalidArgument, "give --spectate or --local-players, not both");
    for (const StringView option : {"--room", "--name"})
        if (joins && !IsPlainName(arguments.Text(option)))
            return Fail(Code::InvalidArgument, "{} is at most {} bytes of UTF-8, with no control characters", option,
                        kMaxTextBytes);
    return ReadRoomOptions(options).GetError();
}

void MeasureRelay(const RelayCounters& now, FleetMetrics& metrics) {
    metrics.Gauge("rooms", "Rooms that are open.", now.rooms);
    metrics.Gauge("players", "Players in them.", now.players);
    metrics.Gauge("spectators", "Spectators in them.", now.spectators);
    metrics.Counter("ticks_total", "Ticks fixed, in all rooms.", double(now.ticks));
    metrics.Counter("sent_bytes_total", "Bytes sent, without what DTLS and UDP add.", double(now.bytesOut));
    metrics.Counter("received_bytes_total", "Bytes received, likewise.", double(now.bytesIn));
    metrics.Counter("sent_packets_total", "Packets sent.", double(now.packetsOut));
    metrics.Counter("received_packets_total", "Packets received.", double(now.packetsIn));
    metrics.Counter("dropped_total", "Packets that were malformed or too frequent.", double(now.dropped));
    metrics.Counter("refused_total", "Requests to join that were refused.", double(now.refused));
    metrics.Counter("stand_ins_total", "Times that a machine's input came too late.", double(now.standIns));
    metrics.Counter("desyncs_total", "Times that a machine's state differed.", double(now.desyncs));
}

Result<> RelayUntilDrained(Relay& relay, FleetService& service) {
    constexpr double kSecondsBetweenPolls = 0.002;
    const auto measure = [&](FleetMetrics& metrics) { MeasureRelay(relay.Counters(), metrics); };
    // Counting visits every room, so it is left until it matters.
    const auto mayHavePlayers = [&] { return !service.IsDraining() || relay.Counters().players > 0; };
    while (service.Beat(mayHavePlayers(), measure)) {
        if (service.IsDraining()) XG_TRY(relay.Drain());
        XG_TRY(relay.Poll(NowSeconds()));
        SleepSeconds(kSecondsBetweenPolls);
    }
    return {};
}

Result<> RunRelay(const CommandArguments& arguments) {
    XG_TRY_ASSIGN(FleetService service, FleetService::Start(arguments));
    XG_TRY_ASSIGN(String secret, ReadSecretFrom(arguments, "--secret-file"));
    if (secret.empty()) secret = arguments.Text(kRelaySecretVariable);
    if (secret.empty() && arguments.Has(kRelaySecretVariable))
        return Fail(Code::InvalidArgument, "{} is empty; unset it to relay with no secret", kRelaySecretVariable);
    const RelayDesc desc{.maxRooms = static_cast<uint32_t>(arguments.Integer("--max-rooms", RelayDesc().maxRooms)),
                         .listen = arguments.Text("--listen"),
                         .port = static_cast<uint32_t>(arguments.Integer("--port", kRelayPort)),
                         .secret = secret};
    XG_TRY_ASSIGN(Relay relay, Relay::Create(desc));
    return RelayUntilDrained(relay, service);
}

} // namespace

Result<RoomOptions> ReadRoomOptions(const RunOptions& options) {
    const CommandArguments& arguments = options.arguments;
    const auto count = [&](StringView option, uint32_t usual) {
        return static_cast<uint32_t>(arguments.Integer(option, usual));
    };
    RoomOptions room{.name = arguments.Text("--name")};
    XG_TRY_ASSIGN(room.password, ReadSecretFrom(arguments, "--password-file"));
    room.room = arguments.Text("--room", RoomOptions().room);
    room.players = count("--players", room.players);
    room.localPlayers = arguments.Has("--spectate") ? 0 : count("--local-players", 1);
    return room;
}

Result<> DeclareRollbackCommandLine(Declarations& declare) {
    using Option = CommandOption;
    XG_TRY(declare.AddOptions({
        Option::Text("--join", "HOST:PORT", "play with others, through that relay"),
        Option::Text("--room", "NAME", "to play in; it is made if it does not exist"),
        Option::Integer("--players", "the room starts when this many have joined; by default 2", 1, kSeats),
        Option::Integer("--local-players", "how many of them play at this machine; by default 1", 1, kSeats),
        Option::Flag("--spectate", "watch the room, and do not play"),
        Option::Text("--password-file", "FILE", "holds the room's password"),
    }));
    XG_TRY(declare.OnLaunch(&CheckJoinOptions));
    Array<Option> relayOptions = {
        Option::Integer("--port", "to listen on; by default 27900, and 0 lets the system choose", 0, UINT16_MAX),
        Option::Text("--listen", "ADDRESS", "to listen on, such as 0.0.0.0 for all; by default only loopback"),
        Option::Text("--secret-file", "FILE", "holds the secret that a player needs to reach the relay"),
        Option::Secret(kRelaySecretVariable, "holds that secret when no file does"),
        Option::Integer("--max-rooms", "at one time; by default 256", 1, 100000),
    };
    relayOptions.Append(FleetService::Options());
    return declare.AddCommand({.name = "relay",
                               .summary = "pass input between the players of rooms; they use run --join",
                               .example = "--port 27900"},
                              relayOptions, &RunRelay);
}

} // namespace xg::rollback
