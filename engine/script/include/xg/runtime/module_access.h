// What a plugin needs in order to act for modules from its steps. See docs/plugins.md.
#pragma once

#include <xg/runtime/script_type.h>

namespace xg {

/// Hears a message just before its round is delivered. `only` is its one recipient, or None when it may have several;
/// `reaches` says whether its route includes a module. Returning true makes up for a handler that `only` lacks.
using MessageListener = Function<bool(uint64_t typeKey, ScriptId only, FunctionRef<bool(ScriptId)> reaches)>;

} // namespace xg

/// Runs work on the Main domain, so that the messages it sends belong to the tick and not to the next one's input. A
/// failure of the work is logged and counted, and disables the module unless that is the root; `during` says what
/// failed. The call itself fails only when the work cannot run.
XG_API xg::Code xg_script_run(xg::ScriptEngineId engine, xg::ScriptId module, xg::StringView during,
                              xg::FunctionRef<xg::Code()> work);
/// Whether the caller is a module or a job off the Main domain.
XG_API bool xg_scripts_is_off_main(xg::ScriptEngineId engine);
/// The type of what xg_script_fields gives. Null when those are not state: they are not reflected, or are an Async
/// module's. Unlike xg_script_fields, which makes C# copy them, it may be called while the module is running.
XG_API const xg::TypeDesc* xg_script_fields_type(xg::ScriptEngineId engine, xg::ScriptId module);
/// On Main: the module whose Init is running, or the innermost of several. Otherwise None.
XG_API xg::ScriptId xg_script_in_init(xg::ScriptEngineId engine);
/// On Main: whether the module has a handler for messages of that type.
XG_API bool xg_script_handles(xg::ScriptEngineId engine, xg::ScriptId module, uint64_t typeKey);
/// On Main, and not from a listener. It replaces the listener with that key, and null removes it.
XG_API xg::Code xg_message_listen(xg::ScriptEngineId engine, const void* key, xg::MessageListener* listener);
