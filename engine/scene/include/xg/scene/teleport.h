// Moves that are jumps, and not motion. These count as using a world's Entities.
#pragma once

#include <xg/scene/transforms.h>

XG_API xg::Code xg_scene_teleport(xg::ecs::WorldId world, xg::Entity entity, xg::Vec3 position);
XG_API xg::Code xg_scene_draw_as_jump(xg::ecs::WorldId world, xg::Entity entity);

namespace xg {

/// Teleport adds and raises this, which tells physics and the network's clients.
XG_STRUCT() struct Teleported {
    XG_FIELD(meta=Replicated | Interpolated) uint32_t count = 0;
};

/// Puts the entity at a position in the world, with all that is below it. It is never drawn on the way, and it pushes,
/// carries and triggers nothing there. A turn written in the same tick is part of the jump.
inline Result<> Teleport(AnyWorld world, Entity entity, Vec3 position) {
    return Check(xg_scene_teleport(world.id, entity, position));
}

/// Only the drawing's part of a Teleport: the next move of the entity, and of all below it, is not interpolated. It
/// changes no state.
inline Result<> DrawAsJump(AnyWorld world, Entity entity) { return Check(xg_scene_draw_as_jump(world.id, entity)); }

} // namespace xg

#include <xg/scene/teleport.generated.h>
