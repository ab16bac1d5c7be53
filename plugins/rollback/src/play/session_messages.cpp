// What the relay says to a machine, and what that machine owes the others when it leads.
#include "session.h"

#include "cargo.h"

#include <xg/base/log.h>

#include <algorithm>
#include <bit>

namespace xg::rollback {
namespace {

/// A game that is not deterministic differs again and again.
constexpr uint32_t kMostDifferencesReported = 3;
constexpr size_t kMostRequests = 64;

String Mention(const RoomMember& member) {
    const String who = member.players.empty() ? String("a spectator") : Format("player {}", member.players[0]);
    return member.name.empty() ? who : Format("{} ({})", who, member.name);
}

} // namespace

Result<> Session::TakeMessages() {
    Stream& stream = uplink->stream;
    for (; const std::optional<Bytes> bytes = stream.Peek(); stream.Pop()) {
        ByteReader message(*bytes);
        const auto kind = message.Fixed<FromRelay>();
        XG_TRY(Take(kind, message));
        if (!message.Ok()) break;
    }
    if (!stream.Peek() && !stream.IsBroken()) return {};
    return Fail(Code::InvalidData, "the relay at {} has sent what this game cannot read", relayName);
}

Result<> Session::Take(FromRelay kind, ByteReader& message) {
    const bool needsMatch = kind == FromRelay::Tick || kind == FromRelay::Differs;
    const bool needsRoom = kind != FromRelay::Rooms && kind != FromRelay::Refused;
    if ((needsMatch && !match) || (needsRoom && !options)) message.Invalidate();
    if (!message.Ok()) return {};
    switch (kind) {
    case FromRelay::Rooms: TakeRooms(message); break;
    case FromRelay::Refused: {
        const auto why = message.Fixed<Refusal>();
        // A spectator may still have ticks to show, up to the last that it was asked for.
        isSettled |= why == Refusal::Over && match && hasState && match->CanBeginAt(launched.ticks);
        return isSettled ? Result<>() : Explain(why);
    }
    case FromRelay::Roster: TakeRoster(message); break;
    case FromRelay::Begin: return TakeBegin(message);
    case FromRelay::Tick: match->TakeTick(message); break;
    case FromRelay::Wanted: TakeWanted(message); break;
    case FromRelay::Part: return TakePart(message);
    case FromRelay::Differs:
        differsAt = message.Number();
        ++status.statistics.desyncs;
        // Now, since the lead's state may be long in coming.
        differingState.Clear();
        (void)xg_kept_ticks_encode(ticker.engine.Id(), *differsAt, &differingState);
        break;
    case FromRelay::Settled: isSettled = true; break;
    default: message.Invalidate();
    }
    return {};
}

RoomInfo Session::ReadRoom(ByteReader& message) const {
    RoomInfo room{.name = ReadPlainName(message), .address = relayName};
    for (uint32_t* number : {&room.players, &room.playersToStart, &room.maxPlayers})
        *number = static_cast<uint32_t>(message.CountUpTo(kSeats));
    const auto flags = message.Fixed<uint8_t>();
    room.hasPassword = flags & kHasPassword;
    room.playing = flags & kIsPlaying;
    room.compatible = flags & kIsCompatible;
    return room;
}

void Session::TakeRooms(ByteReader& message) {
    status.rooms.Clear();
    for (uint64_t count = message.CountUpTo(kMaxRoomsListed); count > 0 && message.Ok(); --count)
        status.rooms.Push(ReadRoom(message));
    Tell(RoomEventKind::Listed);
}

void Session::TakeRoster(ByteReader& message) {
    ownId = static_cast<uint32_t>(message.CountUpTo(UINT32_MAX));
    const uint64_t lead = message.Number();
    RoomInfo room = ReadRoom(message);
    Array<RoomMember> members;
    for (uint64_t count = message.CountUpTo(64); count > 0 && message.Ok(); --count) {
        RoomMember& member = members.Push({.id = static_cast<uint32_t>(message.CountUpTo(UINT32_MAX))});
        member.name = ReadPlainName(message);
        const auto seats = static_cast<uint32_t>(message.CountUpTo((1U << kSeats) - 1));
        for (uint32_t seat = 0; seat < kSeats; ++seat)
            if (seats >> seat & 1) member.players.Push(seat);
        const auto flags = message.Fixed<uint8_t>();
        member.ready = flags & kIsReady;
        member.away = flags & kIsAway;
        member.lead = member.id == lead;
        member.here = member.id == ownId;
        if (member.here && !match) ticker.seats = seats;
    }
    if (!message.Ok()) return;
    status.room = std::move(room);
    ticker.isLead = lead == ownId;
    if (status.state == RoomState::Joining) status.state = RoomState::Waiting;

    const Array<RoomMember> before = std::exchange(status.members, std::move(members));
    const auto lacks = [](const Array<RoomMember>& all, const RoomMember& one) {
        return std::ranges::count(all, one.id, &RoomMember::id) == 0;
    };
    for (const RoomMember& member : before)
        if (lacks(status.members, member)) LogInfo("{} has left", Mention(member));
    for (const RoomMember& member : status.members)
        if (lacks(before, member)) LogInfo("{} has joined{}", Mention(member), member.here ? ", at this machine" : "");
    TellChanges(before);
}

Error Session::Explain(Refusal why) {
    using enum RoomFailure;
    const String room = options ? Format("the room \"{}\"", options->room) : String("the relay");
    const auto because = [&](RoomFailure kind, Code code, StringView cause) {
        return Because(kind, Fail(code, "cannot join {}: {}", room, cause));
    };
    switch (why) {
    case Refusal::OtherVersion:
        return because(OtherGame, Code::VersionMismatch, "the relay is of another version of the engine");
    case Refusal::Draining: return because(Other, Code::InvalidState, "the relay is shutting down");
    case Refusal::TooManyRooms: return because(Full, Code::LimitExceeded, "the relay has no space for another room");
    case Refusal::WrongPassword: return because(WrongPassword, Code::InvalidArgument, "the password is wrong");
    case Refusal::OtherSources:
        return because(
            OtherGame, Code::VersionMismatch,
            Format("its game has other code or content{}{}", differingSources.empty() ? "" : ": ", differingSources));
    case Refusal::NameTaken: return because(NameTaken, Code::AlreadyExists, "another player there has that name");
    case Refusal::Full: return because(Full, Code::LimitExceeded, "it is full");
    case Refusal::Over: return Because(Closed, Fail(Code::Io, "{} has closed", room));
    default: return because(Other, Code::InvalidData, "the relay did not understand the request");
    }
}

Result<> Session::TakeBegin(ByteReader& message) {
    const uint64_t tick = message.CountUpTo(UINT32_MAX);
    const bool needsState = ReadFlag(message);
    const bool isHeadless = ReadFlag(message);
    const bool hasBot = ReadFlag(message) && !ticker.engine.Config().bot.empty();
    Buffer row(ticker.frames.RowBytes());
    ReadChanges(message, row);
    if (ticker.HasBegun() && (!needsState || tick < ticker.confirmed)) message.Invalidate();
    if (!message.Ok()) return {};
    if (tick > launched.ticks)
        return Fail(Code::InvalidState, "the room is at tick {}, and this run ends at {}", tick, launched.ticks);
    if (launched.autoplay && !hasBot) uplink->stream.Send(Writer(ToRelay::Note).Number(true).Name(kBotNote));

    ticker.Open(isHeadless, hasBot);
    match.emplace(ticker, *uplink, status.statistics, tick, std::move(row), launched.ticks);
    hasState = false;
    secondsAtEnd = 0;
    if (needsState) return {};
    XG_TRY(ticker.BeginHere(tick));
    NoteStarted();
    return {};
}

void Session::NoteStarted() {
    hasState = true;
    status.state = RoomState::Playing;
    status.room.playing = true;
    if (std::exchange(hasPlayed, true)) return;
    LogInfo("playing in the room \"{}\" from tick {}", options->room, ticker.now);
    Tell(RoomEventKind::Started);
}

void Session::TakeWanted(ByteReader& message) {
    Request request{.id = message.Number()};
    request.cargo = static_cast<Cargo>(message.CountUpTo(uint8_t(Cargo::Sources)));
    request.tick = message.Number();
    const String name = ReadPlainName(message);
    if (!message.Ok() || requests.size() >= kMostRequests) return;
    requests.push_back(request);
    if (request.cargo != Cargo::Correction || !hasState || ++reportsWritten > kMostDifferencesReported) return;
    LogWarning("{} is out of step at tick {}, and is sent this machine's state{}",
               name.empty() ? StringView("another machine") : name.View(), request.tick, WriteRecording());
}

String Session::WriteRecording() const {
    String path;
    if (launched.discardSaves) return {};
    if (xg_provisional_report(ticker.engine.Id(), ownId, &path) != Code::Ok)
        return Format("\n  no recording could be written: {}", xg_error_message());
    return Format("\n  this machine's recording is {}", path);
}

Result<> Session::AnswerRequests() {
    const auto isDue = [&](const Request& request) {
        return request.cargo == Cargo::Sources || (hasState && request.tick <= ticker.confirmed);
    };
    for (const Request& request : requests) {
        if (!isDue(request)) continue;
        const uint64_t tick = ticker.states.Has(request.tick) ? request.tick : ticker.confirmed;
        Array<uint8_t> bytes(AsBytes(sources));
        if (request.cargo != Cargo::Sources) {
            XG_TRY_ASSIGN(bytes, ticker.states.Encode(tick));
        }
        XG_TRY_ASSIGN(const Buffer packed, PackCargo(tick, bytes));
        for (size_t at = 0; at < packed.size(); at += kPartBytes) {
            const bool isLast = at + kPartBytes >= packed.size();
            const Bytes part = Bytes(packed).Slice(at, kPartBytes);
            uplink->stream.Send(Writer(ToRelay::Part).Number(request.id).Number(isLast).Raw(part));
        }
    }
    std::erase_if(requests, isDue);
    return {};
}

Result<> Session::TakePart(ByteReader& message) {
    const uint64_t id = message.Number();
    const bool isSources = message.Fixed<Cargo>() == Cargo::Sources;
    const bool isLast = ReadFlag(message);
    if (std::exchange(arrivingId, id) != id) arriving.clear();
    if (arriving.size() > kMaxCargoBytes || (!isSources && !match)) message.Invalidate();
    if (!message.Ok()) return {};
    arriving.insert(arriving.end(), message.Rest().begin(), message.Rest().end());
    if (!isLast) return {};

    const Buffer packed = std::exchange(arriving, {});
    XG_TRY_ASSIGN(const Unpacked cargo, UnpackCargo(packed));
    if (!isSources) return TakeState(cargo.tick, cargo.bytes);
    differingSources = DescribeSourceDifferences(sources, AsText(cargo.bytes));
    return {};
}

Result<> Session::TakeState(uint64_t tick, Bytes state) {
    if (!match->CanBeginAt(tick) || tick > launched.ticks)
        return Fail(Code::InvalidData, "the room's state is of tick {}, from which this machine cannot play", tick);
    if (differsAt) ReportDifference(tick, state);
    differsAt.reset();
    if (const Result<> taken = ticker.BeginFrom(tick, state); !taken)
        return Fail(taken.GetCode(), "the room's state cannot be restored: {}", taken.Message());
    match->NoteNewState();
    uplink->stream.Send(Writer(ToRelay::Restored).Number(tick));
    NoteStarted();
    return {};
}

void Session::ReportDifference(uint64_t tick, Bytes ofLead) {
    if (++reportsWritten > kMostDifferencesReported) return;
    if (tick != *differsAt) {
        differingState.Clear();
        (void)xg_kept_ticks_encode(ticker.engine.Id(), tick, &differingState);
    }
    const String values = DescribeStateDifferences(differingState, ofLead);
    const String heading = values.empty() ? String() : Format("; at tick {} (here -> there):", tick);
    LogError("this machine is out of step at tick {}, and takes the lead's state{}{}{}", *differsAt, heading, values,
             WriteRecording());
}

} // namespace xg::rollback
