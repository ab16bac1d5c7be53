// For a script host whose games ship as a native library.
#pragma once

#include <xg/platform/module.h>
#include <xg/platform/path.h>
#include <xg/platform/system.h>

namespace xg {

/// A table that a host's module may offer. `xge export` calls it, and ships the library.
struct ScriptPublisher {
    static constexpr const char* kInterfaceName = "xg.ScriptPublisher";
    uint32_t size = sizeof(ScriptPublisher);
    /// Builds the project's code if it is stale, and gives the library's path.
    Code (*publish)(StringView projectFolder, String* library) = nullptr;
};

/// Where an exported game keeps the library of this host.
inline String PublishedLibraryPath(StringView host) {
    return JoinPath(GetFolder(KnownFolder::Install), Format("lib/xge/game_{}{}", host, kModuleExtension));
}

} // namespace xg
