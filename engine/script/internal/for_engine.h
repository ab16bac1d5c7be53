// What an Engine needs of its ScriptEngine, beyond the public interface.
#pragma once

#include <xg/runtime/script_type.h>

namespace xg::runtime {

/// Refuses a name that would read as a path.
Result<> CheckModuleName(StringView name);
/// The type of that name, which has a `create`. An error suggests the nearest name.
Result<const ScriptType*> FindCreatableType(ScriptEngineId engine, StringView name);
/// Call it when a host replaces its types.
void ForgetHostedTypes(ScriptEngineId engine);

/// The first half of ScriptEngine::Tick: the groups before LateUpdate. It fails only if the tick cannot begin.
Code BeginScriptTick(ScriptEngineId engine, float dt);
/// The second half: LateUpdate and the groups that follow it. It counts the tick, and returns its first error.
Code FinishScriptTick(ScriptEngineId engine, float dt);

/// Whether the calling thread is running a module, or a job that one waits for.
bool IsInSimulation(ScriptEngineId engine);
/// Whether the calling thread runs one of the engine's modules or jobs off the Main domain.
bool MustWaitForMain(ScriptEngineId engine);
/// Runs work on the Main domain, so that what it sends goes straight into the queue. `action` is for the error.
Code RunOnMain(ScriptEngineId engine, StringView action, FunctionRef<Code()> work);
/// Keeps the Text and List values of fields and queued messages through the pools' next sweep.
Code MarkPooledValues(ScriptEngineId engine);

} // namespace xg::runtime
