#include "likeness.h"

namespace xg::timers {

uint64_t ActionOf(const SequenceStep& step) {
    return HashName(Format("{} {} {} {} {}", static_cast<uint32_t>(step.kind), step.name, step.recipient,
                           step.field.type, step.field.path));
}

uint64_t KeyOf(const TimerOptions& options, Span<const SequenceStep> steps) {
    if (!options.name.empty()) return HashName(Format("named {}", options.name));
    String text;
    for (const SequenceStep& step : steps) text += Format("{} ", ActionOf(step));
    return HashName(text);
}

uint64_t TuningOf(const Targets& targets, const TimerOptions& options, Span<const SequenceStep> steps) {
    String text = Format("{} {}", options.name, options.unscaled);
    for (const SequenceStep& step : steps) {
        const TweenOptions& motion = step.motion;
        text += Format("\n{} {} {} {} ", ActionOf(step), step.inside, step.loops, step.seconds);
        text +=
            Format("{} {} {} {} ", static_cast<uint32_t>(motion.easing), motion.delay, motion.loops, motion.pingPong);
        if (!targets.MayHoldEntity(step)) text += step.value;
    }
    return HashName(text);
}

} // namespace xg::timers
