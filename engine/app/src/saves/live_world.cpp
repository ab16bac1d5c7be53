#include "live_world.h"

#include "../game.h"
#include "saved_state.h"
#include "world_section.h"

#include <scene/internal/prefab_cache.h>
#include <xg/base/log.h>
#include <xg/ecs/snapshot.h>

namespace xg::runtime {

Result<Array<uint8_t>> SetWorldAside(Game& game, const Snapshot& snapshot) {
    XG_TRY_ASSIGN(const CapturedWorld captured, CaptureWorld(game));
    return EncodeWorld(captured, scene::HasContent(*captured.world) ? &snapshot : nullptr);
}

bool PlanLive(WorldLoad& load, const Array<uint8_t>& setAside) {
    if (load.Plan(setAside, true) != Code::Ok) {
        LogError("the scenes were not reloaded, and keep their old defaults: {}", xg_error_message());
        return false;
    }
    if (!load.HasNewContent()) load.AdoptFiles();
    return load.HasNewContent();
}

Code FinishLive(WorldLoad& load) {
    PatchReport report;
    XG_TRY(load.Finish(report));
    for (const String& line : report.leftOut) LogInfo("left out: {}", line);
    return Code::Ok;
}

Code ReloadScenes(Game& game) {
    scene::ForgetPrefabs(game.scenes->Id());
    if (const StringView tiedTo = game.hooks.GetPacing().tiedTo; !tiedTo.empty())
        return Fail(Code::InvalidState, "scenes are not reloaded in {}, whose peers must agree on them", tiedTo);
    Snapshotter worldAlone;
    XG_TRY(ecs::AddWorldSection(worldAlone, game.world, kWorldSection));
    XG_TRY_ASSIGN(const Snapshot snapshot, worldAlone.Capture());
    XG_TRY_ASSIGN(Array<uint8_t> encoded, SetWorldAside(game, snapshot));

    WorldLoad load(game);
    XG_TRY(load.Plan(std::move(encoded), true));
    if (!load.HasNewContent()) {
        load.AdoptFiles();
        return Code::Ok;
    }
    XG_TRY(load.Commit());
    game.NoteReload("a scene");
    LogInfo("reloaded the scenes");
    return FinishLive(load);
}

} // namespace xg::runtime
