// Fixing each tick's input. A tick is fixed once every player's input has come, or its time is up.
#include "room.h"

#include <xg/math/scalar.h>

#include <algorithm>

namespace xg::rollback {
namespace {

/// For which the first tick waits for machines that are still being sent the state.
constexpr double kSecondsToGetGoing = 10;
/// For which a silent player goes on holding what was held last.
constexpr double kSecondsOfHolding = 0.3;
constexpr size_t kHashesRemembered = 2048, kMaxWaitingNoteBytes = 64 << 10, kNoteBytesInTick = 16 << 10;
/// A note also costs its place in the queue.
constexpr size_t kNoteOverhead = 64;

} // namespace

void Room::Start(double now) {
    isPlaying = true;
    startedAt = now;
    clockRuns = false;
    clock = 0;
    fixed = 0;
    row.assign(size_t{terms.frameBytes} * kSeats, 0);
    notes.clear();
    waitingNoteBytes = 0;
    expected.assign(kHashesRemembered, {});
    isHeadless = lead->request.isHeadless;
    hasBot = std::ranges::any_of(members, [](const Member* member) { return member->seats && member->request.hasBot; });

    const uint64_t state = lead->request.stateHash;
    for (Member* member : members)
        if (member->IsSeated()) Begin(*member, member != lead && (state == 0 || member->request.stateHash != state));
}

void Room::Begin(Member& member, bool needsState) {
    member.stage = needsState ? Member::Stage::Receiving : Member::Stage::InStep;
    member.checked = fixed;
    member.nextInput = fixed;
    member.inputs.clear();
    member.hashes.clear();
    member.hasInput = false;
    member.keepsUp = !clockRuns;
    if (needsState) member.transfer = {.cargo = Cargo::State, .tick = fixed};
    Writer begin(FromRelay::Begin);
    begin.Number(fixed).Number(needsState).Number(isHeadless).Number(hasBot);
    WriteChanges(begin, {}, row);
    member.stream.Send(begin);
}

void Room::TakeInput(Member& from, ByteReader& packet, bool isFromNothing, double now) {
    const uint64_t first = Widen(packet.Fixed<uint16_t>(), 16, fixed);
    const uint64_t end = first + packet.Fixed<uint8_t>();
    const auto furthest = fixed + 32 + static_cast<uint64_t>(3 * kGraceSeconds * terms.tickRate);
    const bool isWanted = from.GetsTicks() && from.seats != 0 && end > from.nextInput && end <= furthest;
    const bool follows = isFromNothing || (from.hasInput && first <= from.nextInput);
    if (isWanted) from.lacksInput = !follows;

    Buffer frames = isFromNothing ? Buffer(from.latest.size()) : from.latest;
    for (uint64_t tick = first; tick < end; ++tick) {
        const bool isNew = isWanted && follows && tick >= from.nextInput;
        ReadChanges(packet, frames, isFromNothing || isNew);
        if (!packet.Ok()) return;
        if (!isNew) continue;
        for (uint64_t skipped = Max(from.nextInput, fixed); skipped < tick; ++skipped)
            from.inputs.push_back(from.latest);
        if (tick >= fixed) from.inputs.push_back(frames);
        from.keepsUp |= tick >= fixed;
        from.latest = frames;
        from.nextInput = tick + 1;
        from.inputAt = now;
        from.hasInput = true;
    }
}

bool Room::TakeNote(Member& from, ByteReader& message, double now) {
    const bool isExclusive = ReadFlag(message);
    const Bytes bytes = message.Rest();
    if (bytes.size() > kMaxNoteBytes) message.Invalidate();
    if (!message.Ok() || from.seats == 0 || !from.GetsTicks()) return true;
    if (!from.noteBytes.IsLeft(now) || waitingNoteBytes > kMaxWaitingNoteBytes) return false;
    from.noteBytes.Spend(static_cast<double>(bytes.size() + kNoteOverhead));
    waitingNoteBytes += bytes.size() + kNoteOverhead;
    notes.push_back({Buffer(bytes.begin(), bytes.end()), isExclusive});
    return true;
}

/// The clock follows the fastest player, so that a game which every machine runs too slowly is still played.
void Room::FixTicks(double now, double seconds) {
    uint64_t newest = 0;
    bool haveAllBegun = true;
    for (const Member* member : members) {
        if (member->seats == 0) continue;
        if (member->hasInput) newest = Max(newest, member->nextInput);
        haveAllBegun &= member->hasInput || member->IsAway(now - 2);
    }
    if (!clockRuns) {
        clockRuns = haveAllBegun || now > startedAt + kSecondsToGetGoing;
        return;
    }
    const double grace = kGraceSeconds * terms.tickRate;
    clock = Max(clock, Min(clock + seconds * terms.tickRate, static_cast<double>(newest) + grace));
    while (fixed < newest && static_cast<double>(fixed) < clock + grace + 1 && IsTickDue()) FixTick(now);
}

bool Room::IsTickDue() const {
    return std::ranges::all_of(members, [&](const Member* member) {
        const double patience = member->keepsUp ? kGraceSeconds * terms.tickRate : 0;
        return member->seats == 0 || !member->inputs.empty() || clock >= static_cast<double>(fixed) + patience;
    });
}

void Room::FixTick(double now) {
    nextRow.assign(row.size(), 0);
    for (Member* member : members) {
        if (member->seats == 0) continue;
        const bool hasCome = !member->inputs.empty();
        counters.standIns += !hasCome;
        member->keepsUp &= hasCome;
        if (!hasCome && now > member->inputAt + kSecondsOfHolding) continue;
        const uint8_t* frame = hasCome ? member->inputs.front().data() : member->latest.data();
        for (size_t seat = 0; seat < kSeats; ++seat) {
            if ((member->seats >> seat & 1) == 0) continue;
            std::copy_n(frame, terms.frameBytes, &nextRow[seat * terms.frameBytes]);
            frame += terms.frameBytes;
        }
        if (hasCome) member->inputs.pop_front();
    }

    Writer tick(FromRelay::Tick);
    WriteChanges(tick, row, nextRow);
    std::swap(row, nextRow);
    size_t count = 0, bytes = 0;
    for (bool hasExclusive = false; count < notes.size(); ++count) {
        const Note& note = notes[count];
        bytes += note.bytes.size() + kNoteOverhead;
        if (bytes > kNoteBytesInTick || (note.isExclusive && std::exchange(hasExclusive, true))) break;
    }
    for (tick.Number(count); count > 0; --count) {
        tick.Block(notes.front().bytes);
        waitingNoteBytes -= notes.front().bytes.size() + kNoteOverhead;
        notes.pop_front();
    }

    for (Member* member : members)
        if (member->GetsTicks()) member->stream.Send(tick);
    ++fixed;
    ++counters.ticks;
}

} // namespace xg::rollback
