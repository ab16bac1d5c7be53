#include "shapes.h"

#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/RotatedTranslatedShape.h>
#include <Jolt/Physics/Collision/Shape/ScaledShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>

namespace xg::physics {
namespace {

constexpr float kSmallest = 1e-4f;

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

Result<ShapeRef> BuildTriangles(const Mesh& mesh) {
    JPH::TriangleList triangles; // Jolt welds them, which lets it smooth over inner edges
    for (const Primitive& primitive : mesh.primitives) {
        if (primitive.topology != Topology::Triangles) continue;
        const Span<const uint32_t> indices =
            mesh.indices.Slice(primitive.lods[0].firstIndex, primitive.lods[0].indexCount);
        const auto corner = [&](size_t at) { return ToJolt(mesh.vertices[indices[at]].position); };
        for (size_t at = 0; at + 2 < indices.size(); at += 3)
            triangles.emplace_back(corner(at), corner(at + 1), corner(at + 2));
    }
    return Build(JPH::MeshShapeSettings(triangles));
}

Result<ShapeRef> BuildPrimitive(const Collider& collider, Vec3 scale) {
    if (collider.shape == Shape::Box) {
        const Vec3 half = collider.size * scale / 2;
        if (!IsSane(half) || Smallest(half) < kSmallest) return Fail(Code::InvalidArgument, "a box needs a size");
        return ShapeRef(new JPH::BoxShape(ToJolt(half), Min(JPH::cDefaultConvexRadius, Smallest(half) / 2)));
    }
    const bool isCapsule = collider.shape == Shape::Capsule;
    const float radius = collider.radius * Max(Max(scale.x, scale.z), isCapsule ? 0 : scale.y);
    const float halfBarrel = isCapsule ? collider.height * scale.y / 2 - radius : 0;
    if (!IsSane(Vec3{radius, halfBarrel}) || radius < kSmallest)
        return Fail(Code::InvalidArgument, "it needs a radius");
    return halfBarrel < kSmallest ? ShapeRef(new JPH::SphereShape(radius))
                                  : ShapeRef(new JPH::CapsuleShape(halfBarrel, radius));
}

} // namespace

Result<ShapeRef> Shapes::FromMesh(const Collider& collider) {
    if (!collider.mesh) return Fail(Code::InvalidArgument, "it needs a mesh");
    XG_TRY_ASSIGN(const Handle<const Mesh> mesh, world.Get<AssetLibrary>().Load(collider.mesh));
    const std::lock_guard guard(lock);
    Cached& cached = cache[{collider.mesh.id, collider.shape}];
    if (cached.shape == nullptr || cached.version != mesh.Version()) {
        XG_TRY_ASSIGN(const ShapeRef shape, collider.shape == Shape::Convex ? BuildHull(*mesh) : BuildTriangles(*mesh));
        if (cached.shape != nullptr) replaced.insert(collider.mesh.id);
        cached = {mesh, mesh.Version(), shape};
    }
    return cached.shape;
}

std::set<AssetId> Shapes::TakeReplacedMeshes() {
    if (cache.empty()) return {};
    const uint64_t revision = world.Get<AssetLibrary>().Revision();
    if (std::exchange(assetRevision, revision) != revision) {
        std::erase_if(cache, [&](const auto& entry) {
            const auto& [key, cached] = entry;
            const bool isStale = cached.shape != nullptr && cached.version != cached.mesh.Version();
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

Result<ShapeRef> Shapes::Make(const Collider& collider, Vec3 scale) {
    if (!IsSane(collider.offset * scale) || Smallest(Abs(scale)) < kSmallest)
        return Fail(Code::InvalidArgument, "its offset is not finite, or its scale is zero");
    const bool usesMesh = UsesMesh(collider);
    XG_TRY_ASSIGN(ShapeRef shape, usesMesh ? FromMesh(collider) : FromSizes(collider, Abs(scale)));
    if (usesMesh && scale != Vec3{1, 1, 1}) shape = new JPH::ScaledShape(shape, ToJolt(scale));
    if (collider.offset != Vec3{})
        shape = new JPH::RotatedTranslatedShape(ToJolt(collider.offset * scale), JPH::Quat::sIdentity(), shape);
    if (!IsSane(Vec3{ReachOf(*shape), 0, 0}) || !IsSane(FromJolt(shape->GetCenterOfMass())))
        return Fail(Code::InvalidArgument, "its shape is too large");
    return shape;
}

} // namespace xg::physics
