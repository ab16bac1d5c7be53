// How to know a timer again in another run of its Init. None of these depends on an entity's or a module's id.
#pragma once

#include "targets.h"

namespace xg::timers {

/// The step's kind, and the method, message or field that it names.
uint64_t ActionOf(const SequenceStep& step);
/// Its name, or if it has none, all its steps' actions.
uint64_t KeyOf(const TimerOptions& options, Span<const SequenceStep> steps);
/// Everything about it: also its seconds, loops, easings and values.
uint64_t TuningOf(const Targets& targets, const TimerOptions& options, Span<const SequenceStep> steps);

} // namespace xg::timers
