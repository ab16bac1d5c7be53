// Turns bones to face points, and bends limbs to reach them.
#pragma once

#include "plan.h"

#include <xg/ecs/entities.h>

namespace xg::gameplay {

/// Works on a pose for each of the job's nodes, and notes those that it takes over. Looks come before limbs, since they
/// may move a shoulder.
void ReachGoals(const Job& job, const Plan& plan, const ecs::Entities& entities, Span<NodePose> poses,
                Span<uint8_t> isMoved, std::vector<BentPose::Bone>& taken);

} // namespace xg::gameplay
