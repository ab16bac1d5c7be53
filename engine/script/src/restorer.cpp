#include "restorer.h"

#include "init_edits.h"
#include "jumps.h"
#include "record_names.h"
#include "scripts.h"

#include <script/internal/tables.h>

#include <xg/base/log.h>

#include <charconv>
#include <deque>
#include <set>

namespace xg::runtime {
namespace {

constexpr auto kRoot = static_cast<uint64_t>(ScriptId::Root);

std::string Identity(uint64_t parent, StringView name, StringView type) {
    return Format("{}/{}/{}", parent, name, type).c_str();
}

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

Restorer Restores::Begin(Scripts& scripts, const SnapshotReader& from) const { return {scripts, from, reloadEdits}; }

Restorer::Restorer(Scripts& engine, const SnapshotReader& from, InitEdits* reloadEdits)
    : scripts(engine), tree(engine.tree), reader(from), edits(reloadEdits) {}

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
    if ((saved.enabled && !node->started) || (saved.parent != kRoot && !kept.Find(saved.parent))) return false;
    for (const SystemEntry* system : node->requiredSystems)
        if (!IsSavedWithin(node->id, system->owner->id)) return false;
    return true;
}

Code Restorer::CheckFields(const String& record, const TypeDesc* type) const {
    const auto found = records.find(record.c_str());
    if (!type || found == records.end()) return Code::Ok;
    if (reader.Record(found->second).count != 1) return Fail(Code::InvalidData, "\"{}\" is not one value", record);
    return xg_snapshot_check(&reader, found->second, type);
}

Code Restorer::ReadFields(const String& record, const TypeDesc* type, void* object) const {
    const auto found = records.find(record.c_str());
    if (!type || found == records.end()) return Code::Ok;
    XG_TRY(CheckFields(record, type));
    return xg_snapshot_read(&reader, found->second, type, object, scripts.codecs.pools);
}

Code Restorer::Prepare() {
    XG_TRY(reader.Read("engine", state));
    XG_TRY(reader.ReadAll("modules", modules));
    // A reload fails on an unknown type instead. Otherwise a mistyped name would remove a subtree of a running game.
    if (reader.options.dropUnknown && !edits) DropUnknownModules();
    XG_TRY(CheckShape());
    for (size_t index = 0; index < reader.recordCount; ++index) records[std::string(reader.Record(index).name)] = index;

    const std::set<ScriptId> restarting = edits ? std::set<ScriptId>() : ModulesToRestart(scripts);
    for (const SavedModule& saved : modules) {
        const String record = FieldsRecord(saved.name, ScriptId{saved.id});
        if (CanKeep(saved) && !restarting.contains(ScriptId{saved.id})) {
            kept.Set(saved.id, &saved);
            XG_TRY(CheckFields(record, tree.Find(ScriptId{saved.id})->SavedFieldsType()));
        } else if (const Result<const ScriptType*> type = scripts.hosts.FindCreatable(saved.type)) {
            XG_TRY(CheckFields(record, DescIn((*type)->fieldsType)));
        } else if (saved.parent == kRoot || kept.Find(saved.parent)) { // otherwise its parent's Init may add it
            return Fail(type.GetCode(), "cannot make the saved module {} again: {}", saved.name, type.Message());
        }
    }
    for (const Node* node = &tree.Root(); node; node = node->NextWithin(tree.Root()))
        if (node == &tree.Root() || kept.Find(static_cast<uint64_t>(node->id)))
            for (const SystemEntry* system : node->builtSystems)
                if (system->table.self)
                    XG_TRY(CheckFields(SystemRecord(*system, false), DescIn(system->table.implementation)));
    return Code::Ok;
}

Code Restorer::Arrange(const KeyMap<const SavedModule>& staying) {
    const std::set<ScriptId> editedIn = edits ? edits->added : std::set<ScriptId>();
    std::vector<ScriptId> leaving;
    {
        const auto lock = scripts.threads.LockToWrite();
        for (const SavedModule& saved : modules) {
            if (!staying.Find(saved.id)) continue;
            Node& node = *tree.Find(ScriptId{saved.id});
            tree.Relink(node, *tree.Find(ScriptId{saved.parent}));
            const bool enabled = saved.enabled && node.started && node.parent->IsEnabled();
            tree.SetState(node, enabled ? ScriptState::Running : ScriptState::Disabled);
            if (!node.runsFree) node.random = saved.random;
        }
        for (const ScriptId module : editedIn) { // after their siblings, like any child that comes later
            Node& node = *tree.Find(module);
            tree.Relink(node, *node.parent);
        }
        scripts.scopes.Refresh(tree.Root());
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

void Restorer::NoteIfEditedIn(const Node& parent, Node& child) const {
    if (!edits) return;
    if (edits->Surplus(parent, child.name, child.type.name) <= 0 && !edits->added.contains(parent.id)) return;
    child.state = ScriptState::Disabled;
    edits->added.insert(ScriptId{tree.NextId()});
}

bool Restorer::NeedsStandIn(const SavedModule& saved) const {
    const Node* parent = tree.Find(ScriptId{saved.parent});
    if (!parent || parent->started || scripts.hosts.FindCreatable(saved.type)) return false;
    return !saved.enabled || (edits && edits->isLastResort);
}

Code Restorer::MakeMissingModules() {
    std::map<std::string, std::deque<const SavedModule*>> missing;
    for (const SavedModule& saved : modules)
        if (!kept.Find(saved.id)) missing[Identity(saved.parent, saved.name, saved.type)].push_back(&saved);

    Error failure;
    const auto identify = [&](const Node& parent, Node& child) {
        auto& candidates = missing[Identity(static_cast<uint64_t>(parent.id), child.name, child.type.name)];
        if (candidates.empty()) {
            NoteIfEditedIn(parent, child);
            return ScriptId::None;
        }
        const SavedModule& saved = *candidates.front();
        candidates.pop_front();
        if (!saved.enabled) child.state = ScriptState::Disabled;
        // The child still belongs to its parent's Init, even if that Init failed this time before adding it.
        if (child.IsStandIn() || (edits && edits->addedByInit.contains(ScriptId{saved.id}))) child.addedByInit = true;
        // The saved fields are set before Init runs, as the project's were the first time.
        const Code code =
            ReadFields(FieldsRecord(saved.name, ScriptId{saved.id}), child.SavedFieldsType(), child.Fields());
        if (code != Code::Ok) failure = {code, xg_error_message()};
        return ScriptId{saved.id};
    };

    const auto addMissing = [&] {
        for (const SavedModule& saved : modules) {
            if (tree.Find(ScriptId{saved.id}) || failure.code != Code::Ok) continue;
            if (IsEditedOut(saved)) {
                byId.Erase(saved.id);
                continue;
            }
            ScriptId added{};
            const ScriptDesc desc{ScriptId{saved.parent}, saved.name, saved.type};
            const auto add = [&] {
                return NeedsStandIn(saved) ? AddStandIn(scripts, saved, &added) : scripts.Add(desc, &added);
            };
            if (const Code code = Guard(add); code != Code::Ok)
                failure = Fail(code, "cannot make the saved module {} again: {}", saved.name, xg_error_message());
        }
    };
    XG_TRY(scripts.lifecycle.WhileRestoring(identify, addMissing));
    return failure;
}

Code Restorer::RestoreTree() {
    if (!edits) ++scripts.jumps;
    for (const SavedGroup& group : state.groups) (void)scripts.schedule.Place(group.name, group.follows);
    tree.RestoreSeed(state.seed);
    scripts.ticker.RestoreCount(state.ticks);
    // An Init may add modules that the snapshot lacks. Their ids must clash with none, saved or present.
    tree.RestoreNextId(std::max(tree.NextId(), state.nextId));
    XG_TRY(Arrange(kept));
    XG_TRY(MakeMissingModules());
    XG_TRY(Arrange(byId));
    if (!edits || edits->added.empty()) tree.RestoreNextId(state.nextId);
    tree.Root().random = state.random;
    return scripts.schedule.RestoreGroups(state.groups);
}

void Restorer::MarkRestored(const String& record) {
    if (const auto found = records.find(record.c_str()); found != records.end()) isRestored[found->second] = true;
}

Code Restorer::RestoreSystem(const SystemEntry& system) {
    const String fields = SystemRecord(system, false), opaque = SystemRecord(system, true);
    MarkRestored(fields);
    MarkRestored(opaque);
    XG_TRY(ReadFields(fields, DescIn(system.table.implementation), system.table.self));
    if (!system.table.load) return Code::Ok;
    Array<uint8_t> bytes;
    if (records.contains(opaque.c_str())) XG_TRY(reader.ReadAll(opaque, bytes));
    return system.table.load(system.table.self, bytes);
}

/// A record's name is "NAME#ID", with a space and more for a system. The module's own name may have a # too.
Node* Restorer::OwnerOf(StringView record) const {
    for (size_t at = 0; at < record.size(); ++at) {
        uint64_t module = 0;
        if (record[at] != '#') continue;
        std::from_chars(record.data() + at + 1, record.data() + record.size(), module);
        if (Node* node = tree.Find(ScriptId{module}); node && node->name.View() == record.Slice(0, at)) return node;
    }
    return nullptr;
}

void Restorer::HoldWhatIsLeft() {
    // An Init may register a system on any module, the root included.
    bool anyInitIsOwed = false;
    for (const Node* node = tree.Root().firstChild; node; node = node->NextWithin(tree.Root()))
        anyInitIsOwed |= !node->started;
    for (size_t index = 0; index < reader.recordCount; ++index) {
        if (isRestored[index]) continue;
        const RecordInfo record = reader.Record(index);
        Node* owner = record.role == RecordRole::Values ? OwnerOf(record.name) : nullptr;
        if (owner && (anyInitIsOwed || !owner->IsEnabled())) owner->heldState.emplace_back(reader, index);
    }
}

Code Restorer::RestoreFields() {
    isRestored.assign(reader.recordCount, false);
    for (Node* node = &tree.Root(); node; node = node->NextWithin(tree.Root())) {
        node->heldState.clear();
        const String record = FieldsRecord(node->name, node->id);
        XG_TRY(ReadFields(record, node->SavedFieldsType(), node->Fields()));
        if (node->started || node->SavedFieldsType()) MarkRestored(record);
        if (!node->IsEnabled() || node->runsFree) continue;
        for (const SystemEntry* system : node->builtSystems)
            if (system->table.self) XG_TRY(RestoreSystem(*system));
    }
    HoldWhatIsLeft();
    return Code::Ok;
}

} // namespace xg::runtime
