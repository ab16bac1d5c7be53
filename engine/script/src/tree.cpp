// The life of a module: adding, starting, disabling, moving and removing.
#include <script/internal/scripts.h>
#include <script/internal/tables.h>

#include <xg/tasks/profile.h>

namespace xg::runtime {
namespace {

constexpr size_t kMaxModules = 1'000'000;

StringView WithoutNamespace(StringView name) {
    const StringView plain = name.Slice(0, name.Find("<"));
    size_t start = plain.size();
    while (start > 0 && plain[start - 1] != ':' && plain[start - 1] != '.') --start;
    return plain.Slice(start);
}

} // namespace

Node::~Node() {
    if (instance) type.destroy(instance);
}

Result<Node*> Scripts::Expect(ScriptId module) const {
    if (Node* node = Find(module)) return node;
    return Fail(Code::InvalidHandle, "there is no module {}", module);
}

Result<std::unique_ptr<Node>> Scripts::Make(const ScriptDesc& desc) {
    const ScriptType* type = desc.type;
    if (!type) {
        const std::lock_guard lock(structure);
        XG_TRY_ASSIGN(type, hosts.FindCreatable(desc.typeName));
    }
    auto node = std::make_unique<Node>();
    node->type = CopyTable(*type);
    if (!node->type.init || !node->type.destroy || (!desc.instance && !node->type.create))
        return Fail(Code::InvalidArgument, "the module type {} lacks an init, destroy or create function", type->name);
    node->instance = desc.instance;
    node->isNative = desc.type != nullptr;
    node->name = desc.name.empty() ? WithoutNamespace(type->name) : desc.name;
    XG_TRY(CheckModuleName(node->name));
    if (!desc.instance) XG_TRY(type->create(type->context, &node->instance));
    return node;
}

Code Scripts::Add(const ScriptDesc& desc, ScriptId* added) {
    *added = ScriptId();
    XG_TRY_ASSIGN(std::unique_ptr<Node> made, Make(desc));
    if (!MustWait()) return Enter("add a module", [&] { return Insert(made, desc.parent, added); });
    return Defer([this, node = std::move(made), parent = desc.parent]() mutable {
        ScriptId unused{};
        return Guard([&] { return Insert(node, parent, &unused); });
    });
}

Code Scripts::Insert(std::unique_ptr<Node>& made, ScriptId parentId, ScriptId* added) {
    XG_TRY_ASSIGN(Node * parent, Expect(parentId));
    if (parent->state == ScriptState::Stopping)
        return Fail(Code::InvalidState, "cannot add {} to {}, which has been removed", made->name, parent->Path());
    XG_TRY(inits.Admit(made->name));
    if (nodes.size() > kMaxModules) {
        const Error full = Fail(Code::LimitExceeded, "a tree holds at most {} modules", kMaxModules);
        inits.NoteLimit(full.message);
        return full;
    }
    XG_TRY_ASSIGN(made->group, PlaceGroup(made->type.group, made->type.groupFollows));

    made->addedByInit = inits.Depth() > 0;
    if (parent->state == ScriptState::Starting) ++parent->initChildren[ChildKey(made->name, made->type.name)];
    made->domain = made->type.domain;
    made->runsFree = made->group->name == "Async" && made->domain != ThreadDomain::Main;

    const ScriptId reclaimed = reclaimId ? reclaimId(*parent, *made) : ScriptId();
    Node& node = *made.release();
    node.id = *added = reclaimed == ScriptId() ? ScriptId{nextId++} : reclaimed;
    node.engine = this;
    node.random = {Random{seed}.Next() ^ Random{static_cast<uint64_t>(node.id)}.Next()};
    if (!parent->IsEnabled()) node.state = ScriptState::Disabled;
    {
        const std::lock_guard lock(structure);
        if (node.isNative && !node.IsStandIn()) hosts.AddNativeType(node.type); // so that a restore can make it again
        nodes.Set(static_cast<uint64_t>(node.id), &node);
        node.Link(*parent);
        node.scope = parent->scope;
    }
    scheduleStale = true;
    if (node.IsEnabled()) Start(node);
    return Code::Ok;
}

bool Scripts::Start(Node& node) {
    XG_ZONE(node.name);
    inits.Begin(node, nextId);
    Code code = node.type.init(node.instance, id, node.id);
    node.started = code == Code::Ok;
    if (code == Code::Ok) code = Guard([&] { return BuildPendingSystems(node); });
    Error failure = Check(code).GetError();
    if (const std::optional<RunningInits::Runaway> runaway = inits.End(failure)) {
        for (uint64_t added = runaway->firstAdded; added < nextId; ++added)
            if (const Node* other = Find(ScriptId{added}); other && other->state != ScriptState::Stopping)
                MarkRemoved(other->id);
        Disable(node, "Init", {Code::LimitExceeded, runaway->message});
        return true;
    }
    if (inits.HasRunAway()) { // the Init that began it reports it
        SetState(node, ScriptState::Disabled);
        return false;
    }

    if (failure.code == Code::Ok && node.IsEnabled()) failure = Check(node.CheckValid()).GetError();
    if (failure.code != Code::Ok) Disable(node, "Init", failure);
    const std::lock_guard lock(structure);
    if (node.state == ScriptState::Starting) node.state = ScriptState::Running;
    return false;
}

void Scripts::SetState(Node& top, ScriptState state) {
    const std::lock_guard lock(structure);
    top.ForSubtree([&](Node& node) {
        if (node.state != ScriptState::Stopping) node.state = state;
        if (state == ScriptState::Stopping) node.Unlist();
    });
    scheduleStale = true;
}

void Scripts::Disable(Node& node, StringView during, const Error& cause) {
    SetState(node, ScriptState::Disabled);
    Report(Fail(cause.code, "module {} ({}) is disabled{}: {} failed: {}", node.Path(), node.type.name,
                node.firstChild ? " with its subtree" : "", during, cause.message));
}

Code Scripts::Remove(ScriptId module) {
    if (MustWait()) return Defer([this, module] { return Guard([&] { return MarkRemoved(module); }); });
    return ReportIfFailed(Enter("remove a module", [&] { return MarkRemoved(module); }));
}

Code Scripts::MarkRemoved(ScriptId module) {
    if (holdShape) return Code::Ok;
    XG_TRY_ASSIGN(Node * node, Expect(module));
    if (node == root) return Fail(Code::InvalidArgument, "the root cannot be removed");
    SetState(*node, ScriptState::Stopping);
    removed.push_back(module);
    return Code::Ok;
}

Code Scripts::Move(ScriptId module, ScriptId parent) {
    if (MustWait()) return Defer([=, this] { return Guard([&] { return MoveNow(module, parent); }); });
    return ReportIfFailed(Enter("move a module", [&] { return MoveNow(module, parent); }));
}

Code Scripts::MoveNow(ScriptId module, ScriptId parentId) {
    if (holdShape) return Code::Ok;
    XG_TRY_ASSIGN(Node * node, Expect(module));
    XG_TRY_ASSIGN(Node * parent, Expect(parentId));
    const auto refuse = [&](Code code, StringView cause) -> Code {
        return Fail(code, "cannot move {} under {}: {}", node->Path(), parent->Path(), cause);
    };
    if (parent->IsWithin(*node)) return refuse(Code::Cycle, "it would be its own ancestor");
    if (node->state == ScriptState::Stopping || !parent->IsEnabled())
        return refuse(Code::InvalidState, "one of them is removed, or the parent is disabled");

    const std::lock_guard lock(structure);
    for (const Node* user = node; user; user = user->NextWithin(*node))
        for (const SystemEntry* system : user->requiredSystems)
            if (!system->owner->IsWithin(*node) && !parent->IsWithin(*system->owner))
                return refuse(Code::InvalidState,
                              Format("{} holds the {} of {}", user->Path(), system->typeName, system->owner->Path()));
    node->Unlink();
    node->Link(*parent);
    RefreshScopes(*node);
    scheduleStale = true;
    return Code::Ok;
}

void Scripts::Settle() {
    // A Shutdown may remove more.
    for (size_t index = 0; index < removed.size(); ++index)
        if (Node* node = Find(removed[index])) DestroySubtree(*node);
    removed.clear();
}

void Scripts::DestroySubtree(Node& top) {
    // The reverse of tree order. The subtree is marked, so no Shutdown can add to it or move any of it.
    for (Node* at = &top; at;) {
        while (at->lastChild) at = at->lastChild;
        const std::unique_ptr<Node> leaf(std::exchange(at, at == &top ? nullptr : at->parent));
        Stop(*leaf);
        const std::lock_guard lock(structure);
        leaf->Unlink();
        nodes.Erase(static_cast<uint64_t>(leaf->id));
        scheduleStale = true;
    }
}

void Scripts::Stop(Node& node) {
    WaitForTurn(node);
    node.thread.reset();
    while (!node.steps.empty()) node.steps.pop_back();
    if (node.started && node.type.shutdown)
        if (const Code code = node.type.shutdown(node.instance); code != Code::Ok)
            Report(Fail(code, "module {} ({}): Shutdown failed: {}", node.Path(), node.type.name, xg_error_message()));
    // The module goes first, since its members may refer to its systems.
    node.handlers.clear();
    if (node.instance) node.type.destroy(std::exchange(node.instance, nullptr));
    DestroySystems(node);
}

} // namespace xg::runtime
