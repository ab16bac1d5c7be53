#include "content.h"

#include "scripts.h"

#include <reflect/internal/sections.h>
#include <reflect/internal/snapshot_tools.h>
#include <script/internal/saved_content.h>
#include <script/internal/tables.h>

namespace xg::runtime {

using internal::PackedValue;

void Content::BeginRecording() {
    for (uint32_t place = 0; place < modules.size(); ++place) {
        const ContentModule& module = modules[place];
        if (module.id != ScriptId::None) placeOf[module.id] = place;
        if (module.isAwaited) awaited.emplace(NameOfChild(module.parent, module.name, module.type), place);
    }
}

void Content::EndRecording() {
    placeOf.clear();
    awaited.clear();
}

ContentModule* Content::Recorded(ScriptId module) {
    const auto found = placeOf.find(module);
    return found == placeOf.end() ? nullptr : &modules[found->second];
}

void Content::NoteAdded(const Node& node, const Node* adder) {
    const ScriptId adderId = adder ? adder->id : ScriptId::Root;
    if (!Recorded(node.parent->id) || !Recorded(adderId)) return;
    const uint32_t parent = placeOf[node.parent->id];
    const ChildName name = NameOfChild(parent, node.name, node.type.name);
    auto place = static_cast<uint32_t>(modules.size());
    if (const auto known = awaited.lower_bound(name); known != awaited.end() && known->first == name) {
        place = known->second;
        awaited.erase(known);
    } else {
        modules.push_back({parent, placeOf[adderId], node.name, node.type.name, {}, node.id, node.id});
    }
    modules[place].id = node.id;
    modules[place].isAwaited = false;
    placeOf[node.id] = place;
}

size_t Content::CountSections() const {
    size_t count = 0;
    internal::FindSection(snapshotter, [&](const SnapshotSection&) {
        ++count;
        return false;
    });
    return count;
}

void Content::BeforeInit(const Node& node) {
    if (Recorded(node.id)) sectionsBeforeInits.push_back(CountSections());
}

void Content::AfterInit(const Node& node) {
    if (node.started) neverStarted.erase(node.id);
    ContentModule* module = Recorded(node.id);
    if (!module) return;
    module->hasStarted = node.started;
    module->addsSection = CountSections() > sectionsBeforeInits.back();
    sectionsBeforeInits.pop_back();
}

void Content::NoteDefaults(const ScriptType& type, void* instance) {
    const TypeDesc* desc = type.fields ? DescIn(type.fieldsType) : nullptr;
    if (!desc || desc->prototype || defaults.contains(std::string_view(desc->name))) return;
    defaults[std::string(desc->name)] = {PackedValue::Of(*desc, type.fields(instance), pools)};
}

void Content::ForgetScriptDefaults() {
    std::erase_if(defaults, [](const auto& entry) { return entry.second.isOfScript; });
}

const PackedValue& Content::DefaultsOfScriptType(const TypeDesc& type) {
    const auto [entry, isNew] = defaults.try_emplace(std::string(type.name));
    if (isNew) entry->second = {PackedValue::Of(type, type.prototype, pools), true};
    return entry->second.values;
}

const PackedValue& Content::DefaultsOf(const ScriptType& type) {
    static const PackedValue none;
    const TypeDesc* desc = type.fields ? DescIn(type.fieldsType) : nullptr;
    if (!desc || desc->fields.empty()) return none;
    if (desc->prototype) return DefaultsOfScriptType(*desc);
    const std::string_view name = desc->name;
    if (void* instance = nullptr; !defaults.contains(name) && type.create) {
        if (type.create(type.context, &instance) != Code::Ok) return none;
        NoteDefaults(type, instance);
        type.destroy(instance);
    }
    const auto found = defaults.find(name);
    return found == defaults.end() ? none : found->second.values;
}

PackedValue Content::ValuesOf(const ScriptType& type, StringView fields) {
    const PackedValue& plain = DefaultsOf(type);
    if (!plain) return {};
    const auto ignore = [](StringView) {}; // the project has given these warnings already
    Result<PackedValue> tuned = plain.With(*DescIn(type.fieldsType), fields, {.pools = pools, .warn = ignore});
    return tuned ? std::move(*tuned) : PackedValue();
}

uint64_t Content::Fingerprint(const Edition& edition, const std::vector<ContentModule>& modules) {
    uint64_t hash = edition.codeFingerprint;
    for (const ContentModule& module : modules) {
        if (!module.IsListed()) continue;
        for (const String* text : {&modules[module.parent].name, &module.name, &module.type, &module.fields})
            hash = internal::Checksum(AsBytes(*text), hash);
    }
    return hash;
}

std::vector<ScriptId> Content::IdsInTree() const {
    std::vector<ScriptId> ids(modules.size());
    std::set<ScriptId> taken;
    for (const auto candidate : {&ContentModule::id, &ContentModule::firstId}) {
        for (size_t place = 0; place < modules.size(); ++place) {
            const ContentModule& module = modules[place];
            const Node* node = tree.Find(module.*candidate);
            if (ids[place] == ScriptId::None && node && node->name == module.name &&
                node->type.name == module.type.View() && taken.insert(node->id).second)
                ids[place] = node->id;
        }
    }
    return ids;
}

void Content::DescribeTree(SavedContent& saved) {
    std::set<std::string_view> described;
    const auto addDefaults = [&](const TypeDesc& type, const PackedValue& values) {
        if (values && described.insert(type.name).second) saved.defaults.Push({type.name, values.Encode()});
    };
    tree.Root().ForSubtree([&](const Node& node) {
        const auto id = static_cast<uint64_t>(node.id);
        if (const TypeDesc* type = node.SavedFieldsType()) addDefaults(*type, DefaultsOf(node.type));
        if (!node.started && neverStarted.contains(node.id)) saved.neverStarted.Push(id);
        for (const SystemEntry* system : node.builtSystems) {
            if (!system->table.self) continue;
            if (const TypeDesc* type = system->ScriptFieldsType()) addDefaults(*type, DefaultsOfScriptType(*type));
            if (system->isLate || system->given)
                saved.systems.Push({id, system->typeName, system->isLate, system->given.Encode()});
        }
    });
    for (const auto& [owner, type] : awaitedSystems)
        if (const Node* node = tree.Find(owner); node && !node->heldState.empty())
            saved.systems.Push({static_cast<uint64_t>(owner), StringView(type), true});
}

SavedContent Content::Describe(const Edition& edition, const Hosts& hosts) {
    SavedContent saved{.saveVersion = edition.saveVersion, .fingerprint = Fingerprint(edition, modules), .seed = seed};
    const std::vector<ScriptId> ids = IdsInTree();
    for (size_t place = 0; place < modules.size(); ++place) {
        const ContentModule& module = modules[place];
        GivenModule& given = saved.modules.Push({module.parent, module.adder, module.name, module.type,
                                                 static_cast<uint64_t>(ids[place]), module.IsTuned()});
        if (const Node* node = tree.Find(ids[place]); node && given.isTuned)
            given.values = ValuesOf(node->type, module.fields).Encode();
    }
    DescribeTree(saved);
    hosts.ForEachType([&](const ScriptType* type) { saved.moduleTypes.Push(type->name); });
    return saved;
}

StartOfGame::StartOfGame(ScriptEngineId scripts) : engine(scripts) {
    ScriptEngines::Find(engine)->content.BeginRecording();
}

void StartOfGame::NoteFields(ScriptId module, StringView fields) const {
    if (ContentModule* listed = ScriptEngines::Find(engine)->content.Recorded(module)) listed->fields = fields;
}

void StartOfGame::End() const { ScriptEngines::Find(engine)->content.EndRecording(); }

void NoteDefaults(ScriptEngineId engine, const ScriptType& type, void* instance) {
    ScriptEngines::Find(engine)->content.NoteDefaults(type, instance);
}

Code CheckModuleFields(ScriptEngineId engine, StringView typeName, StringView json, JsonOptions options) {
    const Scripts& scripts = *ScriptEngines::Find(engine);
    XG_TRY_ASSIGN(const ScriptType* type, scripts.hosts.FindCreatable(typeName));
    if (json.empty() || json == "{}") return Code::Ok;
    const TypeDesc* fields = type->fields ? DescIn(type->fieldsType) : nullptr;
    if (!fields) return Fail(Code::Unsupported, "{} has no reflected fields; mark it XG_STRUCT", type->name);
    options.pools = scripts.codecs.pools;
    return PackedValue().With(*fields, json, options).GetError();
}

void CaptureForMerge(ScriptEngineId engine, std::optional<Edition> edition) {
    ScriptEngines::Find(engine)->content.capturesFor = edition;
}

} // namespace xg::runtime
