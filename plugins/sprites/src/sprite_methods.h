// Sprites, for scripts.
#pragma once

#include <xg/sprites/sprites.h>

namespace xg {

XG_STRUCT(extends=ecs::World) struct SpriteMethods {
    /// Plays a clip of the entity's sheet, and leaves it running if it is playing already. An entity with no
    /// SpriteAnimator gets one.
    XG_METHOD() static Result<> PlaySprite(ecs::World& world, Entity entity, StringView clip,
                                           const SpriteClipOptions& options = {}) {
        return xg::PlaySprite(world, entity, clip, options);
    }
    /// One of Aseprite's slices in the sprite's present frame, with its pivot and flips but not its Transform.
    XG_METHOD() static Result<SpriteArea> SpriteSlice(ecs::World& world, Entity entity, StringView name) {
        return xg::SpriteSlice(world, entity, name);
    }
    /// The whole sprite, untrimmed, with its pivot and flips but not its Transform.
    XG_METHOD() static Result<SpriteArea> SpriteBounds(ecs::World& world, Entity entity) {
        return xg::SpriteBounds(world, entity);
    }
};

} // namespace xg

#include "sprite_methods.generated.h"
