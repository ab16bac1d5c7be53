// What project.json says about the exported game itself: the keys icon, gameVersion, author and looseFiles.
#pragma once

#include "icon.h"

#include <xg/runtime/project.h>
#include <xg/scene/scenes.h>

#include <array>

namespace xg::tool {

struct GameDetails {
    String name, author;
    /// As it was written, such as "1.2-beta", and the numbers that it starts with.
    String version;
    std::array<uint16_t, 4> versionNumbers{};
    /// From the project's folder. Empty if the game has no icon.
    String iconFile;
    std::vector<IconPicture> icon;
    /// Files of the project that ship outside the pack, at the same paths.
    Array<String> looseFiles;
};

/// Adds an error, with its place in project.json, for each value that cannot be used.
GameDetails ReadGameDetails(StringView project, const ProjectConfig& config, Array<SceneProblem>& problems);

} // namespace xg::tool
