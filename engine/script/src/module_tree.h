#pragma once

#include "error_log.h"
#include "node.h"

namespace xg::runtime {

/// The modules of one engine: their ids, places and states. It runs none of their code.
class ModuleTree {
public:
    ModuleTree(Threads& engineThreads, ErrorLog& log, uint64_t firstSeed);

    Node& Root() const { return *root; }
    Node* Find(ScriptId module) const { return nodes.Find(static_cast<uint64_t>(module)); }
    Result<Node*> Expect(ScriptId module) const;
    /// For messages, so it also names a module that has gone.
    String PathOf(ScriptId module) const;
    /// With the root.
    size_t Count() const { return nodes.size(); }

    /// Makes it the parent's last child. With None for an id, it gets the next.
    Node& Attach(std::unique_ptr<Node> made, Node& parent, ScriptId id);
    /// Destroys a node that has no children.
    void Erase(Node& leaf);
    /// Makes it the last child of the parent, which may be the one that it has.
    void Relink(Node& node, Node& parent);

    void SetState(Node& node, ScriptState state);
    /// A module that has been removed stays so.
    void SetSubtreeState(Node& top, ScriptState state);
    /// With its subtree, and reports why.
    void Disable(Node& node, StringView during, const Error& cause);

    /// Rises with every change that the schedule may depend on.
    uint64_t Version() const { return version; }
    /// For a change to what a module does, such as a new step.
    void NoteChange() { ++version; }

    /// What modules added from now on get their ids and random streams from.
    uint64_t NextId() const { return nextId; }
    uint64_t Seed() const { return seed; }
    void RestoreNextId(uint64_t saved) { nextId = saved; }
    void RestoreSeed(uint64_t saved) { seed = saved; }

private:
    KeyMap<Node> nodes;
    const std::unique_ptr<Node> root = std::make_unique<Node>();
    Threads& threads;
    ErrorLog& errors;
    uint64_t seed;
    uint64_t nextId = static_cast<uint64_t>(ScriptId::Root) + 1;
    uint64_t version = 1;
};

} // namespace xg::runtime
