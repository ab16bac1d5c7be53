// What recording, seeking and restoring cost in arena, with its bot playing and no renderer.
#include "large_worlds.h"

#include <bench.h>
#include <xg/base/log.h>
#include <xg/platform.h>
#include <xg/reflect/json.h>
#include <xg/reflect/snapshot.h>
#include <xg/runtime/plugin_catalog.h>
#include <xg/runtime/timeline.h>

#include <algorithm>

using namespace xg;

namespace {

constexpr uint64_t kTenMinutes = 36'000;
/// The bot's round lasts longer than this, so all of it is fighting.
constexpr uint64_t kFight = 6'000;

void Require(const ResultBase& result) { XG_ASSERT(result, result.Message().data()); }

/// One thread, so that the baseline pays nothing for waking workers.
Engine Arena(RunOptions options, bool keepsPast = true) {
    ProjectConfig config = PluginCatalog::Open(XGE_ARENA)->Config();
    if (!keepsPast) config.rewind.seconds = 0;
    options.renderer = "none";
    options.headless = options.autoplay = true;
    options.threads = 1;
    return *Engine::Create(
        {.folder = XGE_ARENA, .config = &config, .gameLibrary = XGE_ARENA_LIBRARY, .options = options});
}

double Play(Engine& engine, uint64_t ticks) {
    return bench::Seconds([&] {
        while (ticks-- > 0) Require(engine.Tick());
    });
}

void TickRows(const String& file) {
    const auto tick = [](const RunOptions& options, bool keepsPast) {
        return [=] {
            Engine engine = Arena(options, keepsPast);
            return Play(engine, kFight) / kFight;
        };
    };
    const char* baseline = "no recording and no rewind buffer";
    bench::Compare("a recorded tick", baseline, bench::AtMost(1.1), tick({.record = file}, true), tick({}, false), 5);
    bench::Compare("a tick with only the rewind buffer", baseline, bench::AtMost(1.1), tick({}, true), tick({}, false),
                   5);
}

/// To the tick before a snapshot, which is the farthest from one.
void SeekRow(const char* name, const String& file, uint64_t tick) {
    if (!bench::Selected(name)) return;
    Engine replay = Arena({.replay = file}), live = Arena({}, false);
    Timeline timeline(replay.Id());
    Play(live, tick - 120);
    const Snapshot before = *live.Snapshots().Capture();
    const auto seek = [&] {
        Require(timeline.Seek(0));
        return bench::Seconds([&] { Require(timeline.Seek(tick)); });
    };
    const auto simulate = [&] {
        Require(live.Snapshots().Restore(before));
        return Play(live, 120);
    };
    bench::Compare(name, "the 120 ticks before", bench::AtMost(1), seek, simulate);
}

void FileRows(const String& file) {
    constexpr const char *kSize = "ten minutes recorded", *kEarly = "worst seek, in the fight",
                         *kLate = "worst seek, at the end";
    if (!bench::Selected(kSize) && !bench::Selected(kEarly) && !bench::Selected(kLate)) return;
    {
        Engine engine = Arena({.record = file});
        Play(engine, kTenMinutes);
    }
    bench::Count(kSize, static_cast<double>(GetFileInfo(file).size) / 1e6, 20, "MB");
    SeekRow(kEarly, file, kFight - 1);
    SeekRow(kLate, file, kTenMinutes - 1);
}

/// As a network client does: ten ticks back. The first tick after it, which rebuilds derived data, is a row of its own.
void RestoreRows() {
    constexpr const char *kRestore = "restore arena", *kAndTick = "restore arena, and run the next tick";
    if (!bench::Selected(kRestore) && !bench::Selected(kAndTick)) return;
    Engine engine = Arena({}, false);
    const double tick = Play(engine, kFight) / kFight;
    const Snapshot snapshot = *engine.Snapshots().Capture();
    const auto restore = [&](uint64_t ticks) {
        return [&, ticks] {
            Play(engine, 10);
            return bench::Seconds([&] { Require(engine.Snapshots().Restore(snapshot)); }) + Play(engine, ticks);
        };
    };
    bench::Compare(kRestore, "a tick of the fight", bench::AtMost(1), restore(0), [&] { return tick; }, 200);
    bench::Compare(kAndTick, "a tick of the fight", bench::AtMost(2), restore(1), [&] { return tick; }, 200);
}

} // namespace

int main(int argc, char** argv) {
    bench::Begin("Replay", argc, argv);
    xg_log_set_level(LogLevel::Warning);
    const String file = JoinPath(GetFolder(KnownFolder::Temporary), Format("xge-bench-{}.xrec", NowNanoseconds()));
    LargeWorldRows();
    TickRows(file);
    FileRows(file);
    RestoreRows();
    Require(RemovePath(file));
}
