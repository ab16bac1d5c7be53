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
/// While a section is restored: adds a saved value that has no place any more to SaveMigration's goneFields.
XG_API void xg_scripts_note_gone_field(xg::ScriptEngineId engine, xg::ScriptId module, xg::StringView system,
                                       xg::StringView name, xg::StringView json);
/// While a section is restored: offers each field that play had changed, and that its module or system no longer has.
/// `take` gets the module, the system's type if any, and the field's name, saved type and JSON, in which a map is a
/// list of its entries. If it returns true, the field is not listed as left out.
XG_API void xg_scripts_offer_lost_fields(
    xg::ScriptEngineId engine,
    xg::FunctionRef<bool(xg::ScriptId, xg::StringView, xg::StringView, const xg::TypeDesc*, xg::StringView)> take);
/// While a section is restored: whether any code, or the modules of project.json, have changed since its capture.
XG_API bool xg_scripts_is_patched(xg::ScriptEngineId engine);
/// While a section is restored: what project.json's renamedFiles makes of a file's name that the save holds.
XG_API void xg_scripts_name_after_renames(xg::ScriptEngineId engine, xg::StringView saved, xg::String* name);
/// While a section is captured: whether that is only to carry the game over a reload. It should then leave out what it
/// cannot store, since the reload may be the cure.
XG_API bool xg_scripts_captures_for_reload(xg::ScriptEngineId engine);
/// Moves from `mark`, and calls it between ticks before each sweep of the pools. See xg_pools_mark.
XG_API xg::Code xg_scripts_before_sweeps(xg::ScriptEngineId engine, xg::Function<void()>* mark);
