// A project's scripts, compiled. This touches no running state, so any thread may do it.
#pragma once

#include <xg/base/result.h>

#include <string>
#include <vector>

namespace xg::lua {

struct Chunk {
    String name; ///< as `require` takes it: "enemies.bat" for scripts/enemies/bat.lua
    std::string bytecode;
};

/// The path starts at the project.
bool IsScript(StringView path);
/// From "scripts/ai/bat.lua" to "ai.bat", which `require` takes, and back.
String NameOfScript(StringView path);
String FileOfScript(StringView name);

/// In the order of their paths. A failure has a line for each file that is wrong.
Result<std::vector<Chunk>> CompileScripts(StringView projectFolder);

} // namespace xg::lua
