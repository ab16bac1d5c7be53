// Carrying a merge out.
#include "merge.h"

#include "scripts.h"

#include <script/internal/tables.h>
#include <xg/base/log.h>
#include <xg/reflect/dynamic_object.h>

namespace xg::runtime {

Merge::~Merge() {
    if (contentBefore) static_cast<ContentState&>(scripts.content) = std::move(*contentBefore);
}

Code Merge::OnMain(FunctionRef<Code()> work) const { return scripts.EnterBetweenTicks("load or reload", work); }

Code Merge::StopModules() {
    return OnMain([&] { return first->StopOthers(); });
}

Result<std::shared_ptr<Restorer>> Merge::Begin(const SnapshotReader& reader) {
    if (wave == 0) return first;
    std::shared_ptr<Restorer> later = scripts.restores.Make(scripts, reader, this);
    XG_TRY(later->Prepare());
    return later;
}

Code Merge::RunRestore(FunctionRef<Code()> restore) {
    scripts.restores.merge = this;
    const Code code = Guard(restore);
    scripts.restores.merge = nullptr;
    afterInits = {};
    return code;
}

Code Merge::Restore(FunctionRef<Code()> restore, FunctionRef<Code()> thenAfterInits) {
    afterInits = thenAfterInits;
    contentBefore = scripts.content;
    scripts.content.awaitedSystems.clear();
    XG_TRY(RunRestore(restore));
    std::swap(savedLetters, scripts.messages.Waiting());

    scripts.content.modules = merged.content;
    if (!IsLive()) scripts.content.neverStarted.clear();
    for (const uint64_t module : base.neverStarted) scripts.content.neverStarted.insert(ScriptId{module});
    scripts.content.neverStarted.insert(merged.fresh.begin(), merged.fresh.end());
    return Code::Ok;
}

SavedRecords* Merge::RecordsOf(ScriptId module) const {
    return wave == 0 || returning.contains(module) ? savedRecords : nullptr;
}

Code Merge::Configure(ScriptId module, const Node& node) const {
    // In a reload, the project may be one that the new code no longer fits. The saved values then stand.
    const Code code = tuning->Configure(module, node);
    return IsLive() ? Code::Ok : code;
}

void Merge::LeaveOut(const SavedModule& module, bool isOrphan) {
    const ScriptId id{module.id}, parent{module.parent};
    const auto above = merged.removedPaths.find(parent);
    const String parentPath = above == merged.removedPaths.end() ? scripts.tree.PathOf(parent) : above->second;
    const String path = Format("{}/{}", parent == ScriptId::Root ? String() : parentPath, module.name);
    removed.insert(id);
    merged.removedPaths[id] = path.size() > 256 ? Format(".../{}", module.name) : path;
    notes.leftOut.Add(
        Format("the module {} ({}): the game no longer has {}", path, module.type, isOrphan ? "it" : "that type"));
}

bool Merge::AdoptIfNew(const Node& child, ScriptId id) {
    if (!isPatched || IsLive() || baseTypes.contains(std::string_view(child.type.name))) return false;
    waves[wave + 1].push_back(id);
    notes.taken.Add(Format("the module {} ({}) is new", child.name, child.type.name));
    return true;
}

void Merge::RemakeLateSystems(const Node& node) {
    if (!RecordsOf(node.id) || !node.started || !node.IsEnabled()) return;
    for (auto late = lateSystems.lower_bound({node.id, {}}); late != lateSystems.end() && late->first == node.id;
         ++late) {
        const TypeSchema* type = xg_types_find(setup.types, StringView(late->second));
        if (!type || !type->desc->prototype) continue;
        const SystemEntry* closest = node.scope->Find(type->info.key);
        // If this fails, its record is left over, and is reported.
        if (!closest || closest->owner != &node) (void)setup.registerSystem(node.id, *type);
    }
}

void Merge::StartWave() {
    for (const ScriptId module : waves[wave]) {
        Node* node = scripts.tree.Find(module);
        if (!node) continue;
        std::vector<ScriptId> earlier;
        for (const Node* child = node->firstChild; child; child = child->next) earlier.push_back(child->id);
        scripts.lifecycle.StartAgain({module});
        // As in a new game, the children that an Init adds come before the others.
        for (const ScriptId id : earlier)
            if (Node* child = scripts.tree.Find(id); child->parent == node && child->state != ScriptState::Stopping)
                scripts.tree.Relink(*child, *node);
    }
}

Code Merge::StartNewModules(FunctionRef<Code()> roundTrip) {
    const auto moveLetters = [&](Mailbox& from, Mailbox& to) {
        from.ForEach([&](const Letter& letter) { to.Post(letter, letter.Contents(), SIZE_MAX); });
        from.Clear();
    };
    for (auto next = waves.begin(); next != waves.end(); next = waves.upper_bound(wave)) {
        wave = next->first;
        moveLetters(scripts.messages.Waiting(), newLetters); // these need not be fit for a snapshot
        if (wave % 2 == 0) {
            XG_TRY(RunRestore(roundTrip));
            continue;
        }
        scripts.content.BeginRecording();
        const Code code = OnMain([&] { return scripts.WhileRemaking([&] { StartWave(); }); });
        scripts.content.EndRecording();
        XG_TRY(code);
    }
    moveLetters(scripts.messages.Waiting(), newLetters);
    return OnMain([&] { return SettleLeftovers(); });
}

bool Merge::HasStarted(ScriptId module) const {
    const Node* node = scripts.tree.Find(module);
    return node && node->parent && node->started && node->IsEnabled() && !first->Keeps(module);
}

Code Merge::SettleLeftovers() {
    XG_TRY(savedRecords->RestoreLatecomers());
    // Only its own code can make a system of C++, so its state waits for that.
    for (const auto& [module, name] : lateSystems) {
        const Node* owner = scripts.tree.Find(module);
        const TypeSchema* type = xg_types_find(setup.types, StringView(name));
        const SystemEntry* closest =
            owner ? owner->scope->Find(type ? type->info.key : HashName(StringView(name))) : nullptr;
        if (!owner || (closest && closest->owner == owner)) continue;
        const bool isOfScript =
            type ? type->desc->prototype != nullptr
                 : std::ranges::count(base.defaults, String(StringView(name)), &GivenDefaults::type) > 0;
        if (isOfScript && owner->IsEnabled()) continue;
        scripts.content.awaitedSystems.emplace(module, name);
        if (owner->IsEnabled())
            notes.leftOut.Add(
                Format("the system {} of {}, which no Init registers: its state returns when it is registered",
                       StringView(name), owner->Path()));
    }
    savedRecords->HoldWhatIsLeft([&](const SavedRecords::Leftover& left) { Lose(left); });

    scripts.tree.Root().ForSubtree([&](const Node& node) {
        if (!IsLive() && !isPatched && !node.IsEnabled() && node.parent->IsEnabled())
            LogWarning("{} was disabled by an error when the game was saved, and stays so", node.Describe());
    });
    return Code::Ok;
}

void Merge::Lose(const SavedRecords::Leftover& left) {
    const Node* owner = scripts.tree.Find(left.owner);
    const auto gone = merged.removedPaths.find(left.owner);
    if (!owner && gone == merged.removedPaths.end()) return;
    const String path = owner ? owner->Path() : gone->second;
    if (!left.isOpaque) tuning->KeepGoneFields(left.index, path, left.system);
    if (!owner) return; // the module has been named already
    if (!left.system.empty()) {
        notes.leftOut.Add(Format("the system {} of {}: nothing registers it there", left.system, path));
    } else if (internal::PackedValue::Of(savedRecords->reader, left.index)) {
        notes.leftOut.Add(Format("the fields of {}: its type no longer has any that are saved", path));
    }
}

void Merge::NoteGoneField(ScriptId module, StringView system, StringView name, StringView json) {
    // A section is restored once in each wave.
    if (savedVersion >= setup.edition.saveVersion || !notedAsGone.emplace(module, system, name).second) return;
    const auto gone = merged.removedPaths.find(module);
    notes.goneFields.push_back(
        {gone == merged.removedPaths.end() ? scripts.tree.PathOf(module) : gone->second, system, name, json});
}

Code Merge::DeliverAtOnce(FunctionRef<void()> send) {
    return OnMain([&]() -> Code {
        // Messages from other threads wait their turn too.
        Mailbox others;
        std::swap(others, scripts.messages.Waiting());
        (void)scripts.errors.TakeFirst();
        send();
        scripts.deliverer.DeliverAll();
        scripts.messages.Forward(others);
        return scripts.errors.TakeFirst();
    });
}

/// Queues a saved message, unless the patch has left it nowhere to go.
void Merge::Requeue(const Letter& saved, const std::set<uint64_t>& handled) {
    Letter letter = saved;
    const TypeSchema* type = xg_types_find(setup.types, letter.type->name);
    if (type && type->info.key != letter.type->key)
        if (const Result<const TypeInfo*> renamed = scripts.codecs.Intern(type->info.name)) letter.type = *renamed;

    String objection;
    if (removed.contains(letter.target)) {
        objection = "the module that it was sent to is gone";
    } else if (!type && !handled.contains(letter.type->key) && (isPatched || !hasBase)) {
        objection = "the game no longer has that type";
    } else if (type && isPatched && saved.Open().encoding == Encoding::Json && type->desc->kind == Kind::Struct &&
               (type->desc->construct || type->desc->prototype)) {
        const auto ignore = [](StringView) {};
        const JsonOptions options{.file = type->info.name, .pools = scripts.codecs.pools, .warn = ignore};
        objection = DynamicObject(*type).ReadJson(AsText(saved.Open().bytes), options).Message();
    }
    if (objection.empty()) {
        scripts.messages.Waiting().Post(letter, saved.Contents(), SIZE_MAX);
    } else {
        notes.leftOut.Add(Format("a waiting message {}: {}", saved.type->name, objection));
    }
}

void Merge::Commit() {
    std::set<uint64_t> handled;
    if (!savedLetters.empty())
        scripts.tree.Root().ForSubtree([&](const Node& node) {
            for (const Node::Handler& handler : node.handlers) handled.insert(handler.key);
        });
    Mailbox& queue = scripts.messages.Waiting();
    Mailbox latest;
    std::swap(latest, queue);
    savedLetters.ForEach([&](const Letter& letter) { Requeue(letter, handled); });
    for (const Mailbox* later : {&newLetters, &latest})
        later->ForEach([&](const Letter& letter) { queue.Post(letter, letter.Contents(), SIZE_MAX); });
    contentBefore.reset();
}

} // namespace xg::runtime
