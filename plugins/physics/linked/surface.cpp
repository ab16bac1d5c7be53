#include "fitting.h"
#include "hull.h"

#include <xg/physics/surface.h>
#include <xg/scene/transforms.h>

#include <vector>

namespace xg::physics {
namespace {

void AddQuad(Array<Vec3>& corners, Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
    for (const Vec3 corner : {a, b, c, a, c, d}) corners.Push(corner);
}

/// Keeps their fronts outward, even through a mirror.
void Place(Span<Vec3> corners, const Mat4& matrix) {
    for (Vec3& corner : corners) corner = TransformPoint(matrix, corner);
    if (Determinant3(matrix) >= 0) return;
    for (size_t at = 0; at < corners.size(); at += 3) std::swap(corners[at + 1], corners[at + 2]);
}

void AddBox(Array<Vec3>& corners, Vec3 half) {
    for (int axis = 0; axis < 3; ++axis) {
        for (const float side : {-1.0f, 1.0f}) {
            Vec3 out, u, v;
            out[axis] = half[axis] * side;
            u[(axis + 1) % 3] = half[(axis + 1) % 3] * side;
            v[(axis + 2) % 3] = half[(axis + 2) % 3];
            AddQuad(corners, out - u - v, out + u - v, out + u + v, out - u + v);
        }
    }
}

void AddCapsule(Array<Vec3>& corners, const Roundness& round) {
    constexpr int kSides = 16, kBands = 4; // bands in each end
    // Rings run from the top to the bottom, and the equator has one for each end.
    const auto point = [&](int ring, int side) {
        const bool isUpper = ring <= kBands;
        const SineCosine down = SinCos(kPi / 2 * float(isUpper ? ring : ring - 1) / kBands);
        const SineCosine around = SinCos(2 * kPi * float(side % kSides) / kSides);
        const Vec3 out{down.sine * around.sine, down.cosine, down.sine * around.cosine};
        return out * round.radius + kUp * (Max(round.halfBarrel, 0.0f) * (isUpper ? 1.0f : -1.0f));
    };
    for (int ring = 0; ring <= 2 * kBands; ++ring)
        for (int side = 0; side < kSides; ++side)
            AddQuad(corners, point(ring, side), point(ring + 1, side), point(ring + 1, side + 1),
                    point(ring, side + 1));
}

void AddGrid(Array<Vec3>& corners, const HeightGrid& grid) {
    for (uint32_t row = 0; row + 1 < grid.rows; ++row)
        for (uint32_t column = 0; column + 1 < grid.columns; ++column)
            AddQuad(corners, grid.PointAt(column, row), grid.PointAt(column, row + 1),
                    grid.PointAt(column + 1, row + 1), grid.PointAt(column + 1, row));
}

void AddMesh(Array<Vec3>& corners, const Mesh& mesh, FunctionRef<Vec3(uint32_t)> positionOf) {
    for (const Primitive& primitive : mesh.primitives) {
        if (primitive.topology != Topology::Triangles) continue;
        const MeshLod& full = primitive.lods[0];
        for (const uint32_t vertex : mesh.indices.Slice(full.firstIndex, full.indexCount - full.indexCount % 3))
            corners.Push(positionOf(vertex));
    }
}

Vec3 SkinnedAtRest(const Mesh& mesh, uint32_t vertex, const Skin& skin, Span<const Mat4> nodes) {
    Vec3 sum;
    for (int at = 0; at < 4; ++at) {
        const size_t joint = mesh.skin[vertex].joints[at];
        if (joint >= skin.joints.size()) continue;
        const Vec3 bound = TransformPoint(skin.inverseBinds[joint], mesh.vertices[vertex].position);
        sum += TransformPoint(nodes[skin.joints[joint]], bound) * (float(mesh.skin[vertex].weights[at]) / 65535);
    }
    return sum;
}

Result<> AddModel(Array<Vec3>& corners, const AssetLibrary& assets, const Model& model) {
    std::vector<NodePose> poses;
    for (const ModelNode& node : model.nodes) poses.push_back(node.pose);
    std::vector<Mat4> matrices(poses.size());
    ComposeNodes(model, poses, matrices);
    for (size_t index = 0; index < model.nodes.size(); ++index) {
        const ModelNode& node = model.nodes[index];
        if (!node.mesh) continue;
        XG_TRY_ASSIGN(const Handle<const Mesh> mesh, assets.Load(node.mesh));
        if (node.skin != kNoIndex && !mesh->skin.empty()) {
            AddMesh(corners, *mesh,
                    [&](uint32_t vertex) { return SkinnedAtRest(*mesh, vertex, model.skins[node.skin], matrices); });
        } else {
            const size_t first = corners.size();
            AddMesh(corners, *mesh, [&](uint32_t vertex) { return mesh->vertices[vertex].position; });
            Place(Span<Vec3>(corners).Slice(first), matrices[index]);
        }
    }
    return {};
}

Result<> AddAsset(Array<Vec3>& corners, const AssetLibrary& assets, const Collider& collider) {
    if (collider.model) {
        XG_TRY_ASSIGN(const Handle<const Model> model, assets.Load(collider.model));
        return AddModel(corners, assets, *model);
    }
    if (!collider.mesh) return Fail(Code::InvalidArgument, "it needs a mesh or a model");
    XG_TRY_ASSIGN(const Handle<const Mesh> mesh, assets.Load(collider.mesh));
    AddMesh(corners, *mesh, [&](uint32_t vertex) { return mesh->vertices[vertex].position; });
    return {};
}

Result<Array<Vec3>> SurfaceOf(ecs::World& world, Entity entity, Collider collider, Vec3 scale) {
    if (collider.model && IsPrimitive(collider.shape)) {
        XG_TRY_ASSIGN(const Handle<const Model> model, world.Get<AssetLibrary>().Load(collider.model));
        XG_TRY_ASSIGN(collider, FitToBounds(collider, model->bounds));
    }
    Array<Vec3> corners;
    Vec3 stretch{1, 1, 1};
    if (collider.shape == Shape::Box) {
        AddBox(corners, Abs(collider.size * scale) / 2);
    } else if (IsPrimitive(collider.shape)) {
        AddCapsule(corners, Roundness(collider, Abs(scale)));
    } else if (collider.shape == Shape::HeightField) {
        XG_TRY_ASSIGN(const HeightGrid grid, GridOf(world, entity));
        AddGrid(corners, grid);
        stretch = collider.size * scale;
    } else {
        XG_TRY(AddAsset(corners, world.Get<AssetLibrary>(), collider));
        if (collider.shape == Shape::Convex)
            if (Array<Vec3> hull = HullOf(corners); !hull.empty()) corners = std::move(hull);
        stretch = scale;
    }
    Place(corners, Mat4::Compose(collider.offset * scale, {}, stretch));
    return corners;
}

} // namespace
} // namespace xg::physics

using namespace xg;

Code xg_collider_triangles(ecs::WorldId id, Entity entity, const Collider* collider, Vec3 scale, Array<Vec3>* corners) {
    return Guard([&]() -> Result<> {
        ecs::World world(id);
        XG_TRY_ASSIGN(const Array<Vec3> surface, physics::SurfaceOf(world, entity, *collider, scale));
        corners->Append(surface);
        return {};
    });
}

bool xg_collider_is_static(ecs::WorldId world, Entity entity) {
    const ecs::Entities entities(world);
    const auto* collider = entities.Get<const Collider>(entity);
    if (!collider || collider->trigger || !entities.Has<Transform>(entity)) return false;
    // Counted, since a cycle of parents lasts until the next update of transforms.
    for (uint32_t left = entities.Count(); entity && left > 0; --left) {
        if (entities.Has<RigidBody>(entity) || entities.Has<Character>(entity)) return false;
        const auto* parent = entities.Get<const Parent>(entity);
        entity = parent ? parent->entity : Entity();
    }
    return true;
}

Code xg_collider_static_triangles(ecs::WorldId id, Array<Vec3>* corners) {
    return Guard([&]() -> Result<> {
        ecs::World world(id);
        const ecs::Entities entities(id);
        std::vector<Entity> statics;
        entities.ForEach<ecs::With<Collider>>([&](Entity entity) {
            if (IsStaticCollider(world, entity)) statics.push_back(entity);
        });
        std::ranges::sort(statics, {}, &Entity::index);
        for (const Entity entity : statics) {
            XG_TRY_ASSIGN(const Mat4 matrix, ComputeWorldMatrix(world, entity));
            const Transform pose = Transform::FromMatrix(matrix);
            Result<Array<Vec3>> surface =
                physics::SurfaceOf(world, entity, *entities.Get<const Collider>(entity), pose.scale);
            if (!surface) return Fail(surface.GetCode(), "the collider of entity {}: {}", entity, surface.Message());
            physics::Place(*surface, Mat4::Compose(pose.position, pose.rotation));
            corners->Append(*surface);
        }
        return {};
    });
}
