// The hierarchy, and the two updates that derive world transforms, world bounds and the octree from it.
// All of these count as using a world's Entities: call them from a system that runs alone, or from outside any.
#pragma once

#include <xg/base/log.h>
#include <xg/ecs/world.h>
#include <xg/scene/components.h>

namespace xg {
/// Which pose an entity keeps when its parent changes.
XG_ENUM(unregistered) enum class Keep : uint32_t { Local, World };
} // namespace xg

XG_API xg::Code xg_scene_set_parent(xg::ecs::WorldId world, xg::Entity child, xg::Entity parent, xg::Keep keep);
XG_API xg::Code xg_scene_get_children(xg::ecs::WorldId world, xg::Entity parent, xg::Array<xg::Entity>* children);
XG_API xg::Code xg_scene_destroy_recursive(xg::ecs::WorldId world, xg::Entity root);
XG_API xg::Code xg_scene_compute_world_matrix(xg::ecs::WorldId world, xg::Entity entity, xg::Mat4* matrix);
XG_API xg::Code xg_scene_update_transforms(xg::ecs::WorldId world);
XG_API xg::Code xg_scene_update_bounds(xg::ecs::WorldId world);

namespace xg {

/// Takes a World or its Entities.
struct AnyWorld {
    template <class Source>
        requires requires(const Source& source) { ecs::WorldId(source.Id()); }
    AnyWorld(const Source& source) : id(source.Id()) {}

    ecs::WorldId id;
};

/// A null parent makes the child a root. A cycle is refused, and so is keeping the world pose under a parent of zero
/// scale. A Transform cannot hold shear, so under a turned parent of uneven scale that pose is only approximate.
inline Result<> SetParent(AnyWorld world, Entity child, Entity parent, Keep keep = Keep::Local) {
    return Check(xg_scene_set_parent(world.id, child, parent, keep));
}

/// Replaces the contents of `children`, which come by rising index.
inline Result<> GetChildren(AnyWorld world, Entity parent, Array<Entity>& children) {
    return Check(xg_scene_get_children(world.id, parent, &children));
}

/// Destroys the entity and everything below it. Entities::Destroy would leave its children as roots.
inline Result<> DestroyRecursive(AnyWorld world, Entity root) {
    return Check(xg_scene_destroy_recursive(world.id, root));
}

/// The pose at this moment, without waiting for UpdateTransforms. It visits every ancestor.
inline Result<Mat4> ComputeWorldMatrix(AnyWorld world, Entity entity) {
    Mat4 matrix;
    XG_TRY(xg_scene_compute_world_matrix(world.id, entity, &matrix));
    return matrix;
}

/// Recomputes WorldTransform for each entity whose Transform or Parent was written, and for those below it, on the
/// world's executor. Not allowed inside a query.
inline Result<> UpdateTransforms(AnyWorld world) { return Check(xg_scene_update_transforms(world.id)); }

/// Recomputes WorldBounds where Bounds or WorldTransform changed, on the world's executor, and brings the world's
/// Octree resource in line. A box that is not finite is left out of the octree and reported; the rest are updated.
inline Result<> UpdateBounds(AnyWorld world) { return Check(xg_scene_update_bounds(world.id)); }

struct TransformSystem {
    Result<> Update(ecs::World& world) { return UpdateTransforms(world); }
};

/// Runs after TransformSystem. A system that queries the Octree can name this one in its Setup to run after both.
class BoundsSystem {
public:
    void Setup(ecs::World&, TransformSystem&) {}

    /// One bad box does not end a game: it is logged, once for as long as it stays the same.
    void Update(ecs::World& world) {
        const Result<> result = UpdateBounds(world);
        if (result || result.Message() == lastError.View()) return;
        lastError = result.Message();
        LogError("{}", lastError);
    }

private:
    String lastError;
};

} // namespace xg

#include <xg/scene/transforms.generated.h>
