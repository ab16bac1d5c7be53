// The title and the ready-made screens, worked by keys in a game that a person would play.
#include "../code/components.h"
#include "test.h"

#include <xg/gameplay/actions.h>
#include <xg/platform/system.h>
#include <xg/runtime/engine.h>
#include <xg/runtime/save_slots.h>

#include <optional>

using namespace test;
using namespace xg;

namespace {

template <class T>
T& Get(const Engine& engine) {
    return *engine.Scripts().GetSystem<T>(ScriptId::Root);
}

} // namespace

TEST_CASE("the menus change a setting and a binding, start a round, save it, and load it in a later run") {
    const TempDir data;
    SetEnvironment("XGE_DATA", data.Path());
    SetEnvironment("ALSOFT_DRIVERS", "null");
    std::optional<Engine> engine;
    const auto start = [&] {
        engine.reset();
        engine.emplace(UNWRAP(Engine::Create({.folder = SourceDir() + "/samples/arena",
                                              .gameLibrary = BuildDir() + "/lib/xge/games/arena.so",
                                              .options = {.renderer = "none", .threads = 1}})));
    };
    const auto press = [&](std::initializer_list<Key> keys) {
        for (const Key key : keys) {
            for (int tick = 0; tick < 8; ++tick) {
                if (tick == 4) Get<InputQueue>(*engine).Tap(key);
                REQUIRE_OK(engine->Tick());
            }
        }
    };
    const auto knights = [&] { return Get<ecs::Entities>(*engine).Count<arena::Hero>(); };
    using enum Key;

    start();
    press({Escape, Up, Up, Enter, Down, Down, Down, Left});     // the options, and the volume
    press({Up, Up, Up, Right, Right, Down, Enter, F1, Escape}); // the first action
    press({Down, Down, Enter, Escape, Down, Enter, Enter});     // play, pause, save
    const Array<SlotInfo> saves = UNWRAP(Get<SaveSlots>(*engine).List());
    REQUIRE(saves.size() == 1);
    CHECK(saves[0].summary.View().StartsWith("Wave "));
    CHECK(knights() == 1);
    press({Escape, Down, Down, Down, Enter}); // to the title
    CHECK(knights() == 0);

    start();
    CHECK(Get<PlayerSettings>(*engine).Volume("master") == doctest::Approx(0.95));
    CHECK(Get<Actions>(*engine).Controls("up")[0] == "F1");
    press({Down, Down, Down, Enter, Enter});
    CHECK(knights() == 1);
}
