// For programs and tools: where a world's IndirectLight is found ready-made, and baking it ahead of time.
#pragma once

#include <xg/ecs/world.h>

XG_API xg::Code xg_light_cook(xg::ecs::WorldId world, xg::StringView folder, bool* wrote);

namespace xg {

/// A resource of the world, and no part of its state. An Engine sets it.
struct LightBaking {
    String cookedFolder; ///< one that CookIndirectLight wrote into
    /// A renderer with no window waits for each bake, unless this is set.
    bool neverWaits = false;
    /// The renderer keeps this true while the picture lacks a bake that is on its way.
    bool isBaking = false;
    Reserved<32> reserved{};
};

/// Bakes the world as it stands, or takes the bake from the cache, and writes it below the folder. Returns false, and
/// writes nothing, for a world with no IndirectLight. It needs no graphics device.
inline Result<bool> CookIndirectLight(ecs::World& world, StringView folder) {
    bool wrote = false;
    XG_TRY(xg_light_cook(world.Id(), folder, &wrote));
    return wrote;
}

} // namespace xg
