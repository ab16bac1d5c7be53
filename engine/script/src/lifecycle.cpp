#include "lifecycle.h"

#include <script/internal/for_engine.h>
#include <script/internal/tables.h>
#include <xg/tasks/profile.h>

#include <set>
#include <string_view>

namespace xg::runtime {
namespace {

constexpr size_t kMaxModules = 1'000'000;

} // namespace

Result<std::unique_ptr<Node>> Lifecycle::Make(const ScriptDesc& desc) {
    const ScriptType* type = desc.type;
    if (!type) {
        const auto lock = threads.LockToWrite();
        XG_TRY_ASSIGN(type, hosts.FindCreatable(desc.typeName));
    }
    auto node = std::make_unique<Node>();
    node->type = CopyTable(*type);
    if (!node->type.init || !node->type.destroy || (!desc.instance && !node->type.create))
        return Fail(Code::InvalidArgument, "the module type {} lacks an init, destroy or create function", type->name);
    node->instance = desc.instance;
    node->isNative = desc.type != nullptr;
    node->name = desc.name.empty() ? DefaultModuleName(type->name) : desc.name;
    XG_TRY(CheckModuleName(node->name));
    if (!desc.instance) XG_TRY(type->create(type->context, &node->instance));
    return node;
}

Code Lifecycle::Insert(std::unique_ptr<Node>& made, ScriptId parentId, ScriptId* added) {
    XG_TRY_ASSIGN(Node * parent, tree.Expect(parentId));
    if (parent->state == ScriptState::Stopping)
        return Fail(Code::InvalidState, "cannot add {} to {}, which has been removed", made->name, parent->Path());
    XG_TRY(inits.Admit(made->name));
    if (tree.Count() > kMaxModules) {
        const Error full = Fail(Code::LimitExceeded, "a tree holds at most {} modules", kMaxModules);
        inits.NoteLimit(full.message);
        return full;
    }
    XG_TRY_ASSIGN(made->group, schedule.Place(made->type.group, made->type.groupFollows));

    made->addedByInit = inits.Depth() > 0;
    if (parent->state == ScriptState::Starting) ++parent->initChildren[ChildKey(made->name, made->type.name)];
    made->domain = made->type.domain;
    made->runsFree = made->group->name == "Async" && made->domain != ThreadDomain::Main;

    if (restore && !made->isNative) content.NoteDefaults(made->type, made->instance);
    const ScriptId savedId = restore && *restore ? (*restore)(*parent, *made) : ScriptId::None;
    if (made->isNative && !made->IsStandIn()) {
        const auto lock = threads.LockToWrite();
        hosts.AddNativeType(made->type); // so that a restore can make it again
    }
    Node& node = tree.Attach(std::move(made), *parent, savedId);
    *added = node.id;
    content.NoteAdded(node, inits.Innermost());
    if (node.IsEnabled()) Start(node);
    if (!node.started && !restore) content.neverStarted.insert(node.id);
    return Code::Ok;
}

bool Lifecycle::Start(Node& node) {
    XG_ZONE(node.name);
    inits.Begin(node, tree.NextId());
    content.BeforeInit(node);
    Code code = node.type.init(node.instance, engine, node.id);
    node.started = code == Code::Ok;
    if (code == Code::Ok) code = Guard([&] { return scopes.BuildPending(node); });
    Error failure = Check(code).GetError();
    content.AfterInit(node);
    if (const std::optional<RunningInits::Runaway> runaway = inits.End(failure)) {
        for (uint64_t added = runaway->firstAdded; added < tree.NextId(); ++added)
            if (const Node* other = tree.Find(ScriptId{added}); other && other->state != ScriptState::Stopping)
                Remove(other->id);
        tree.Disable(node, "Init", {Code::LimitExceeded, runaway->message});
        return true;
    }
    if (inits.HasRunAway()) { // an outer Init began it, and will report it
        tree.SetSubtreeState(node, ScriptState::Disabled);
        return false;
    }

    if (failure.code == Code::Ok && node.IsEnabled()) failure = Check(node.CheckValid()).GetError();
    if (failure.code != Code::Ok) tree.Disable(node, "Init", failure);
    if (node.state == ScriptState::Starting) tree.SetState(node, ScriptState::Running);
    return false;
}

void Lifecycle::StartAgain(Span<const ScriptId> modules) {
    std::set<std::string_view> runaways; // other modules of these types would only run away too
    for (const ScriptId module : modules) {
        Node* node = tree.Find(module);
        if (!node || node->started || node->state != ScriptState::Disabled || !node->parent->IsEnabled()) continue;
        if (runaways.contains(node->type.name)) continue;
        tree.SetState(*node, ScriptState::Starting);
        content.neverStarted.insert(module);
        if (Start(*node)) runaways.insert(node->type.name);
    }
}

Code Lifecycle::Move(ScriptId module, ScriptId parentId) {
    if (restore) return Code::Ok;
    XG_TRY_ASSIGN(Node * node, tree.Expect(module));
    XG_TRY_ASSIGN(Node * parent, tree.Expect(parentId));
    const auto refuse = [&](Code code, StringView cause) -> Code {
        return Fail(code, "cannot move {} under {}: {}", node->Path(), parent->Path(), cause);
    };
    if (parent->IsWithin(*node)) return refuse(Code::Cycle, "it would be its own ancestor");
    if (node->state == ScriptState::Stopping || !parent->IsEnabled())
        return refuse(Code::InvalidState, "one of them is removed, or the parent is disabled");

    const auto lock = threads.LockToWrite();
    for (const Node* user = node; user; user = user->NextWithin(*node))
        for (const SystemEntry* system : user->requiredSystems)
            if (!system->owner->IsWithin(*node) && !parent->IsWithin(*system->owner))
                return refuse(Code::InvalidState,
                              Format("{} holds the {} of {}", user->Path(), system->typeName, system->owner->Path()));
    tree.Relink(*node, *parent);
    scopes.Refresh(*node);
    return Code::Ok;
}

Code Lifecycle::Remove(ScriptId module) {
    if (restore) return Code::Ok;
    XG_TRY_ASSIGN(Node * node, tree.Expect(module));
    if (node == &tree.Root()) return Fail(Code::InvalidArgument, "the root cannot be removed");
    tree.SetSubtreeState(*node, ScriptState::Stopping);
    removed.push_back(module);
    return Code::Ok;
}

void Lifecycle::DestroyRemoved() {
    // By index, since a Shutdown may remove more.
    for (size_t index = 0; index < removed.size(); ++index)
        if (Node* node = tree.Find(removed[index])) DestroySubtree(*node);
    removed.clear();
}

void Lifecycle::DestroyAll() {
    Node& root = tree.Root();
    tree.SetSubtreeState(root, ScriptState::Stopping);
    while (root.lastChild) DestroySubtree(*root.lastChild);
    scopes.DestroySystems(root);

    const auto lock = threads.LockToWrite();
    root.systems.clear();
    root.requiredSystems.clear();
    root.heldState.clear();
    tree.SetState(root, ScriptState::Running);
    scopes.Refresh(root);
}

void Lifecycle::DestroySubtree(Node& top) {
    // The reverse of tree order. The subtree is marked as removed, so no Shutdown can add to it or move any of it.
    for (Node* at = &top; at;) {
        while (at->lastChild) at = at->lastChild;
        Node& leaf = *at;
        at = at == &top ? nullptr : at->parent;
        Stop(leaf);
        tree.Erase(leaf);
    }
}

void Lifecycle::Stop(Node& node) {
    turns.Retire(node);
    while (!node.steps.empty()) node.steps.pop_back();
    if (node.started && node.type.shutdown)
        if (const Code code = node.type.shutdown(node.instance); code != Code::Ok)
            errors.Report(
                Fail(code, "module {} ({}): Shutdown failed: {}", node.Path(), node.type.name, xg_error_message()));
    // The module goes first, since its members may refer to its systems.
    node.handlers.clear();
    if (node.instance) node.type.destroy(std::exchange(node.instance, nullptr));
    scopes.DestroySystems(node);
    for (const auto& [ownerId, key] : node.systemsElsewhere) {
        const Node* owner = tree.Find(ownerId);
        SystemEntry* system = owner ? owner->scope->Find(key) : nullptr;
        if (!system || system->registrar != node.id) continue;
        system->registrar = ScriptId::None;
        system->isOrphan = true;
    }
}

Code Lifecycle::WhileRestoring(Identify identify, FunctionRef<void()> work) {
    restore = identify;
    const Code code = Guard(work);
    restore.reset();
    return code;
}

} // namespace xg::runtime
