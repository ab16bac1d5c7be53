#include <script/internal/module_reload.h>

#include "init_edits.h"
#include "scripts.h"

namespace xg::runtime {

ModuleReload::ModuleReload(ScriptEngineId engine, InitHistory& inits)
    : scripts(*ScriptEngines::Find(engine)), history(inits), edits(new InitEdits{inits}) {}

ModuleReload::~ModuleReload() = default;

Code ModuleReload::OnMain(FunctionRef<void()> work) {
    return scripts.EnterBetweenTicks("reload", [&] { return Guard(work); });
}

bool ModuleReload::CanRemake(const Node& node) const {
    return static_cast<bool>(scripts.hosts.FindCreatable(node.type.name));
}

bool ModuleReload::AnyModuleIsLeft() const { return scripts.tree.Root().firstChild != nullptr; }

Code ModuleReload::CheckAllCanReturn(TypeTest isReplaced) const {
    const Node& root = scripts.tree.Root();
    for (const Node* node = root.firstChild; node; node = node->NextWithin(root)) {
        if (node->addedByInit || CanRemake(*node)) continue;
        if (node->parent != &root || isReplaced(node->type))
            return Fail(Code::Unsupported,
                        "the module {} cannot be made again: it has no default constructor, and no Init adds it",
                        node->Path());
    }
    return Code::Ok;
}

Code ModuleReload::Revive() {
    return OnMain([&] {
        InitHistory present;
        const Node& root = scripts.tree.Root();
        for (Node* node = root.firstChild; node; node = node->NextWithin(root)) {
            if (node->state == ScriptState::Stopping) continue;
            if (node->addedByInit) edits->addedByInit.insert(node->id);
            // A loaded game has no history. But a module that holds saved state must have run before the save.
            const bool hasRun =
                node->started || history.contains(node->id) || (!node->heldState.empty() && node->parent->IsEnabled());
            if (!hasRun) {
                if (node->addedByInit || CanRemake(*node)) neverStarted.push_back(node->id);
            } else if (node->parent->IsEnabled()) {
                if (node->state == ScriptState::Disabled) revived.insert(node->id);
                scripts.tree.SetState(*node, ScriptState::Running);
                present[node->id] = node->started ? node->initChildren : history[node->id];
            } else if (node->addedByInit) {
                scripts.Remove(node->id); // the Init that failed will add it again
            }
        }
        history = std::move(present);
    });
}

void ModuleReload::UndoRevive() {
    ModuleTree& tree = scripts.tree;
    for (const ScriptId module : revived) tree.SetSubtreeState(*tree.Find(module), ScriptState::Disabled);
}

Code ModuleReload::Stop(FunctionRef<bool(const Node&)> leaves) {
    return OnMain([&] {
        const Node& root = scripts.tree.Root();
        for (const Node* node = root.firstChild; node; node = node->NextWithin(root))
            if (node->state != ScriptState::Stopping && leaves(*node)) scripts.Remove(node->id);
    });
}

Code ModuleReload::StopReplaced(TypeTest isReplaced) {
    return Stop([&](const Node& node) {
        const bool startsAfresh = !node.started || revived.contains(node.id);
        return isReplaced(node.type) || (startsAfresh && CanRemake(node));
    });
}

Code ModuleReload::StopAll(TypeTest isReplaced, AddressTest isLeaving) {
    XG_TRY(Stop([&](const Node& node) { return CanRemake(node) || isReplaced(node.type); }));
    const auto leaves = [&](const SystemEntry& system) {
        return isLeaving(reinterpret_cast<const void*>(system.table.implementation.describe));
    };
    return OnMain([&] { scripts.scopes.DropSystems(scripts.tree.Root(), leaves); });
}

std::vector<ScriptType> ModuleReload::TakeTypes(TypeTest leaves) {
    std::vector<ScriptType> taken = scripts.hosts.TakeNativeTypes(leaves);
    for (const ScriptType& type : taken) scripts.content.ForgetDefaults(type.fieldsType.name);
    return taken;
}

Code ModuleReload::ForgetMessages(AddressTest isLeaving, bool allCodeRestarts) {
    return OnMain([&] {
        scripts.messages.Waiting().Clear();
        scripts.codecs.Forget(isLeaving, allCodeRestarts && !AnyModuleIsLeft());
    });
}

Code ModuleReload::Restore(bool isLastResort, FunctionRef<Code()> restore) {
    edits->added.clear();
    edits->isLastResort = isLastResort;
    XG_TRY(scripts.restores.AsPartOfReload(*edits, restore));
    std::vector<ScriptId> unstarted = neverStarted;
    unstarted.insert(unstarted.end(), edits->added.begin(), edits->added.end());
    return OnMain([&] { scripts.lifecycle.StartAgain(unstarted); });
}

} // namespace xg::runtime
