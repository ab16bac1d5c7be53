#include "module_tree.h"

namespace xg::runtime {

ModuleTree::ModuleTree(Threads& engineThreads, ErrorLog& log, uint64_t firstSeed)
    : threads(engineThreads), errors(log), seed(firstSeed) {
    root->id = ScriptId::Root;
    root->state = ScriptState::Running;
    root->scope = std::make_shared<Scope>();
    root->random = Random{seed}.Split();
    nodes.Set(static_cast<uint64_t>(root->id), root.get());
}

Result<Node*> ModuleTree::Expect(ScriptId module) const {
    if (Node* node = Find(module)) return node;
    return Fail(Code::InvalidHandle, "there is no module {}", module);
}

String ModuleTree::PathOf(ScriptId module) const {
    const Node* node = Find(module);
    return node ? node->Path() : Format("module {}", module);
}

Node& ModuleTree::Attach(std::unique_ptr<Node> made, Node& parent, ScriptId id) {
    Node& node = *made.release(); // until Erase
    node.id = id == ScriptId::None ? ScriptId{nextId++} : id;
    node.random = {Random{seed}.Next() ^ Random{static_cast<uint64_t>(node.id)}.Next()};
    if (!parent.IsEnabled()) node.state = ScriptState::Disabled;

    const auto lock = threads.LockToWrite();
    nodes.Set(static_cast<uint64_t>(node.id), &node);
    node.Link(parent);
    node.scope = parent.scope;
    ++version;
    return node;
}

void ModuleTree::Erase(Node& leaf) {
    const std::unique_ptr<Node> owned(&leaf);
    const auto lock = threads.LockToWrite();
    leaf.Unlink();
    nodes.Erase(static_cast<uint64_t>(leaf.id));
    ++version;
}

void ModuleTree::Relink(Node& node, Node& parent) {
    const auto lock = threads.LockToWrite();
    node.Unlink();
    node.Link(parent);
    ++version;
}

void ModuleTree::SetState(Node& node, ScriptState state) {
    const auto lock = threads.LockToWrite();
    node.state = state;
    ++version;
}

void ModuleTree::SetSubtreeState(Node& top, ScriptState state) {
    const auto lock = threads.LockToWrite();
    top.ForSubtree([&](Node& node) {
        if (node.state != ScriptState::Stopping) node.state = state;
        if (state == ScriptState::Stopping) node.Unlist();
    });
    ++version;
}

void ModuleTree::Disable(Node& node, StringView during, const Error& cause) {
    SetSubtreeState(node, ScriptState::Disabled);
    errors.Report(Fail(cause.code, "module {} ({}) is disabled{}: {} failed: {}", node.Path(), node.type.name,
                       node.firstChild ? " with its subtree" : "", during, cause.message));
}

} // namespace xg::runtime
