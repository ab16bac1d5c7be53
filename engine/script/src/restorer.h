#pragma once

#include "module_tree.h"

#include <script/internal/saved_state.h>
#include <xg/reflect/snapshot_section.h>

#include <map>
#include <string>

namespace xg::runtime {

class Scripts;
struct InitEdits;

/// One restore of the tree. Modules that the snapshot shares with the tree stay; the rest are shut down, or made again
/// and started. Whatever their Init and Shutdown do to the state is overwritten afterwards.
class Restorer {
public:
    /// The edits are null, unless this restore ends a reload.
    Restorer(Scripts& engine, const SnapshotReader& from, InitEdits* reloadEdits);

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
    /// A record may be left over because an Init failed. Its module then holds it until that Init succeeds.
    void HoldWhatIsLeft();
    Node* OwnerOf(StringView record) const;
    /// Whether a module that only its parent's Init can make has to wait for that Init to succeed.
    bool NeedsStandIn(const SavedModule& saved) const;
    /// Puts those modules in their saved places, and removes every other.
    Code Arrange(const KeyMap<const SavedModule>& staying);
    Code MakeMissingModules();
    /// Whether a reload has taken the module, or one above it, out of its parent's Init.
    bool IsEditedOut(const SavedModule& saved) const;
    /// Keeps the child, unstarted, if a reload has put it into its parent's Init.
    void NoteIfEditedIn(const Node& parent, Node& child) const;

    Scripts& scripts;
    ModuleTree& tree;
    SnapshotReader reader;
    InitEdits* edits;
    SavedEngine state;
    Array<SavedModule> modules;
    KeyMap<const SavedModule> byId, kept;
    std::map<std::string, size_t> records;
    std::vector<bool> isRestored; ///< by record
};

/// Begins an engine's restores. A reload restores through a Snapshotter, which cannot pass its edits on, so they wait
/// here.
class Restores {
public:
    /// Each restore that begins within `restore` gets the edits.
    Code AsPartOfReload(InitEdits& edits, FunctionRef<Code()> restore);
    Restorer Begin(Scripts& scripts, const SnapshotReader& from) const;

private:
    InitEdits* reloadEdits = nullptr;
};

} // namespace xg::runtime
