// Steps all the agents together. Each pass reads only what earlier passes wrote, so threads change nothing.
#pragma once

#include "neighbours.h"
#include "walker.h"

#include <DetourObstacleAvoidance.h>

#include <deque>

namespace xg::navigation {

class Crowd {
public:
    /// Their orders are set, and the surfaces are up to date.
    void Step(float seconds, uint32_t searchBudget, const Executor& executor);

    Result<> Capture(const SnapshotWriter& writer);
    Result<> Prepare(const SnapshotReader& reader);
    void Commit() { walkers = std::exchange(staged, {}); }

    std::vector<Walker> walkers; ///< by the index of their entities

private:
    /// What one job works with.
    struct Tools {
        Tools();

        Probe probe;
        dtObstacleAvoidanceQuery avoidance;
    };

    template <class Work>
    void ForEachWalker(const Executor& executor, Work work);
    void RunSearches(uint32_t budget);
    void ChooseVelocity(uint32_t index, Tools& tools, float seconds);
    Vec3 Avoid(uint32_t index, Tools& tools);
    void SettleQueues();
    template <class Visit>
    void ForEachBodyBeside(uint32_t index, Visit visit) const;
    std::vector<uint32_t> FindJammed() const;
    void ClearJams();
    float ShareOfPush(uint32_t pushed, uint32_t other) const;
    void Separate(float seconds);

    std::deque<Tools> toolsOfJobs;
    Search search;
    std::vector<Disc> discs;
    DiscGrid grid;
    std::vector<Neighbours> neighbours;
    std::vector<uint32_t> queue;
    std::vector<Vec3> ahead;
    /// For each walker in a jam, its place in the order of making way. Zero for the others.
    std::vector<uint32_t> ranks;

    std::vector<Walker> staged;
    Array<WalkerState> states;
    Array<uint64_t> polygons;
};

} // namespace xg::navigation
