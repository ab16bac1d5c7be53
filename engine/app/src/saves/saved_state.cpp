#include "saved_state.h"

#include "../game.h"

namespace xg::runtime {

Result<CapturedState> CaptureState(Game& game) {
    XG_TRY_ASSIGN(Snapshot snapshot, game.snapshotter.Capture());
    return CapturedState{std::move(snapshot)};
}

Result<Array<uint8_t>> EncodeState(const CapturedState& state) { return state.snapshot.Encode(); }

Code RestoreState(Game& game, Bytes encoded, PatchReport&) {
    XG_TRY_ASSIGN(const Snapshot snapshot, Snapshot::Decode(encoded));
    return game.Restore(snapshot);
}

} // namespace xg::runtime
