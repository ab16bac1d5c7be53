#pragma once

#include "frame_view.h"
#include "hosts/host.h"
#include "input_gate.h"

#include <xg/runtime/local.h>
#include <xg/scene/scenes.h>

#include <array>
#include <optional>

namespace xg::runtime {

/// The local entities and modules, from one start to the next reload. Each part may use those above it.
struct LocalSide {
    explicit LocalSide(EngineId engine) : simulation(engine) {}

    ecs::World world;
    std::optional<Scenes> scenes;
    Simulation simulation;
    Cameras cameras{world.Id()};
    InputQueue queue;
    Input input;
    std::vector<OwnedHost> hosts;
    std::optional<ScriptEngine> scripts;
    Snapshotter unused; ///< a ScriptEngine learns of its pools only by joining one
};

struct LocalState {
    explicit LocalState(ecs::World& shared) : view(shared) {}

    struct OfferedSystem {
        TypeInfo type;
        void* system;
    };

    InputGate gate;
    FrameView view;
    std::vector<OfferedSystem> systems;
    std::array<std::vector<PluginAction>, size_t(LocalMoment::AfterUpdate) + 1> moments;

    std::unique_ptr<LocalSide> side;
    /// Set once it has been opened, so that a reload which fails to start it does not keep the next from trying.
    bool isWanted = false;
    bool isRunning = false;
    bool hasChangedSettings = false;
    uint64_t earlierErrors = 0;
    Array<uint8_t> tickInput; ///< kept for its memory
};

} // namespace xg::runtime
