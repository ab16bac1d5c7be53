// Sprites, their animation, the 2D camera, lights and particles. See docs/2d.md.
#pragma once

#include <xg/ecs/world.h>
#include <xg/render/layer.h>
#include <xg/sprites/camera.h>
#include <xg/sprites/components.h>

namespace xg {

/// How PlaySprite starts a clip.
XG_STRUCT(unregistered) struct SpriteClipOptions {
    XG_FIELD() float speed = 1;
    /// How many times it plays. 0 is what the sheet says, and -1 is for ever.
    XG_FIELD() int32_t times = 0;
    /// Starts it from its beginning even if it is the one that is playing.
    XG_FIELD() bool restart = false;
    Reserved<16> reserved{};
};

/// A rectangle of a sprite, from its entity's position.
XG_STRUCT(unregistered) struct SpriteArea {
    /// False when the sheet has no such frame, or the frame no such slice.
    XG_FIELD() bool exists = false;
    XG_FIELD() Vec2 center;
    XG_FIELD() Vec2 size;
    Reserved<16> reserved{};
};

} // namespace xg

XG_API xg::Code xg_sprites_play(xg::ecs::WorldId world, xg::Entity entity, xg::StringView clip,
                                const xg::SpriteClipOptions* options);
XG_API xg::Code xg_sprites_slice(xg::ecs::WorldId world, xg::Entity entity, xg::StringView name, xg::SpriteArea* area);
XG_API xg::Code xg_sprites_bounds(xg::ecs::WorldId world, xg::Entity entity, xg::SpriteArea* area);
XG_API xg::Code xg_sprites_add_layers(xg::RendererId renderer);

namespace xg {

/// Plays a clip of the entity's sheet, and leaves it running if it is playing already. An entity with no SpriteAnimator
/// gets one.
inline Result<> PlaySprite(ecs::World& world, Entity entity, StringView clip, const SpriteClipOptions& options = {}) {
    return Check(xg_sprites_play(world.Id(), entity, clip, &options));
}

/// One of Aseprite's slices in the sprite's present frame, with its pivot and flips but not its Transform.
inline Result<SpriteArea> SpriteSlice(ecs::World& world, Entity entity, StringView name) {
    SpriteArea area;
    XG_TRY(xg_sprites_slice(world.Id(), entity, name, &area));
    return area;
}

/// The whole sprite, untrimmed, with its pivot and flips but not its Transform.
inline Result<SpriteArea> SpriteBounds(ecs::World& world, Entity entity) {
    SpriteArea area;
    XG_TRY(xg_sprites_bounds(world.Id(), entity, &area));
    return area;
}

/// Lets a renderer of your own draw the 2D world. An Engine's does so already.
inline Result<> AddSpriteLayers(RendererId renderer) { return Check(xg_sprites_add_layers(renderer)); }

} // namespace xg

#include <xg/sprites/sprites.generated.h>
