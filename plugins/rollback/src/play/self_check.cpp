#include "self_check.h"

#include "cargo.h"

namespace xg::rollback {

SelfCheck::SelfCheck(PluginSetup& setup, const RollbackConfig& settings)
    : launched(setup.Options()), ticker(setup, settings), row(ticker.frames.RowBytes()) {
    ticker.seats = (1U << kSeats) - 1;
    ticker.isLead = true;
    ticker.Open(true, launched.autoplay);
}

Result<> SelfCheck::PlayNewTick() {
    Played& tick = played.emplace_back(Played{row});
    XG_TRY(ticker.TakeNotes([&](Bytes note, bool) { tick.input.notes.emplace_back(note.begin(), note.end()); }));
    XG_TRY(ticker.ReadDevices());
    const size_t size = ticker.frames.FrameBytes();
    for (uint32_t seat = 0; seat < kSeats; ++seat) {
        const Span<uint8_t> frame = Span<uint8_t>(row).Slice(seat * size, size);
        if (launched.autoplay) {
            ticker.frames.Sample(ticker.Devices(), seat, frame);
        } else {
            ticker.frames.Scramble(random.Next(), frame);
        }
    }
    tick.input.row = row;
    XG_TRY(ticker.Simulate(tick.rowBefore, tick.input, false));
    XG_TRY_ASSIGN(tick.hash, ticker.states.Hash(ticker.now));
    XG_TRY_ASSIGN(tick.state, ticker.states.Encode(ticker.now));
    return {};
}

Result<> SelfCheck::Repeat(const Played& tick) {
    XG_TRY(ticker.Simulate(tick.rowBefore, tick.input, false));
    XG_TRY_ASSIGN(const uint64_t hash, ticker.states.Hash(ticker.now));
    if (hash == tick.hash) return {};
    XG_TRY_ASSIGN(const Array<uint8_t> state, ticker.states.Encode(ticker.now));
    return Fail(Code::Failed, "tick {} differs after going back from tick {} to {} (first -> again):{}", ticker.now,
                ticker.head, ticker.confirmed, DescribeStateDifferences(tick.state, state));
}

Result<> SelfCheck::Advance() {
    constexpr size_t kTicksRolledBack = 8;
    if (!ticker.HasBegun()) XG_TRY(ticker.BeginHere(0));
    XG_TRY(PlayNewTick());
    XG_TRY(ticker.GoBack(ticker.confirmed));
    for (const Played& tick : played) XG_TRY(Repeat(tick));

    for (; played.size() >= (IsOver() ? 1 : kTicksRolledBack); played.pop_front()) XG_TRY(ticker.Confirm());
    while (ticker.now < ticker.head) XG_TRY(Repeat(played[static_cast<size_t>(ticker.now - ticker.confirmed)]));
    return ticker.states.DropBefore(ticker.confirmed);
}

} // namespace xg::rollback
