// For tools that are partly C#: the module "coreclr" offers this beside its script host.
#pragma once

#include <xg/base/result.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/runtime/plugin_catalog.h>

namespace xg {

/// Absolute paths within one installation of .NET.
struct DotnetSdk {
    String program; ///< dotnet itself
    String folder;  ///< of its newest SDK, which is named by its version
};

struct ManagedRuntime {
    static constexpr const char* kInterfaceName = "xg.ManagedRuntime";
    uint32_t size = sizeof(ManagedRuntime);
    /// Starts .NET if need be, and finds a static method marked UnmanagedCallersOnly. `assembly` is a path without
    /// ".dll", which has a runtimeconfig.json beside it; `type` is such as "My.Type, MyAssembly". It is never unloaded.
    Code (*findFunction)(StringView assembly, StringView type, StringView method, void** function) = nullptr;
    /// The installation that findFunction starts. It fails unless that can build a game's C#.
    Code (*findSdk)(DotnetSdk* sdk) = nullptr;
    /// Runs a command of Xge.Build, "publish" or "publish-windows", which does nothing if its output is up to date.
    /// `folder` receives the folder in the cache that holds the output.
    Code (*publish)(StringView command, StringView project, PluginCatalogId catalog, String* folder) = nullptr;
};

/// Keeps FOLDER/plugins.api.json, from which a game's C# gets the types and systems of the project's own plugins. A
/// project that loads no plugin has no such file.
inline Result<> WritePluginDescription(const PluginCatalog& project, StringView folder) {
    const String file = JoinPath(folder, "plugins.api.json");
    bool loadsPlugins = false;
    project.ForEachPlugin([&](const PluginInfo& plugin) { loadsPlugins |= !plugin.library.empty(); });
    if (!loadsPlugins) return IsFile(file) ? RemovePath(file) : Result<>();

    XG_TRY_ASSIGN(const String json, project.Describe());
    if (const Result<String> old = ReadTextFile(file); old && *old == json) return {};
    XG_TRY(CreateFolders(folder));
    return WriteTextFile(file, json, WriteMode::Cache);
}

} // namespace xg
