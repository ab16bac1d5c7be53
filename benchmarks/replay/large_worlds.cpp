#include "large_worlds.h"

#include <bench.h>
#include <xg/ecs.h>
#include <xg/platform/system.h>
#include <xg/render/components.h>
#include <xg/runtime/kept_ticks.h>
#include <xg/runtime/plugin_catalog.h>
#include <xg/scene/components.h>

#include <algorithm>
#include <vector>

using namespace xg;

namespace {

constexpr uint32_t kLargeWorld = 200'000;

void MustSucceed(const ResultBase& result) { XG_ASSERT(result, result.Message().data()); }

RunOptions Headless() {
    RunOptions options;
    options.renderer = "none";
    options.headless = true;
    return options;
}

/// Each tick counts as the fastest of three runs of it, so that a slow one is the game's doing and not the machine's.
void WorstTickRow() {
    constexpr const char* kName = "swarm's worst tick";
    if (!bench::Selected(kName)) return;
    std::vector<double> ticks(1'500, 1e9);
    for (int run = 0; run < 3; ++run) {
        Engine engine = *Engine::Create({.folder = XGE_SWARM, .gameLibrary = XGE_SWARM_LIBRARY, .options = Headless()});
        for (double& tick : ticks) tick = std::min(tick, bench::Seconds([&] { MustSucceed(engine.Tick()); }));
    }
    std::ranges::sort(ticks);
    bench::Compare(
        kName, "its median tick", bench::AtMost(1.5), [&] { return ticks.back(); },
        [&] { return ticks[ticks.size() / 2]; }, 1);
}

struct Field {
    explicit Field(float rewindSeconds) {
        config.rewind.seconds = rewindSeconds;
        engine = *Engine::Create({.config = &config, .options = Headless()});
        Entities().CreateEach(kLargeWorld, [](uint32_t index, Transform& place, MeshRenderer&) {
            place.position.x = static_cast<float>(index);
        });
    }

    ecs::Entities& Entities() const { return *engine.Scripts().GetSystem<ecs::Entities>(ScriptId::Root); }
    void MoveAll() const {
        Entities().ForEach([](Transform& place) { place.position.y += 1; });
    }

    ProjectConfig config;
    Engine engine{EngineId{}};
};

void StillRow() {
    constexpr const char* kName = "a snapshot of 200,000 still entities";
    if (!bench::Selected(kName)) return;
    Field field(0);
    MustSucceed(field.engine.Tick());
    const KeptTicks kept(field.engine.Id());
    uint64_t tick = 0;
    const auto still = [&] {
        MustSucceed(field.engine.Tick());
        return bench::Seconds([&] { MustSucceed(kept.Keep(++tick)); });
    };
    // The strongest baseline for a full one: copying the bytes, into memory that is ready.
    const Array<uint8_t> whole = *field.engine.Snapshots().Capture()->Encode();
    std::vector<uint8_t> copy(whole.size());
    const auto full = [&] { return bench::Seconds([&] { bench::Keep(std::ranges::copy(whole, copy.data()).out); }); };
    bench::Compare(kName, "copying a full one", bench::AtMost(0.05), still, full);
}

void MemoryRow() {
    constexpr const char* kName = "the rewind buffer of 200,000 moving entities, at its largest";
    if (!bench::Selected(kName)) return;
    const auto growth = [](float rewindSeconds, int ticks) {
        const uint64_t before = ResidentBytes();
        Field field(rewindSeconds);
        uint64_t most = 0;
        for (int tick = 0; tick < ticks; ++tick) {
            if (tick % 50 == 0) field.MoveAll();
            MustSucceed(field.engine.Tick());
            most = std::max(most, ResidentBytes());
        }
        return (static_cast<double>(most) - static_cast<double>(before)) / (1 << 20);
    };
    const double without = growth(0, 200);
    bench::Count(kName, growth(60, 4'000) - without, ProjectConfig().rewind.megabytes, "MiB");
}

} // namespace

void LargeWorldRows() {
    MemoryRow();
    StillRow();
    WorstTickRow();
}
