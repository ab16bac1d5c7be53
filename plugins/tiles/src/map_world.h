#pragma once

#include "colliders.h"

namespace xg::tiles {

/// A resource of an Engine's world, and no part of its state.
struct MapWorld {
    MapWorld(ecs::WorldId world, const TilesConfig& config) : layers(world, config) {}

    /// Whether this machine decides what happens.
    Function<bool()> hasAuthority;
    /// Where the names of assets start, from the project's folder.
    String assetFolder;
    Layers layers;
    std::optional<Colliders> colliders; ///< only with physics
};

} // namespace xg::tiles
