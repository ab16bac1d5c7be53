#include "node.h"

#include "record_names.h"

#include <ecs/internal/steps.h>
#include <script/internal/for_engine.h>
#include <script/internal/tables.h>

namespace xg::runtime {
namespace {

Node* ChildNamed(const Node& parent, StringView name) {
    Node* const first = parent.childByName ? parent.childByName->Find(HashName(name)) : nullptr;
    for (Node* at = first; at; at = at->nextNamesake == first ? nullptr : at->nextNamesake)
        if (at->name.View() == name) return at;
    return nullptr;
}

} // namespace

Result<> CheckModuleName(StringView name) {
    if (!name.Contains("/") && name != "." && name != "..") return {};
    return Fail(Code::InvalidArgument, "\"{}\" cannot name a module, since it would read as a path", name);
}

StringView DefaultModuleName(StringView type) {
    const StringView plain = type.Slice(0, type.Find("<"));
    size_t start = plain.size();
    while (start > 0 && plain[start - 1] != ':' && plain[start - 1] != '.') --start;
    return plain.Slice(start);
}

const TypeDesc* SystemEntry::ScriptFieldsType() const {
    const TypeDesc* type = DescIn(table.implementation);
    return type && type->prototype ? type : nullptr;
}

SystemEntry::~SystemEntry() {
    if (table.self && table.destroy) table.destroy(table.self);
}

Node::~Node() {
    if (instance) type.destroy(instance);
}

const TypeDesc* Node::SavedFieldsType() const { return runsFree || !Fields() ? nullptr : DescIn(type.fieldsType); }

Code Node::StandInInit(void*, ScriptEngineId, ScriptId) {
    return xg::Fail(Code::InvalidState, "its parent's Init has not added it");
}

void Node::AddHandler(Handler handler) {
    handlers.push_back(std::move(handler));
    if (handlers.size() <= kMostHandlersScanned) return;
    if (!handlerByKey) handlerByKey = std::make_unique<std::unordered_map<uint64_t, size_t>>();
    for (size_t index = handlerByKey->size(); index < handlers.size(); ++index)
        (*handlerByKey)[handlers[index].key] = index;
}

const MessageHandler* Node::FindAmongManyHandlers(uint64_t key) const {
    const auto found = handlerByKey->find(key);
    return found == handlerByKey->end() ? nullptr : &handlers[found->second].call;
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
        [&](const Node* node) { return record == FieldsRecord(node->name, node->id).View(); });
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
            at = ChildNamed(*at, part);
        }
    }
    return at;
}

void Node::Link(Node& newParent) {
    parent = &newParent;
    previous = std::exchange(newParent.lastChild, this);
    (previous ? previous->next : newParent.firstChild) = this;

    if (!parent->childByName) parent->childByName = std::make_unique<KeyMap<Node>>();
    const uint64_t key = HashName(name);
    if (Node* first = parent->childByName->Find(key)) {
        nextNamesake = first;
        previousNamesake = std::exchange(first->previousNamesake, this);
        previousNamesake->nextNamesake = this;
    } else {
        nextNamesake = previousNamesake = this;
        parent->childByName->Set(key, this);
    }
}

void Node::Unlist() {
    if (!nextNamesake) return;
    const uint64_t key = HashName(name);
    if (nextNamesake == this) {
        parent->childByName->Erase(key);
    } else if (parent->childByName->Find(key) == this) {
        parent->childByName->Set(key, nextNamesake);
    }
    nextNamesake->previousNamesake = previousNamesake;
    previousNamesake->nextNamesake = nextNamesake;
    nextNamesake = previousNamesake = nullptr;
}

void Node::Unlink() {
    if (!parent) return;
    Unlist();
    (previous ? previous->next : parent->firstChild) = next;
    (next ? next->previous : parent->lastChild) = previous;
    parent = next = previous = nullptr;
}

} // namespace xg::runtime
