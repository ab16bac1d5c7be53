#pragma once

#include "content.h"
#include "hosts.h"
#include "running_inits.h"
#include "schedule.h"
#include "scopes.h"
#include "turns.h"

namespace xg::runtime {

/// Makes, starts, moves, stops and destroys modules. Everything but Make runs on Main.
class Lifecycle {
public:
    Lifecycle(Threads& engineThreads, ErrorLog& log, Hosts& types, ModuleTree& modules, Scopes& systems,
              Schedule& groups, Turns& offMain, Content& given)
        : threads(engineThreads), errors(log), hosts(types), tree(modules), scopes(systems), schedule(groups),
          turns(offMain), content(given) {}
    /// The handle that each Init is given.
    void SetEngineId(ScriptEngineId id) { engine = id; }

    /// Constructs a module, outside the tree.
    Result<std::unique_ptr<Node>> Make(const ScriptDesc& desc);
    /// Moves it into the tree, and runs its Init. If that Init fails, the module stays and is disabled.
    Code Insert(std::unique_ptr<Node>& made, ScriptId parent, ScriptId* added);
    /// Runs the Inits of disabled modules that have never started.
    void StartAgain(Span<const ScriptId> modules);
    Code Move(ScriptId module, ScriptId parent);

    /// The module whose Init is running, or null.
    Node* Starting() const { return inits.Innermost() ? tree.Find(inits.Innermost()->id) : nullptr; }

    /// Ends the subtree's updates and messages. It may still be running, so it lives until DestroyRemoved.
    Code Remove(ScriptId module);
    /// No module may be running.
    void DestroyRemoved();
    /// Every module, and the root's systems.
    void DestroyAll();

    /// Sees a module before it enters the tree, and returns the id that a snapshot has for it, or None.
    using Identify = FunctionRef<ScriptId(const Node& parent, Node& child)>;
    /// Runs a part of a restore. The snapshot decides the tree's shape, so Remove and Move do nothing meanwhile.
    Code WhileRestoring(Identify identify, FunctionRef<void()> work);

private:
    /// Returns whether its Init began a runaway recursion.
    bool Start(Node& node);
    void DestroySubtree(Node& top);
    void Stop(Node& node);

    Threads& threads;
    ErrorLog& errors;
    Hosts& hosts;
    ModuleTree& tree;
    Scopes& scopes;
    Schedule& schedule;
    Turns& turns;
    Content& content;

    ScriptEngineId engine{};
    RunningInits inits;
    std::vector<ScriptId> removed;
    /// Set within WhileRestoring. The function itself may be empty.
    std::optional<Identify> restore;
};

} // namespace xg::runtime
