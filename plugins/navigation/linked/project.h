// Navigation as a project sets it up, for the game and for the tools alike.
#pragma once

#include <xg/navigation/navigation.h>
#include <xg/runtime/plugin.h>

namespace xg::navigation {

struct Project {
    /// The world and the pool must outlive it. A player's copy of a game leaves the cache alone.
    Result<Navigation> Open(ecs::World& world, WorkerPoolId pool, float gravity = NavigationDesc().gravity,
                            bool isExported = false) const;

    String folder;
    NavigationConfig config;
    /// That of the Engine, if there is one and it has navigation.
    Navigation* running = nullptr;
};

/// Where an export has its meshes, from the project's folder.
inline constexpr StringView kCookedFolder = "cooked/navigation";

/// The overlay, the inspector, the check of scenes and their cooking. The project must outlive them.
Result<> DeclareToTools(Declarations& declare, const Project& project);

/// The settings that a catalog's navigation plugin has read.
const NavigationConfig& ConfigIn(const PluginCatalog& catalog);

} // namespace xg::navigation
