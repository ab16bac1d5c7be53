#include "run.h"

#include <xg/math.h>

#include <algorithm>

namespace xg::timers {
namespace {

constexpr size_t kMaxSteps = 100'000;
constexpr size_t kMaxNesting = 64;

Result<> CheckSeconds(StringView what, double seconds) {
    if (seconds >= 0 && seconds < kInfinity) return {};
    return Fail(Code::InvalidArgument, "{} must be finite and not negative, not {}", what, seconds);
}

Result<> CheckLoops(int32_t loops) {
    if (loops >= 1 || loops == kForever) return {};
    return Fail(Code::InvalidArgument, "loops must be at least 1, or -1 for ever, not {}", loops);
}

Result<> CheckNumbers(const SequenceStep& step) {
    if (step.kind > StepKind::Tween || step.field.home > FieldHome::Resource)
        return Fail(Code::InvalidArgument, "it is of no known kind");
    if (step.motion.easing > Easing::InOutBounce)
        return Fail(Code::InvalidArgument, "{} is not an easing", step.motion.easing);
    XG_TRY(CheckSeconds("the seconds", step.seconds));
    XG_TRY(CheckSeconds("the delay", step.motion.delay));
    XG_TRY(CheckLoops(step.loops));
    XG_TRY(CheckLoops(step.motion.loops));
    if (step.loops != 1 && step.kind != StepKind::InOrder)
        return Fail(Code::InvalidArgument, "only InOrder has loops; a tween's are in its motion");
    if (step.motion.loops == kForever && step.seconds == 0)
        return Fail(Code::InvalidArgument, "a tween that loops for ever must take some time");
    return {};
}

bool IsReachable(const Run& run, uint32_t at) {
    const Progress& progress = run.progress[at];
    const SequenceStep& step = run.steps[at];
    if (progress.stage > Stage::Done || !CheckSeconds("", progress.elapsed)) return false;
    if (progress.loop < 0 || progress.loop >= Max(step.loops, 1)) return false;
    if (step.kind != StepKind::InOrder || progress.stage == Stage::Ahead) return true;
    // A cursor must be at one of the group's own steps, or at its end.
    uint32_t child = at + 1;
    while (child < Min(progress.cursor, run.After(at))) child = run.After(child);
    return child == progress.cursor;
}

/// With `isAfresh`, as if the step had not begun.
double SecondsLeft(const Run& run, uint32_t at, bool isAfresh) {
    const SequenceStep& step = run.steps[at];
    const Progress unplayed;
    const Progress& progress = isAfresh ? unplayed : run.progress[at];
    if (progress.stage == Stage::Done) return 0;
    if (step.kind == StepKind::Wait) return step.seconds - progress.elapsed;
    if (step.kind == StepKind::Tween) {
        const double delay = progress.stage == Stage::Ahead ? step.motion.delay : 0;
        return delay + LoopSeconds(step) * Max(step.motion.loops, 1) - progress.elapsed;
    }

    const auto ofOneLoop = [&](bool isLoopAfresh) {
        double seconds = 0;
        for (uint32_t child = at + 1; child < run.After(at); child = run.After(child)) {
            const double more = SecondsLeft(run, child, isLoopAfresh);
            seconds = step.kind == StepKind::Together ? Max(seconds, more) : seconds + more;
        }
        return seconds;
    };
    const double present = ofOneLoop(isAfresh);
    const int32_t loopsToCome = step.loops - 1 - progress.loop;
    if (loopsToCome <= 0) return present;
    return present + loopsToCome * (isAfresh ? present : ofOneLoop(true));
}

String Describe(const FieldRef& field) {
    if (field.home == FieldHome::Module) return Format("the field {}", field.path);
    const String name = field.path.empty() ? field.type : Format("{}.{}", field.type, field.path);
    return field.home == FieldHome::Component ? Format("{} of entity {}", name, field.entity) : name;
}

} // namespace

Result<> CheckShape(const Run& run) {
    const size_t count = run.steps.size();
    if (count > kMaxSteps + 1) return Fail(Code::LimitExceeded, "a sequence has at most {} steps", kMaxSteps);
    if (count == 0 || run.progress.size() != count || run.steps[0].inside != count - 1)
        return Fail(Code::InvalidData, "its steps are not all there");

    Array<uint32_t> ends{static_cast<uint32_t>(count)}; // of the groups that are open
    for (uint32_t at = 0; at < count; ++at) {
        const SequenceStep& step = run.steps[at];
        while (ends.Last() == at) ends.Pop();
        if (const Result<> numbers = CheckNumbers(step); !numbers)
            return Fail(numbers.GetCode(), "cannot {}: {}", Describe(step), numbers.Message());
        if (step.inside > (IsGroup(step.kind) ? ends.Last() - at - 1 : 0))
            return Fail(Code::InvalidArgument, "step {} cannot have {} steps inside it", at, step.inside);
        if (IsGroup(step.kind)) ends.Push(run.After(at));
        if (ends.size() > kMaxNesting + 2)
            return Fail(Code::LimitExceeded, "a sequence may nest at most {} deep", kMaxNesting);
    }
    for (uint32_t at = 0; at < count; ++at)
        if (!IsReachable(run, at)) return Fail(Code::InvalidData, "step {} cannot have come so far", at);
    return {};
}

double SecondsLeft(const Run& run) { return Max(SecondsLeft(run, 0, false), 0.0); }

String Describe(const SequenceStep& step) {
    switch (step.kind) {
    case StepKind::InOrder: return "repeat";
    case StepKind::Wait: return Format("wait {} s", step.seconds);
    case StepKind::WaitFor: return Format("wait for {}", step.name);
    case StepKind::Send:
    case StepKind::SendToAll: return Format("send {}", step.name);
    case StepKind::Call: return Format("call {}", step.name);
    case StepKind::Set: return Format("set {}", Describe(step.field));
    case StepKind::Tween: return Format("tween {}", Describe(step.field));
    default: return "play a step";
    }
}

String Describe(const Run& run, StringView owner) {
    if (!run.options.name.empty()) return Format("the timer \"{}\" of {}", run.options.name, owner);
    const auto acts = [](const SequenceStep& step) { return IsAction(step.kind); };
    const auto* first = std::ranges::find_if(run.steps, acts);
    const bool hasMore = std::ranges::count_if(run.steps, acts) > 1;
    return Format("the timer of {} ({}{})", owner, first == run.steps.end() ? String("wait") : Describe(*first),
                  hasMore ? ", ..." : "");
}

} // namespace xg::timers
