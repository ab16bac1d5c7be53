#include "picking.h"

#include <xg/assets/library.h>
#include <xg/reflect/pools.h>
#include <xg/scene/components.h>
#include <xg/scene/placed_model.h>

#include <map>

namespace xg::editor {
namespace {

/// Möller and Trumbore's test, for both faces.
float IntersectTriangle(const Ray& ray, Vec3 a, Vec3 b, Vec3 c) {
    const Vec3 across = Cross(ray.direction, c - a), from = ray.origin - a, up = Cross(from, b - a);
    const float scale = 1 / Dot(b - a, across);
    const float u = Dot(from, across) * scale, v = Dot(ray.direction, up) * scale, distance = Dot(c - a, up) * scale;
    return u >= 0 && v >= 0 && u + v <= 1 && distance > 0 ? distance : kInfinity;
}

float IntersectMesh(const Ray& ray, const Mesh& mesh) {
    float nearest = kInfinity;
    for (const Primitive& primitive : mesh.primitives) {
        if (primitive.topology != Topology::Triangles) continue;
        const Span<const uint32_t> indices =
            mesh.indices.Slice(primitive.lods[0].firstIndex, primitive.lods[0].indexCount);
        const auto corner = [&](size_t at) { return mesh.vertices[indices[at]].position; };
        for (size_t at = 0; at + 2 < indices.size(); at += 3)
            nearest = Min(nearest, IntersectTriangle(ray, corner(at), corner(at + 1), corner(at + 2)));
    }
    return nearest;
}

Box OwnMeshBounds(ecs::World& world, Entity entity) {
    const ecs::Entities entities(world.Id());
    const auto* look = entities.Get<MeshRenderer>(entity);
    const auto* place = entities.Get<WorldTransform>(entity);
    if (!look || !look->mesh || !place) return {};
    const Handle<const Mesh> mesh = world.Get<AssetLibrary>().Request(look->mesh);
    return mesh.Get() ? TransformBox(place->matrix, mesh->bounds) : Box();
}

} // namespace

OctreeHit PickMesh(ecs::World& world, const Ray& ray) {
    std::map<AssetId, Handle<const Mesh>> meshes;
    OctreeHit nearest{.distance = kInfinity};
    ecs::Entities(world.Id()).ForEach([&](Entity entity, const MeshRenderer& look, const WorldTransform& place) {
        if (!look.visible || !look.mesh) return;
        Handle<const Mesh>& mesh = meshes[look.mesh.id];
        if (!mesh) mesh = world.Get<AssetLibrary>().Request(look.mesh);
        if (!mesh.Get() || Intersect(ray, TransformBox(place.matrix, mesh->bounds)) >= nearest.distance) return;
        const Mat4 toMesh = Inverse(place.matrix);
        const float distance =
            IntersectMesh({TransformPoint(toMesh, ray.origin), TransformVector(toMesh, ray.direction)}, *mesh);
        if (distance < nearest.distance) nearest = {entity, distance};
    });
    return nearest;
}

Box MeshBounds(ecs::World& world, Entity entity) {
    Box bounds = OwnMeshBounds(world, entity);
    const ecs::Entities entities(world.Id());
    const auto* placed = entities.Has<PlacedNodes>(entity) ? entities.Get<ModelInstance>(entity) : nullptr;
    for (const Entity node : world.Get<Pools>().Read(placed ? placed->nodes : List<Entity>()))
        bounds = Merge(bounds, OwnMeshBounds(world, node));
    return bounds;
}

} // namespace xg::editor
