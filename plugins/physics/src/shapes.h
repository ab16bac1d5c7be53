#pragma once

#include "jolt.h"

#include <Jolt/Physics/Collision/Shape/Shape.h>
#include <xg/assets/library.h>

#include <map>
#include <mutex>
#include <set>

namespace xg::physics {

using ShapeRef = JPH::RefConst<JPH::Shape>;

inline bool UsesMesh(const Collider& collider) {
    return collider.shape == Shape::Convex || collider.shape == Shape::Mesh;
}
/// No point of the shape is farther than this from its centre of mass.
inline float ReachOf(const JPH::Shape& shape) {
    const JPH::AABox bounds = shape.GetLocalBounds();
    return JPH::Vec3::sMax(bounds.mMin.Abs(), bounds.mMax.Abs()).Length();
}

/// Turns colliders into Jolt's shapes. Those made from a mesh are built once and shared.
class Shapes {
public:
    explicit Shapes(ecs::WorldId home) : world(home) {}
    Result<ShapeRef> Make(const Collider& collider, Vec3 scale);
    /// The meshes that have been reloaded or replaced since a shape was made of them, and since the last call.
    std::set<AssetId> TakeReplacedMeshes();

private:
    Result<ShapeRef> FromMesh(const Collider& collider);
    Result<ShapeRef> FromSizes(const Collider& collider, Vec3 scale);

    struct Cached {
        Handle<const Mesh> mesh;
        uint64_t version = 0;
        ShapeRef shape;
    };
    ecs::World world;
    std::mutex lock;
    std::map<std::pair<AssetId, Shape>, Cached> cache;
    std::set<AssetId> replaced;
    uint64_t assetRevision = 0; ///< when the cache was last looked through
    /// Bodies made together are often alike, and one shape for them all stays in the cache.
    struct {
        Collider collider;
        Vec3 scale;
        ShapeRef shape;
    } latest;
};

} // namespace xg::physics
