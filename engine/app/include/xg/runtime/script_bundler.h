#pragma once

#include <xg/base/result.h>

namespace xg {

/// A table that a host's module may offer, for an export that needs more than one library, or is for another system.
struct ScriptBundler {
    static constexpr const char* kInterfaceName = "xg.ScriptBundler";
    uint32_t size = sizeof(ScriptBundler);
    /// Builds the project's code for "linux" or "windows" if it is stale, and gives a folder. `xge export` copies its
    /// files to the same places in the game, with the DLLs that they import. Notices go in licenses/NAME.txt.
    Code (*bundle)(StringView projectFolder, StringView target, String* folder) = nullptr;
};

} // namespace xg
