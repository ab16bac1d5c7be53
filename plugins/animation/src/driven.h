// The values that clips set, which a saved game does not count as the player's doing.
#pragma once

#include <xg/runtime/content_merge.h>

namespace xg::gameplay {

void DriveFieldClips(ecs::World& world, TypeRegistryId types, const DrivenValues& values);
void DriveModelNodes(ecs::World& world, const DrivenValues& values);
/// The Parent of each BoneAttachment that is under its bone.
void DriveAttachments(ecs::World& world, const DrivenValues& values);

} // namespace xg::gameplay
