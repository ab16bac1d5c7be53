// The prefabs and texts that are compiled in, and a project's own copies of them.
#pragma once

#include <xg/scene/scenes.h>

namespace xg::screens {

/// Empty if there is none of that name.
StringView BuiltInFile(StringView name);

/// Loads the project's scenes/screens/NAME.scene.json, or else the built-in one.
Result<SceneId> LoadPrefab(Scenes& scenes, StringView project, StringView name);

/// Whether a prefab, as the project has it, holds this id.
bool AnyPrefabHas(StringView project, StringView id);

/// Writes the named prefabs, or else all of them and the sheet for translators. It replaces no file.
Result<> CopyFiles(StringView project, Span<const String> names);

} // namespace xg::screens
