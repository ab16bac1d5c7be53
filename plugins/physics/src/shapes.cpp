#include "shapes.h"

#include "flat_shape.h"

#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/RotatedTranslatedShape.h>
#include <Jolt/Physics/Collision/Shape/ScaledShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <xg/physics/surface.h>

namespace xg::physics {
namespace {

constexpr float kSmallest = 1e-4f;
constexpr float kLargestDynamic = 1e6f; // its inertia, which grows as the fifth power, must fit a float

Result<ShapeRef> NotDynamic() {
    return Fail(Code::InvalidArgument, "a dynamic body needs a shape other than Mesh or HeightField, such as Convex");
}
Result<ShapeRef> TooLarge() { return Fail(Code::InvalidArgument, "its shape is too large for a dynamic body"); }

float Smallest(Vec3 v) { return Min(v.x, Min(v.y, v.z)); }

Result<ShapeRef> Build(const JPH::ShapeSettings& settings) {
    const JPH::ShapeSettings::ShapeResult result = settings.Create();
    if (result.HasError()) return Fail(Code::InvalidData, "{}", result.GetError().c_str());
    return ShapeRef(result.Get());
}

Result<ShapeRef> BuildHull(const Mesh& mesh) {
    JPH::ConvexHullShapeSettings hull;
    for (const Vertex& vertex : mesh.vertices) hull.mPoints.push_back(ToJolt(vertex.position));
    return Build(hull);
}

/// The hull or the triangles of a mesh or model.
Result<ShapeRef> BuildSurface(ecs::World& world, const Collider& collider) {
    Array<Vec3> corners;
    const Collider whole{.shape = Shape::Mesh, .mesh = collider.mesh, .model = collider.model};
    XG_TRY(AppendColliderTriangles(world, {}, whole, {1, 1, 1}, corners));
    if (collider.shape == Shape::Convex) {
        JPH::ConvexHullShapeSettings hull;
        for (const Vec3 corner : corners) hull.mPoints.push_back(ToJolt(corner));
        return Build(hull);
    }
    JPH::TriangleList triangles; // Jolt welds them, which lets it smooth over inner edges
    for (size_t at = 0; at < corners.size(); at += 3)
        triangles.emplace_back(ToJolt(corners[at]), ToJolt(corners[at + 1]), ToJolt(corners[at + 2]));
    return Build(JPH::MeshShapeSettings(triangles));
}

/// Jolt's grid has equal sides, so the rest of it is a hole.
Result<ShapeRef> BuildHeightField(const Result<HeightGrid>& grid, Vec3 size) {
    if (!grid) return grid.GetError();
    JPH::HeightFieldShapeSettings field;
    const uint32_t side = Max(Max(grid->columns, grid->rows), 2 * field.mBlockSize);
    field.mSampleCount = side;
    field.mOffset = {-size.x / 2, 0, -size.z / 2};
    field.mScale = {size.x / float(grid->columns - 1), size.y, size.z / float(grid->rows - 1)};
    field.mHeightSamples.resize(size_t{side} * side, JPH::HeightFieldShapeConstants::cNoCollisionValue);
    for (size_t row = 0; row < grid->rows; ++row)
        std::copy_n(&grid->heights[row * grid->columns], grid->columns, &field.mHeightSamples[row * side]);
    return Build(field);
}

Result<ShapeRef> BuildPrimitive(const Collider& collider, Vec3 scale) {
    if (collider.shape == Shape::Box) {
        const Vec3 half = collider.size * scale / 2;
        if (!IsSane(half) || Smallest(half) < kSmallest) return Fail(Code::InvalidArgument, "a box needs a size");
        return ShapeRef(new JPH::BoxShape(ToJolt(half), Min(JPH::cDefaultConvexRadius, Smallest(half) / 2)));
    }
    const auto [radius, halfBarrel] = Roundness(collider, scale);
    if (!IsSane(Vec3{radius, halfBarrel}) || radius < kSmallest)
        return Fail(Code::InvalidArgument, "it needs a radius");
    return halfBarrel < kSmallest ? ShapeRef(new JPH::SphereShape(radius))
                                  : ShapeRef(new JPH::CapsuleShape(halfBarrel, radius));
}

} // namespace

template <class Asset, class Builder>
Result<ShapeRef> Shapes::FromAsset(AssetRef<Asset> asset, Shape kind, Vec3 size, Builder build) {
    XG_TRY_ASSIGN(const Handle<const Asset> loaded, world.Get<AssetLibrary>().Load(asset));
    const std::lock_guard guard(lock);
    Cached& cached = cache[{asset.id, kind}];
    const bool isReplaced = cached.shape != nullptr && cached.version != loaded.Version();
    if (cached.shape == nullptr || isReplaced || cached.size != size) {
        XG_TRY_ASSIGN(const ShapeRef shape, build(*loaded));
        if (isReplaced) replaced.insert(asset.id);
        cached = {[loaded] { return loaded.Version(); }, loaded.Version(), shape, size};
    }
    return cached.shape;
}

Result<ShapeRef> Shapes::FromSurface(const Collider& collider, const Details* details) {
    const Vec3 size = collider.size;
    if (collider.shape == Shape::HeightField) {
        if (!IsSane(size) || Smallest(size) < kSmallest)
            return Fail(Code::InvalidArgument, "a height field needs a size");
        if (!details) return BuildHeightField(HeightGrid::From(0, {}), size);
        if (!details->picture) return BuildHeightField(HeightGrid::From(details->columns, details->heights), size);
        return FromAsset(details->picture, collider.shape, size,
                         [&](const Texture& picture) { return BuildHeightField(HeightGrid::From(picture), size); });
    }
    if (collider.model)
        return FromAsset(collider.model, collider.shape, {},
                         [&](const Model&) { return BuildSurface(world, collider); });
    if (!collider.mesh) return Fail(Code::InvalidArgument, "it needs a mesh or a model");
    return FromAsset(collider.mesh, collider.shape, {}, [&](const Mesh& mesh) {
        return collider.shape == Shape::Convex ? BuildHull(mesh) : BuildSurface(world, collider);
    });
}

Result<Collider> Shapes::FitToModel(const Collider& collider) {
    // The cache wants a shape, and then watches the model.
    const auto anyShape = [](const Model&) -> Result<ShapeRef> { return ShapeRef(new JPH::SphereShape(1)); };
    if (const Result<ShapeRef> watched = FromAsset(collider.model, Shape::Box, {}, anyShape); !watched)
        return watched.GetError();
    XG_TRY_ASSIGN(const Handle<const Model> model, world.Get<AssetLibrary>().Load(collider.model));
    return FitToBounds(collider, model->bounds);
}

std::set<AssetId> Shapes::TakeReplacedAssets() {
    if (cache.empty()) return {};
    const uint64_t revision = world.Get<AssetLibrary>().Revision();
    if (std::exchange(assetRevision, revision) != revision) {
        std::erase_if(cache, [&](const auto& entry) {
            const auto& [key, cached] = entry;
            const bool isStale = cached.shape != nullptr && cached.version != cached.versionNow();
            if (isStale) replaced.insert(key.first);
            return isStale;
        });
    }
    return std::exchange(replaced, {});
}

Result<ShapeRef> Shapes::FromSizes(const Collider& collider, Vec3 scale) {
    const std::lock_guard guard(lock);
    if (latest.shape == nullptr || latest.collider != collider || latest.scale != scale) {
        XG_TRY_ASSIGN(const ShapeRef shape, BuildPrimitive(collider, scale));
        latest = {collider, scale, shape};
    }
    return latest.shape;
}

Result<ShapeRef> Shapes::FromParts(Span<const PartRecord> parts, Vec3 scale) {
    JPH::StaticCompoundShapeSettings compound;
    for (const PartRecord& part : parts) {
        const Transform place = Transform::FromMatrix(Mat4::Compose({}, {}, scale) * part.place.ToMatrix());
        Result<ShapeRef> shape = IsHollow(part.collider.shape) ? NotDynamic() : Make(part.collider, place.scale);
        if (shape && !IsSane(place)) shape = Fail(Code::InvalidArgument, "it is too far away");
        if (!shape) return Fail(Code::InvalidArgument, "its part {}: {}", part.entity, shape.Message());
        const auto index = static_cast<uint32_t>(compound.mSubShapes.size());
        if (Length(place.position) + ReachOf(**shape) + (*shape)->GetCenterOfMass().Length() > kLargestDynamic)
            return TooLarge();
        compound.AddShape(ToJolt(place.position), ToJolt(place.rotation), shape->GetPtr(), index);
    }
    return Build(compound);
}

Result<ShapeRef> Shapes::Make(const BodyRecord& record, const SharedDetails& details) {
    if (AreFlat()) return FlatShape::Make(record, details, world, pixelsPerMetre);
    const bool isDynamic = record.kind == BodyKind::Dynamic;
    if (isDynamic && IsHollow(record.collider.shape)) return NotDynamic();
    const Vec3 scale = record.kind == BodyKind::Character ? Vec3{1, 1, 1} : record.pose.scale;
    Result<ShapeRef> shape =
        PartsOf(details).empty() ? Make(record.collider, scale, details.get()) : FromParts(details->parts, scale);
    if (!shape) return Fail(Code::InvalidArgument, "{}", shape.Message());
    if (isDynamic && !(ReachOf(**shape) <= kLargestDynamic)) return TooLarge();
    return shape;
}

Result<ShapeRef> Shapes::Make(const Collider& collider, Vec3 scale, const Details* details) {
    if (!IsSane(collider.offset * scale) || Smallest(Abs(scale)) < kSmallest)
        return Fail(Code::InvalidArgument, "its offset is not finite, or its scale is zero");
    const bool isPrimitive = IsPrimitive(collider.shape);
    if (isPrimitive && collider.model) {
        XG_TRY_ASSIGN(const Collider fitted, FitToModel(collider));
        return Make(fitted, scale);
    }
    XG_TRY_ASSIGN(ShapeRef shape, isPrimitive ? FromSizes(collider, Abs(scale)) : FromSurface(collider, details));
    if (!isPrimitive && scale != Vec3{1, 1, 1}) shape = new JPH::ScaledShape(shape, ToJolt(scale));
    if (collider.offset != Vec3{})
        shape = new JPH::RotatedTranslatedShape(ToJolt(collider.offset * scale), JPH::Quat::sIdentity(), shape);
    if (!IsSane(Vec3{ReachOf(*shape), 0, 0}) || !IsSane(FromJolt(shape->GetCenterOfMass())))
        return Fail(Code::InvalidArgument, "its shape is too large");
    return shape;
}

} // namespace xg::physics
