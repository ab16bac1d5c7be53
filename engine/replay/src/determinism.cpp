// The determinism check. A first run is recorded, with a hash after every step of every tick, and later runs are held
// to those. The step that first differs names the author; one more run, up to that step, gives the other value.
#include "history.h"
#include "recording.h"

#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/platform/system.h>
#include <xg/runtime/embedding.h>

#include <random>

namespace xg::runtime {
namespace {

constexpr uint32_t kFewestThreadsAgain = 4;

struct Place {
    uint64_t tick = 0; ///< that the step starts from
    size_t step = 0;

    friend bool operator==(const Place&, const Place&) = default;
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
        const auto probe = [&](internal::StepAuthor author) { visit(engine, {tick, step++}, author); };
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
    }
    ~DeterminismCheck() { (void)RemovePath(file); }

    Code Run() {
        XG_TRY(RunFirst());
        XG_TRY(RunAgain());
        return mismatch ? Explain() : Code::Ok;
    }

    uint64_t TickCount() const { return hashes.size(); }
    String finding;

private:
    struct Mismatch {
        Place place;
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

    Code RunFirst() {
        EngineDesc first = desc;
        first.options.threads = 1;
        first.options.record = file;
        if (desc.config) {
            first.options.autoplay = !desc.config->bot.empty();
        } else {
            XG_TRY_ASSIGN(const PluginCatalog project, PluginCatalog::Open(desc.folder));
            first.options.autoplay = !project.Config().bot.empty();
        }
        ProbedRun run;
        XG_TRY(run.Open(first));
        while (!xg_engine_is_over(run.engine.Id())) {
            std::vector<uint64_t>& steps = hashes.emplace_back();
            XG_TRY(
                run.Tick(0, [&](const Engine& engine, Place, internal::StepAuthor) { steps.push_back(HashOf(engine)); }));
        }
        return run.history->Flush();
    }

    Code RunAgain() {
        const uint32_t threads = desc.options.threads ? desc.options.threads : Max(CoreCount(), kFewestThreadsAgain);
        ProbedRun run;
        XG_TRY(run.Open(Replaying(threads)));
        History& history = *run.history;
        if (!history.startDifferences.empty()) {
            finding =
                Format("a second run differs before its first tick, from the Init of a module (first -> second):{}",
                       ListDifferences(history.startDifferences));
            return Code::Ok;
        }
        const uint64_t middle = history.GetTrack().At(TickCount() / 2).start.tick;
        circumstance = Format("in a second run, on {} threads and not 1", threads);
        if (!Agrees(run, TickCount())) return Code::Ok;
        // Each part is played after the game has been further, so that what a snapshot misses is left over from later.
        for (const auto& [from, to] : {std::pair(middle, TickCount()), std::pair(uint64_t{0}, middle)}) {
            circumstance = Format("after the snapshot of tick {} is restored", from);
            if (history.Seek(from) != Code::Ok)
                return finding = Format("{}: {}", circumstance, xg_error_message()), Code::Ok;
            if (!Agrees(run, to)) break;
        }
        return Code::Ok;
    }

    bool Agrees(ProbedRun& run, uint64_t until) {
        const auto compare = [&](const Engine& engine, Place place, internal::StepAuthor author) {
            const std::vector<uint64_t>& expected = hashes[place.tick];
            if (mismatch || (place.step < expected.size() && expected[place.step] == HashOf(engine))) return;
            mismatch.emplace(Mismatch{place, author({}), engine.Snapshots().Capture()});
        };
        for (uint64_t tick = run.history->State().now; tick < until; ++tick) {
            if (run.Tick(tick, compare) != Code::Ok) finding = Format("{}: {}", circumstance, xg_error_message());
            if (mismatch || !finding.empty()) return false;
        }
        return true;
    }

    Code Explain() {
        EngineDesc again = Replaying(1);
        again.options.verify = false;
        ProbedRun run;
        XG_TRY(run.Open(again));
        Array<Difference> differences;
        const auto compare = [&](const Engine& engine, Place place, internal::StepAuthor author) {
            if (place != mismatch->place || !mismatch->state) return;
            const Result<Snapshot> state = engine.Snapshots().Capture();
            if (!state) return;
            if (Result<Array<Difference>> found = state->Diff(*mismatch->state); found) differences = std::move(*found);
            if (!differences.empty()) mismatch->author = author(differences[0].record);
        };
        run.history->divergence = 0; // so that it is not compared with the recording, or reported
        for (uint64_t tick = 0; tick <= mismatch->place.tick; ++tick) XG_TRY(run.Tick(tick, compare));

        finding = Format("tick {} differs {}{}\n  written by {}", mismatch->place.tick + 1, circumstance,
                         differences.empty() ? "\n  a third run agreed with that one, so the field is not known"
                                             : ListDifferences(differences),
                         mismatch->author);
        return Code::Ok;
    }

    EngineDesc desc;
    const String file = JoinPath(
        GetFolder(KnownFolder::Temporary),
        Format("xge-check-{:x}{}", NowNanoseconds() ^ uint64_t{std::random_device()()} << 32, kRecordingExtension));
    std::vector<std::vector<uint64_t>> hashes; ///< by tick, then by step
    String circumstance;
    std::optional<Mismatch> mismatch;
};

} // namespace
} // namespace xg::runtime

xg::Code xg_engine_check_determinism(const xg::EngineDesc* desc, uint64_t* ticks, xg::String* finding) {
    using namespace xg;
    return Guard([&]() -> Code {
        if (desc->options.ticks > runtime::kMaxRecordedTicks)
            return Fail(Code::InvalidArgument, "the check runs at most {} ticks", runtime::kMaxRecordedTicks);
        runtime::DeterminismCheck check(*desc);
        XG_TRY(check.Run());
        *ticks = check.TickCount();
        *finding = check.finding;
        return Code::Ok;
    });
}
