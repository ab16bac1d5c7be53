// The state behind a Timeline. It stands between an Engine's ticks and everything outside them: a live tick's input is
// noted on its way in, and a replayed tick is given what was noted.
#pragma once

#include "kept_states.h"
#include "played_game.h"
#include "provisional.h"
#include "track.h"

#include <ecs/internal/steps.h>
#include <reflect/internal/snapshot_series.h>
#include <script/internal/recorded_scripts.h>
#include <xg/reflect/snapshot.h>
#include <xg/runtime/timeline.h>

#include <atomic>
#include <map>
#include <mutex>
#include <optional>

namespace xg::runtime {

class ReplayControls;
class Recorder;

class History {
public:
    History();
    ~History();

    // The Engine calls these, in this order.

    /// Once the project is read. A recording to play sets the seed and the other options that it was made with.
    Code Open(const TickSourceStart& start);
    /// Once the world exists.
    Code Attach(PluginSetup& setup);
    Code BeforeModulesStart();
    Code AfterModulesStart();
    /// Advances Input, and takes in what other threads have sent.
    Code BeginTick();
    void EndTick();
    /// After a replayed tick, follows a cut or compares the hash. No module may be running.
    Code CheckTick();
    /// Fails if any of the recording could not be written.
    Code Flush();
    /// Finishes the recording.
    Result<> Close();

    TimelineState State() const;
    Code Seek(uint64_t tick);
    Code Rewind(float seconds);
    Code Export(StringView path);
    void NoteChange(StringView cause);
    /// A live game then takes a snapshot. A replay goes back, to show the same input with the new code or assets.
    void NoteReload(StringView what);
    Code FromOutside(StringView name, FunctionRef<Code(Array<uint8_t>*)> read, Array<uint8_t>& bytes);
    Code AddInput(StringView name, Array<uint8_t>& bytes);

    /// Whether ticks come from the track. What they ask of the Engine, such as saving or quitting, is then not done.
    bool IsReplaying() const { return playsFile || isCatchingUp; }
    /// True when the event was for a replay's controls or a debug key, and not for the game.
    bool Handle(const Event& event);
    const Track& GetTrack() const { return track; }

    // Ticks on guessed input (provisional.cpp). Meanwhile `now` counts only those that are confirmed.
    Code ResumeProvisional(uint64_t tick, StringView cause);
    void TakeOwnInput(FunctionRef<void(StringView name, Bytes bytes)> take);
    Code ConfirmProvisional(uint64_t tick, uint64_t hash);
    Result<String> WriteDifferenceReport(uint32_t machine);
    void EndProvisional();
    std::optional<Provisional> provisional;

    /// From the crash reporter's thread. Returns the file that it wrote, if any.
    String WriteCrashRecording(StringView pathWithoutExtension);
    /// For a new crash report, with no extension.
    String CrashReportPath() const;

    /// Set when the Engine plays a recording.
    std::unique_ptr<ReplayControls> controls;
    /// The first tick at which the replay was seen to differ, since it was last put back to a snapshot.
    std::optional<uint64_t> divergence;
    /// How starting the project differed from the start of the recording.
    Array<Difference> startDifferences;
    internal::StepProbe probe;
    bool recordsWhileTied = false;
    KeptStates kept;

private:
    // Live ticks (history.cpp).
    /// While the ticks are tied to something that cannot be recorded, it forgets the past and ends a recording.
    void SuspendFor(StringView cause);
    StringView UnrecordedTie() const { return recordsWhileTied ? StringView() : game.stepper.State().tiedTo; }
    Result<> Checkpoint(uint64_t& hash);
    Result<Keyframe> Capture(StringView cause);
    size_t BudgetBytes() const;
    /// Whether the budget holds the memory for the next snapshot, beside the latest.
    bool HasRoomForNext() const;
    void Keep(const Result<Keyframe>& keyframe);
    void TakeLiveInput(uint64_t hash);
    Result<> NoteRecorderOutcome(const Result<>& outcome);
    void NoticeRestores();
    Code FromOutsideAtStart(uint64_t start, StringView name, FunctionRef<Code(Array<uint8_t>*)> read,
                            Array<uint8_t>& bytes);
    RecordingHeader MakeHeader(StringView path) const;
    Result<> WriteTrack(StringView path) const;
    Result<> FinishRecording();
    Result<> ReplaceReplayedFile(uint64_t ticksRecorded);

    // Ticks on guessed input (provisional.cpp).
    Code BeginProvisionalTick();
    void EndProvisionalTick();
    void ExchangeProvisionalInput(StringView name, Array<uint8_t>& bytes);
    Result<Keyframe> ConfirmedKeyframe(StringView cause);

    // Replayed ticks (playback.cpp).
    Code OpenRecording(RunOptions& shown);
    Code StartRecording();
    Result<> FeedRecordedInput();
    Result<> Restore(const Keyframe& keyframe);
    /// Gives the Inits that are about to run what they found outside the state when the keyframe was made.
    void PrepareStart(const KeyframeInfo& keyframe);
    Result<> CatchUp(uint64_t tick);
    Result<> CompareHash();
    String ExplainDivergence();

    PlayedGame game;
    Timeline timeline{EngineId{}};
    std::optional<RecordedScripts> scripts;
    Array<String> projectFiles;
    Vec2 firstScreenSize;

    /// The rewind buffer, or the recording that is played.
    Track track;
    uint64_t now = 0;
    TickLog current; ///< the tick that is running
    bool isTicking = false;
    /// Held to change those four, so that a crash on another thread finds them whole.
    mutable std::timed_mutex trackLock;

    String change; ///< why the state no longer follows from the last tick
    bool hasJumped = false;
    uint64_t restoresSeen = 0;
    uint64_t nextKeyframe = 0;
    Error emptyBecause;
    String suspendedFor;
    internal::SnapshotSeries series;
    bool hasReloaded = false;

    std::unique_ptr<Recorder> recorder;
    Error recorderFailure;
    /// Where the recorder writes when its file is the one being played, which must last until the new one is whole.
    String renewal;
    bool hasSought = false;

    bool playsFile = false;
    std::atomic<bool> isCatchingUp = false;
    RecordingHeader recorded;
    String projectChanges;
    uint64_t lastAgreed = 0;
    size_t valuesTaken = 0;

    /// What the modules read from outside when they last started, and which start that was.
    Array<ArrivedValue> startValues;
    uint64_t latestStart = 0;
    /// In a replay, the recorded values that they have yet to read, by name.
    std::multimap<std::string, Array<uint8_t>> recordedStartValues;
};

/// Null for a dead handle.
History* FindHistory(EngineId engine);

/// Until it is removed, a crash of the process writes this history's rewind buffer, if it has one, beside the trace.
void AddToCrashReports(History& history);
void RemoveFromCrashReports(History& history);

/// The first few, a line each.
String ListDifferences(Span<const Difference> differences);

} // namespace xg::runtime
