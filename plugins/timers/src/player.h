#pragma once

#include "scheduler.h"

#include <optional>

namespace xg::timers {

/// Moves one Run on by a tick. A step that ends passes the rest of the tick to the next, so nothing drifts.
class Player {
public:
    Player(Scheduler& all, Run& played) : scheduler(all), targets(all.targets), run(played) {}

    /// True when it has come to its end.
    bool Play(double seconds) { return PlayStep(0, seconds).has_value(); }
    /// Begins the waits for messages that the step opens with, so that they miss none before it first plays.
    void Listen(uint32_t at);

private:
    /// The seconds that are left once the step has ended. Nothing while it has not.
    using Rest = std::optional<double>;

    Rest PlayStep(uint32_t at, double seconds);
    Rest PlayByKind(uint32_t at, double seconds);
    Rest PlayInOrder(uint32_t at, double seconds);
    Rest PlayTogether(uint32_t at, double seconds);
    Rest PlayWaitFor(uint32_t at, double seconds);
    Rest PlayTween(uint32_t at, double seconds);

    bool LoopsAgain(uint32_t at) const;
    void Reset(uint32_t at);
    Result<> Set(const SequenceStep& step);
    /// These two give false when the field has gone.
    Result<bool> BeginTween(uint32_t at);
    Result<bool> PoseTween(uint32_t at, bool hasEnded);
    /// Logs and counts a step's failure. The sequence goes on, so that a patch cannot leave a cutscene stuck.
    void Report(uint32_t at, const ResultBase& outcome) const;

    Scheduler& scheduler;
    Targets& targets;
    Run& run;
    uint32_t loopsThisTick = 0;
};

} // namespace xg::timers
