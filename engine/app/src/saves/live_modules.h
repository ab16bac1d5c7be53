// Brings the modules and fields of a changed project.json into a running game.
#pragma once

#include <script/internal/module_merge.h>
#include <xg/runtime/project.h>

namespace xg::runtime {

class Game;

/// What the project lists now, if the running code can make all of it. A failure names the place.
Result<Array<ModuleConfig>> ReadListedModules(const Game& game);
std::vector<ListedModule> Flatten(Span<const ModuleConfig> modules);

/// Merges the modules with project.json as it is now, and says whether that was any different. After a failure the game
/// is as it was.
Result<bool> ReloadListedModules(Game& game);

} // namespace xg::runtime
