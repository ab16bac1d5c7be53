#pragma once

#include "init_history.h"

#include <memory>
#include <set>
#include <vector>

namespace xg::runtime {

class Scripts;
struct InitEdits;
struct Node;

/// The module tree's part in one reload of code. The functions are listed in the order that a reload calls them.
class ModuleReload {
public:
    using TypeTest = FunctionRef<bool(const ScriptType& type)>;
    using AddressTest = FunctionRef<bool(const void* address)>;

    /// The history is kept from one reload to the next.
    ModuleReload(ScriptEngineId engine, InitHistory& history);
    ~ModuleReload();

    /// Fails if the reload would stop a module that not even the old code could make again.
    Code CheckAllCanReturn(TypeTest isReplaced) const;
    /// Enables the modules that failed while running, so that the snapshot taken next starts them again.
    Code Revive();
    /// For a reload that gives up before it has stopped any module.
    void UndoRevive();

    /// Stops the modules of the replaced types, and those of any type that have to start afresh.
    Code StopReplaced(TypeTest isReplaced);
    /// Stops every module that can be made again. It also drops the root's systems whose code is leaving, which Inits
    /// will register again.
    Code StopAll(TypeTest isReplaced, AddressTest isLeaving);
    bool AnyModuleIsLeft() const;

    /// Makes the engine forget types. It remembers each one that it has been handed, whatever its language.
    std::vector<ScriptType> TakeTypes(TypeTest leaves);
    /// Empties the queue, and forgets what the codecs have learnt from code that is leaving.
    Code ForgetMessages(AddressTest isLeaving, bool allCodeRestarts);

    /// Runs `restore`, which restores the snapshot, and then starts the modules that are new or have never run. As the
    /// last resort, no other version of the code can take the game back if this fails.
    Code Restore(bool isLastResort, FunctionRef<Code()> restore);

private:
    Code OnMain(FunctionRef<void()> work);
    Code Stop(FunctionRef<bool(const Node&)> leaves);
    bool CanRemake(const Node& node) const;

    Scripts& scripts;
    InitHistory& history;
    const std::unique_ptr<InitEdits> edits;
    std::set<ScriptId> revived;
    /// These start after the restore, which would otherwise undo what their Inits make.
    std::vector<ScriptId> neverStarted;
};

} // namespace xg::runtime
