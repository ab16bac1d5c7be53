// The merge of the timers that the saved Inits started, those that the patched Inits start, and what play did to them.
#pragma once

#include "targets.h"

#include <xg/runtime/patch_steps.h>

#include <map>
#include <optional>
#include <set>
#include <vector>

namespace xg::timers {

/// What the present code's Inits started as this Engine began. An Init that runs again sees the loaded game, and may do
/// something else for that reason alone. If it still does the old thing in a new game, the patch has left it alone.
class NewGame {
public:
    void Note(const Targets& targets, const GivenRun& run);
    /// At the first tick or restore.
    void Close() { isOpen = false; }
    /// When the code is replaced.
    void Forget() { started.clear(); }
    /// Takes a KeyOf or a TuningOf.
    bool Starts(StringView moduleType, uint64_t likeness) const {
        return started.contains({HashName(moduleType), likeness});
    }

private:
    std::set<std::pair<uint64_t, uint64_t>> started;
    bool isOpen = true;
};

/// Lasts for one load or reload after a patch.
class InitMerge {
public:
    InitMerge(const Targets& all, const NewGame& witness) : targets(all), newGame(witness) {}

    void NoteStarted(TimerId id, ScriptId starter) { latest.emplace_back(id, starter); }
    void NoteAsked(TimerId id) { asked.insert(id); }
    /// What has been started so far is in the snapshot, so it stays as it is.
    void BeforeRestore() { latest.clear(); }
    /// Sets aside what the restore's Inits have started. The world is restored by now, and the modules' fields are not.
    void TakeOverwritten(const std::vector<Run>& present, uint64_t lastRestoredId);
    /// Changes both lists, and gives the runs that have new steps. The indexes must be made again.
    std::vector<TimerId> Settle(const PatchStep& step, std::vector<Run>& runs, std::vector<GivenRun>& given);

    /// Of those that have been started meanwhile.
    uint64_t highestId = 0;

private:
    class Settler;

    struct Started {
        Run run;
        /// The entities that it names and that the restore has undone, each with a field of the starter that held it.
        std::vector<std::pair<Entity, String>> undone;
    };

    const Targets& targets;
    const NewGame& newGame;
    std::vector<std::pair<TimerId, ScriptId>> latest;
    std::set<TimerId> asked;
    std::map<ScriptId, std::vector<Started>> byStarter;
    /// Higher ids belong to the modules that the patch has added.
    std::optional<TimerId> lastSavedId;
};

} // namespace xg::timers
