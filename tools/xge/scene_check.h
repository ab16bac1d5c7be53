#pragma once

#include <xg/runtime/plugin_files.h>
#include <xg/scene/scenes.h>

namespace xg::tool {

/// What is wrong in the scenes of a project: in their text, and, as warnings, in what they ask of the project.
/// With `cookInto`, the plugins also write into that folder what they cook from each.
Array<SceneProblem> CheckProjectScenes(StringView folder, const PluginCatalog& project, Span<const String> paths,
                                       StringView cookInto = {});

/// Appends what the plugins find in the files that they read themselves, and gives how many those are. It supplies the
/// request's two functions. A plugin may start the game, so call it with none of the project's code loaded.
Result<size_t> CheckPluginFiles(StringView folder, FileCheck request, Array<SceneProblem>& problems);

} // namespace xg::tool
