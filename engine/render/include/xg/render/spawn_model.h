// Turns an imported model into entities.
#pragma once

#include <xg/base/result.h>
#include <xg/render/components.h>
#include <xg/scene/components.h>

namespace xg {

namespace ecs {
enum class WorldId : uint64_t;
}

XG_STRUCT(unregistered) struct ModelOptions {
    XG_FIELD() Transform transform;
    XG_FIELD() Color tint;
    XG_FIELD() bool lights = true;
    XG_FIELD() bool activeCameras = false; ///< the model's cameras are always made
    /// From glTF's lux and candela to a Light's intensity. This undoes what Blender's exporter does by default.
    XG_FIELD() float lightScale = 1.0f / 683;
};

} // namespace xg

XG_API xg::Code xg_model_spawn(xg::ecs::WorldId world, xg::AssetId model, xg::Sized<const xg::ModelOptions> options,
                               xg::Entity* root);
XG_API xg::Code xg_model_pose(xg::ecs::WorldId world, xg::Entity root, xg::StringView clip, float time);

namespace xg {

/// Waits for the model to load. Returns a root with a ModelInstance, under which each node has an entity.
template <class World>
Result<Entity> SpawnModel(World& world, AssetRef<Model> model, const ModelOptions& options = {}) {
    Entity root;
    XG_TRY(xg_model_spawn(world.Id(), model.id, &options, &root));
    return root;
}

/// Sets the transforms and morph weights that the clip animates. A time outside the clip holds its first or last key.
template <class World>
Result<> PoseModel(World& world, Entity root, StringView clip, float time) {
    return Check(xg_model_pose(world.Id(), root, clip, time));
}

} // namespace xg

#include <xg/render/spawn_model.generated.h>
