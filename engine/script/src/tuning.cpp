#include "tuning.h"

#include <script/internal/tables.h>

namespace xg::runtime {
namespace {

using internal::FieldChange;
using internal::FieldMerge;
using internal::PackedValue;

String Shortened(StringView json) {
    constexpr size_t kLongest = 60;
    if (json.size() <= kLongest) return json;
    size_t end = kLongest;
    while (end > 0 && (static_cast<uint8_t>(json[end]) & 0xc0) == 0x80) --end; // not within a character
    return Format("{}...", json.Slice(0, end));
}

} // namespace

Tuning::Tuning(Content& engineContent, PoolsId textPools, const MergeSetup& how, MergeNotes& to, const Sources& sources)
    : content(engineContent), pools(textPools), setup(how), notes(to), saved(sources.saved),
      isPatched(sources.isPatched), keepsGoneFields(sources.keepsGoneFields) {
    for (const GivenDefaults& type : sources.base.defaults)
        baseOfType[type.type.c_str()] = PackedValue::Decode(type.values);
    for (const GivenModule& module : sources.base.modules)
        if (module.isTuned) baseOfModule[ScriptId{module.id}] = PackedValue::Decode(module.values);
    for (const GivenSystem& system : sources.base.systems)
        baseOfSystem[{ScriptId{system.owner}, system.type.c_str()}] = system.values;
    for (const ContentModule& module : sources.present)
        if (module.IsTuned()) projectFields[module.id] = module.fields;
}

const PackedValue& Tuning::DefaultsOf(size_t record) const {
    const auto found = baseOfType.find(std::string_view(saved.Record(record).typeName));
    return found == baseOfType.end() ? none : found->second;
}

const PackedValue& Tuning::BaseOf(size_t record, ScriptId module) const {
    const auto tuned = baseOfModule.find(module);
    return tuned == baseOfModule.end() ? DefaultsOf(record) : tuned->second;
}

Code Tuning::Configure(ScriptId module, const Node& node) const {
    const auto fields = projectFields.find(module);
    const TypeDesc* type = DescIn(node.type.fieldsType);
    if (fields == projectFields.end() || !type || !node.Fields()) return Code::Ok;
    const auto ignore = [](StringView) {};
    const JsonOptions options{.file = "project.json", .pools = pools, .warn = ignore};
    return xg_json_read(type, node.Fields(), fields->second, &options);
}

Code Tuning::CheckModule(size_t record, ScriptId module, const ScriptType& type) const {
    const PackedValue values = PackedValue::Of(saved, record);
    return MergeFields(*DescIn(type.fieldsType), nullptr, FieldMerge{values, BaseOf(record, module), none, pools});
}

Code Tuning::MergeModule(size_t record, ScriptId module, const Node& node, bool isFinal) {
    const auto fields = projectFields.find(module);
    const PackedValue values = PackedValue::Of(saved, record);
    const PackedValue present =
        fields == projectFields.end() ? content.DefaultsOf(node.type) : content.ValuesOf(node.type, fields->second);
    const auto note = [&](const FieldChange& change) { Note(change, node, {}); };
    FieldMerge merge{values, BaseOf(record, module), present, pools};
    if (isFinal && !postponed.contains(module)) {
        merge.note = note;
        merge.exists = setup.exists;
    }
    return MergeFields(*node.SavedFieldsType(), node.Fields(), merge);
}

Code Tuning::MergeSystem(size_t record, const SystemEntry& system, StringView savedType, void* object) {
    const auto own = baseOfSystem.find({system.owner->id, std::string(savedType)});
    const bool wasConstructed = own != baseOfSystem.end() && !own->second.empty();
    const PackedValue values = PackedValue::Of(saved, record);
    const PackedValue base = wasConstructed ? PackedValue::Decode(own->second) : DefaultsOf(record);
    // A constructor's arguments may differ from one run of an Init to the next, so they count only after a patch.
    const TypeDesc* scripted = system.ScriptFieldsType();
    const PackedValue& present = scripted ? content.DefaultsOfScriptType(*scripted) : isPatched ? system.given : none;

    const auto note = [&](const FieldChange& change) { Note(change, *system.owner, system.typeName); };
    FieldMerge merge{values, base, present, pools};
    if (object) {
        merge.note = note;
        merge.exists = setup.exists;
    }
    return MergeFields(*DescIn(system.table.implementation), object, merge);
}

void Tuning::Note(const FieldChange& change, const Node& owner, StringView system) {
    using What = FieldChange::What;
    const String path = owner.Path();
    const String field = Format("the field {} of {}{}{}", change.path, system, system.empty() ? "" : " in ", path);
    if (keepsGoneFields && (change.what == What::Gone || change.what == What::Lost))
        notes.goneFields.push_back({path, system, change.path, change.before});
    switch (change.what) {
    case What::Retuned:
        return notes.taken.Add(
            Format("{} was {}, and is {}", field, Shortened(change.before), Shortened(change.after)));
    case What::Gone: return;
    case What::Lost:
        notes.lostFields.push_back(
            {owner.id, system, change.path, change.before, change.savedType,
             Format("{}, which was {}: its type no longer has it", field, Shortened(change.before))});
        return notes.leftOut.Add(notes.lostFields.back().line);
    case What::PartlyLost: return notes.leftOut.Add(Format("{}: its type no longer has it", field));
    case What::NamedNothing:
        return notes.leftOut.Add(Format("the entity that Init made for {}: that Init had run before", field));
    }
}

void Tuning::KeepGoneFields(size_t record, StringView module, StringView system) {
    if (!keepsGoneFields) return;
    ForEachStoredField(PackedValue::Of(saved, record), [&](StringView name, StringView json) {
        notes.goneFields.push_back({module, system, name, json});
    });
}

} // namespace xg::runtime
