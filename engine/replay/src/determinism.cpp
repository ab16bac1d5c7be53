// The determinism check. A first run is recorded, with hashes after steps of every tick, and later runs are held to
// those. A game with many steps has a large state too, so only some of its steps are hashed; when one differs, more
// runs find the first that does. That step names the author, and a last run, up to it, gives the other value.
#include "history.h"
#include "recording.h"

#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/platform/progress.h>
#include <xg/platform/system.h>
#include <xg/runtime/embedding.h>

#include <bit>
#include <map>
#include <random>

namespace xg::runtime {
namespace {

constexpr uint32_t kFewestThreadsAgain = 4;
/// A tick's first steps are all hashed, and after those one each time that their number doubles.
constexpr size_t kStepsAlwaysHashed = 16;
constexpr size_t kHashesInEachSearch = 64;

struct Place {
    uint64_t tick = 0; ///< that the step starts from
    size_t step = 0;
    bool isHashed = false; ///< by every run
};

/// An Engine that shows each of its steps to a visitor.
class ProbedRun {
public:
    using Visit = FunctionRef<void(const Engine&, Place, internal::StepAuthor)>;

    Code Open(const EngineDesc& desc) {
        XG_TRY_ASSIGN(engine, Engine::Create(desc));
        history = FindHistory(engine.Id());
        return Code::Ok;
    }

    Code Tick(uint64_t tick, Visit visit) {
        size_t step = 0;
        const uint64_t ticksBefore = engine.Scripts().TickCount();
        const auto probe = [&](internal::StepAuthor author) {
            // The steps after the modules' are the engine's own. They are few, so all of them are hashed.
            const bool modulesAreDone = engine.Scripts().TickCount() != ticksBefore;
            visit(engine, {tick, step, step < kStepsAlwaysHashed || std::has_single_bit(step) || modulesAreDone},
                  author);
            ++step;
        };
        history->probe = probe;
        const Code code = engine.Tick().GetError();
        history->probe = {};
        return code;
    }

    Engine engine{EngineId{}};
    History* history = nullptr;
};

/// Zero where there is none to take, as inside a query.
uint64_t HashOf(const Engine& engine) {
    const Result<uint64_t> hash = engine.Snapshots().Hash();
    return hash ? *hash : 0;
}

class DeterminismCheck {
public:
    explicit DeterminismCheck(const EngineDesc& project) : desc(project) {
        desc.options.headless = true;
        desc.options.renderer = "none";
        desc.options.discardSaves = true;
    }
    ~DeterminismCheck() { (void)RemovePath(file); }

    Code Run() {
        XG_TRY(RunFirst());
        XG_TRY(CompareWithFirst());
        if (!mismatch) return Code::Ok;
        progress = Progress("looking for the first step that differs", "ticks");
        ticksPlayed = ticksToPlay = 0;
        for (bool isNarrower = true; isNarrower && mismatch->firstSuspect < mismatch->step;) {
            XG_TRY_ASSIGN(isNarrower, Narrow());
        }
        return Explain();
    }

    uint64_t TickCount() const { return hashes.size(); }
    String finding;

private:
    /// One of the steps from `firstSuspect` to `step` wrote what differs.
    struct Mismatch {
        String circumstance;
        uint64_t tick;
        size_t firstSuspect, step;
        String author;
        Result<Snapshot> state;
    };

    EngineDesc Replaying(uint32_t threads) const {
        EngineDesc again = desc;
        again.options.threads = threads;
        again.options.replay = file;
        again.options.verify = true;
        again.options.load = {};
        return again;
    }

    Code Tick(ProbedRun& run, uint64_t tick, ProbedRun::Visit visit) {
        progress.Report(ticksPlayed++, ticksToPlay);
        return run.Tick(tick, visit);
    }

    Code RunFirst() {
        EngineDesc first = desc;
        first.options.threads = 1;
        first.options.record = file;
        if (desc.config) {
            first.options.autoplay = !desc.config.Read().bot.empty();
        } else {
            XG_TRY_ASSIGN(const PluginCatalog project, PluginCatalog::Open(desc.folder));
            first.options.autoplay = !project.Config().bot.empty();
        }
        ProbedRun run;
        XG_TRY(run.Open(first));
        while (!xg_engine_is_over(run.engine.Id())) {
            std::vector<uint64_t>& steps = hashes.emplace_back();
            XG_TRY(Tick(run, 0, [&](const Engine& engine, Place place, internal::StepAuthor) {
                if (place.isHashed) steps.push_back(HashOf(engine));
            }));
        }
        // A script error disables its module, which would then pass the check without running.
        if (const uint64_t errors = run.engine.Scripts().ErrorCount(); errors > 0)
            return Fail(Code::Failed, "the game cannot be checked: it had {} script error{}", errors,
                        errors == 1 ? "" : "s");
        ticksToPlay = kPasses * TickCount();
        return run.history->Flush();
    }

    /// Plays the recording on more threads, and then in two parts after restores, until the visitor has seen enough.
    /// Returns what else went wrong, if anything did.
    Result<String> RunAgain(ProbedRun::Visit visit, const bool& hasSeenEnough) {
        const uint32_t threads = desc.options.threads ? desc.options.threads : Max(CoreCount(), kFewestThreadsAgain);
        ProbedRun run;
        XG_TRY(run.Open(Replaying(threads)));
        History& history = *run.history;
        if (!history.startDifferences.empty())
            return Format("a second run differs before its first tick, from the Init of a module (first -> second):{}",
                          ListDifferences(history.startDifferences));
        const auto playUntil = [&](uint64_t end) -> Code {
            for (uint64_t tick = history.State().now; tick < end && !hasSeenEnough; ++tick)
                XG_TRY(Tick(run, tick, visit));
            return Code::Ok;
        };

        const uint64_t middle = history.GetTrack().At(TickCount() / 2).start.tick;
        circumstance = Format("in a second run, on {} threads and not 1", threads);
        Code code = playUntil(TickCount());
        // The later half is played first. State that a snapshot misses is then left over from a later tick, and shows.
        for (const auto& [from, to] : {std::pair(middle, TickCount()), std::pair(uint64_t{0}, middle)}) {
            if (code != Code::Ok || hasSeenEnough) break;
            circumstance = Format("after the snapshot of tick {} is restored", from);
            code = history.Seek(from);
            if (code == Code::Ok) code = playUntil(to);
        }
        return code == Code::Ok ? String() : Format("{}: {}", circumstance, xg_error_message());
    }

    Code CompareWithFirst() {
        size_t compared = 0, firstSuspect = 0;
        bool differs = false;
        const auto compare = [&](const Engine& engine, Place place, internal::StepAuthor author) {
            if (place.step == 0) compared = firstSuspect = 0;
            if (differs || !place.isHashed) return;
            const std::vector<uint64_t>& expected = hashes[place.tick];
            differs = compared == expected.size() || expected[compared++] != HashOf(engine);
            if (differs)
                mismatch = {circumstance, place.tick, firstSuspect,
                            place.step,   author({}), engine.Snapshots().Capture()};
            firstSuspect = place.step + 1;
        };
        XG_TRY_ASSIGN(finding, RunAgain(compare, differs));
        return Code::Ok;
    }

    /// Plays as the first run did, and shows the steps of the tick that differs.
    Code RunAsFirst(ProbedRun::Visit visit) {
        EngineDesc again = Replaying(1);
        again.options.verify = false;
        ProbedRun run;
        XG_TRY(run.Open(again));
        run.history->divergence = 0; // so that it is not compared with the recording, or reported
        for (uint64_t tick = 0; tick < mismatch->tick; ++tick) XG_TRY(Tick(run, tick, [](auto&&...) {}));
        return Tick(run, mismatch->tick, visit);
    }

    /// Hashes more of the suspect steps, in two more runs. Returns false if those agree this time.
    Result<bool> Narrow() {
        const size_t first = mismatch->firstSuspect, last = mismatch->step;
        const size_t stride = (last - first) / kHashesInEachSearch + 1;
        std::map<size_t, uint64_t> expected;
        XG_TRY(RunAsFirst([&](const Engine& engine, Place place, internal::StepAuthor) {
            const bool isSuspect = place.step >= first && place.step <= last;
            if (isSuspect && (last - place.step) % stride == 0) expected[place.step] = HashOf(engine);
        }));

        size_t firstSuspect = first;
        bool isThere = false, differs = false;
        const auto compare = [&](const Engine& engine, Place place, internal::StepAuthor author) {
            isThere = place.tick == mismatch->tick && circumstance == mismatch->circumstance;
            if (!isThere || differs || !expected.contains(place.step)) return;
            differs = expected[place.step] != HashOf(engine);
            if (differs)
                mismatch = {circumstance, place.tick, firstSuspect,
                            place.step,   author({}), engine.Snapshots().Capture()};
            firstSuspect = place.step + 1;
        };
        XG_TRY(RunAgain(compare, isThere));
        return differs && mismatch->step - mismatch->firstSuspect < last - first;
    }

    Code Explain() {
        Array<Difference> differences;
        XG_TRY(RunAsFirst([&](const Engine& engine, Place place, internal::StepAuthor author) {
            if (place.step != mismatch->step || !mismatch->state) return;
            const Result<Snapshot> state = engine.Snapshots().Capture();
            if (!state) return;
            if (Result<Array<Difference>> found = state->Diff(*mismatch->state); found) differences = std::move(*found);
            if (!differences.empty()) mismatch->author = author(differences[0].record);
        }));

        const size_t others = mismatch->step - mismatch->firstSuspect;
        finding = Format("tick {} differs {}{}\n  written by {}{}", mismatch->tick + 1, mismatch->circumstance,
                         differences.empty() ? "\n  a third run agreed with that one, so the field is not known"
                                             : ListDifferences(differences),
                         mismatch->author,
                         others > 0 ? Format(", or in the {} steps before; it does not differ in every run", others)
                                    : String());
        return Code::Ok;
    }

    /// The first run, the second, and its two parts again.
    static constexpr uint64_t kPasses = 3;

    EngineDesc desc;
    const String file = JoinPath(
        GetFolder(KnownFolder::Temporary),
        Format("xge-check-{:x}{}", NowNanoseconds() ^ uint64_t{std::random_device()()} << 32, kRecordingExtension));
    std::vector<std::vector<uint64_t>> hashes; ///< by tick, then by hashed step
    String circumstance;
    std::optional<Mismatch> mismatch;

    Progress progress{"checking determinism", "ticks"};
    uint64_t ticksPlayed = 0;
    uint64_t ticksToPlay = kPasses * desc.options.ticks;
};

} // namespace
} // namespace xg::runtime

xg::Code xg_engine_check_determinism(xg::Sized<const xg::EngineDesc> given, uint64_t* ticks, xg::String* finding) {
    using namespace xg;
    return Guard([&]() -> Code {
        const EngineDesc desc = given.Read();
        if (desc.options.ticks > runtime::kMaxRecordedTicks)
            return Fail(Code::InvalidArgument, "the check runs at most {} ticks", runtime::kMaxRecordedTicks);
        runtime::DeterminismCheck check(desc);
        XG_TRY(check.Run());
        *ticks = check.TickCount();
        *finding = check.finding;
        return Code::Ok;
    });
}
