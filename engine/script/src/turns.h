#pragma once

#include "message_queue.h"

namespace xg::runtime {

/// Runs the modules that are off the Main domain. In one turn a module handles its mail, and then updates if that is
/// due. Main calls all of these.
class Turns {
public:
    Turns(Threads& engineThreads, ModuleTree& modules, MessageQueue& queue, WorkerPoolId workers)
        : threads(engineThreads), tree(modules), messages(queue), pool(workers),
          executor(WorkerPoolRef(workers).GetExecutor()) {}

    /// These two give each module a turn and wait for them all. What the modules sent, deferred or failed with then
    /// takes effect in the order of the list.
    void UpdateTogether(Span<Node* const> modules, float dt);
    void ReadMailTogether(Span<Node* const> modules);

    /// Starts the next turn of a module that runs free, unless it is still in its last.
    void LaunchIfIdle(Node& node, float dt);
    /// LaunchIfIdle drops the module's mail instead, until each pause has had its resume.
    void PauseFreeModules() { ++pauses; }
    void ResumeFreeModules() { --pauses; }
    /// Whether a module that runs free has been disabled since the last call.
    bool TakeFreeModuleFailure() { return std::exchange(freeModuleFailed, false); }

    /// Waits for the module's turn, and ends its thread.
    void Retire(Node& node);

    /// The pool's executor, wrapped so that what its jobs send and defer keeps the order of the jobs.
    Executor OrderedExecutor();

private:
    void RunTogether(Span<Node* const> modules);
    void RunWave(Span<Node* const> wave);
    void Start(Node& node);
    void Take(Node& node);
    void ReadMail(Node& node);
    void WaitFor(Node& node);
    void DisableIfFailed(Node& node);

    Threads& threads;
    ModuleTree& tree;
    MessageQueue& messages;
    const WorkerPoolId pool;
    const Executor executor;

    uint32_t pauses = 0;
    bool freeModuleFailed = false;
    /// Kept only for their memory.
    std::vector<Node*> byWave, onAnyWorker;
};

} // namespace xg::runtime
