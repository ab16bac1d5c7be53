#pragma once

#include <xg/ecs/api.h>

namespace xg::render {

/// A resource of the world that is drawn, and no part of its state. The cameras of this other world show it too. While
/// one of them draws to the screen, the world's own do not.
struct LocalCameras {
    ecs::WorldId world{};
};

} // namespace xg::render
