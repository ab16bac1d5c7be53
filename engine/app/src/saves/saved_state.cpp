// The state of a save is a snapshot in which the world's section has given way to how the world differs from content.
#include "saved_state.h"

#include "../game.h"
#include "module_load.h"
#include "world_section.h"

namespace xg::runtime {

Result<CapturedState> CaptureState(Game& game) {
    Snapshot snapshot;
    XG_TRY(CaptureWithContent(game, snapshot));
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
    const bool isWhole = changes.empty();

    WorldLoad world(game);
    if (!isWhole) {
        XG_TRY(world.Plan(std::move(changes), false));
        world.ReplaceReferences(snapshot);
        world.CommitInNextRestore();
    }
    ModuleLoad modules(game);
    XG_TRY(game.RestartModules([&] { return modules.Restore(snapshot, isWhole ? nullptr : &world); }));
    if (!isWhole) XG_TRY(world.Finish(report));
    report.savedVersion = modules.SavedVersion();
    return game.RestartModules([&] { return modules.Finish(report); });
}

} // namespace xg::runtime
