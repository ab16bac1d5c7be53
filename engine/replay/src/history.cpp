// Live ticks: noting what enters them, for the rewind buffer and the recorder.
#include "history.h"

#include "recorder.h"
#include "replay_controls.h"
#include "reports.h"

#include <ecs/internal/world.h>
#include <platform/internal/same_file.h>
#include <xg/base/log.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/platform/system.h>
#include <xg/tasks/profile.h>

namespace xg::runtime {
namespace {

/// With the snapshot's own cost, a seek then takes less than 120 ticks.
constexpr uint32_t kTicksBetweenSnapshots = 100;
constexpr Key kRewindKey = Key::F7, kExportKey = Key::F8;
constexpr float kRewindKeySeconds = 5;

uint64_t TicksIn(float seconds, const ProjectConfig& config) {
    return static_cast<uint64_t>(Min(double{seconds} * config.tickRate + 0.5, 1e15));
}

/// A recording that is kept in its project finds it wherever the two are moved.
String FolderSeenFrom(StringView recording, StringView projectFolder) {
    const String project = AbsolutePath(projectFolder.empty() ? "." : projectFolder), file = AbsolutePath(recording);
    String up = ".";
    for (StringView at = ParentPath(file); at.size() >= project.size() && ParentPath(at) != at; at = ParentPath(at)) {
        if (at == project.View()) return NormalizePath(up);
        up += "/..";
    }
    return project;
}

} // namespace

History::History() = default;
History::~History() { RemoveFromCrashReports(*this); }

Code History::Open(const TickSourceStart& start) {
    game = {Engine(start.engine), Stepper(start.engine), start.launched};
    timeline = Timeline(start.engine);
    projectFiles.Append(start.files);
    // Before a script host starts: .NET turns some faults into exceptions, so its handler must come in front.
    if (game.options->reportCrashes) AddToCrashReports(*this);
    const bool keepsPast = game.Config().rewind.seconds > 0;
    emptyBecause = Fail(Code::InvalidState, keepsPast ? "no tick has run yet" : "rewind.seconds is 0");
    return game.options->replay.empty() ? Code::Ok : OpenRecording(*start.shown);
}

Code History::Attach(PluginSetup& setup) {
    game.world = &setup.Get<ecs::World>();
    game.window = setup.Find<Window>();
    scripts.emplace(setup.Scripts().Id());
    if (playsFile) scripts->PauseAsync();
    // Now, since a crashed process should do as little as it can.
    if (game.options->reportCrashes) TrimReports(game.DataFolder());
    return setup.Share(timeline).GetError();
}

Code History::BeforeModulesStart() {
    if (playsFile) {
        PrepareStart(track.segments[0].start);
        game.world->Get<Input>().screenSize = recorded.screenSize;
    }
    firstScreenSize = game.world->Get<Input>().screenSize;
    return Code::Ok;
}

Code History::AfterModulesStart() {
    if (playsFile) XG_TRY(StartRecording());
    NoticeRestores();
    change.Clear();
    // A large world is copied now, while the game is loading. The first tick's snapshot shares that copy.
    constexpr uint64_t kLargeWorldBytes = 1 << 20;
    const bool keepsPast = !playsFile && game.Config().rewind.seconds > 0;
    if (keepsPast && xg_ecs_world_memory(game.world->Id()) >= kLargeWorldBytes && game.stepper.State().tiedTo.empty())
        (void)series.Capture(game.engine.Snapshots());
    if (game.options->record.empty()) return Code::Ok;
    const String path = AbsolutePath(game.options->record);
    if (playsFile && internal::IsSameFile(path, game.options->replay))
        renewal = JoinPath(ParentPath(path), Format(".xge-{}.tmp", NowNanoseconds()));
    XG_TRY_ASSIGN(recorder, Recorder::Start(renewal.empty() ? path : renewal, MakeHeader(path)));
    return Code::Ok;
}

RecordingHeader History::MakeHeader(StringView path) const {
    const RunOptions& options = game.engine.Options();
    const ProjectConfig& config = game.Config();
    return {.engineVersion = xg_version(),
            .project = config.name,
            .projectFolder = FolderSeenFrom(path, game.engine.Folder()),
            .files = HashProjectFiles(game.engine.Folder(), projectFiles),
            .seed = options.hasSeed ? options.seed : config.seed,
            .tickRate = config.tickRate,
            .screenSize = firstScreenSize,
            .headless = options.headless,
            .autoplay = options.autoplay,
            .beginsWithGame = playsFile ? recorded.beginsWithGame : options.load.empty(),
            .isInputFiltered = !playsFile || recorded.isInputFiltered,
            .hosts = options.net.host,
            .isDedicated = options.net.dedicated,
            .playerName = options.net.name};
}

TimelineState History::State() const {
    return {now, track.empty() ? now : track.First(), track.empty() ? now : track.Last(), IsReplaying()};
}

void History::NoteChange(StringView cause) { change = cause.empty() ? "a change between ticks" : cause; }

void History::NoteReload(StringView what) {
    NoteChange(Format("{} was reloaded", what));
    hasReloaded = true;
    if (controls) controls->PlayAgain();
}

void History::NoticeRestores() {
    const uint64_t restores = ecs::internal::Worlds::Find(game.world->Id())->restoreCount;
    if (std::exchange(restoresSeen, restores) != restores && change.empty()) change = "a snapshot was restored";
}

void History::SuspendFor(StringView cause) {
    if (IsReplaying() || suspendedFor.View() == cause) return;
    const std::lock_guard lock(trackLock);
    suspendedFor = cause;
    track = {};
    series.Forget();
    nextKeyframe = now;
    if (!cause.empty()) emptyBecause = Fail(Code::InvalidState, "{} cannot be recorded or rewound", cause);
    if (recorder && !cause.empty()) recorderFailure = emptyBecause;
}

size_t History::BudgetBytes() const { return size_t{game.Config().rewind.megabytes} << 20; }

bool History::HasRoomForNext() const { return series.WholeBytes() <= BudgetBytes() / 2; }

Result<Keyframe> History::Capture(StringView cause) {
    XG_ZONE("Keyframe");
    const Snapshotter& sections = game.engine.Snapshots();
    XG_TRY_ASSIGN(const std::shared_ptr<const Snapshot> state,
                  HasRoomForNext() ? series.Capture(sections) : series.CaptureOverLatest(sections));
    XG_TRY_ASSIGN(const PlayerSettings settings, game.stepper.CollectSettings());
    return Keyframe{{now, 0, cause, settings, settings.bindings, startValues}, {}, state};
}

/// A state that cannot be captured is no reason to stop the game: only a rewind is told of it.
void History::Keep(const Result<Keyframe>& keyframe) {
    const ProjectConfig& config = game.Config();
    const std::lock_guard lock(trackLock);
    nextKeyframe = now + kTicksBetweenSnapshots;
    if (!keyframe) {
        track = {};
        emptyBecause = keyframe.GetError();
        return;
    }

    track.Add(*keyframe);
    // So that the ticks until the next snapshot allocate nothing, even with the mouse moving in each.
    constexpr size_t kUsualInputWords = 20;
    TickLog& log = track.segments.back().log;
    log.hashes.Reserve(kTicksBetweenSnapshots);
    log.inputs.Reserve(kTicksBetweenSnapshots);
    log.words.Reserve(kTicksBetweenSnapshots * kUsualInputWords);
    track.DropBefore(now - Min(now, TicksIn(config.rewind.seconds, config)));
    track.Shrink(BudgetBytes() - (HasRoomForNext() ? series.WholeBytes() : 0));
    if (!HasRoomForNext()) series.DropSpareMemory();
    if (!track.empty()) return;
    series.Forget();
    emptyBecause = Fail(Code::LimitExceeded, "one snapshot is more than rewind.megabytes");
    nextKeyframe = UINT64_MAX;
}

/// A recording that cannot begin fails the tick. One that breaks later lets the game go on.
Result<> History::NoteRecorderOutcome(const Result<>& outcome) {
    if (outcome) return {};
    const uint64_t ticks = recorder->TickCount();
    const std::lock_guard lock(trackLock);
    recorder.reset();
    recorderFailure = Fail(outcome.GetCode(), "the recording {} stops at tick {}: {}", game.options->record, ticks,
                           outcome.Message());
    if (ticks == 0) return recorderFailure;
    LogError("{}", recorderFailure.message);
    return {};
}

Result<> History::Checkpoint(uint64_t& hash) {
    if (recorder && recorderFailure.code != Code::Ok) XG_TRY(NoteRecorderOutcome(recorderFailure));
    if (!suspendedFor.empty()) return {};
    NoticeRestores();
    if (std::exchange(hasJumped, false) && change.empty()) change = "a jump in time";
    const String cause = std::exchange(change, {});
    if (!cause.empty()) XG_TRY(game.stepper.UpdateDerivedData()); // restoring this snapshot will do the same

    const uint32_t spacing = game.options->snapshotEvery ? game.options->snapshotEvery : kTicksBetweenSnapshots;
    const bool forBuffer = !playsFile && game.Config().rewind.seconds > 0 && (!cause.empty() || now >= nextKeyframe);
    const bool forFile = recorder && (!cause.empty() || recorder->TicksSinceKeyframe() >= spacing);
    if (forBuffer || forFile) {
        if (forBuffer && !HasRoomForNext()) { // the new snapshot needs the memory of those before
            const std::lock_guard lock(trackLock);
            track = {};
        }
        const Result<Keyframe> keyframe = Capture(cause);
        if (forBuffer) Keep(keyframe);
        // The keyframe's hash serves for this tick, and the recorder's thread makes it.
        if (forFile) return NoteRecorderOutcome(keyframe ? recorder->Add(*keyframe) : keyframe.GetError());
    } else if (HasRoomForNext()) {
        series.GetReady();
    }
    if (!recorder) return {};
    XG_ZONE("Hash");
    return NoteRecorderOutcome(Check(xg_snapshotter_hash(game.engine.Snapshots().Id(), &hash)));
}

void History::TakeLiveInput(uint64_t hash) {
    current.Begin(hash, game.world->Get<Input>());
    const auto note = [&](SavedMessage& message, Encoding ofBytes) {
        current.messages.Push({.encoding = static_cast<uint8_t>(ofBytes)}).message = std::move(message);
    };
    const bool isKept = !track.empty() || recorder;
    scripts->AdmitMessages(isKept ? RecordedScripts::Note(note) : RecordedScripts::Note());
}

Code History::BeginTick() {
    if (provisional) return BeginProvisionalTick();
    SuspendFor(UnrecordedTie());
    if (IsReplaying() && now == track.Last()) return Fail(Code::InvalidState, "the recording ends at tick {}", now);
    if (playsFile) scripts->DropArrivals();
    if (!IsReplaying()) {
        // Deferred work cannot be recorded, so the state that it leaves is recorded instead.
        XG_TRY_ASSIGN(const bool mayHaveChanged, scripts->AdmitWork());
        if (mayHaveChanged) NoteChange("work from another thread");
        const std::lock_guard lock(trackLock);
        track.DropAfter(now);
    }
    uint64_t hash = 0;
    if (!isCatchingUp) XG_TRY(Checkpoint(hash));

    XG_TRY(game.stepper.AdvanceInput());
    const std::lock_guard lock(trackLock);
    if (IsReplaying()) {
        XG_TRY(FeedRecordedInput());
        current.hashes[0] = hash;
    } else {
        TakeLiveInput(hash);
    }
    isTicking = true;
    if (!isCatchingUp) internal::Steps::probe = probe;
    return Code::Ok;
}

void History::EndTick() {
    if (provisional) return EndProvisionalTick();
    internal::Steps::probe = {};
    // A replay must not reach the tick that joined a network session, so recording stops here.
    if (const StringView tiedTo = UnrecordedTie(); !tiedTo.empty()) SuspendFor(tiedTo);
    std::unique_lock lock(trackLock);
    isTicking = false;
    ++now;
    if (!IsReplaying() && !track.empty()) track.segments.back().log.Append(current);
    lock.unlock();
    if (recorder && !isCatchingUp && suspendedFor.empty()) (void)NoteRecorderOutcome(recorder->Add(current));
}

Code History::FromOutside(StringView name, FunctionRef<Code(Array<uint8_t>*)> read, Array<uint8_t>& bytes) {
    if (scripts->MustWait()) return Fail(Code::InvalidState, "only the Main domain may read \"{}\" from outside", name);
    if (isTicking && IsReplaying()) {
        if (valuesTaken == current.values.size() || current.values[valuesTaken].name.View() != name)
            return Fail(Code::NotFound, "the recorded tick did not read \"{}\" from outside here", name);
        bytes = current.values[valuesTaken++].bytes;
        return Code::Ok;
    }
    if (const uint64_t start = isTicking ? 0 : game.stepper.State().startNumber)
        return FromOutsideAtStart(start, name, read, bytes);
    XG_TRY(read(&bytes));
    const std::lock_guard lock(trackLock);
    if (isTicking) current.values.Push({0, name, bytes});
    return Code::Ok;
}

Code History::AddInput(StringView name, Array<uint8_t>& bytes) {
    if (!isTicking || scripts->MustWait()) return Code::Ok;
    if (playsFile && !recorded.isInputFiltered) return Code::Unsupported;
    if (provisional) ExchangeProvisionalInput(name, bytes);
    if (IsReplaying()) {
        bytes.Clear();
        if (valuesTaken < current.values.size() && current.values[valuesTaken].name.View() == name)
            bytes = current.values[valuesTaken++].bytes;
    } else if (!bytes.empty()) {
        const std::lock_guard lock(trackLock);
        current.values.Push({0, name, bytes});
    }
    return Code::Ok;
}

/// Not every restore starts the same modules, so these are matched by name, and one that was not recorded is read now.
Code History::FromOutsideAtStart(uint64_t start, StringView name, FunctionRef<Code(Array<uint8_t>*)> read,
                                 Array<uint8_t>& bytes) {
    if (const auto [first, end] = recordedStartValues.equal_range(std::string(name)); first != end) {
        bytes = std::move(recordedStartValues.extract(first).mapped());
    } else {
        XG_TRY(read(&bytes));
    }
    if (std::exchange(latestStart, start) != start) startValues.Clear();
    startValues.Push({0, name, bytes});
    return Code::Ok;
}

Code History::Flush() {
    if (recorder) (void)NoteRecorderOutcome(recorder->Flush());
    return recorderFailure;
}

Result<> History::Close() {
    RemoveFromCrashReports(*this);
    const Result<> finished = recorder ? FinishRecording() : Result<>();
    if (!renewal.empty()) (void)RemovePath(renewal);
    return finished;
}

Result<> History::FinishRecording() {
    // A last snapshot gives the last tick its hash, and lets a late divergence be named.
    if (suspendedFor.empty()) {
        NoticeRestores();
        const Result<Keyframe> last =
            provisional ? ConfirmedKeyframe({}) : Capture(hasJumped ? "a jump in time" : change);
        if (last) (void)recorder->Add(*last);
    }
    const std::unique_ptr<Recorder> ending = std::move(recorder);
    XG_TRY(ending->Finish());
    return renewal.empty() ? Result<>() : ReplaceReplayedFile(ending->TickCount());
}

Result<> History::ReplaceReplayedFile(uint64_t ticksRecorded) {
    const String& path = game.options->record;
    if (hasSought || now != track.Last())
        return Fail(Code::InvalidState, "{} is left as it was: only {} of its {} ticks were played{}", path,
                    ticksRecorded, track.Last() - track.First(), hasSought ? ", with a seek among them" : "");
    track = {}; // it maps the file, and Windows replaces none that is mapped
    XG_TRY_ASSIGN(const MappedFile renewed, MappedFile::Open(renewal));
    return WriteFile(path, renewed.Contents());
}

Code History::Rewind(float seconds) {
    if (!(seconds >= 0)) return Fail(Code::InvalidArgument, "cannot rewind by {} seconds", seconds);
    return Seek(now - Min(now - State().first, TicksIn(seconds, game.Config())));
}

Result<> History::WriteTrack(StringView path) const {
    if (track.empty())
        return Fail(emptyBecause.code, "there is nothing to write to {}: {}", path, emptyBecause.message);
    RecordingHeader header = playsFile ? recorded : MakeHeader(path);
    header.projectFolder = FolderSeenFrom(path, game.engine.Folder());
    header.beginsWithGame &= track.First() == 0;
    RecordingWriter writer;
    XG_TRY(writer.Start(header));
    for (const Segment& segment : track.segments) {
        XG_TRY(writer.Add(segment.start));
        XG_TRY(writer.Add(segment.log));
    }
    if (isTicking && !IsReplaying() && !provisional) XG_TRY(writer.Add(current));
    XG_TRY(writer.End());
    XG_TRY(CreateFolders(ParentPath(AbsolutePath(path))));
    return WriteFile(path, writer.bytes);
}

Code History::Export(StringView path) {
    return game.options->discardSaves ? Code::Ok : Code(WriteTrack(path).GetError());
}

String History::CrashReportPath() const { return NewReportPath(game.DataFolder(), kCrashReport); }

String History::WriteCrashRecording(StringView pathWithoutExtension) {
    // Goes on without the lock after a while: if the crashed thread holds it, nothing is changing the track.
    const std::unique_lock lock(trackLock, std::chrono::seconds(2));
    if (recorder && isTicking && !isCatchingUp && !provisional) (void)recorder->Add(current);
    if (recorder) (void)recorder->Flush();
    const String path = Format("{}{}", pathWithoutExtension, kRecordingExtension);
    return !playsFile && WriteTrack(path) ? path : String();
}

bool History::Handle(const Event& event) {
    if (controls) {
        controls->Handle(event);
        return true;
    }
    if (event.kind != EventKind::KeyDown || !game.stepper.State().hasDebugKeys || game.Config().rewind.seconds == 0)
        return false;
    if (event.key != kRewindKey && event.key != kExportKey) return false;
    const String path = Format("{}{}", NewReportPath(game.DataFolder(), kRecentPlayReport), kRecordingExtension);
    if ((event.key == kRewindKey ? Rewind(kRewindKeySeconds) : Export(path)) != Code::Ok) {
        LogError("{}", xg_error_message());
    } else if (event.key == kExportKey) {
        LogInfo("the recent play is in {}", path);
        TrimReports(game.DataFolder());
    }
    return true;
}

} // namespace xg::runtime
