// Local entities and modules belong to one machine. They read the simulation, and change it only by sending it
// messages, which are recorded as input. See docs/local.md.
#pragma once

#include <xg/ecs/world.h>
#include <xg/runtime/cameras.h>
#include <xg/runtime/engine.h>
#include <xg/scene/components.h>

/// Starts the local side if the project has not. Between ticks only.
XG_API xg::Code xg_local_open(xg::EngineId engine);
/// Both are null while there is no local side. A reload replaces them.
XG_API xg::ecs::WorldId xg_local_world(xg::EngineId engine);
XG_API xg::ScriptEngineId xg_local_scripts(xg::EngineId engine);
/// The errors of local modules since the Engine was made.
XG_API uint64_t xg_local_error_count(xg::EngineId engine);
/// Runs the local modules once, for a loop of your own that pauses the game. Engine::Run and Engine::Tick do it.
XG_API xg::Code xg_local_update(xg::EngineId engine, float seconds);

XG_API xg::ecs::WorldId xg_simulation_world(xg::EngineId engine);
XG_API xg::Code xg_simulation_find_by_name(xg::EngineId engine, xg::StringView name, xg::Entity* found);
XG_API xg::Code xg_simulation_pose(xg::EngineId engine, xg::Entity entity, xg::Transform* pose);
XG_API xg::Code xg_simulation_world_to_screen(xg::EngineId engine, const xg::Vec3* point, xg::Vec2* pixel, float* depth,
                                              bool* isVisible);
XG_API xg::Code xg_simulation_pause(xg::EngineId engine, bool isPaused, xg::StringView reason);
XG_API bool xg_simulation_is_paused(xg::EngineId engine);

namespace xg {

/// The shared game, as a local module sees it.
XG_STRUCT(unregistered) class Simulation {
public:
    explicit Simulation(EngineId of) : engine(of) {}

    /// The first shared entity with this Name, or null.
    XG_METHOD() Entity FindByName(StringView name) const {
        Entity found;
        (void)xg_simulation_find_by_name(engine, name, &found);
        return found;
    }
    /// Where a shared entity is in the world in this frame, which lies between two ticks.
    XG_METHOD() Result<Transform> Pose(Entity entity) const {
        Transform pose;
        XG_TRY(xg_simulation_pose(engine, entity, &pose));
        return pose;
    }
    /// Where this frame shows the point. It fails when no camera draws to the screen.
    XG_METHOD() Result<ScreenPoint> WorldToScreen(Vec3 point) const {
        ScreenPoint shown;
        XG_TRY(xg_simulation_world_to_screen(engine, &point, &shown.pixel, &shown.depth, &shown.isVisible));
        return shown;
    }

    /// Pauses the game from its next tick on, until each reason has been taken back. A network session never pauses.
    XG_METHOD() Result<> Pause(bool isPaused, StringView reason = {}) {
        return Check(xg_simulation_pause(engine, isPaused, reason));
    }
    /// Whether the latest tick was paused.
    XG_METHOD() bool IsPaused() const { return xg_simulation_is_paused(engine); }

    /// The shared entities, to read.
    const ecs::Entities& Entities() const { return ecs::World(xg_simulation_world(engine)).Get<ecs::Entities>(); }
    /// A shared resource, or null.
    template <class T>
    const T* Resource() const {
        return ecs::World(xg_simulation_world(engine)).Find<T>();
    }

    /// Every shared module that handles the message gets it in the next tick.
    template <class Message>
    Reported Send(const Message& message) const {
        return Engine(engine).Scripts().SendToAll(message);
    }

private:
    EngineId engine;
};

/// The tree of local modules, for a program that adds its own. Its root has the local World, Entities and Scenes.
inline Result<ScriptEngine> OpenLocal(const Engine& engine) {
    XG_TRY(xg_local_open(engine.Id()));
    return ScriptEngine(xg_local_scripts(engine.Id()));
}

} // namespace xg

#include <xg/runtime/local.generated.h>
