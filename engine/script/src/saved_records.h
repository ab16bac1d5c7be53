#pragma once

#include "node.h"

#include <map>
#include <optional>
#include <string>

namespace xg::runtime {

class Scripts;
class Tuning;

/// The fields of modules and systems in one snapshot, on their way back.
class SavedRecords {
public:
    /// A record that nothing took.
    struct Leftover {
        size_t index;
        ScriptId owner;
        StringView system; ///< empty for the module's own fields
        bool isOpaque;
    };

    SavedRecords(Scripts& engine, const SnapshotReader& from);

    Code CheckModule(ScriptId module, StringView name, const ScriptType& type) const;
    Code CheckSystem(const SystemEntry& system) const;
    /// For a module that is about to enter the tree with that id, and start.
    Code ReadBeforeInit(ScriptId module, const Node& node) const;
    /// Its fields, and if it is enabled, its systems.
    Code Restore(const Node& node);
    /// The systems that have appeared since, if a record is left for them.
    Code RestoreLatecomers();

    /// A record may be left over because an Init failed. Its module then holds it until that Init succeeds. The others
    /// go to `lose`.
    void HoldWhatIsLeft(FunctionRef<void(const Leftover&)> lose = {});

    const SnapshotReader reader;
    /// In a merge, these two say what has changed since.
    Tuning* tuning = nullptr;
    std::map<ScriptId, String> savedNames;

private:
    static constexpr size_t kNone = SIZE_MAX;

    size_t Find(const String& record) const;
    /// The name of the module's own record, with which those of its systems begin.
    String Prefix(ScriptId module, StringView name) const;
    /// What the snapshot calls the system.
    String SavedTypeOf(const SystemEntry& system) const;
    Code Read(size_t record, const TypeDesc* type, void* object, FunctionRef<Code()> merge) const;
    Code ReadSystem(const SystemEntry& system, StringView savedType, void* object) const;
    Code RestoreSystem(const SystemEntry& system, bool onlyIfLeft);
    std::optional<Leftover> Describe(size_t index) const;

    Scripts& scripts;
    std::map<std::string, size_t> records;
    std::vector<bool> isRestored; ///< by record
};

} // namespace xg::runtime
