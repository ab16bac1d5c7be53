// The libraries of an exported game: those of script hosts, and those that project.json lists by a path.
#pragma once

#include <xg/platform/module.h>
#include <xg/platform/pack.h>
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

/// The file in an export's lib/xge for a plugin or a host that project.json lists by this path.
inline String ShippedLibraryName(StringView listedPath) {
    return Format("listed_{:x}{}", HashName(listedPath), kModuleExtension);
}

/// Where that path leads. For a project in a pack, that is the library which was exported with it.
inline String ListedLibraryPath(StringView projectFolder, StringView listedPath) {
    const StringView pack = ParentPath(projectFolder);
    if (!pack.EndsWith(kPackExtension)) return AbsolutePath(JoinPath(projectFolder, listedPath));
    return AbsolutePath(JoinPath(ParentPath(pack), Format("lib/xge/{}", ShippedLibraryName(listedPath))));
}

} // namespace xg
