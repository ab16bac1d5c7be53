#pragma once

#include <xg/scene/scenes.h>

namespace xg::scene {

/// The world that they load into, or null.
ecs::WorldId WorldOf(ScenesId scenes);

} // namespace xg::scene
