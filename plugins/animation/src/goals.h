// Turns the LimbIk and LookIk components into goals in the space of their models.
#pragma once

#include "plan.h"

#include <xg/render/components.h>

namespace xg::gameplay {

/// Call it after UpdateAnimation, in the same tick. It bends limbs and heads again where a model or its target has
/// moved.
void ReachMovedGoals(ecs::World& world);

class GoalFinder {
public:
    /// Adds a job to the plan for a model that has none, or returns false.
    using AddJob = FunctionRef<bool(Entity root, const ModelInstance& instance)>;

    explicit GoalFinder(ecs::World& world) : entities(world.Id()), pools(world.Get<Pools>()) {}

    /// Call it once root motion has moved the entities.
    void AddGoals(Plan& plan, AddJob addJob);
    /// Finds again the targets that are outside their models, and lists the jobs for which one is now elsewhere.
    void FollowTargets(Plan& plan, std::vector<uint32_t>& movedJobs);

private:
    /// What a job's goals share.
    struct Space {
        bool isKnown = false;
        Mat4 fromWorld;
        uint32_t lastLimb = kNoIndex, lastLook = kNoIndex;
    };

    uint32_t JobOf(Entity owner, Plan& plan, AddJob addJob);
    Mat4 WorldMatrix(Entity entity) const;
    /// False when the target is dead, or the answer is not finite.
    bool FindAnchor(const Job& job, Space& space, Entity target, Vec3 position, bool needsRotation, Anchor& anchor);
    bool FindOutside(const Job& job, Space& space, bool needsRotation, Anchor& anchor);
    bool FindLimb(const Job& job, const LimbIk& limb, LimbGoal& goal) const;

    const ecs::Entities entities;
    const Pools& pools;
    Entity latestTarget; ///< a crowd often has one target
    Mat4 latestMatrix;
    size_t indexedJobs = 0;
    std::vector<uint32_t> jobByEntityIndex; ///< right only where that job's entity agrees
    std::vector<Space> spaces;              ///< by job
};

} // namespace xg::gameplay
