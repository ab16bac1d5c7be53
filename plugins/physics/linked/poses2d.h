// Where an entity stands in the plane. Its z, and any turn out of the plane, play no part.
#pragma once

#include "pieces.h"

#include <xg/reflect/pools.h>

namespace xg::physics {

/// The part of a rotation that is about Z. A sprite that is turned over about X or Y has none.
inline Quat TurnInPlane(Quat rotation) {
    const float length = Length(Vec2{rotation.z, rotation.w});
    return length < 1e-3f ? Quat{} : Quat{0, 0, rotation.z / length, rotation.w / length};
}

/// In the world's pixels, with a z of zero. The scale keeps its signs.
inline Transform PoseInPlane(const ecs::Entities& entities, Entity entity) {
    Vec2 position, scale{1, 1};
    Quat rotation;
    // Counted, since a cycle of parents lasts until the next update of transforms.
    for (uint32_t depth = 0; depth <= entities.Count(); ++depth) {
        const auto* local = entities.Get<const Transform>(entity);
        if (!local) break;
        const Quat turn = TurnInPlane(local->rotation);
        position = Frame2D::Of(Flat(local->position), turn).Apply(position * Flat(local->scale));
        if (local->scale.x * local->scale.y < 0) rotation.z = -rotation.z;
        rotation = turn * rotation;
        scale = scale * Flat(local->scale);
        const auto* parent = entities.Get<const Parent>(entity);
        if (!parent) break;
        entity = parent->entity;
    }
    return {Deep(position), rotation, Deep(scale, 1)};
}

inline Span<const Vec2> PointsOf(const ecs::World& world, const Collider2D& collider) {
    const Pools* pools = world.Find<Pools>();
    return pools && collider.shape == Shape2D::Polygon ? pools->Read(collider.points) : Span<const Vec2>();
}

} // namespace xg::physics
