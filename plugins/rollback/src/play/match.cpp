#include "match.h"

#include <algorithm>
#include <bit>

namespace xg::rollback {
namespace {

/// With the tick in which a press is read, a player then sees it within three.
constexpr uint32_t kLongestInputDelay = 2;
/// A machine that is behind runs at most this much of the game in one frame.
constexpr double kSecondsCaughtUpAtOnce = 0.5;
constexpr double kSecondsOfInputKept = 20, kSecondsBetweenHashes = 0.1;

} // namespace

Match::Match(Ticker& driven, Uplink& link, RoomStatistics& counts, uint64_t first, Buffer rowBefore, uint64_t last)
    : ticker(driven), uplink(link), statistics(counts), tickRate(driven.engine.Config().tickRate), lastTick(last),
      firstFixed(first), latestOwn(driven.frames.FrameBytes() * static_cast<size_t>(std::popcount(driven.seats))),
      nextInput(first) {
    fixed.push_back({std::move(rowBefore)});
    uplink.ForgetInput();
}

void Match::TakeTick(ByteReader& message) {
    TickInput input{fixed.back().row};
    ReadChanges(message, input.row);
    for (size_t count = message.Length(); count > 0; --count) {
        const Bytes note = message.Block();
        input.notes.emplace_back(note.begin(), note.end());
    }
    if (message.Ok()) fixed.push_back(std::move(input));
}

void Match::NoteNewState() {
    guessed.clear();
    unsentHashes.clear();
}

/// The delay hides a part of the round trip. The window covers the rest, and the relay's wait for a silent player.
void Match::AdaptToLink() {
    const double roundTrip = uplink.RoundTrip(), wanted = roundTrip * tickRate / 3;
    uint32_t& delay = statistics.inputDelay;
    if (wanted > delay + 1.0 && delay < kLongestInputDelay) ++delay;
    if (wanted < delay - 0.4) --delay;
    statistics.predictionWindow = static_cast<uint32_t>(TicksIn(Min(roundTrip, 1.0) + kGraceSeconds + 0.15));
    statistics.roundTripMs = static_cast<float>(roundTrip * 1000);
}

uint64_t Match::ChooseTarget(uint32_t due) {
    const uint64_t head = ticker.head, most = head + TicksIn(kSecondsCaughtUpAtOnce);
    const bool watches = ticker.seats == 0;
    // A player's input should reach the relay just before its tick. A spectator keeps a few ticks in hand.
    const double inHand = FixedCount() < lastTick ? 0.1 * tickRate : 0;
    const std::optional<double> arrival = uplink.ArrivalTick();
    const double goal = watches   ? static_cast<double>(FixedCount()) - inHand
                        : arrival ? *arrival + 2 - statistics.inputDelay
                                  : static_cast<double>(Max(FixedCount(), firstFixed + 1));
    const double lag = goal - static_cast<double>(head + due), slack = Max(0.05 * tickRate, 2.0);
    pace = static_cast<float>(1 + Clamp(lag / tickRate, -0.05, 0.05));

    uint64_t target = lag < -slack ? head : head + due;
    if (lag > slack) target += static_cast<uint64_t>(Min(lag, tickRate));
    if (!watches) target = Max(target, FixedCount());
    const uint64_t furthest = FixedCount() + (watches ? 0 : statistics.predictionWindow);
    return Max(head, std::min({target, most, furthest, lastTick}));
}

Result<> Match::Advance(uint32_t due) {
    AdaptToLink();
    XG_TRY(ticker.TakeNotes([&](Bytes note, bool isExclusive) {
        if (ticker.seats != 0) uplink.stream.Send(Writer(ToRelay::Note).Number(isExclusive).Raw(note));
    }));
    XG_TRY(CheckGuesses());
    const uint64_t target = ChooseTarget(due);
    while (ticker.now < target) XG_TRY(SimulateNext(target));

    // A machine that is behind still plays, with its input in whichever tick the relay can still put it.
    const bool isBehind = ticker.head + statistics.inputDelay < FixedCount() && nextInput <= FixedCount();
    if (ticker.seats == 0) XG_TRY(ticker.ReadDevices());
    if (ticker.seats != 0 && isBehind && FixedCount() < lastTick) XG_TRY(Sample());
    SendHashes();
    statistics.confirmedTick = ticker.confirmed;
    return ForgetOld();
}

Result<> Match::CheckGuesses() {
    while (ticker.confirmed < Min(ticker.now, FixedCount())) {
        const TickInput& truth = FixedBefore(ticker.confirmed + 1);
        if (truth.notes.empty() && truth.row == guessed.front()) {
            XG_TRY(Confirm());
            continue;
        }
        const uint64_t length = ticker.now - ticker.confirmed;
        ++statistics.rollbacks;
        statistics.longestRollback = Max(statistics.longestRollback, static_cast<uint32_t>(length));
        guessed.clear();
        return ticker.GoBack(ticker.confirmed);
    }
    return {};
}

Result<> Match::SimulateNext(uint64_t target) {
    const uint64_t tick = ticker.now, wanted = Min(tick + statistics.inputDelay + 1, lastTick);
    if (tick == ticker.head && ticker.seats != 0)
        while (Max(nextInput, FixedCount()) < wanted) XG_TRY(Sample());
    statistics.repeatedTicks += tick < ticker.head;

    const bool isQuiet = tick + TicksIn(kSecondsCaughtUpAtOnce) < Max(target, FixedCount());
    if (tick < FixedCount()) {
        XG_TRY(ticker.AdmitBot(FixedBefore(tick + 1)));
        XG_TRY(ticker.Simulate(FixedBefore(tick).row, FixedBefore(tick + 1), isQuiet));
        return Confirm();
    }
    TickInput guess = Guess(tick);
    XG_TRY(ticker.Simulate(guessed.empty() ? fixed.back().row : guessed.back(), guess, isQuiet));
    guessed.push_back(std::move(guess.row));
    return {};
}

Result<> Match::Confirm() {
    XG_TRY(ticker.Confirm());
    if (!guessed.empty()) guessed.pop_front();
    guessed.resize(static_cast<size_t>(ticker.now - ticker.confirmed)); // confirming may have gone back
    unsentHashes.push_back(static_cast<uint16_t>(ticker.confirmedHash));
    return {};
}

/// Each of this machine's seats is played with the controls of its first player, its second, and so on. A bot that
/// knows of several players uses those of the seat itself.
Result<> Match::Sample() {
    XG_TRY(ticker.ReadDevices());
    const size_t size = ticker.frames.FrameBytes();
    const bool hasBot = xg_engine_launch_options(ticker.engine.Id())->autoplay;
    for (uint32_t seat = 0, player = 0; seat < kSeats; ++seat) {
        if ((ticker.seats >> seat & 1) == 0) continue;
        if (hasBot && ticker.frames.IsActive(ticker.Devices(), seat)) botSeats |= 1U << seat;
        const Span<uint8_t> frame = Span<uint8_t>(latestOwn).Slice(player * size, size);
        ticker.frames.Sample(ticker.Devices(), botSeats >> seat & 1 ? seat : player, frame);
        ++player;
    }
    const uint64_t tick = Max(nextInput, FixedCount());
    nextInput = tick + 1;
    own[tick] = latestOwn;
    uplink.AddInput(tick, latestOwn);
    return {};
}

/// The others go on as they were.
TickInput Match::Guess(uint64_t tick) const {
    TickInput guess{fixed.back().row};
    const auto found = own.find(tick);
    if (found == own.end()) return guess;
    const size_t size = ticker.frames.FrameBytes();
    for (size_t seat = 0, at = 0; seat < kSeats; ++seat) {
        if ((ticker.seats >> seat & 1) == 0) continue;
        std::copy_n(&found->second[at], size, &guess.row[seat * size]);
        at += size;
    }
    return guess;
}

void Match::SendHashes() {
    if (unsentHashes.empty() || (unsentHashes.size() < TicksIn(kSecondsBetweenHashes) && !IsAtEnd())) return;
    const uint64_t first = ticker.confirmed + 1 - unsentHashes.size();
    uplink.stream.Send(Writer(ToRelay::Hashes).Number(first).Raw(AsBytes(unsentHashes)));
    unsentHashes.clear();
}

/// States are kept until a difference would have been heard of, so that it can be named.
Result<> Match::ForgetOld() {
    const auto before = [&](double seconds) { return ticker.confirmed - Min(ticker.confirmed, TicksIn(seconds)); };
    own.erase(own.begin(), own.lower_bound(ticker.confirmed));
    for (; firstFixed < before(kSecondsOfInputKept); ++firstFixed) fixed.pop_front();
    return ticker.states.DropBefore(before(1 + 3 * Min(uplink.RoundTrip(), 0.5)));
}

} // namespace xg::rollback
