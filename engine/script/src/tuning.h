#pragma once

#include "content.h"

#include <script/internal/saved_content.h>

namespace xg::runtime {

/// The three-way merge of the fields of modules and systems. A record is one of the saved section's.
class Tuning {
public:
    struct Sources {
        const SnapshotReader& saved;
        const SavedContent& base;
        const std::vector<ContentModule>& present;
        bool isPatched;
        bool keepsGoneFields;
    };

    Tuning(Content& engineContent, PoolsId textPools, const MergeSetup& how, MergeNotes& to, const Sources& sources);

    /// Gives a new module what project.json has for it, which no save holds if it is transient or Async.
    Code Configure(ScriptId module, const Node& node) const;
    Code CheckModule(size_t record, ScriptId module, const ScriptType& type) const;
    /// It is final once the module's Init has run and the world is restored.
    Code MergeModule(size_t record, ScriptId module, const Node& node, bool isFinal);
    /// With no object it only checks.
    Code MergeSystem(size_t record, const SystemEntry& system, StringView savedType, void* object);
    /// For a record that has no place any more.
    void KeepGoneFields(size_t record, StringView module, StringView system);

    /// Modules that have yet to start, and whose fields will then be merged again.
    std::set<ScriptId> postponed;

private:
    const internal::PackedValue& BaseOf(size_t record, ScriptId module) const;
    const internal::PackedValue& DefaultsOf(size_t record) const;
    void Note(const internal::FieldChange& change, const Node& owner, StringView system);

    Content& content;
    const PoolsId pools;
    const MergeSetup& setup;
    MergeNotes& notes;
    const SnapshotReader saved;
    const bool isPatched, keepsGoneFields;

    const internal::PackedValue none;
    std::map<std::string, internal::PackedValue, std::less<>> baseOfType;
    std::map<ScriptId, internal::PackedValue> baseOfModule;
    std::map<std::pair<ScriptId, std::string>, Bytes> baseOfSystem;
    std::map<ScriptId, String> projectFields;
};

} // namespace xg::runtime
