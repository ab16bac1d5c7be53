#pragma once

#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/scene/scene_formats.h>

namespace xg::runtime {

/// A map may be there in its cooked form alone.
inline bool SceneExists(TypeRegistryId types, StringView folder, StringView scene) {
    const String file = JoinPath(folder, FileOfScene(scene));
    return IsFile(file) || HasSceneFormat(types, file);
}

} // namespace xg::runtime
