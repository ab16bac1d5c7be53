#pragma once

#include <xg/physics/components2d.h>
#include <xg/runtime/content_merge.h>

namespace xg {

/// Names the poses and speeds of the bodies that have done nothing but fall from where their scene put them.
void DriveSettledBodies(ecs::World& world, Vec3 gravity, const DrivenValues& values);
void DriveSettledBodies(ecs::World& world, const Physics2DConfig& config, const DrivenValues& values);

/// For when a patch has changed what they may be resting on.
void ResetSettledBodies(ecs::World& world, const MergedWorld& merged);
void ResetSettledBodies2D(ecs::World& world, const MergedWorld& merged);

} // namespace xg
