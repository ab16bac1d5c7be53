// For a language whose modules keep more than reflected fields, such as tasks, coroutines or tables.
#pragma once

#include <xg/runtime/script_type.h>

/// Counts the jumps in time: loads, rewinds and other restores, but not reloads. Work that no snapshot holds must not
/// go on past one. The count rises between ticks, before any Init runs again, and lasts as long as the engine.
XG_API const uint64_t* xg_scripts_jump_count(xg::ScriptEngineId engine);
/// While this is set, a jump shuts the module down and makes it again, so that its Init can begin such work anew. If a
/// parent's Init added the module, that parent is made again too. The module may call it from any domain.
XG_API void xg_script_restart_at_jumps(xg::ScriptEngineId engine, xg::ScriptId module, bool restarts);
/// While a section is restored: adds a line to what the load reports as left out. Outside a load or a reload, it is
/// only logged.
XG_API void xg_scripts_note_left_out(xg::ScriptEngineId engine, xg::StringView what);
/// Moves from `mark`, and calls it between ticks before each sweep of the pools. See xg_pools_mark.
XG_API xg::Code xg_scripts_before_sweeps(xg::ScriptEngineId engine, xg::Function<void()>* mark);
