#include "restorer.h"

#include "init_edits.h"
#include "jumps.h"
#include "merge.h"
#include "scripts.h"

#include <script/internal/tables.h>

#include <xg/base/log.h>

#include <deque>
#include <set>

namespace xg::runtime {
namespace {

constexpr auto kRoot = static_cast<uint64_t>(ScriptId::Root);

/// The saved modules that a restore has yet to make, by where they belong.
class MissingModules {
public:
    void Add(const SavedModule& saved) { all[NameOfChild(saved.parent, saved.name, saved.type)].push_back(&saved); }

    /// The one that the child is, or null.
    const SavedModule* Take(const Node& parent, const Node& child) {
        const StringView type = child.type.name;
        if (const SavedModule* saved = Take(parent, child.name, type)) return saved;
        // If the type was renamed, so was a module that is named after it.
        const TypeDesc* desc = DescIn(child.type.fieldsType);
        for (StringView rest = desc ? desc->formerNames : StringView(); !rest.empty();) {
            const StringView former = rest.Slice(0, rest.Find(","));
            rest = rest.Slice(former.size() + 1);
            const SavedModule* saved = Take(parent, child.name, former);
            if (!saved && child.name.View() == DefaultModuleName(type))
                saved = Take(parent, DefaultModuleName(former), former);
            if (!saved && child.name.View() == DefaultModuleName(former))
                saved = Take(parent, DefaultModuleName(type), type);
            if (saved) return saved;
        }
        return nullptr;
    }

private:
    const SavedModule* Take(const Node& parent, StringView name, StringView type) {
        const auto found = all.find(NameOfChild(static_cast<uint64_t>(parent.id), name, type));
        if (found == all.end() || found->second.empty()) return nullptr;
        const SavedModule* saved = found->second.front();
        found->second.pop_front();
        return saved;
    }

    std::map<ChildName, std::deque<const SavedModule*>> all;
};

/// Adds a module with no code, which keeps a saved one's place and state.
Code AddStandIn(Scripts& scripts, const SavedModule& saved, ScriptId* added) {
    auto* typeName = new String(saved.type);
    const ScriptType type{.name = *typeName,
                          .destroy = [](void* instance) { delete static_cast<String*>(instance); },
                          .init = Node::StandInInit};
    return scripts.Add({ScriptId{saved.parent}, saved.name, {}, &type, typeName}, added);
}

} // namespace

Code Restores::AsPartOfReload(InitEdits& edits, FunctionRef<Code()> restore) {
    reloadEdits = &edits;
    const Code code = Guard(restore);
    reloadEdits = nullptr;
    return code;
}

std::shared_ptr<Restorer> Restores::Make(Scripts& scripts, const SnapshotReader& from, Merge* partOf) const {
    return std::make_shared<Restorer>(scripts, from, reloadEdits, partOf);
}

Result<std::shared_ptr<Restorer>> Restores::Begin(Scripts& scripts, const SnapshotReader& from) const {
    if (merge) return merge->Begin(from);
    std::shared_ptr<Restorer> restorer = Make(scripts, from, nullptr);
    XG_TRY(restorer->Prepare());
    return restorer;
}

Restorer::Restorer(Scripts& engine, const SnapshotReader& from, InitEdits* reloadEdits, Merge* partOf)
    : scripts(engine), tree(engine.tree), reader(from), edits(reloadEdits), merge(partOf), records(engine, from) {}

void Restorer::DropUnknownModules() {
    std::set<uint64_t> dropped;
    for (SavedModule& saved : std::exchange(modules, {})) {
        const bool isOrphan = dropped.contains(saved.parent);
        const bool isRemadeByParent = !tree.Find(ScriptId{saved.parent});
        if (!isOrphan && (isRemadeByParent || scripts.hosts.FindCreatable(saved.type).GetCode() != Code::NotFound)) {
            modules.Push(std::move(saved));
            continue;
        }
        if (!isOrphan) LogWarning("the snapshot's module {} is left out: there is no type {}", saved.name, saved.type);
        dropped.insert(saved.id);
    }
}

Code Restorer::CheckShape() {
    for (const SavedModule& saved : modules) {
        const bool placed = saved.parent == kRoot || byId.Find(saved.parent);
        if (!placed || saved.id <= kRoot || saved.id >= state.nextId || byId.Find(saved.id))
            return Fail(Code::InvalidData, "the saved module {} has no valid place in the tree", saved.name);
        byId.Set(saved.id, &saved);
    }
    return Code::Ok;
}

bool Restorer::IsSavedWithin(ScriptId module, ScriptId top) const {
    auto at = static_cast<uint64_t>(module);
    while (at != kRoot && ScriptId{at} != top) at = byId.Find(at)->parent;
    return ScriptId{at} == top;
}

bool Restorer::CanKeep(const SavedModule& saved) const {
    const Node* node = tree.Find(ScriptId{saved.id});
    if (!node || node->name != saved.name || node->type.name != saved.type.View()) return false;
    if (merge && !merge->MayKeep(*node)) return false;
    if ((saved.enabled && !node->started) || (saved.parent != kRoot && !kept.Find(saved.parent))) return false;
    for (const SystemEntry* system : node->requiredSystems)
        if (!IsSavedWithin(node->id, system->owner->id)) return false;
    return true;
}

SavedRecords& Restorer::RecordsOf(ScriptId module) {
    SavedRecords* others = merge ? merge->RecordsOf(module) : nullptr;
    return others ? *others : records;
}

bool Restorer::IsJump() const { return !edits && (!merge || merge->IsJump()); }

Code Restorer::Prepare() {
    XG_TRY(reader.Read("engine", state));
    XG_TRY(reader.ReadAll("modules", modules));
    // A reload fails on an unknown type instead. Otherwise a mistyped name would remove a subtree of a running game.
    if (reader.options.dropUnknown && !edits && !merge) DropUnknownModules();
    XG_TRY(CheckShape());
    if (merge) {
        XG_TRY(merge->Rewrite(state, modules, records));
        byId = {};
        XG_TRY(CheckShape());
    }

    const std::set<ScriptId> restarting = IsJump() ? ModulesToRestart(scripts) : std::set<ScriptId>();
    for (const SavedModule& saved : modules) {
        const ScriptId id{saved.id};
        if (CanKeep(saved) && !restarting.contains(id)) {
            kept.Set(saved.id, &saved);
            const Node& node = *tree.Find(id);
            if (node.SavedFieldsType()) XG_TRY(RecordsOf(id).CheckModule(id, saved.name, node.type));
        } else if (const Result<const ScriptType*> type = scripts.hosts.FindCreatable(saved.type)) {
            XG_TRY(RecordsOf(id).CheckModule(id, saved.name, **type));
        } else if (merge && merge->DropsUnknownTypes() && type.GetCode() == Code::NotFound) {
            continue;
        } else if (saved.parent == kRoot || kept.Find(saved.parent)) { // otherwise its parent's Init may add it
            return Fail(type.GetCode(), "cannot make the saved module {} again: {}", saved.name, type.Message());
        }
    }
    for (const Node* node = &tree.Root(); node; node = node->NextWithin(tree.Root()))
        if (node == &tree.Root() || Keeps(node->id))
            for (const SystemEntry* system : node->builtSystems)
                if (system->table.self) XG_TRY(RecordsOf(node->id).CheckSystem(*system));
    return Code::Ok;
}

Code Restorer::Arrange(const KeyMap<const SavedModule>& staying) {
    std::vector<ScriptId> leaving;
    {
        const auto lock = scripts.threads.LockToWrite();
        for (const SavedModule& saved : modules) {
            if (!staying.Find(saved.id)) continue;
            Node& node = *tree.Find(ScriptId{saved.id});
            tree.Relink(node, *tree.Find(ScriptId{saved.parent}));
            const bool enabled = saved.enabled && node.started && node.parent->IsEnabled();
            tree.SetState(node, enabled ? ScriptState::Running : ScriptState::Disabled);
            if (!node.runsFree && !(merge && merge->IsNew(node.id))) node.random = saved.random;
        }
        for (const ScriptId module : editedIn) { // after their siblings, like any child that comes later
            Node& node = *tree.Find(module);
            tree.Relink(node, *node.parent);
        }
        for (Node* top = tree.Root().firstChild; top; top = top->next) scripts.scopes.Refresh(*top);
    }
    tree.Root().ForSubtree([&](const Node& node) {
        if (node.parent && !staying.Find(static_cast<uint64_t>(node.id)) && !editedIn.contains(node.id))
            leaving.push_back(node.id);
    });
    for (const ScriptId module : leaving)
        if (tree.Find(module)->state != ScriptState::Stopping) scripts.Remove(module);

    return scripts.lifecycle.WhileRestoring({}, [&] { scripts.lifecycle.DestroyRemoved(); });
}

bool Restorer::IsEditedOut(const SavedModule& saved) const {
    if (!edits) return false;
    const Node* parent = tree.Find(ScriptId{saved.parent});
    return !parent || (parent->started && edits->addedByInit.contains(ScriptId{saved.id}) &&
                       edits->Surplus(*parent, saved.name, saved.type) < 0);
}

void Restorer::NoteIfEditedIn(const Node& parent, Node& child) {
    const ScriptId id{tree.NextId()};
    const bool isNew = edits ? edits->Surplus(parent, child.name, child.type.name) > 0 || editedIn.contains(parent.id)
                             : merge && byId.Find(static_cast<uint64_t>(parent.id)) && merge->AdoptIfNew(child, id);
    if (!isNew) return;
    child.state = ScriptState::Disabled;
    editedIn.insert(id);
    if (edits) edits->added.insert(id);
}

bool Restorer::NeedsStandIn(const SavedModule& saved) const {
    const Node* parent = tree.Find(ScriptId{saved.parent});
    if (!parent || parent->started || scripts.hosts.FindCreatable(saved.type)) return false;
    return !saved.enabled || (edits && edits->isLastResort);
}

Code Restorer::MakeAgain(const SavedModule& saved) {
    const bool isOrphan = !tree.Find(ScriptId{saved.parent}), needsStandIn = NeedsStandIn(saved);
    const bool isDropped =
        merge && merge->DropsUnknownTypes() && !needsStandIn && (isOrphan || !scripts.hosts.Find(saved.type));
    if (isDropped) merge->LeaveOut(saved, isOrphan);
    if (isDropped || IsEditedOut(saved)) {
        byId.Erase(saved.id);
        return Code::Ok;
    }
    ScriptId added{};
    // One that was named after its type still is, if that has been renamed since.
    const bool isNamedAfterType = saved.name.View() == DefaultModuleName(saved.type);
    const ScriptDesc desc{ScriptId{saved.parent}, isNamedAfterType ? StringView() : saved.name.View(), saved.type};
    const Code code =
        Guard([&] { return needsStandIn ? AddStandIn(scripts, saved, &added) : scripts.Add(desc, &added); });
    if (code != Code::Ok)
        return Fail(code, "cannot make the saved module {} again: {}", saved.name, xg_error_message());
    if (!tree.Find(ScriptId{saved.id})) return Fail(Code::InvalidData, "the saved module {} is damaged", saved.name);
    return Code::Ok;
}

Code Restorer::MakeMissingModules() {
    MissingModules missing;
    for (const SavedModule& saved : modules)
        if (!kept.Find(saved.id)) missing.Add(saved);

    Error failure;
    const auto identify = [&](const Node& parent, Node& child) {
        const SavedModule* saved = missing.Take(parent, child);
        if (!saved) {
            NoteIfEditedIn(parent, child);
            return ScriptId::None;
        }
        const ScriptId id{saved->id};
        if (!saved->enabled) child.state = ScriptState::Disabled;
        // The child still belongs to its parent's Init, even if that Init failed this time before adding it.
        if (child.IsStandIn() || (edits && edits->addedByInit.contains(id))) child.addedByInit = true;
        if (child.name != saved->name) RecordsOf(id).savedNames.try_emplace(id, saved->name);
        // The saved fields are set before Init runs, as the project's were the first time.
        Code code = merge ? merge->Configure(id, child) : Code::Ok;
        if (code == Code::Ok) code = RecordsOf(id).ReadBeforeInit(id, child);
        if (code != Code::Ok) failure = {code, xg_error_message()};
        return id;
    };

    const auto addMissing = [&] {
        for (const SavedModule& saved : modules) {
            if (failure.code != Code::Ok) return;
            if (const Code code = tree.Find(ScriptId{saved.id}) ? Code::Ok : MakeAgain(saved); code != Code::Ok)
                failure = {code, xg_error_message()};
            if (const Node* node = merge ? tree.Find(ScriptId{saved.id}) : nullptr) merge->RemakeLateSystems(*node);
        }
    };
    XG_TRY(scripts.lifecycle.WhileRestoring(identify, [&] {
        if (const Code code = scripts.WhileRemaking(addMissing); code != Code::Ok) failure = {code, xg_error_message()};
    }));
    return failure;
}

Code Restorer::RestoreTree() {
    if (IsJump()) ++scripts.jumps;
    for (const SavedGroup& group : state.groups) (void)scripts.schedule.Place(group.name, group.follows);
    tree.RestoreSeed(state.seed);
    scripts.ticker.RestoreCount(state.ticks);
    // An Init may add modules that the snapshot lacks. Their ids must clash with none, saved or present.
    tree.RestoreNextId(std::max(tree.NextId(), state.nextId));
    XG_TRY(StopOthers());
    XG_TRY(MakeMissingModules());
    XG_TRY(Arrange(byId));
    if (editedIn.empty()) tree.RestoreNextId(state.nextId);
    tree.Root().random = state.random;
    XG_TRY(scripts.schedule.RestoreGroups(state.groups));
    return merge ? merge->AfterInits() : Code::Ok;
}

Code Restorer::RestoreFields() {
    for (Node* node = &tree.Root(); node; node = node->NextWithin(tree.Root())) {
        node->heldState.clear();
        XG_TRY(RecordsOf(node->id).Restore(*node));
    }
    if (!merge) records.HoldWhatIsLeft(); // a merge does that once its last Init has run
    return Code::Ok;
}

} // namespace xg::runtime
