#include "flat_world.h"

#include "lens.h"

#include <xg/sprites/sprites.h>

#include <tuple>

namespace xg::editor {
namespace {

Box FlatBox(Vec2 center, Vec2 size) { return Box::Around({center.x, center.y, 0}, Abs(Vec3{size.x, size.y, 0}) / 2); }

} // namespace

bool HasCamera2D(const ecs::World& world) { return ecs::Entities(world.Id()).Count<Camera2D>() > 0; }

bool IsFlatWorld(const ecs::World& world) {
    return HasCamera2D(world) || ecs::Entities(world.Id()).Count<SpriteRenderer, ecs::Without<Sprite3D>>() > 0;
}

std::optional<Box> ViewOfCamera2D(const ecs::World& world) {
    const ecs::Entities entities(world.Id());
    std::optional<Box> view;
    entities.ForEach([&](const Camera2D& camera, const WorldTransform& own) {
        const auto* followed = entities.Get<WorldTransform>(camera.follow);
        const Vec3 center = (followed ? *followed : own).matrix.Position();
        if (camera.active && camera.size.y > 0 && camera.zoom > 0)
            view = FlatBox({center.x, center.y}, camera.size / camera.zoom);
    });
    return view;
}

Box FlatSpriteBounds(ecs::World& world, Entity entity) {
    const ecs::Entities entities(world.Id());
    const auto* place = entities.Get<WorldTransform>(entity);
    if (!place || !entities.Has<SpriteRenderer>(entity) || entities.Has<Sprite3D>(entity)) return {};
    const Result<SpriteArea> area = SpriteBounds(world, entity);
    return area && area->exists ? TransformBox(place->matrix, FlatBox(area->center, area->size)) : Box();
}

Entity PickFlatSprite(ecs::World& world, const Ray& ray) {
    Entity top;
    std::tuple<int32_t, bool, float, uint32_t> topRank;
    ecs::Entities(world.Id()).ForEach([&](Entity entity, const SpriteRenderer& sprite, const WorldTransform& place) {
        const Vec3 position = place.matrix.Position();
        const std::optional<Vec3> hit = HitPlane(ray, position, kForward);
        const Box box = sprite.visible && hit ? FlatSpriteBounds(world, entity) : Box();
        if (box.IsEmpty() || hit->x < box.min.x || hit->x > box.max.x || hit->y < box.min.y || hit->y > box.max.y)
            return;
        const float depth = sprite.sortByHeight ? -(position.y + sprite.sortOffset) : position.z;
        const std::tuple rank(sprite.layer, sprite.sortByHeight, depth, entity.index);
        if (top && rank < topRank) return;
        top = entity;
        topRank = rank;
    });
    return top;
}

} // namespace xg::editor
