// The names in an exported game's folder, which `xge export` writes and the game's program reads.
#pragma once

#include <xg/base/span.h>

namespace xg::tool {

inline constexpr StringView kExportedProgram = "game", kExportedPack = "game.xgpack";
/// The folder inside the pack.
inline constexpr StringView kPackedProject = "project";
/// In the pack of a project with no name: the heading, which has the format's version, and then EngineDesc::identity.
inline constexpr StringView kPackedIdentity = "identity.txt", kIdentityHeading = "xge identity 1\n";
/// In the pack of a server or a relay: the heading, and then the plugin's command that the program runs.
inline constexpr StringView kPackedCommand = "command.txt", kCommandHeading = "xge command 1\n";

} // namespace xg::tool
