// What a merge decides before it changes anything.
#include "merge.h"

#include "record_names.h"
#include "scripts.h"

#include <script/internal/tables.h>
#include <xg/base/log.h>

namespace xg::runtime {
namespace {

/// Each wave of saved modules costs a restore. Past this one, modules wait only for those above them.
constexpr uint32_t kLastOrderedWave = 16;
/// Far beyond what any game reaches, and far from overflowing.
constexpr uint64_t kLastModuleId = uint64_t{1} << 62;

/// A save that has been through a patch has other ids than a new game, so the modules that it begins with cannot stay.
bool AreIdsShifted(const std::vector<ContentModule>& wanted, const Content& content) {
    const std::vector<ScriptId> running = content.IdsInTree();
    for (size_t place = 0; place < running.size(); ++place)
        if (running[place] != ScriptId::None && wanted[place].id != ScriptId::None &&
            running[place] != wanted[place].id)
            return true;
    return false;
}

} // namespace

Code Merge::Plan(const SnapshotReader& saved) {
    hasBase = saved.Has(kContentRecord);
    if (hasBase) {
        XG_TRY(saved.Read(kContentRecord, base));
        XG_TRY(CheckContent(base));
    }
    savedVersion = base.saveVersion;
    if (savedVersion > setup.edition.saveVersion)
        return Fail(Code::VersionMismatch,
                    "it is from a later version of the game: its saveVersion is {}, and this is {}", savedVersion,
                    setup.edition.saveVersion);
    for (const String& type : base.moduleTypes) baseTypes.emplace(PresentName(type));
    for (const GivenSystem& system : base.systems)
        if (system.isLate) lateSystems.emplace(ScriptId{system.owner}, system.type.c_str());

    return OnMain([&]() -> Code {
        first = scripts.restores.Make(scripts, saved, this);
        XG_TRY(first->Prepare());
        return CheckSectionsStay();
    });
}

StringView Merge::PresentName(StringView type) const {
    const ScriptType* found = scripts.hosts.Find(type);
    return found ? found->name : type;
}

std::vector<ContentModule> Merge::PresentContent() const {
    if (!IsLive()) return scripts.content.modules;
    std::vector<ContentModule> content = ContentState().modules;
    for (const ListedModule& listed : *setup.live) {
        const StringView type = PresentName(listed.type);
        const auto parent = static_cast<uint32_t>(listed.parent == SIZE_MAX ? 0 : listed.parent + 1);
        content.push_back(
            {parent, 0, listed.name.empty() ? DefaultModuleName(type) : listed.name.View(), type, listed.fields});
    }
    return content;
}

Code Merge::Rewrite(SavedEngine& state, Array<SavedModule>& modules, SavedRecords& records) {
    if (wave == 0) return RewriteFirst(state, modules, records);
    const std::set<ScriptId> due(waves[wave].begin(), waves[wave].end());
    std::set<uint64_t> enabled{static_cast<uint64_t>(ScriptId::Root)};
    returning.clear();
    for (SavedModule& module : modules) {
        if (const ScriptId id{module.id}; due.contains(id) && enabled.contains(module.parent)) {
            module.enabled = true;
            returning.insert(id);
            tuning->postponed.erase(id);
        }
        if (module.enabled) enabled.insert(module.id);
    }
    return Code::Ok;
}

Code Merge::RewriteFirst(SavedEngine& state, Array<SavedModule>& modules, SavedRecords& records) {
    if (state.nextId > kLastModuleId) return Fail(Code::InvalidData, "its next module id is damaged");
    std::vector<ContentModule> present = PresentContent();
    isPatched = hasBase && base.fingerprint != Content::Fingerprint(setup.edition, present);
    const bool isPatchedLoad = isPatched && !IsLive();
    const auto presentName = [&](StringView type) { return PresentName(type); };
    const TreeMergeInput input{.base = hasBase ? &base : nullptr,
                               .comparesInits = isPatchedLoad && base.seed == scripts.content.Seed(),
                               .isLive = IsLive(),
                               .revives = isPatchedLoad,
                               .presentName = presentName};
    for (const SavedModule& module : modules) removed.insert(ScriptId{module.id});
    merged = MergeTree(modules, state.nextId, std::move(present), input, notes);
    for (const SavedModule& module : modules) removed.erase(ScriptId{module.id});

    for (size_t place = 0; place < merged.content.size(); ++place) {
        ContentModule& module = merged.content[place];
        // A live merge's base is the engine's own content.
        if (const uint32_t old = merged.placeInBase[place]; IsLive() && old < scripts.content.modules.size()) {
            module.firstId = scripts.content.modules[old].firstId;
            module.hasStarted = scripts.content.modules[old].hasStarted;
            module.addsSection = scripts.content.modules[old].addsSection;
        }
    }
    tuning.emplace(
        scripts.content, scripts.codecs.pools, setup, notes,
        Tuning::Sources{records.reader, base, merged.content, isPatched, savedVersion < setup.edition.saveVersion});
    savedRecords = &records;
    records.tuning = &*tuning;
    records.savedNames = merged.savedNames;

    restartsAll = !IsLive() && (isPatched || merged.hasChanged || AreIdsShifted(merged.content, scripts.content));
    if (restartsAll) PinWhatCannotRestart();
    PlanWaves(modules);
    return Code::Ok;
}

/// A module that stays may hold pointers to those above it, to those that its Init added, and to its systems' makers.
void Merge::PinWhatCannotRestart() {
    std::vector<const Node*> pending;
    const auto pin = [&](const Node* node) {
        if (node && node->parent && pinned.insert(node->id).second) pending.push_back(node);
    };
    const std::vector<ScriptId> ids = scripts.content.IdsInTree();
    for (size_t place = 0; place < ids.size(); ++place)
        if (scripts.content.modules[place].addsSection) pin(scripts.tree.Find(ids[place]));
    scripts.tree.Root().ForSubtree([&](const Node& node) {
        if (!node.addedByInit && !node.type.create) pin(&node);
    });
    while (!pending.empty()) {
        const Node& node = *pending.back();
        pending.pop_back();
        pin(node.parent);
        for (const Node* child = node.firstChild; child; child = child->next)
            if (child->addedByInit) pin(child);
        for (const SystemEntry* system : node.requiredSystems) pin(scripts.tree.Find(system->registrar));
    }
}

Code Merge::CheckSectionsStay() const {
    for (const ContentModule& module : merged.content)
        if (restartsAll && module.addsSection && module.id != ScriptId::None && !first->Keeps(module.id))
            return Fail(Code::Unsupported,
                        "the module {} would have to start again, and its Init adds a snapshot section; keep that "
                        "state in a System's Save and Load",
                        module.name);
    return Code::Ok;
}

bool Merge::MayKeep(const Node& node) const {
    if (wave > 0) return true;
    if (merged.fresh.contains(node.id) || (restartsAll && !pinned.contains(node.id))) return false;
    // Nothing takes a system away from a running module, and this one would register it a second time.
    return !hasBase || std::ranges::none_of(node.builtSystems, [&](const SystemEntry* system) {
        return system->isLate && system->ScriptFieldsType() &&
               !lateSystems.contains({node.id, system->typeName.c_str()});
    });
}

/// Whether a module that is to start registers a system beyond its own scope. The running ones show it.
bool Merge::AnyNewModuleProvides() const {
    std::set<std::string_view> providers;
    scripts.tree.Root().ForSubtree([&](const Node& node) {
        if (!node.systemsElsewhere.empty()) providers.insert(node.type.name);
    });
    return std::ranges::any_of(merged.content, [&](const ContentModule& module) {
        return (module.isAwaited || merged.fresh.contains(module.id)) && providers.contains(module.type.View());
    });
}

void Merge::PlanWaves(Array<SavedModule>& modules) {
    if (merged.fresh.empty()) return;
    std::map<uint64_t, const ContentModule*> content;
    for (const ContentModule& module : merged.content) content[static_cast<uint64_t>(module.id)] = &module;
    const bool anyProvides = AnyNewModuleProvides();

    std::map<uint64_t, uint32_t> waveOf;
    uint32_t latest = 0;
    for (SavedModule& module : modules) {
        const ScriptId id{module.id};
        const auto own = content.find(module.id);
        // As in a new game, a listed module starts after those that are listed before it.
        const bool keepsOrder = !IsLive() && (own == content.end() ? anyProvides && content.contains(module.parent)
                                                                   : own->second->IsListed());
        const bool isFresh = merged.fresh.contains(id);
        uint32_t due = std::max(waveOf[module.parent], keepsOrder ? latest : 0);
        if (isFresh != (due % 2 == 1)) ++due;
        waveOf[module.id] = due;
        if (keepsOrder) latest = std::min(due, kLastOrderedWave);
        if (due == 0 || (!isFresh && !module.enabled)) continue;
        waves[due].push_back(id);
        module.enabled = false;
        if (!isFresh) tuning->postponed.insert(id);
    }
}

} // namespace xg::runtime
