#pragma once

#include <xg/runtime/engine.h>

namespace xg {

/// For the editor: the entity's actor, and each standard graph that holds it.
void InspectActor(const Engine& engine, Entity entity, Array<String>& lines);

} // namespace xg
