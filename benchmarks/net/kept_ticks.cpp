// Arena's bot plays on one thread with no renderer, while every tick is kept as rollback keeps it.
#include "kept_ticks.h"

#include <bench.h>
#include <xg/runtime/kept_ticks.h>
#include <xg/runtime/plugin_catalog.h>
#include <xg/runtime/stepping.h>

using namespace xg;

namespace {

/// The bot's round lasts longer than this, so all of it is fighting.
constexpr uint64_t kFightTicks = 6'000;
constexpr uint64_t kRolledBack = 8, kTicksKept = 16;

void MustSucceed(const ResultBase& result) { XG_ASSERT(result, result.Message().data()); }

Engine OpenArena() {
    ProjectConfig config = PluginCatalog::Open(XGE_ARENA)->Config();
    config.rewind.seconds = 0;
    RunOptions options;
    options.renderer = "none";
    options.headless = options.autoplay = true;
    options.threads = 1;
    return *Engine::Create(
        {.folder = XGE_ARENA, .config = &config, .gameLibrary = XGE_ARENA_LIBRARY, .options = options});
}

/// In a game that keeps nothing.
double PlainTicks(uint64_t count) {
    Engine engine = OpenArena();
    const double seconds = bench::Seconds([&] {
        for (uint64_t tick = 0; tick < kFightTicks; ++tick) MustSucceed(engine.Tick());
    });
    return seconds * static_cast<double>(count) / kFightTicks;
}

void KeepAndDrop(const KeptTicks& kept, uint64_t tick) {
    MustSucceed(kept.Keep(tick));
    if (tick >= kTicksKept) MustSucceed(kept.DropBefore(tick - kTicksKept));
}

double KeepEachTick() {
    Engine engine = OpenArena();
    const KeptTicks kept(engine.Id());
    double seconds = 0;
    for (uint64_t tick = 0; tick < kFightTicks; ++tick) {
        seconds += bench::Seconds([&] { KeepAndDrop(kept, tick); });
        MustSucceed(engine.Tick());
    }
    return seconds / kFightTicks;
}

/// After every eight ticks it restores, and then simulates and keeps each of them again.
double RollBack() {
    Engine engine = OpenArena();
    const KeptTicks kept(engine.Id());
    const Stepper stepper(engine.Id());
    double seconds = 0;
    KeepAndDrop(kept, 0);
    for (uint64_t start = 0; start < kFightTicks; start += kRolledBack) {
        for (uint64_t tick = start + 1; tick <= start + kRolledBack; ++tick) {
            MustSucceed(engine.Tick());
            KeepAndDrop(kept, tick);
        }
        seconds += bench::Seconds([&] {
            MustSucceed(kept.Restore(start));
            for (uint64_t tick = start + 1; tick <= start + kRolledBack; ++tick) {
                MustSucceed(stepper.RepeatTick());
                MustSucceed(kept.Keep(tick));
            }
        });
    }
    return seconds * kRolledBack / kFightTicks;
}

} // namespace

void KeptTickRows() {
    bench::Compare(
        "roll arena back eight ticks", "simulating those eight", bench::AtMost(1.5), RollBack,
        [] { return PlainTicks(kRolledBack); }, 3);
    bench::Compare(
        "keep a tick of arena", "its tick", bench::AtMost(0.25), KeepEachTick, [] { return PlainTicks(1); }, 3);
}
