// A project in a temporary folder, running in this process.
#pragma once

#include "test.h"

#include <xg/ecs.h>
#include <xg/platform/system.h>
#include <xg/runtime/timeline.h>

#include <functional>
#include <optional>

namespace test {

/// Runs a test's code as a module, so that a rewind runs it again.
struct Director : xg::ScriptModule {
    explicit Director(std::function<void()> work) : act(std::move(work)) {}
    void Update(float) override { act(); }

    std::function<void()> act;
};

struct Stage {
    explicit Stage(const std::string& keys = "") {
        xg::SetEnvironment("XGE_CACHE", folder / "cache");
        xg::SetEnvironment("XGE_DATA", folder / "data");
        Write("project.json", "{" + keys + R"( "window": {"width": 640, "height": 360}})");
    }

    void Write(const std::string& file, const std::string& text) const { folder.Write("game/" + file, text); }

    /// Starts the game afresh.
    void Start(xg::RunOptions options = {.headless = true}) {
        engine.reset();
        if (options.renderer.empty()) options.renderer = "none";
        engine = UNWRAP(xg::Engine::Create({.folder = folder / "game", .options = options}));
    }

    void EachTick(std::function<void()> act) {
        REQUIRE_OK(engine->Scripts().Add<Director>(xg::ScriptId::Root, "", std::move(act)));
    }
    void Tick(int ticks = 1) {
        while (ticks-- > 0) REQUIRE_OK(engine->Tick());
    }

    template <class T>
    T& Get() const {
        T* system = engine->Scripts().GetSystem<T>(xg::ScriptId::Root);
        REQUIRE(system);
        return *system;
    }
    xg::ecs::Entities& Entities() const { return Get<xg::ecs::Entities>(); }
    uint64_t Now() const { return engine->Scripts().TickCount(); }
    uint64_t Hash() const { return UNWRAP(engine->StateHash()); }

    /// Saves, and loads that into a new Engine.
    void SaveAndRestart() {
        const uint64_t hash = Hash();
        REQUIRE_OK(engine->SaveGame(folder / "game.save"));
        Start();
        REQUIRE_OK(engine->LoadGame(folder / "game.save"));
        CHECK(Hash() == hash);
    }

    TempDir folder;
    std::optional<xg::Engine> engine;
};

inline constexpr const char* kPhysics = R"("physics": {"enabled": true},)";

} // namespace test
