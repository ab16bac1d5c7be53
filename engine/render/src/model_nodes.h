// What spawning a model and placing one share.
#pragma once

#include <xg/ecs/world.h>
#include <xg/render/spawn_model.h>

namespace xg::render {

/// Gives the root its ModelInstance and an entity for each node. Where `reused` has an entity for a node, that is put
/// at rest and used. It must have no mesh, skin, morph weights, camera or light.
void MakeNodes(ecs::World& world, Entity root, const Mat4& rootMatrix, AssetRef<Model> name, const Model& model,
               const ModelOptions& options, Span<const Entity> reused = {});

/// The root's ModelInstance. A PlacedModel that is still waiting for its nodes gets them first.
Result<ModelInstance> InstanceAt(ecs::World& world, Entity root);

} // namespace xg::render
