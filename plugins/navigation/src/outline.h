// All that decides the triangles of an entity's collider.
#pragma once

#include "common.h"

#include <xg/assets/library.h>
#include <xg/assets/model.h>
#include <xg/ecs/world.h>
#include <xg/physics/components.h>

namespace xg::navigation {

class Outline {
public:
    Outline() = default;
    /// Loads the assets that the collider names.
    Outline(ecs::World& world, Entity entity, const Collider& value, Vec3 scaledBy);

    /// Whether it has the same triangles as such a collider.
    bool Matches(ecs::World& world, Entity entity, const Collider& value, Vec3 scaledBy) const;
    bool UsesAssets() const { return collider.mesh || collider.model || field.picture; }
    bool IsConvex() const { return collider.shape != Shape::Mesh && collider.shape != Shape::HeightField; }

    /// In the entity's own space, after its scale.
    Result<Array<Vec3>> Triangles(ecs::World& world, Entity entity) const;

private:
    /// Rises when one of its assets is reloaded.
    uint64_t AssetVersion() const;

    Collider collider;
    HeightField field;
    Vec3 scale;
    Handle<const Mesh> mesh;
    Handle<const Model> model;
    Handle<const Texture> picture;
    uint64_t assetVersion = 0;
    bool lacksAsset = false;
};

} // namespace xg::navigation
