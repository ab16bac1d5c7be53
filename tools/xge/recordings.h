// What other commands take from commands/replay.cpp.
#pragma once

#include "command.h"

namespace xg::tool {

/// By its name, or else by its first bytes.
bool IsRecording(StringView path);

Array<Option> DeterminismOptions();
Outcome CheckDeterminism(StringView folder, const Arguments& arguments);
Outcome CheckRollback(StringView folder, const Arguments& arguments);

} // namespace xg::tool
