// A saved game finds an entity again in a patched scene by its id.
#pragma once

#include <xg/scene/scenes.h>

/// Appends a warning if the file has entities with no id. A file with errors gives none.
XG_API xg::Code xg_scenes_check_ids(xg::ScenesId scenes, xg::StringView path, xg::Array<xg::SceneProblem>* problems);

namespace xg {

/// What `xge check` says of a scene's ids.
inline Array<SceneProblem> CheckStableIds(const Scenes& scenes, StringView path) {
    Array<SceneProblem> problems;
    if (const Code code = xg_scenes_check_ids(scenes.Id(), path, &problems); code != Code::Ok)
        problems.Push({code, xg_error_message()});
    return problems;
}

} // namespace xg
