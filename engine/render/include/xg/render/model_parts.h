// The entities below a model's root: making those of a PlacedModel, and finding one by name.
#pragma once

#include <xg/ecs/world.h>
#include <xg/scene/placed_model.h>

XG_API xg::Code xg_model_update_placed(xg::ecs::WorldId world);
XG_API xg::Code xg_model_find_bone(xg::ecs::WorldId world, xg::Entity root, xg::StringView name, xg::Entity* bone);
/// Equal for names that differ only as exporters make them differ: in a prefix such as "mixamorig:" or "Armature|", in
/// the case of ASCII letters, and in spaces, dots, hyphens and underscores.
XG_API uint64_t xg_model_bone_key(xg::StringView name);

namespace xg {

/// Makes, changes or destroys the nodes of each PlacedModel that needs it, and puts each BoneAttachment under its bone.
/// It waits for the models to load, and logs those that do not. An Engine calls it. Inside a query it does nothing.
inline Result<> UpdatePlacedModels(ecs::World& world) { return Check(xg_model_update_placed(world.Id())); }

/// The entity of the model's bone or other node that has this name, or else a name with the same xg_model_bone_key, or
/// else null. It fails when `root` is not the root of a model.
inline Result<Entity> FindBone(ecs::World& world, Entity root, StringView name) {
    Entity bone;
    XG_TRY(xg_model_find_bone(world.Id(), root, name, &bone));
    return bone;
}

} // namespace xg
