// For a tool that runs an Engine in a loop of its own, and draws its world with a renderer of its own.
#pragma once

#include <xg/runtime/engine.h>
#include <xg/runtime/message_watcher.h>

/// Swaps in the code and assets that RunOptions::watch has found changed, without a tick.
XG_API xg::Code xg_engine_poll(xg::EngineId engine);
/// Fills the world's Canvas and DebugDraw for one frame: the modules' Draw, then the UI.
XG_API xg::Code xg_engine_draw_modules(xg::EngineId engine, float fraction);
/// Whether Run would end now.
XG_API bool xg_engine_is_over(xg::EngineId engine);
