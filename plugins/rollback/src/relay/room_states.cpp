// Comparing each machine's hashes with the lead's, and passing the lead's state to those that need it.
#include "room.h"

#include <algorithm>

namespace xg::rollback {
namespace {

constexpr double kSecondsBetweenRecoveries = 1;
/// A transfer waits while its receiver is owed this much, so the relay never holds a whole state.
constexpr size_t kMostInTransit = 192 << 10;

} // namespace

void Room::TakeHashes(Member& from, ByteReader& message) {
    const uint64_t first = message.Number();
    const Bytes stored = message.Rest();
    const uint64_t count = stored.size() / sizeof(uint16_t);
    // Those that were sent before the member knew of a new state do not follow on.
    if (from.stage != Member::Stage::InStep || first != from.checked + from.hashes.size() + 1) return;
    if (first + count > fixed + 1) return message.Invalidate();
    for (uint64_t index = 0; index < count; ++index) from.hashes.push_back(message.Fixed<uint16_t>());
    for (; from.hashes.size() > expected.size(); from.hashes.pop_front()) ++from.checked;
}

void Room::CompareHashes(Member& member, double now) {
    for (; member.stage == Member::Stage::InStep && !member.hashes.empty(); member.hashes.pop_front()) {
        const uint64_t tick = member.checked + 1;
        Expected& known = expected[tick % expected.size()];
        if (&member == lead) {
            known = {tick, member.hashes.front()};
        } else if (known.tick != tick) {
            if (!lead || lead->checked < tick) return;
        } else if (known.hash != member.hashes.front()) {
            if (now < member.nextRecovery) return;
            ++counters.desyncs;
            // A game that keeps differing must still end alike everywhere.
            const bool hasDiffered = std::exchange(member.hasDiffered, true);
            const uint64_t wanted = hasDiffered ? std::clamp(member.lastTick.value_or(tick), tick, fixed) : tick;
            member.transfer = {.cargo = Cargo::Correction, .tick = wanted};
            member.stage = Member::Stage::Recovering;
            member.nextRecovery = now + kSecondsBetweenRecoveries;
            member.stream.Send(Writer(FromRelay::Differs).Number(tick));
            return;
        }
        member.checked = tick;
    }
}

/// Asks again when the lead has changed. Members that want the same share one transfer.
void Room::AskForTransfers() {
    if (!lead) return;
    const auto isUnasked = [&](const Member* member) {
        return member->transfer && !member->transfer->isComplete && member->transfer->from != lead->id;
    };
    for (const Member* first : members) {
        if (!isUnasked(first)) continue;
        const Member::Transfer asked{++lastTransfer, first->transfer->cargo, first->transfer->tick, lead->id};
        for (Member* member : members)
            if (isUnasked(member) && member->transfer->cargo == asked.cargo && member->transfer->tick == asked.tick)
                member->transfer = asked;
        lead->stream.Send(
            Writer(FromRelay::Wanted).Number(asked.id).Fixed(asked.cargo).Number(asked.tick).Name(first->request.name));
    }
}

bool Room::PassPart(const Member& from, ByteReader& message) {
    const uint64_t id = message.Number();
    const bool isLast = ReadFlag(message);
    if (message.Remaining() > kPartBytes) message.Invalidate();
    if (!message.Ok()) return true;
    const auto awaits = [&](const Member* member) {
        const std::optional<Member::Transfer>& transfer = member->transfer;
        return transfer && transfer->id == id && transfer->from == from.id && !transfer->isComplete;
    };
    // One that has fallen silent holds nobody up. It is dropped once it is owed too much.
    const auto isFull = [&](const Member* member) {
        return awaits(member) && !member->wasAway && member->stream.Backlog() > kMostInTransit;
    };
    if (std::ranges::any_of(members, isFull)) return false;
    for (Member* member : members) {
        if (!awaits(member)) continue;
        member->stream.Send(
            Writer(FromRelay::Part).Number(id).Fixed(member->transfer->cargo).Number(isLast).Raw(message.Rest()));
        member->transfer->isComplete = isLast;
    }
    return true;
}

/// A machine that stops at a given tick stays until then, since another may yet need its state.
void Room::TellWhoIsSettled(double now) {
    for (Member* member : members) {
        if (!member->lastTick) continue;
        const auto isBehind = [&](const Member* other) {
            if (!other->GetsTicks() || (other != member && other->IsAway(now))) return false;
            return other->stage != Member::Stage::InStep || other->checked < *member->lastTick;
        };
        if (std::ranges::any_of(members, isBehind)) continue;
        member->stream.Send(Writer(FromRelay::Settled));
        member->lastTick.reset();
    }
}

} // namespace xg::rollback
