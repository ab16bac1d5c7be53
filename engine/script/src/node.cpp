#include <script/internal/node.h>

#include <ecs/internal/steps.h>

namespace xg::runtime {

Result<> CheckModuleName(StringView name) {
    if (!name.Contains("/") && name != "." && name != "..") return {};
    return Fail(Code::InvalidArgument, "\"{}\" cannot name a module, since it would read as a path", name);
}

bool Node::IsWithin(const Node& top) const {
    const Node* at = this;
    while (at && at != &top) at = at->parent;
    return at != nullptr;
}

String Node::Path() const {
    std::vector<const Node*> chain;
    for (const Node* at = this; at->parent; at = at->parent) chain.push_back(at);
    String path = chain.empty() ? "/" : "";
    for (size_t index = chain.size(); index-- > 0;) (path += "/") += chain[index]->name;
    return path;
}

String Node::DescribeSuspects(Span<Node* const> modules, StringView record) {
    return internal::Steps::Suspects(
        modules, [](const Node* node) { return node->Describe(); },
        [&](const Node* node) { return record == Format("{}#{}", node->name, node->id).View(); });
}

Node* Node::Follow(StringView path) {
    Node* at = this;
    while (path.StartsWith("/") && at->parent) at = at->parent;
    while (at && !path.empty()) {
        const StringView part = path.Slice(0, path.Find("/"));
        path = path.Slice(part.size() + 1);
        if (part == "..") {
            at = at->parent;
        } else if (!part.empty() && part != ".") {
            at = at->firstChild;
            while (at && (at->name.View() != part || at->state == ScriptState::Stopping)) at = at->next;
        }
    }
    return at;
}

void Node::Link(Node& newParent) {
    parent = &newParent;
    previous = std::exchange(newParent.lastChild, this);
    (previous ? previous->next : newParent.firstChild) = this;
}

void Node::Unlink() {
    if (!parent) return;
    (previous ? previous->next : parent->firstChild) = next;
    (next ? next->previous : parent->lastChild) = previous;
    parent = next = previous = nullptr;
}

} // namespace xg::runtime
