#pragma once

#include <xg/physics/physics2d.h>
#include <xg/runtime/script_engine.h>

namespace xg::net {

/// What walks this entity, if it is a 2D character in a game that has 2D physics. Otherwise null.
inline Physics2D* WalkerIn2D(const ecs::Entities& entities, ScriptEngineId scripts, Entity entity) {
    if (scripts == ScriptEngineId() || !entities.Has<Character2D>(entity)) return nullptr;
    return ScriptEngine(scripts).GetSystem<Physics2D>(ScriptId::Root);
}

} // namespace xg::net
