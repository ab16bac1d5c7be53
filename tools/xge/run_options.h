// The options that the commands which play something have in common.
#pragma once

#include "command.h"

#include <xg/runtime/engine.h>

namespace xg::tool {

/// Those that apply to anything shown by an Engine.
Array<Option> DisplayOptions();
Array<Option> RecordOptions();
/// Options that the command does not have keep their defaults.
RunOptions ReadRunOptions(const Arguments& arguments);

/// Shuts the engine down, and fails if a module's Shutdown or the end of a recording does.
Result<> Close(const Engine& engine);
/// Runs and closes it. A script error, which the game plays on past, is a failure at the end.
Result<> PlayToEnd(Engine& engine);

} // namespace xg::tool
