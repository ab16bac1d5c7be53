// What the viewport needs of a 2D game.
#pragma once

#include <xg/ecs/world.h>
#include <xg/math/shapes.h>

#include <optional>

namespace xg::editor {

/// Whether the world has a Camera2D, or a sprite that is not in 3D.
bool IsFlatWorld(const ecs::World& world);
bool HasCamera2D(const ecs::World& world);
/// What a Camera2D with a size shows.
std::optional<Box> ViewOfCamera2D(const ecs::World& world);
/// In the world. Empty for an entity with no flat sprite.
Box FlatSpriteBounds(ecs::World& world, Entity entity);
/// The topmost flat sprite that the ray passes through, or null.
Entity PickFlatSprite(ecs::World& world, const Ray& ray);

} // namespace xg::editor
