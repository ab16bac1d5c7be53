// The local module that opens and closes the screens, and pauses the game behind them.
#pragma once

#include "config.h"

#include <xg/gameplay/screens.h>
#include <xg/runtime/engine.h>

namespace xg::screens {

struct Request {
    ScreenCommand command = ScreenCommand::Choose;
    String name;
};

/// Starts the local side and the module, if they have not started. Between ticks only.
Result<> StartDirector(EngineId engine, const ScreensConfig& config);
/// The same, and the module does it in this frame.
Result<> TellDirector(EngineId engine, const ScreensConfig& config, Request request);

/// The config's action, or else Escape or Start, in the Input of a tick or of a frame.
bool WasPauseKeyPressed(const ScriptEngine& scripts, StringView action, bool isBound);

} // namespace xg::screens
