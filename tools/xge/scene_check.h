#pragma once

#include <xg/runtime/plugin_catalog.h>
#include <xg/scene/scenes.h>

namespace xg::tool {

/// What is wrong in the scenes of a project: in their text, and, as warnings, in what they ask of the project.
Array<SceneProblem> CheckProjectScenes(StringView folder, const PluginCatalog& project, Span<const String> paths);

} // namespace xg::tool
