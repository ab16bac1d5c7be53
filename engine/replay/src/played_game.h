// The parts of an Engine that its history works with, all reached through public calls.
#pragma once

#include <xg/platform/input.h>
#include <xg/platform/window.h>
#include <xg/runtime/stepping.h>

namespace xg::runtime {

struct PlayedGame {
    Engine engine{EngineId{}};
    Stepper stepper{EngineId{}};
    RunOptions* options = nullptr;

    // Null until the Engine creates its plugins. A headless one has no window.
    ecs::World* world = nullptr;
    Window* window = nullptr;

    const ProjectConfig& Config() const { return engine.Config(); }
    Vec2 ScreenSize() const { return stepper.State().screenSize; }
    StringView DataFolder() const { return xg_engine_data_folder(engine.Id()); }
};

} // namespace xg::runtime
