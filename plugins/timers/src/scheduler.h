#pragma once

#include "indexes.h"
#include "init_merge.h"
#include "targets.h"

namespace xg::timers {

/// All the timers of one Engine. Its base is the system that modules see.
class Scheduler : public Timers {
public:
    explicit Scheduler(PluginSetup& setup) : Timers(setup.Scripts().Id()), targets(setup) {}

    Result<TimerId> Add(ScriptId owner, Span<const SequenceStep> steps, const TimerOptions& options);
    /// Null once it has ended. The pointer lasts until the next Add.
    Run* FindRunning(TimerId id);
    TimerId FindNamed(ScriptId owner, StringView name);
    void End(Run& run);
    void EndAllOf(ScriptId owner);
    void ForEachRunning(FunctionRef<void(const Run&)> visit) const;

    /// An Init that asks after a timer is taken to want it, though it does not start it again.
    void NoteAsked(TimerId id);
    Result<> Follow(const PatchStep& step);

    Result<> Advance(const Step& step);
    /// Lets go of the ScriptEngine, and of the code of the languages.
    void Close();

    // A snapshot section, which is left out until the first timer starts.
    bool IsUnused() const { return lastId == 0; }
    Result<> Capture(const SnapshotWriter& writer) const;
    Result<> Prepare(const SnapshotReader& reader);
    Result<> Commit();

    // For the Player.
    /// Makes the tweens that have any of the field let go of it.
    void TakeOver(const FieldRef& field);
    void Unindex(const Run& run, uint32_t at);
    Targets targets;
    Claims claims;
    Waiters waiters;

private:
    Run* Lookup(TimerId id);
    bool IsOver(const Run& run) const;
    void Index(const Run& run);
    void IndexAll();
    void NoteGiven(const Run& run, ScriptId starter);
    void PlayAll(const Step& step);
    Result<> ListenIfNeeded();

    uint64_t lastId = 0;
    /// By rising id. Those that a method starts during the step wait in `added`, so that none moves while it plays.
    std::vector<Run> runs, added;
    bool isPlaying = false, isListening = false;

    /// What has not ended, by owner. Each has an entry in the first, and one in the second if it has a name.
    std::set<std::pair<ScriptId, TimerId>> owned;
    std::map<std::pair<ScriptId, std::string>, TimerId> named;

    /// By rising id. It is restored but not hashed, since only a patch reads it.
    std::vector<GivenRun> given;
    size_t givenAfterSweep = 0;
    NewGame newGame;
    std::optional<InitMerge> merge;

    uint64_t preparedLastId = 0;
    Array<Run> prepared;
    Array<GivenRun> preparedGiven;
};

/// Null outside an Engine.
Scheduler* FindScheduler(ScriptEngineId scripts);

/// The editor's lines.
void Inspect(const Engine& engine, Entity entity, Array<String>& lines);

} // namespace xg::timers
