#pragma once

#include <script/internal/saved_state.h>
#include <script/internal/scripts.h>

#include <xg/reflect/snapshot_section.h>

#include <map>
#include <string>

namespace xg::runtime {

String FieldsRecord(StringView moduleName, ScriptId module);
String SystemRecord(const SystemEntry& system, bool opaque);
bool IsRecordOf(StringView record, const SystemEntry& system);
/// Null for an Async module, whose fields are its own thread's, and for one that is not reflected.
const TypeDesc* SavedFieldsOf(const Node& node);

/// One restore of the tree. Modules that the snapshot shares with the tree stay; the rest are shut down, or made again
/// and started. Whatever their Init and Shutdown do to the state is overwritten afterwards.
class Restorer {
public:
    Restorer(Scripts& engine, const SnapshotReader& from) : scripts(engine), reader(from) {}

    /// Changes nothing.
    Code Prepare();
    Code RestoreTree();
    Code RestoreFields();

private:
    void DropUnknownModules();
    Code CheckShape();
    bool CanKeep(const SavedModule& saved) const;
    bool IsSavedWithin(ScriptId module, ScriptId top) const;
    Code CheckFields(const String& record, const TypeDesc* type) const;
    Code ReadFields(const String& record, const TypeDesc* type, void* object) const;
    Code RestoreSystem(const SystemEntry& system);
    /// Notes that the record, if there is one, has been put where it belongs.
    void MarkRestored(const String& record);
    /// Gives the other records to their modules to hold, if a failed Init may be why nothing took them.
    void HoldWhatIsLeft();
    Node* OwnerOf(StringView record) const;
    /// Whether a module that only its parent's Init can make has to wait for that Init to succeed.
    bool NeedsStandIn(const SavedModule& saved) const;
    /// Puts those modules in their saved places, and removes every other.
    void Arrange(const KeyMap<const SavedModule>& staying);
    Code MakeMissingModules();
    /// Whether a reload has taken the module, or one above it, out of its parent's Init.
    bool IsEditedOut(const SavedModule& saved) const;
    /// Keeps the child, unstarted, if a reload has put it into its parent's Init.
    void NoteIfEditedIn(const Node& parent, Node& child) const;

    Scripts& scripts;
    SnapshotReader reader;
    SavedEngine state;
    Array<SavedModule> modules;
    KeyMap<const SavedModule> byId, kept;
    std::map<std::string, size_t> records;
    std::vector<bool> isRestored; ///< by record
};

} // namespace xg::runtime
