// What came of Engine::Reload, and of the reloads that RunOptions::watch starts.
#pragma once

#include <xg/runtime/engine.h>

namespace xg {

struct ReloadStatus {
    uint32_t reloads = 0;  ///< that succeeded
    uint32_t failures = 0; ///< of a build or a swap
    bool building = false;
    /// Of the latest reload. The game stands still for the swap only.
    double buildMilliseconds = 0, swapMilliseconds = 0;
    /// What the screen shows, until a reload succeeds.
    String errors;
};

} // namespace xg

XG_API void xg_engine_reload_status(xg::EngineId engine, xg::Sized<xg::ReloadStatus> status);
