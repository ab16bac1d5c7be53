// The surfaces of colliders, as triangles. It needs no Physics, so tools can use it with no game running.
#pragma once

#include <xg/ecs/world.h>
#include <xg/physics/components.h>

XG_API xg::Code xg_collider_triangles(xg::ecs::WorldId world, xg::Entity entity, const xg::Collider* collider,
                                      xg::Vec3 scale, xg::Array<xg::Vec3>* corners);
XG_API bool xg_collider_is_static(xg::ecs::WorldId world, xg::Entity entity);
XG_API xg::Code xg_collider_static_triangles(xg::ecs::WorldId world, xg::Array<xg::Vec3>* corners);

namespace xg {

/// Appends three corners for each triangle, anticlockwise seen from outside, in the entity's own space after `scale`.
/// It waits for assets to load. Only a height field needs the entity.
inline Result<> AppendColliderTriangles(ecs::World& world, Entity entity, const Collider& collider, Vec3 scale,
                                        Array<Vec3>& corners) {
    return Check(xg_collider_triangles(world.Id(), entity, &collider, scale, &corners));
}

/// Whether it has a Transform and a solid Collider, and neither it nor an ancestor has a RigidBody or a Character.
inline bool IsStaticCollider(ecs::World& world, Entity entity) { return xg_collider_is_static(world.Id(), entity); }

/// Appends the triangles of all static colliders, in world space, by rising entity.
inline Result<> AppendStaticTriangles(ecs::World& world, Array<Vec3>& corners) {
    return Check(xg_collider_static_triangles(world.Id(), &corners));
}

} // namespace xg
