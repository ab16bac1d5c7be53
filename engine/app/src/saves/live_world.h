// Brings changed scenes, prefabs and defaults into a running world, as if it were saved and loaded.
#pragma once

#include "world_load.h"

namespace xg::runtime {

/// The world as it differs from its content, in a form that outlives its types. `snapshot` is of the world as it is.
Result<Array<uint8_t>> SetWorldAside(Game& game, const Snapshot& snapshot);

/// For new code: whether there is anything to merge. A broken scene is logged, and does not stop the code.
bool PlanLive(WorldLoad& load, const Array<uint8_t>& setAside);

/// Finishes the load, and logs what it left out.
Code FinishLive(WorldLoad& load);

/// Merges the world with the scene files as they are now. After a failure the game is as it was.
Code ReloadScenes(Game& game);

} // namespace xg::runtime
