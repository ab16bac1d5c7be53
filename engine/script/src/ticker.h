#pragma once

#include "deliverer.h"

namespace xg::runtime {

/// Runs the schedule, and counts the ticks. Each group updates its Main modules, then the rest together, and then has
/// its messages delivered.
class Ticker {
public:
    Ticker(ErrorLog& log, ModuleTree& modules, Schedule& groups, Turns& offMain, Deliverer& delivery)
        : errors(log), tree(modules), schedule(groups), turns(offMain), deliverer(delivery) {}

    /// Delivers what is queued, and runs the groups before LateUpdate.
    void Begin(float dt);
    /// Runs the other groups. Returns the first error reported since the last tick.
    Code Finish(float dt);
    /// Returns the first failure of a Draw.
    Code Draw(float blend);

    /// While it is paused, only `except` and the Main modules below it are updated.
    void SetPaused(bool paused, ScriptId except) {
        isPaused = paused;
        unpaused = except;
    }

    /// How many ticks have finished. Any thread may ask.
    uint64_t Count() const { return count; }
    void RestoreCount(uint64_t saved) { count = saved; }

private:
    void RunGroups(TickHalf half, float dt);
    void RunGroup(const Group& group, float dt);
    void Update(Node& node, float dt);

    ErrorLog& errors;
    ModuleTree& tree;
    Schedule& schedule;
    Turns& turns;
    Deliverer& deliverer;
    std::atomic<uint64_t> count = 0;
    bool isPaused = false;
    ScriptId unpaused = ScriptId::None;
};

} // namespace xg::runtime
