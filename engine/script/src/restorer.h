#pragma once

#include "module_tree.h"
#include "saved_records.h"

#include <script/internal/saved_state.h>
#include <xg/reflect/snapshot_section.h>

#include <set>

namespace xg::runtime {

class Merge;
class Scripts;
struct InitEdits;

/// One restore of the tree. Modules that the snapshot shares with the tree stay; the rest are shut down, or made again
/// and started. Whatever their Init and Shutdown do to the state is overwritten afterwards.
class Restorer {
public:
    /// The edits are null, unless this restore ends a reload, and the merge unless it is part of one.
    Restorer(Scripts& engine, const SnapshotReader& from, InitEdits* reloadEdits, Merge* partOf);

    /// Changes nothing.
    Code Prepare();
    bool Keeps(ScriptId module) const { return kept.Find(static_cast<uint64_t>(module)) != nullptr; }
    /// Shuts down the modules that do not stay. RestoreTree begins with it.
    Code StopOthers() { return Arrange(kept); }
    Code RestoreTree();
    Code RestoreFields();

private:
    void DropUnknownModules();
    /// A load or a rewind, and not a reload. See host_support.h.
    bool IsJump() const;
    Code CheckShape();
    bool CanKeep(const SavedModule& saved) const;
    bool IsSavedWithin(ScriptId module, ScriptId top) const;
    SavedRecords& RecordsOf(ScriptId module);
    /// Whether a module that only its parent's Init can make has to wait for that Init to succeed.
    bool NeedsStandIn(const SavedModule& saved) const;
    /// Puts those modules in their saved places, and removes every other.
    Code Arrange(const KeyMap<const SavedModule>& staying);
    Code MakeMissingModules();
    /// Makes one that no Init has added, unless it is to be left out.
    Code MakeAgain(const SavedModule& saved);
    /// Whether a reload has taken the module, or one above it, out of its parent's Init.
    bool IsEditedOut(const SavedModule& saved) const;
    /// Keeps the child, unstarted, if a reload or a patch has put it into its parent's Init.
    void NoteIfEditedIn(const Node& parent, Node& child);

    Scripts& scripts;
    ModuleTree& tree;
    SnapshotReader reader;
    InitEdits* edits;
    Merge* merge;
    SavedEngine state;
    Array<SavedModule> modules;
    KeyMap<const SavedModule> byId, kept;
    SavedRecords records;
    std::set<ScriptId> editedIn;
};

/// Begins an engine's restores. A reload restores through a Snapshotter, which cannot pass its edits on, so they wait
/// here.
class Restores {
public:
    /// Each restore that begins within `restore` gets the edits.
    Code AsPartOfReload(InitEdits& edits, FunctionRef<Code()> restore);
    std::shared_ptr<Restorer> Make(Scripts& scripts, const SnapshotReader& from, Merge* partOf) const;
    /// One that is prepared.
    Result<std::shared_ptr<Restorer>> Begin(Scripts& scripts, const SnapshotReader& from) const;

    /// Set while a merge restores.
    Merge* merge = nullptr;

private:
    InitEdits* reloadEdits = nullptr;
};

} // namespace xg::runtime
