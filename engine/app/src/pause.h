#pragma once

#include <xg/ecs/world.h>
#include <xg/runtime/route.h>

#include <set>
#include <string>

namespace xg::runtime {

class Game;

/// A resource of the shared world that no snapshot holds. Whether a tick is paused is input to that tick, so a game
/// that is saved while paused is not paused when it is loaded.
struct Pause {
    /// As a tick begins: records what local modules want, or takes what was recorded.
    static void Admit(Game& game, ScriptId bot);
    /// Whether the running tick, or else the latest, is paused.
    static bool Holds(const ecs::World& world) {
        const Pause* pause = world.Find<Pause>();
        return pause && pause->holdsTick;
    }

    std::set<std::string> reasons;
    /// The reasons end with the local tree that gave them.
    ScriptEngineId givenBy{};
    bool holdsTick = false;
};

} // namespace xg::runtime
