#pragma once

#include "restorer.h"
#include "tree_merge.h"
#include "tuning.h"

namespace xg::runtime {

/// The work behind a ModuleMerge. It goes in waves: saved modules come back in the even ones, each of which is a
/// restore, and new ones start in the odd ones. So what a new module makes stays, and those after it can use it.
class Merge {
public:
    Merge(Scripts& engine, MergeSetup how) : scripts(engine), setup(std::move(how)) {}
    ~Merge();

    // As in ModuleMerge.

    Code Plan(const SnapshotReader& saved);
    Code StopModules();
    Code Restore(FunctionRef<Code()> restore, FunctionRef<Code()> thenAfterInits);
    Code StartNewModules(FunctionRef<Code()> roundTrip);
    bool IsPatched() const { return isPatched; }
    bool HasStarted(ScriptId module) const;
    Code DeliverAtOnce(FunctionRef<void()> send);
    void Commit();

    // For the Restorer of each wave.

    Result<std::shared_ptr<Restorer>> Begin(const SnapshotReader& reader);
    /// Turns the snapshot's modules into those that this wave is to leave.
    Code Rewrite(SavedEngine& state, Array<SavedModule>& modules, SavedRecords& records);
    bool MayKeep(const Node& node) const;
    bool IsLive() const { return setup.live.has_value(); }
    /// A load jumps in time once, however many waves it has.
    bool IsJump() const { return !IsLive() && wave == 0; }
    /// Whether a module is left out when its type cannot be found, and the restore goes on.
    bool DropsUnknownTypes() const { return !IsLive() && (isPatched || !hasBase); }
    /// For such a module, or one below it.
    void LeaveOut(const SavedModule& module, bool isOrphan);
    /// Whether it has no saved state but its fields.
    bool IsNew(ScriptId module) const { return wave == 0 && merged.fresh.contains(module); }
    /// The save's records, if this wave is to read the module from those and not from its own snapshot.
    SavedRecords* RecordsOf(ScriptId module) const;
    Code Configure(ScriptId module, const Node& node) const;
    /// Takes on a child that the save lacks, if the patch has brought its type. It starts in the next wave.
    bool AdoptIfNew(const Node& child, ScriptId id);
    /// Registers the systems of scripts that the module had, and that no Init registers.
    void RemakeLateSystems(const Node& node);
    Code AfterInits() const { return afterInits ? afterInits() : Code::Ok; }

    // For the sections of languages. See host_support.h.

    String NameOfFile(StringView saved) const { return setup.fileNamed ? setup.fileNamed(saved) : String(saved); }
    void NoteGoneField(ScriptId module, StringView system, StringView name, StringView json);

    uint32_t savedVersion = 0;
    bool restartsAll = false;
    MergeNotes notes;

private:
    Code OnMain(FunctionRef<Code()> work) const;
    Code RewriteFirst(SavedEngine& state, Array<SavedModule>& modules, SavedRecords& records);
    std::vector<ContentModule> PresentContent() const;
    StringView PresentName(StringView type) const;
    void PinWhatCannotRestart();
    Code CheckSectionsStay() const;
    bool AnyNewModuleProvides() const;
    void PlanWaves(Array<SavedModule>& modules);
    Code RunRestore(FunctionRef<Code()> restore);
    void StartWave();
    Code SettleLeftovers();
    void Lose(const SavedRecords::Leftover& left);
    void Requeue(const Letter& letter, const std::set<uint64_t>& handled);

    Scripts& scripts;
    const MergeSetup setup;
    SavedContent base;
    bool hasBase = false, isPatched = false;
    MergedTree merged;
    std::optional<Tuning> tuning;
    std::shared_ptr<Restorer> first;
    SavedRecords* savedRecords = nullptr; ///< those of `first`

    std::set<std::string, std::less<>> baseTypes;
    std::set<std::pair<ScriptId, std::string>> lateSystems;
    std::set<std::tuple<ScriptId, std::string, std::string>> notedAsGone;
    std::set<ScriptId> pinned, removed;
    /// The modules of each wave after the first, in tree order.
    std::map<uint32_t, std::vector<ScriptId>> waves;
    uint32_t wave = 0;
    std::set<ScriptId> returning; ///< in this wave
    FunctionRef<Code()> afterInits;

    /// Set aside until the end: the save's messages, and those that new modules have sent.
    Mailbox savedLetters, newLetters;
    std::optional<ContentState> contentBefore;
};

} // namespace xg::runtime
