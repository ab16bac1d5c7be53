// Building a project's code folder, or a plugin, with CMake, into the user's cache.
#pragma once

#include "build_record.h"

#include <xg/base/function.h>
#include <xg/base/result.h>

namespace xg::runtime {

/// Whether the library is one that the engine builds from this project's code folder, now or along with itself.
bool IsBuiltFrom(StringView library, StringView folder);

/// The path of the library, which is first built if it is stale. Empty for a project with no C++. `said` receives the
/// compiler's messages, a line at a time.
Result<String> BuildNativeCode(StringView folder, FunctionRef<void(StringView line)> said,
                               FunctionRef<bool()> isCancelled = {});

/// The same for the folder of a plugin's sources. It logs the compiler's messages.
Result<String> BuildPlugin(StringView folder);
/// Since its latest build.
bool HasPluginChanged(StringView folder);

/// The files that the latest build read, wherever they lie, but not those of the engine or the compiler.
std::map<std::string, FileState> InputsOfNativeCode(StringView folder);

} // namespace xg::runtime
