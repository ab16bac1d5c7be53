#include <xg/runtime/system_fields.h>

#include "scripts.h"

#include <script/internal/tables.h>

using namespace xg;
using namespace xg::runtime;

namespace {

const SystemEntry* FindOwnSystem(ScriptEngineId engine, ScriptId module, uint64_t implementationKey) {
    Scripts* scripts = ScriptEngines::Find(engine);
    if (!scripts || scripts->threads.MustWait()) return nullptr;
    const Node* node = scripts->tree.Find(module);
    if (!node || node->runsFree) return nullptr;
    for (const SystemEntry* system : node->builtSystems)
        if (system->table.implementation.key == implementationKey) return system;
    return nullptr;
}

} // namespace

void* xg_system_fields(ScriptEngineId engine, ScriptId module, uint64_t implementationKey) {
    const SystemEntry* system = FindOwnSystem(engine, module, implementationKey);
    if (!system) return nullptr;
    const SystemTable& table = system->table;
    if (!table.self) return table.system;
    // A script's system brings its fields up to date when it is saved. One in C++ would write its other state.
    Array<uint8_t> unused;
    if (system->ScriptFieldsType() && table.save && table.save(table.self, &unused) != Code::Ok) return nullptr;
    return table.self;
}

Code xg_system_fields_written(ScriptEngineId engine, ScriptId module, uint64_t implementationKey) {
    const SystemEntry* system = FindOwnSystem(engine, module, implementationKey);
    if (!system || !system->ScriptFieldsType() || !system->table.load) return Code::Ok;
    return system->table.load(system->table.self, {});
}
