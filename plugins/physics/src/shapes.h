#pragma once

#include "jolt.h"

#include <Jolt/Physics/Collision/Shape/Shape.h>
#include <xg/assets/library.h>

#include <map>
#include <mutex>

namespace xg::physics {

using ShapeRef = JPH::RefConst<JPH::Shape>;

/// Turns colliders into Jolt's shapes. Those made from a mesh are built once and shared.
class Shapes {
public:
    explicit Shapes(ecs::WorldId home) : world(home) {}
    Result<ShapeRef> Make(const Collider& collider, Vec3 scale);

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
    /// Bodies made together are often alike, and one shape for them all stays in the cache.
    struct {
        Collider collider;
        Vec3 scale;
        ShapeRef shape;
    } latest;
};

} // namespace xg::physics
