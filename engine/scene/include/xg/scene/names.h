// Finding entities by their Name.
#pragma once

#include <xg/ecs/world.h>
#include <xg/scene/membership.h>

XG_API xg::Code xg_scene_find_by_name(xg::ecs::WorldId world, xg::StringView name, xg::Entity* found);
XG_API xg::Code xg_scene_find_all_by_name(xg::ecs::WorldId world, xg::StringView name, xg::Array<xg::Entity>* found);

namespace xg {

/// The first entity with this Name that a query would visit, or null. The first call makes an index.
inline Entity FindByName(const ecs::World& world, StringView name) {
    Entity found;
    ecs::detail::Expect(xg_scene_find_by_name(world.Id(), name, &found));
    return found;
}

/// In the order of a query.
inline Array<Entity> FindAllByName(const ecs::World& world, StringView name) {
    Array<Entity> found;
    ecs::detail::Expect(xg_scene_find_all_by_name(world.Id(), name, &found));
    return found;
}

} // namespace xg
