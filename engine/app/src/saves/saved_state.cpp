// The state of a save is a snapshot in which the world's section has given way to how the world differs from content.
#include "saved_state.h"

#include "../game.h"
#include "world_section.h"

namespace xg::runtime {

Result<CapturedState> CaptureState(Game& game) {
    XG_TRY_ASSIGN(Snapshot snapshot, game.snapshotter.Capture());
    XG_TRY_ASSIGN(CapturedWorld world, CaptureWorld(game));
    return CapturedState{std::move(snapshot), std::move(world)};
}

Result<Array<uint8_t>> EncodeState(const CapturedState& state) {
    XG_TRY_ASSIGN(const Array<uint8_t> changes, EncodeWorld(state.world, &state.snapshot));
    return EncodeWithChanges(state.snapshot, changes);
}

Code RestoreState(Game& game, Bytes encoded, PatchReport& report) {
    XG_TRY_ASSIGN(Snapshot snapshot, Snapshot::Decode(encoded));
    XG_TRY_ASSIGN(Array<uint8_t> changes, ChangesIn(snapshot));
    if (changes.empty()) return game.Restore(snapshot);

    WorldLoad world(game);
    XG_TRY(world.Plan(std::move(changes), false));
    world.ReplaceReferences(snapshot);
    world.CommitInNextRestore();
    XG_TRY(game.Restore(snapshot));
    return world.Finish(report);
}

} // namespace xg::runtime
