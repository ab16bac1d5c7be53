// Drawing an entity that a correction has moved, so that it glides to its right place. None of this is state: only the
// picture changes. These count as using a world's Entities.
#pragma once

#include <xg/scene/transforms.h>

namespace xg {

/// Where an entity was in the world, before it was corrected.
struct PoseBeforeCorrection {
    Entity entity;
    Mat4 matrix;
};

} // namespace xg

XG_API xg::Code xg_scene_note_poses(xg::ecs::WorldId world, xg::Entity root,
                                    xg::Array<xg::PoseBeforeCorrection>* poses);
XG_API xg::Code xg_scene_smooth_corrections(xg::ecs::WorldId world, xg::Span<const xg::PoseBeforeCorrection> before,
                                            float seconds, float furthest);
XG_API void xg_scene_fade_corrections(xg::ecs::WorldId world, float seconds);
XG_API void xg_scene_smoothed_entities(xg::ecs::WorldId world, xg::Span<const xg::Entity>* entities);
XG_API void xg_scene_smoothed_pose(xg::ecs::WorldId world, xg::Entity entity, xg::Mat4* matrix);

namespace xg {

/// Appends the present poses of the entity and of all below it.
inline Result<> NotePoses(AnyWorld world, Entity root, Array<PoseBeforeCorrection>& poses) {
    return Check(xg_scene_note_poses(world.id, root, &poses));
}

/// Each of these entities is drawn where it was, and reaches its present place and turn over that many seconds, on top
/// of its own motion. One that is then more than `furthest` from its place, or is teleported later, jumps.
inline Result<> SmoothCorrections(AnyWorld world, Span<const PoseBeforeCorrection> before, float seconds,
                                  float furthest) {
    return Check(xg_scene_smooth_corrections(world.id, before, seconds, furthest));
}

/// An Engine calls this before each tick that is not a repeated one.
inline void FadeCorrections(AnyWorld world, float seconds) { xg_scene_fade_corrections(world.id, seconds); }

/// Those that are drawn away from their WorldTransform. It is valid until the next correction or fade.
inline Span<const Entity> SmoothedEntities(AnyWorld world) {
    Span<const Entity> entities;
    xg_scene_smoothed_entities(world.id, &entities);
    return entities;
}

/// What to draw in place of the entity's WorldTransform. It changes once a tick, so interpolate it as you would that.
inline Mat4 SmoothedPose(AnyWorld world, Entity entity, Mat4 matrix) {
    xg_scene_smoothed_pose(world.id, entity, &matrix);
    return matrix;
}

} // namespace xg
