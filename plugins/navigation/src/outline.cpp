#include "outline.h"

#include <xg/physics/surface.h>

namespace xg::navigation {
namespace {

HeightField FieldOf(ecs::World& world, Entity entity, const Collider& collider) {
    const HeightField* field = ecs::Entities(world.Id()).Get<const HeightField>(entity);
    return field && collider.shape == Shape::HeightField ? *field : HeightField();
}

bool AreSame(const HeightField& a, const HeightField& b) {
    const ListId first = a.heights.id, second = b.heights.id;
    return a.picture == b.picture && a.columns == b.columns && first.index == second.index &&
           first.stamp == second.stamp && first.count == second.count;
}

} // namespace

Outline::Outline(ecs::World& world, Entity entity, const Collider& value, Vec3 scaledBy)
    : collider(value), field(FieldOf(world, entity, value)), scale(scaledBy) {
    const auto hold = [&]<class T>(AssetRef<T> name, Handle<const T>& handle) {
        if (!name) return;
        Result<Handle<const T>> loaded = world.Get<AssetLibrary>().Load(name);
        lacksAsset |= !loaded;
        if (loaded) handle = std::move(*loaded);
    };
    hold(collider.mesh, mesh);
    hold(collider.model, model);
    hold(field.picture, picture);
    assetVersion = AssetVersion();
}

uint64_t Outline::AssetVersion() const { return uint64_t{mesh.Version()} + model.Version() + picture.Version(); }

bool Outline::Matches(ecs::World& world, Entity entity, const Collider& value, Vec3 scaledBy) const {
    return collider == value && scale == scaledBy && AreSame(field, FieldOf(world, entity, value)) && !lacksAsset &&
           assetVersion == AssetVersion();
}

Result<Array<Vec3>> Outline::Triangles(ecs::World& world, Entity entity) const {
    Array<Vec3> corners;
    XG_TRY(AppendColliderTriangles(world, entity, collider, scale, corners));
    return corners;
}

} // namespace xg::navigation
