#include <script/internal/for_engine.h>
#include <script/internal/pausing.h>

#include "scripts.h"

namespace xg::runtime {

Result<const ScriptType*> FindCreatableType(ScriptEngineId engine, StringView name) {
    return ScriptEngines::Find(engine)->hosts.FindCreatable(name);
}

void ForgetHostedTypes(ScriptEngineId engine) {
    Scripts* scripts = ScriptEngines::Find(engine);
    if (!scripts) return;
    scripts->hosts.ForgetHostedTypes();
    scripts->content.ForgetScriptDefaults();
}

Code BeginScriptTick(ScriptEngineId engine, float dt) {
    return ScriptEngines::With(engine, [&](Scripts& scripts) { return scripts.BeginTick(dt); });
}

Code FinishScriptTick(ScriptEngineId engine, float dt) {
    return ScriptEngines::With(engine, [&](Scripts& scripts) { return scripts.FinishTick(dt); });
}

void PauseUpdates(ScriptEngineId engine, bool isPaused, ScriptId except) {
    if (Scripts* scripts = ScriptEngines::Find(engine)) scripts->ticker.SetPaused(isPaused, except);
}

bool IsInSimulation(ScriptEngineId engine) {
    const Scripts* scripts = ScriptEngines::Find(engine);
    return scripts && scripts->threads.InSimulation();
}

bool MustWaitForMain(ScriptEngineId engine) {
    const Scripts* scripts = ScriptEngines::Find(engine);
    return scripts && scripts->threads.MustWait();
}

Code RunOnMain(ScriptEngineId engine, StringView action, FunctionRef<Code()> work) {
    return ScriptEngines::With(engine, [&](Scripts& scripts) { return scripts.Enter(action, work); });
}

} // namespace xg::runtime
