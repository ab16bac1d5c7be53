// A small game in a window of this process, whose loop a test runs.
#pragma once

#include "../services/stage.h"
#include "programs.h"

#include <xg/gameplay/settings.h>
#include <xg/render/renderer.h>

#define REQUIRE_DISPLAY()                                                                                              \
    if (!test::UseDisplay()) SKIP("Xvfb is not installed")

namespace test {

struct Played : Stage {
    struct Watcher : xg::ScriptModule {
        explicit Watcher(Played& played) : game(played) {}
        void Update(float) override { game.onTick(); }
        void Draw(float) override { game.onDraw(); }

        Played& game;
    };

    explicit Played(const std::string& keys = "") {
        Write("project.json", "{" + keys + R"( "name": "Played", "window": {"width": 160, "height": 120}})");
    }

    xg::Result<> TryToOpen(const xg::RunOptions& options = {}) {
        engine.reset();
        XG_TRY_ASSIGN(engine, xg::Engine::Create({.folder = folder / "game", .options = options}));
        XG_TRY(engine->Scripts().Add<Watcher>(xg::ScriptId::Root, "", *this));
        return {};
    }
    void Open(const xg::RunOptions& options = {.threads = 1}) { REQUIRE_OK(TryToOpen(options)); }

    /// Runs the game's loop. Each step is called in every tick until it returns true, and the last one ends the game.
    void Play(const std::vector<std::function<bool()>>& steps) {
        size_t step = 0;
        const double end = xg::NowSeconds() + 120;
        onTick = [&] {
            if (step < steps.size() && steps[step]()) ++step;
            if (step == steps.size() || xg::NowSeconds() > end) engine->Quit();
        };
        REQUIRE_OK(engine->Run());
        onTick = [] {};
        REQUIRE_MESSAGE(step == steps.size(), "it never got past step ", step);
    }

    /// A step that does something once.
    static std::function<bool()> Do(std::function<void()> action) {
        return [action = std::move(action)] {
            action();
            return true;
        };
    }
    /// A step that lets this many frames be drawn.
    std::function<bool()> Frames(uint64_t count) const {
        return [this, count, first = UINT64_MAX]() mutable {
            first = std::min(first, Renderer().GetStatistics().frames);
            return Renderer().GetStatistics().frames >= first + count;
        };
    }

    xg::Renderer& Renderer() const { return Get<xg::Renderer>(); }
    xg::PlayerSettings& Settings() const { return Get<xg::PlayerSettings>(); }

    std::function<void()> onTick = [] {}, onDraw = [] {};
};

} // namespace test
