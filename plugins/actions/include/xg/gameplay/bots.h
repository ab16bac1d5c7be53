// For a module that plays the game.
#pragma once

#include <xg/gameplay/actions.h>
#include <xg/runtime/engine.h>

namespace xg {

/// Holds or lets go of the action's first key or button, from the next tick on.
inline void HoldAction(const Engine& engine, StringView action, bool down = true, uint32_t player = 0) {
    const ScriptEngine scripts = engine.Scripts();
    InputQueue& queue = *scripts.GetSystem<InputQueue>(ScriptId::Root);
    scripts.GetSystem<Actions>(ScriptId::Root)->Hold(queue, action, down, player);
}

} // namespace xg
