#pragma once

#include "details.h"

#include <Jolt/Physics/Collision/Shape/Shape.h>
#include <xg/assets/library.h>

#include <functional>
#include <map>
#include <mutex>
#include <set>

namespace xg::physics {

using ShapeRef = JPH::RefConst<JPH::Shape>;

/// These are surfaces, with no inside and so no inertia.
inline bool IsHollow(Shape shape) { return shape == Shape::Mesh || shape == Shape::HeightField; }
/// No point of the shape is farther than this from its centre of mass.
inline float ReachOf(const JPH::Shape& shape) {
    const JPH::AABox bounds = shape.GetLocalBounds();
    return JPH::Vec3::sMax(bounds.mMin.Abs(), bounds.mMax.Abs()).Length();
}

/// Turns colliders into Jolt's shapes. Those made from an asset are built once and shared.
class Shapes {
public:
    /// With a scale in pixels, all its shapes are flat.
    Shapes(ecs::WorldId home, float scale) : world(home), pixelsPerMetre(scale) {}
    bool AreFlat() const { return pixelsPerMetre > 0; }
    Result<ShapeRef> Make(const BodyRecord& record, const SharedDetails& details);
    Result<ShapeRef> Make(const Collider& collider, Vec3 scale, const Details* details = nullptr);
    /// The assets that have been reloaded or replaced since a shape was made of them, and since the last call.
    std::set<AssetId> TakeReplacedAssets();

private:
    template <class Asset, class Builder>
    Result<ShapeRef> FromAsset(AssetRef<Asset> asset, Shape kind, Vec3 size, Builder build);
    Result<ShapeRef> FromSurface(const Collider& collider, const Details* details);
    Result<ShapeRef> FromSizes(const Collider& collider, Vec3 scale);
    Result<ShapeRef> FromParts(Span<const PartRecord> parts, Vec3 scale);
    Result<Collider> FitToModel(const Collider& collider);

    struct Cached {
        std::function<uint32_t()> versionNow; ///< it holds the asset
        uint64_t version = 0;
        ShapeRef shape;
        Vec3 size; ///< of a height field
    };
    ecs::World world;
    float pixelsPerMetre;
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
