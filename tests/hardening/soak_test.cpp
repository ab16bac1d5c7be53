#include "messages.h"
#include "sanitizers.h"
#include "test.h"

#include <xg/platform.h>
#include <xg/runtime/timeline.h>
#include <xg/scene/scenes.h>

#include <cstdio>
#include <malloc.h>

using namespace xg;

namespace {

constexpr uint64_t kTicksInRound = 2500;

/// A handle's low half is its slot. The probes fill every free slot, so all the others are in use.
int64_t LiveHandles() {
    constexpr uint32_t kProbes = 20'000;
    std::vector<uint64_t> probes;
    for (uint32_t count = 0; count < kProbes; ++count) probes.push_back(xg_handle_create(1, &probes));
    uint32_t highest = 0;
    for (const uint64_t probe : probes) {
        highest = Max(highest, static_cast<uint32_t>(probe));
        xg_handle_destroy(1, probe);
    }
    return int64_t{highest} + 1 - kProbes;
}

struct Usage {
    int64_t heap = static_cast<uint32_t>(mallinfo().uordblks) + int64_t{mallinfo().hblkhd};
    int64_t resident = static_cast<int64_t>(ResidentBytes());
    int64_t handles = LiveHandles();
    size_t files = UNWRAP(ListFolder("/proc/self/fd")).size();
    size_t threads = UNWRAP(ListFolder("/proc/self/task")).size();
};

/// A fight with a level loaded and unloaded, a rewind and a reload. Every fourth round starts from a saved game.
void PlayRound(Engine& engine, uint64_t round, const std::string& save) {
    ScriptEngine scripts = engine.Scripts();
    const auto play = [&] {
        for (uint64_t tick = 0; tick < kTicksInRound / 4; ++tick)
            if (!engine.Tick()) FAIL(xg_error_message());
    };
    if (round % 4 == 0) REQUIRE_OK(engine.LoadGame(save));
    (void)Messenger(scripts.Id(), ScriptId::Root).SendToAll(arena::NewRound{});
    play();
    const SceneId level = UNWRAP(scripts.GetSystem<Scenes>(ScriptId::Root)->Load("scenes/arena.scene.json"));
    REQUIRE_OK(scripts.GetSystem<Scenes>(ScriptId::Root)->Unload(level));
    Timeline(engine.Id()).NoteChange("a level");
    play();
    REQUIRE_OK(Timeline(engine.Id()).Rewind(3));
    play();
    REQUIRE_OK(engine.Reload("native"));
    play();
}

} // namespace

TEST_CASE("memory, handles, files and threads stay flat through level loads, reloads and rewinds") {
    const uint64_t rounds = (GetEnvironment("XGE_TEST_LONG").empty() ? 80'000 : 1'000'000) / kTicksInRound;
    const test::TempDir folder;
    SetEnvironment("XGE_CACHE", folder / "cache");
    xg_log_set_level(LogLevel::Warning);
    // From another place, so that the engine does not compile it again.
    const std::string library = folder.Write("arena.so", test::ReadFile(test::BuildDir() + "/lib/xge/games/arena.so"));
    Engine engine = UNWRAP(Engine::Create({.folder = test::SourceDir() + "/samples/arena",
                                           .gameLibrary = library,
                                           .options = {.renderer = "none", .headless = true, .autoplay = true}}));
    REQUIRE_OK(engine.SaveGame(folder / "start.save"));

    uint64_t round = 0;
    while (round < 16) PlayRound(engine, round++, folder / "start.save");
    (void)LiveHandles(); // which grows the table
    const Usage early;
    while (round < rounds) PlayRound(engine, round++, folder / "start.save");
    const Usage late;

    std::printf("after %lu ticks: heap %ld -> %ld, resident %ld -> %ld, handles %ld -> %ld\n", rounds * kTicksInRound,
                early.heap, late.heap, early.resident, late.resident, early.handles, late.handles);
    CHECK(engine.Scripts().ErrorCount() == 0);
    CHECK(late.handles <= early.handles + 8); // the assets in use vary with the fight
    CHECK(late.files == early.files);
    CHECK(late.threads == early.threads);
    if (test::kIsSanitized) return;
    CHECK(late.heap - early.heap < early.heap / 20);
    CHECK(late.resident - early.resident < 16 << 20);
}
