#pragma once

#include <xg/runtime/route.h>

namespace xg::runtime {

/// While it is paused, a tick delivers messages as usual, but updates only `except` and the modules below it.
void PauseUpdates(ScriptEngineId engine, bool isPaused, ScriptId except);

} // namespace xg::runtime
