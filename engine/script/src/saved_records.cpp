#include "saved_records.h"

#include "record_names.h"
#include "scripts.h"
#include "tuning.h"

#include <script/internal/tables.h>

#include <charconv>

namespace xg::runtime {

SavedRecords::SavedRecords(Scripts& engine, const SnapshotReader& from)
    : reader(from), scripts(engine), isRestored(from.recordCount) {
    for (size_t index = 0; index < reader.recordCount; ++index) records[std::string(reader.Record(index).name)] = index;
}

size_t SavedRecords::Find(const String& record) const {
    const auto found = records.find(record.c_str());
    return found == records.end() ? kNone : found->second;
}

String SavedRecords::Prefix(ScriptId module, StringView name) const {
    const auto renamed = savedNames.find(module);
    return FieldsRecord(renamed == savedNames.end() ? name : renamed->second.View(), module);
}

String SavedRecords::SavedTypeOf(const SystemEntry& system) const {
    const TypeDesc *offered = DescIn(system.table.type), *implementation = DescIn(system.table.implementation);
    if (!offered && !implementation) return system.typeName;
    const Node& owner = *system.owner;
    const String prefix = Format("{} ", Prefix(owner.id, owner.name));
    if (Find(Format("{}{}", prefix, system.typeName)) != kNone) return system.typeName;

    for (auto at = records.lower_bound(prefix.c_str()); at != records.end() && at->first.starts_with(prefix.c_str());
         ++at) {
        const StringView type = StringView(at->first).Slice(prefix.size()), stored = reader.Record(at->second).typeName;
        if (const SystemEntry* other = owner.scope->Find(HashName(type)); other && other->owner == &owner) continue;
        if (internal::WasNamed(offered, type) || internal::WasNamed(implementation, stored) ||
            stored == system.implementationName.View())
            return type;
    }
    return system.typeName;
}

/// With no object it only checks.
Code SavedRecords::Read(size_t record, const TypeDesc* type, void* object, FunctionRef<Code()> merge) const {
    if (!type || record == kNone) return Code::Ok;
    if (reader.Record(record).count != 1)
        return Fail(Code::InvalidData, "\"{}\" is not one value", reader.Record(record).name);
    if (tuning) return merge();
    XG_TRY(xg_snapshot_check(&reader, record, type));
    return object ? xg_snapshot_read(&reader, record, type, object, scripts.codecs.pools) : Code::Ok;
}

Code SavedRecords::CheckModule(ScriptId module, StringView name, const ScriptType& type) const {
    const size_t record = Find(Prefix(module, name));
    return Read(record, DescIn(type.fieldsType), nullptr, [&] { return tuning->CheckModule(record, module, type); });
}

Code SavedRecords::ReadBeforeInit(ScriptId module, const Node& node) const {
    const size_t record = Find(Prefix(module, node.name));
    return Read(record, node.SavedFieldsType(), node.Fields(),
                [&] { return tuning->MergeModule(record, module, node, false); });
}

Code SavedRecords::ReadSystem(const SystemEntry& system, StringView savedType, void* object) const {
    const size_t record = Find(Format("{} {}", Prefix(system.owner->id, system.owner->name), savedType));
    return Read(record, DescIn(system.table.implementation), object,
                [&] { return tuning->MergeSystem(record, system, savedType, object); });
}

Code SavedRecords::CheckSystem(const SystemEntry& system) const {
    return ReadSystem(system, SavedTypeOf(system), nullptr);
}

Code SavedRecords::RestoreSystem(const SystemEntry& system, bool onlyIfLeft) {
    const String savedType = SavedTypeOf(system);
    const String name = Format("{} {}", Prefix(system.owner->id, system.owner->name), savedType);
    const size_t fields = DescIn(system.table.implementation) ? Find(name) : kNone;
    const size_t opaque = Find(Format("{}{}", name, kOpaqueSuffix));
    bool isLeft = false;
    for (const size_t record : {fields, opaque}) {
        if (record == kNone) continue;
        isLeft |= !isRestored[record];
        isRestored[record] = true;
    }
    if (onlyIfLeft && !isLeft) return Code::Ok;

    XG_TRY(ReadSystem(system, savedType, system.table.self));
    if (!system.table.load) return Code::Ok;
    Array<uint8_t> bytes;
    if (opaque != kNone) XG_TRY(reader.ReadAll(reader.Record(opaque).name, bytes));
    return system.table.load(system.table.self, bytes);
}

Code SavedRecords::Restore(const Node& node) {
    const size_t record = Find(Prefix(node.id, node.name));
    const TypeDesc* type = node.SavedFieldsType();
    XG_TRY(Read(record, type, node.Fields(), [&] { return tuning->MergeModule(record, node.id, node, true); }));
    if (record != kNone && (type || (node.started && !tuning))) isRestored[record] = true;
    if (!node.IsEnabled() || node.runsFree) return Code::Ok;
    for (const SystemEntry* system : node.builtSystems)
        if (system->table.self) XG_TRY(RestoreSystem(*system, false));
    return Code::Ok;
}

Code SavedRecords::RestoreLatecomers() {
    const Node& root = scripts.tree.Root();
    for (const Node* node = &root; node; node = node->NextWithin(root))
        if (node->IsEnabled() && !node->runsFree)
            for (const SystemEntry* system : node->builtSystems)
                if (system->table.self) XG_TRY(RestoreSystem(*system, true));
    return Code::Ok;
}

/// A record's name is "NAME#ID", with a space and more for a system. Only the module's own name may have a # too.
std::optional<SavedRecords::Leftover> SavedRecords::Describe(size_t index) const {
    const RecordInfo record = reader.Record(index);
    const std::string_view name = record.name;
    const size_t mark = name.rfind('#');
    if (record.role != RecordRole::Values || mark == name.npos) return {};
    uint64_t owner = 0;
    const char* end = std::from_chars(name.data() + mark + 1, name.data() + name.size(), owner).ptr;
    const StringView rest = record.name.Slice(static_cast<size_t>(end - name.data()) + 1);
    const bool isOpaque = rest.EndsWith(kOpaqueSuffix);
    return Leftover{index, ScriptId{owner}, rest.Slice(0, rest.size() - (isOpaque ? kOpaqueSuffix.size() : 0)),
                    isOpaque};
}

void SavedRecords::HoldWhatIsLeft(FunctionRef<void(const Leftover&)> lose) {
    // An Init may register a system on any module, the root included.
    const Node& root = scripts.tree.Root();
    bool anyInitIsOwed = false;
    for (const Node* node = root.firstChild; node; node = node->NextWithin(root)) anyInitIsOwed |= !node->started;

    for (size_t index = 0; index < reader.recordCount; ++index) {
        const std::optional<Leftover> left = isRestored[index] ? std::nullopt : Describe(index);
        if (!left) continue;
        Node* owner = scripts.tree.Find(left->owner);
        const StringView name = reader.Record(index).name;
        const String prefix = owner ? Prefix(owner->id, owner->name) : String();
        const bool isAwaited = scripts.content.awaitedSystems.contains({left->owner, std::string(left->system)});
        const bool isOwed = owner && (!owner->IsEnabled() || (anyInitIsOwed && !left->system.empty()));
        if (owner && name.StartsWith(prefix) && (isOwed || isAwaited)) {
            const String now = Format("{}{}", FieldsRecord(owner->name, owner->id), name.Slice(prefix.size()));
            owner->heldState.emplace_back(reader, index, now);
        } else if (lose) {
            lose(*left);
        }
    }
}

} // namespace xg::runtime
