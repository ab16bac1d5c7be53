// What Windows reads from a game's program before it runs: the icon, the name and version, and the manifest.
#pragma once

#include "game_details.h"

namespace xg::tool {

/// The contents of a section of resources, for the program to hold at this address.
std::string LayOutResources(const GameDetails& game, StringView programName, uint32_t address);

} // namespace xg::tool
