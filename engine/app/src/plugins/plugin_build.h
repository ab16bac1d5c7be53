// Plugins that a project lists by the folder of their sources.
#pragma once

#include <xg/base/array.h>
#include <xg/base/result.h>

#include <memory>

namespace xg::runtime {

/// Otherwise the entry of "plugins" is a name.
inline bool IsPluginPath(StringView listed) { return listed.Contains("/") || listed.Contains("."); }

/// Those folders, made absolute. Mistakes in project.json are left for the Project to report.
Array<String> PluginFoldersOf(StringView projectFolder);

/// The path of the plugin's library, which is first built if it is stale. Keep the result while the library is loaded:
/// a process cannot load two versions of it, so it is not built again until then.
Result<std::shared_ptr<const String>> UsePluginBuild(StringView folder);

} // namespace xg::runtime
