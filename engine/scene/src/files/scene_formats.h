#pragma once

#include <xg/scene/scene_formats.h>

#include <optional>

namespace xg::scene {

/// Of a file that is not a scene file itself.
std::optional<SceneFormat> FindFormat(TypeRegistryId types, StringView path);

} // namespace xg::scene
