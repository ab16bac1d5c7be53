// Who is in a room, and when its game starts and ends.
#include "room.h"

#include <algorithm>
#include <bit>

namespace xg::rollback {
namespace {

using enum Member::Stage;

constexpr uint32_t kMaxSpectators = 16, kMaxUnseated = 8;
/// For which a silent player's seats go to nobody without that player's token.
constexpr double kSeatKeptSeconds = 5;
/// A newcomer may be a player who was killed a moment ago, and has lost the token. Silence shows after this long.
constexpr double kSecondsToMiss = 0.5;

/// Its time does not tell how much of a password was right.
bool IsSamePassword(StringView a, StringView b) {
    size_t difference = a.size() ^ b.size();
    for (size_t at = 0; at < kMaxTextBytes; ++at)
        difference |= static_cast<uint8_t>((at < a.size() ? a[at] : 0) ^ (at < b.size() ? b[at] : 0));
    return difference == 0;
}

} // namespace

uint32_t Room::TakenSeats() const {
    uint32_t taken = 0;
    for (const Member* member : members) taken |= member->seats;
    return taken;
}

uint32_t Room::PlayerCount() const { return static_cast<uint32_t>(std::popcount(TakenSeats())); }

uint32_t Room::SpectatorCount() const {
    const auto watches = [](const Member* member) { return member->IsSeated() && member->seats == 0; };
    return static_cast<uint32_t>(std::ranges::count_if(members, watches));
}

void Room::Admit(Member& member, double now) {
    const JoinRequest& request = member.request;
    if (!IsSamePassword(request.password, terms.password)) return Refuse(member, Refusal::WrongPassword);
    if (request.returns && !isPlaying) return Refuse(member, Refusal::Over);
    if (std::ranges::count(members, false, &Member::IsSeated) >= kMaxUnseated) return Refuse(member, Refusal::Full);
    member.room = this;
    member.id = ++lastId;
    member.queuedAt = now;
    members.push_back(&member);

    const bool isSameGame = request.sources == terms.sources && request.frameBytes == terms.frameBytes &&
                            request.tickRate == terms.tickRate;
    member.stage = isSameGame ? Queued : Refusing;
    if (isSameGame) {
        TrySeating(member, now);
    } else {
        member.transfer = {.cargo = Cargo::Sources};
    }
}

void Room::Remove(Member& member) {
    if (member.room != this) return;
    hasNewRoster |= member.IsSeated();
    if (lead == &member) lead = nullptr;
    std::erase(members, &member);
    member.room = nullptr;
    member.stage = Outside;
    member.seats = 0;
    member.transfer.reset();
}

void Room::Refuse(Member& member, Refusal why) {
    ++counters.refused;
    member.stream.Send(Writer(FromRelay::Refused).Fixed(why));
    Remove(member);
}

void Room::Evict(Member& member) {
    Remove(member);
    member.isGone = true;
}

/// Returns whether that changed who is in the room.
bool Room::TrySeating(Member& member, double now) {
    const JoinRequest& request = member.request;
    bool mayFreeSeats = isPlaying && now < member.queuedAt + kSecondsToMiss;
    bool isNameTaken = false, hasChanged = false;
    for (Member* other : std::vector(members)) {
        if (!other->IsSeated()) continue;
        const bool hasSameName = !request.name.empty() && other->request.name == request.name;
        const bool isInTheWay = hasSameName || (request.seats > 0 && other->seats != 0);
        const bool isSilent = other->heardAt < member.queuedAt;
        if (other->request.token == request.token || (isInTheWay && now > other->heardAt + kSeatKeptSeconds)) {
            Evict(*other);
            hasChanged = true;
            continue;
        }
        mayFreeSeats |= isInTheWay && isSilent && (isPlaying || hasSameName || other->IsAway(now));
        isNameTaken |= hasSameName;
    }

    // Its own seats first, and then the lowest.
    uint32_t seats = 0;
    const uint32_t taken = TakenSeats();
    for (const bool wantsOwn : {true, false}) {
        for (uint32_t seat = 0; seat < terms.capacity && std::cmp_less(std::popcount(seats), request.seats); ++seat)
            if ((taken >> seat & 1) == 0 && (!wantsOwn || holders[seat] == request.token)) seats |= 1U << seat;
        if (wantsOwn && seats != 0) mayFreeSeats = false;
    }
    if (mayFreeSeats && !hasChanged) return false;

    const bool fits =
        request.seats == 0 ? SpectatorCount() < kMaxSpectators : std::cmp_equal(std::popcount(seats), request.seats);
    if (isNameTaken || !fits) {
        Refuse(member, isNameTaken ? Refusal::NameTaken : Refusal::Full);
    } else {
        Seat(member, seats, now);
    }
    return true;
}

void Room::Seat(Member& member, uint32_t seats, double now) {
    member.stage = Waiting;
    member.seats = seats;
    member.latest.assign(size_t{terms.frameBytes} * member.request.seats, 0);
    for (uint32_t seat = 0; seat < kSeats; ++seat)
        if (seats >> seat & 1) holders[seat] = member.request.token;
    hasNewRoster = true;
    EndIfAbandoned(now);
    ChooseLead(now);
    SendRoster(now);
    if (isPlaying) Begin(member, true);
}

/// The lead stays for as long as it is heard. A spectator leads only when no player can.
void Room::ChooseLead(double now) {
    const auto rank = [&](const Member* member) {
        if (!member || member->stage != (isPlaying ? InStep : Waiting)) return 0;
        return 1 + (member->seats != 0) + 2 * !member->IsAway(now);
    };
    Member* best = rank(lead) > 0 ? lead : nullptr;
    for (Member* member : members)
        if (rank(member) > rank(best)) best = member;
    hasNewRoster |= std::exchange(lead, best) != best;
}

void Room::StartIfReady(double now) {
    const auto holdsUp = [&](const Member* member) {
        return member->seats != 0 && (!member->request.isReady || member->IsAway(now));
    };
    if (!lead || PlayerCount() < (startsEarly ? 1 : terms.playersToStart) || std::ranges::any_of(members, holdsUp))
        return;
    SendRoster(now);
    Start(now);
}

/// When nobody who has the state is left, those who wait for it start afresh.
void Room::EndIfAbandoned(double now) {
    const auto lacksState = [](const Member* member) { return member->stage == Waiting || member->stage == Receiving; };
    const bool isWanted = std::ranges::any_of(members, lacksState);
    const auto keepsGame = [&](const Member* member) {
        return member->stage >= InStep && member->seats != 0 && !(isWanted && now > member->heardAt + kSeatKeptSeconds);
    };
    const auto hasState = [&](const Member* member) { return member->stage == InStep; };
    if (!isPlaying || (std::ranges::any_of(members, keepsGame) && std::ranges::any_of(members, hasState))) return;

    isPlaying = false;
    startsEarly = false;
    for (Member* member : std::vector(members)) {
        if (member->stage >= InStep || (lacksState(member) && member->request.returns)) {
            Refuse(*member, Refusal::Over);
        } else if (member->stage == Receiving) {
            member->stage = Waiting;
            member->transfer.reset();
        }
    }
}

void Room::SendRoster(double now) {
    for (Member* member : members)
        hasNewRoster |=
            member->IsSeated() && std::exchange(member->wasAway, member->IsAway(now)) != member->IsAway(now);
    if (!std::exchange(hasNewRoster, false)) return;
    Writer list;
    list.Number(lead ? lead->id : 0).Number(std::ranges::count(members, true, &Member::IsSeated));
    for (const Member* member : members) {
        if (!member->IsSeated()) continue;
        const int flags = (member->request.isReady ? kIsReady : 0) | (member->wasAway ? kIsAway : 0);
        list.Number(member->id).Name(member->request.name).Number(member->seats).Fixed(static_cast<uint8_t>(flags));
    }
    for (Member* member : members)
        if (member->IsSeated()) member->stream.Send(Writer(FromRelay::Roster).Number(member->id).Raw(list.bytes));
}

bool Room::Take(Member& from, ToRelay kind, ByteReader& message, double now) {
    switch (kind) {
    case ToRelay::Ready:
        if (!from.requests.IsLeft(now)) return false;
        from.requests.Spend(1);
        from.request.isReady = ReadFlag(message);
        hasNewRoster = true;
        return true;
    case ToRelay::Start: startsEarly |= &from == lead; return true;
    case ToRelay::Note: return TakeNote(from, message, now);
    case ToRelay::Hashes: TakeHashes(from, message); return true;
    case ToRelay::Part: return PassPart(from, message);
    case ToRelay::Restored:
        if (!from.GetsTicks() || !from.transfer || !from.transfer->isComplete) return true;
        from.checked = message.CountUpTo(fixed);
        from.hashes.clear();
        from.transfer.reset();
        from.stage = InStep;
        return true;
    case ToRelay::Finish: from.lastTick = message.Number(); return true;
    default: message.Invalidate(); return true;
    }
}

void Room::Advance(double now, double seconds) {
    constexpr double kSecondsToNameFiles = 8;
    // Seating one member may remove others, so this starts again after each.
    const auto isSettled = [&](Member* member) {
        if (member->stage == Queued) return !TrySeating(*member, now);
        const bool isTold =
            member->stage == Refusing && (member->transfer->isComplete || now > member->queuedAt + kSecondsToNameFiles);
        if (isTold) Refuse(*member, Refusal::OtherSources);
        return !isTold;
    };
    for (size_t index = 0; index < members.size();) index = isSettled(members[index]) ? index + 1 : 0;

    EndIfAbandoned(now);
    ChooseLead(now);
    if (!isPlaying) StartIfReady(now);
    if (isPlaying) {
        FixTicks(now, seconds);
        if (lead) CompareHashes(*lead, now);
        for (Member* member : members) CompareHashes(*member, now);
        TellWhoIsSettled(now);
    }
    AskForTransfers();
    SendRoster(now);
}

} // namespace xg::rollback
