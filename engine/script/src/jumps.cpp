// What a load or a rewind means for work that no snapshot holds.
#include "jumps.h"

#include "scripts.h"

#include <xg/runtime/host_support.h>

namespace xg::runtime {
namespace {

bool CanMakeAgain(const Scripts& scripts, const Node& top) {
    for (const Node* node = &top; node; node = node->NextWithin(top))
        if ((node == &top || !node->addedByInit) && !scripts.hosts.FindCreatable(node->type.name)) return false;
    return true;
}

} // namespace

std::set<ScriptId> ModulesToRestart(const Scripts& scripts) {
    const Node& root = scripts.tree.Root();
    std::set<ScriptId> restarting;
    for (const Node* node = root.firstChild; node; node = node->NextWithin(root)) {
        if (!node->restartsAtJumps) continue;
        const Node* top = node;
        while (top->addedByInit && top->parent != &root) top = top->parent; // which may hold the child that it added
        restarting.insert(top->id);
    }
    std::erase_if(restarting, [&](ScriptId top) { return !CanMakeAgain(scripts, *scripts.tree.Find(top)); });
    return restarting;
}

} // namespace xg::runtime

using namespace xg;
using namespace xg::runtime;

const uint64_t* xg_scripts_jump_count(ScriptEngineId engine) {
    static constexpr uint64_t kNone = 0;
    const Scripts* scripts = ScriptEngines::Find(engine);
    return scripts ? &scripts->jumps : &kNone;
}

void xg_script_restart_at_jumps(ScriptEngineId engine, ScriptId module, bool restarts) {
    Scripts* scripts = ScriptEngines::Find(engine);
    if (!scripts) return;
    const auto lock = scripts->threads.LockToRead();
    if (Node* node = scripts->tree.Find(module)) node->restartsAtJumps = restarts;
}
