// Replayed ticks: seeking, feeding them what was recorded, and comparing the result.
#include "history.h"
#include "recording.h"
#include "replay_controls.h"

#include <xg/base/log.h>
#include <xg/tasks/profile.h>

namespace xg::runtime {
namespace {

constexpr size_t kMostListed = 5;

} // namespace

String ListDifferences(Span<const Difference> differences) {
    String text;
    for (const Difference& difference : differences.Slice(0, kMostListed)) text += Format("\n  {}", difference);
    return text += differences.size() > kMostListed ? "\n  and more" : "";
}

Code History::OpenRecording(RunOptions& shown) {
    RunOptions& options = *game.options;
    if (!options.load.empty()) return Fail(Code::InvalidArgument, "a replay cannot start from a saved game");
    XG_TRY_ASSIGN(Recording recording, Recording::Read(options.replay));
    recorded = std::move(recording.header);
    track = std::move(recording.track);
    now = lastAgreed = track.First();
    playsFile = true;

    if (!recording.damage.empty())
        LogWarning("{} plays only up to tick {}: {}", options.replay, track.Last(), recording.damage);
    projectChanges = DescribeChanges(recorded.files, HashProjectFiles(game.engine.Folder(), projectFiles));
    if (!projectChanges.empty())
        LogWarning("{} was made with other code or assets: {}", options.replay, projectChanges);
    if (recorded.engineVersion != xg_version())
        LogWarning("{} was made with XGE {}, and this is {}", options.replay, recorded.engineVersion, xg_version());

    options.hasSeed = true;
    options.seed = recorded.seed;
    options.autoplay = recorded.autoplay && !game.Config().bot.empty();
    options.net.host = recorded.hosts;
    options.net.dedicated = recorded.isDedicated;
    options.net.name = recorded.playerName;
    const auto isSize = [](float pixels) { return pixels >= 1 && pixels <= 16384; };
    if (options.width == 0 && isSize(recorded.screenSize.x) && isSize(recorded.screenSize.y)) {
        options.width = uint32_t(recorded.screenSize.x);
        options.height = uint32_t(recorded.screenSize.y);
    }
    shown = options;
    shown.headless = recorded.headless;
    controls = std::make_unique<ReplayControls>(*this, game);
    return Code::Ok;
}

/// The project's own start is kept when it is the recorded one: even state that no snapshot holds is then as it was.
Code History::StartRecording() {
    const Keyframe& first = track.segments[0].start;
    if (!recorded.beginsWithGame) return Restore(first).GetError();
    XG_TRY_ASSIGN(const Snapshot present, game.engine.Snapshots().Capture());
    if (present.Hash() == first.hash || !game.options->record.empty()) return Code::Ok;

    XG_TRY_ASSIGN(const Snapshot start, Decode(first));
    XG_TRY_ASSIGN(startDifferences, start.Diff(present, kMostListed + 1));
    // With the same files, it was something outside that an Init looked at.
    if (game.options->verify && !projectChanges.empty())
        return Fail(Code::InvalidData, "{} diverges at tick {}, before any has run (recorded -> replayed):{}",
                    game.options->replay, now, ListDifferences(startDifferences));
    const Result<> restored = Restore(first);
    if (game.options->verify) return restored.GetError();
    if (!restored) LogWarning("playing from the project's own start, because {}", restored.Message());
    return Code::Ok;
}

void History::PrepareStart(const KeyframeInfo& keyframe) {
    recordedStartValues.clear();
    if (playsFile) // after a rewind, the game goes on in the present
        for (const ArrivedValue& value : keyframe.startValues)
            recordedStartValues.emplace(std::string(value.name.View()), value.bytes);

    PlayerSettings settings = keyframe.settings;
    settings.bindings = keyframe.bindings;
    if (const Result<> set = game.stepper.RestoreSettings(settings); !set)
        LogWarning("some recorded settings are left out: {}", set.Message());
}

Result<> History::Restore(const Keyframe& keyframe) {
    const auto restore = [&]() -> Result<> {
        // After a reload it goes through its stored form, which is checked against the new code and assets.
        if (keyframe.captured && !hasReloaded) {
            PrepareStart(keyframe);
            Result<> restored = game.stepper.Restore(*keyframe.captured);
            internal::DropReadingCaches(*keyframe.captured);
            return restored;
        }
        XG_TRY_ASSIGN(const Snapshot snapshot, Decode(keyframe));
        PrepareStart(keyframe); // first, for an Init that runs again
        return game.stepper.Restore(snapshot);
    };
    if (const Result<> restored = restore(); !restored)
        return Fail(restored.GetCode(), "the snapshot of tick {} cannot be restored: {}", keyframe.tick,
                    restored.Message());
    NoticeRestores();
    change.Clear();
    divergence.reset();
    const std::lock_guard lock(trackLock);
    now = lastAgreed = keyframe.tick;
    return {};
}

Result<> History::FeedRecordedInput() {
    const Segment& segment = track.At(now);
    current.Truncate(0);
    current.Append(segment.log, now - segment.start.tick, 1);
    valuesTaken = 0;
    game.world->Get<Input>() = current.InputAt(0);
    for (const ArrivedMessage& arrived : current.messages) {
        if (Encoding{arrived.encoding} > Encoding::Custom) return Fail(Code::InvalidData, "a message is damaged");
        XG_TRY(scripts->QueueRecorded(arrived.message, Encoding{arrived.encoding}));
    }
    return {};
}

Code History::CheckTick() {
    if (!playsFile || isCatchingUp) return Code::Ok;
    const Keyframe& latest = track.At(now).start;
    if (latest.tick != now || !latest.IsCut()) return CompareHash().GetError();
    XG_TRY(Restore(latest));
    if (recorder) change = latest.cause;
    return Code::Ok;
}

Result<> History::CompareHash() {
    const uint64_t expected = track.HashAt(now);
    const bool compares = game.options->verify || !recorder; // a new recording is meant to differ
    if (expected == 0 || divergence || !compares) return {};
    XG_TRY_ASSIGN(const uint64_t hash, game.engine.Snapshots().Hash());
    if (hash == expected) {
        lastAgreed = now;
        return {};
    }

    divergence = now;
    const String where =
        lastAgreed + 1 >= now ? Format("at tick {}", now) : Format("after tick {}, and by tick {}", lastAgreed, now);
    if (game.options->verify)
        return Fail(Code::InvalidData, "{} diverges {}{}", game.options->replay, where, ExplainDivergence());
    LogWarning("the replay differs from the recording {}", where);
    return {};
}

/// A hash says only that something differs, so this plays on to the next snapshot.
String History::ExplainDivergence() {
    const Keyframe* next = track.NextKeyframe(now);
    if (!next || next->IsCut()) return "; no snapshot follows that could name the field";
    const auto compare = [&]() -> Result<Array<Difference>> {
        XG_TRY(CatchUp(next->tick));
        XG_TRY_ASSIGN(const Snapshot present, game.engine.Snapshots().Capture());
        XG_TRY_ASSIGN(const Snapshot expected, Decode(*next));
        return expected.Diff(present, kMostListed + 1);
    };
    const Result<Array<Difference>> differences = compare();
    if (!differences) return Format("; it cannot be compared at tick {}: {}", next->tick, differences.Message());
    if (differences->empty()) return Format("; by the next snapshot, of tick {}, no value differs", next->tick);
    return Format("; in the snapshot of tick {} (recorded -> replayed):{}", next->tick, ListDifferences(*differences));
}

Result<> History::CatchUp(uint64_t tick) {
    isCatchingUp = true;
    scripts->PauseAsync();
    Result<> status;
    while (status && now < tick) status = game.stepper.RepeatTick();
    isCatchingUp = false;
    scripts->ResumeAsync();
    return status;
}

Code History::Seek(uint64_t tick) {
    XG_ZONE("Seek");
    if (provisional) return Fail(Code::InvalidState, "a game cannot go back while it is played with others");
    if (track.empty()) return Fail(emptyBecause.code, "cannot go back: {}", emptyBecause.message);
    if (const StringView tiedTo = game.stepper.State().tiedTo; recordsWhileTied && !tiedTo.empty())
        return Fail(Code::InvalidState, "cannot go back: {} cannot be rewound", tiedTo);
    if (tick < track.First() || tick > track.Last())
        return Fail(Code::InvalidArgument, "there is no tick {}: the {} has {} to {}", tick,
                    playsFile ? "recording" : "rewind buffer", track.First(), track.Last());
    if (tick == now && !playsFile) return Code::Ok;

    NoticeRestores();
    const Keyframe& keyframe = track.At(tick).start;
    const bool isOnTheWay = keyframe.tick <= now && now <= tick && change.empty() && !divergence;
    if (isOnTheWay && tick == now) return Code::Ok;
    auto& input = game.world->Get<Input>();
    auto& queue = game.world->Get<InputQueue>();
    const std::pair held(input, queue);
    if (!isOnTheWay) XG_TRY(Restore(keyframe));
    hasJumped = hasSought = true;
    XG_TRY(CatchUp(tick));
    if (playsFile) return CompareHash().GetError();

    // Rewinding also restores the keys that a bot holds. A person's keys stay as they are now, so that the one that
    // asked for the rewind is not pressed a second time.
    if (game.window && !game.options->autoplay) std::tie(input, queue) = held;
    if (game.window) input.screenSize = game.ScreenSize();
    return Code::Ok;
}

} // namespace xg::runtime
