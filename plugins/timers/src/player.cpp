#include "player.h"

#include <xg/gameplay/blend.h>
#include <xg/runtime/module_access.h>

#include <cmath>

namespace xg::timers {
namespace {

constexpr uint32_t kMaxLoopsInATick = 1000;

/// Neither a length nor a tick is exact as a float, yet a second must be 50 ticks of a fiftieth. So an end that is
/// within their rounding of a tick's end is taken to be there.
std::optional<double> Spend(Progress& progress, double length, double seconds) {
    if (length == 0) return seconds;
    const double rounding = 1e-6 + length * 2.4e-7;
    const double rest = progress.elapsed + seconds - length;
    if (rest >= -rounding) return rest > rounding ? Min(rest, seconds) : 0;
    progress.elapsed += seconds;
    return std::nullopt;
}

float ShareAt(const SequenceStep& tween, double elapsed) {
    const double time = tween.seconds > 0 ? std::fmod(elapsed, LoopSeconds(tween)) / tween.seconds : 0;
    return xg_ease(tween.motion.easing, static_cast<float>(time > 1 ? 2 - time : time));
}

} // namespace

void Player::Report(uint32_t at, const ResultBase& outcome) const {
    if (outcome) return;
    const String during =
        Format("module {}: the step \"{}\"", targets.scripts.PathOf(run.owner), Describe(run.steps[at]));
    xg_script_run(targets.scripts.Id(), ScriptId::Root, during, [&]() -> Code { return outcome.GetError(); });
}

void Player::Listen(uint32_t at) {
    const StepKind kind = run.steps[at].kind;
    if (kind == StepKind::WaitFor && run.progress[at].stage == Stage::Ahead) {
        run.progress[at].stage = Stage::Playing;
        scheduler.waiters.Add(run, at);
    }
    for (uint32_t child = at + 1; child < run.After(at); child = run.After(child)) {
        Listen(child);
        if (kind == StepKind::InOrder) break;
    }
}

Player::Rest Player::PlayStep(uint32_t at, double seconds) {
    if (run.progress[at].stage == Stage::Done) return seconds;
    // Asked for each step, since a method that an earlier one called may have brought any of these about.
    if (run.hasEnded || run.isPaused || !targets.scripts.IsEnabled(run.owner)) return std::nullopt;
    const Rest rest = PlayByKind(at, seconds);
    if (rest) run.progress[at].stage = Stage::Done;
    return rest;
}

Player::Rest Player::PlayByKind(uint32_t at, double seconds) {
    const SequenceStep& step = run.steps[at];
    switch (step.kind) {
    case StepKind::InOrder: return PlayInOrder(at, seconds);
    case StepKind::Together: return PlayTogether(at, seconds);
    case StepKind::Wait: return Spend(run.progress[at], step.seconds, seconds);
    case StepKind::WaitFor: return PlayWaitFor(at, seconds);
    case StepKind::Tween: return PlayTween(at, seconds);
    case StepKind::Send:
    case StepKind::SendToAll: Report(at, targets.Send(run.owner, step)); break;
    case StepKind::Call: Report(at, targets.Call(run.owner, step.name)); break;
    case StepKind::Set: Report(at, Set(step)); break;
    }
    return seconds;
}

bool Player::LoopsAgain(uint32_t at) const {
    if (run.steps[at].loops != kForever) return run.progress[at].loop + 1 < run.steps[at].loops;
    // A loop that only moved things that have gone would otherwise last as long as its module.
    bool hasLostAField = false;
    for (uint32_t inner = at + 1; inner < run.After(at); ++inner) {
        const SequenceStep& step = run.steps[inner];
        if (step.kind == StepKind::Send || step.kind == StepKind::SendToAll || step.kind == StepKind::Call) return true;
        if (HasField(step.kind) && !targets.HasGone(step.field)) return true;
        hasLostAField |= HasField(step.kind);
    }
    return !hasLostAField;
}

Player::Rest Player::PlayInOrder(uint32_t at, double seconds) {
    Progress& progress = run.progress[at];
    while (true) {
        const bool beginsNow = progress.stage == Stage::Ahead;
        const double given = seconds;
        if (beginsNow) progress = {.stage = Stage::Playing, .cursor = at + 1, .loop = progress.loop};
        for (; progress.cursor < run.After(at); progress.cursor = run.After(progress.cursor)) {
            const Rest rest = PlayStep(progress.cursor, seconds);
            if (!rest) return rest;
            seconds = *rest;
        }
        if (!LoopsAgain(at)) return seconds;

        const bool isEndless = run.steps[at].loops == kForever;
        progress = {.loop = isEndless ? 0 : progress.loop + 1};
        for (uint32_t inner = at + 1; inner < run.After(at); ++inner) Reset(inner);
        Listen(at);
        const bool tookNoTime = beginsNow && seconds >= given;
        if ((isEndless && tookNoTime) || ++loopsThisTick >= kMaxLoopsInATick) return std::nullopt;
    }
}

/// Every step of a finished loop is Done, unless a damaged save says otherwise.
void Player::Reset(uint32_t at) {
    scheduler.Unindex(run, at);
    run.progress[at] = {};
}

Player::Rest Player::PlayTogether(uint32_t at, double seconds) {
    Rest least = seconds;
    for (uint32_t child = at + 1; child < run.After(at); child = run.After(child)) {
        const Rest rest = PlayStep(child, seconds);
        least = least && rest ? Rest(Min(*least, *rest)) : std::nullopt;
    }
    return least;
}

Player::Rest Player::PlayWaitFor(uint32_t at, double seconds) {
    Listen(at);
    if (run.progress[at].stage != Stage::Released) return std::nullopt;
    scheduler.waiters.Remove(run, at);
    return seconds;
}

Result<> Player::Set(const SequenceStep& step) {
    XG_TRY_ASSIGN(const Place place, targets.Find(step.field, true));
    if (!place.value) return {};
    scheduler.TakeOver(step.field);
    return targets.Write(place, step.value);
}

Result<bool> Player::BeginTween(uint32_t at) {
    const FieldRef& field = run.steps[at].field;
    XG_TRY_ASSIGN(const Place place, targets.Find(field, true));
    if (!place.value) return false;
    XG_TRY(targets.Read(*place.type, place.value, run.progress[at].from));
    scheduler.TakeOver(field);
    scheduler.claims.Add(field, {run.id, at});
    return true;
}

Result<bool> Player::PoseTween(uint32_t at, bool hasEnded) {
    const SequenceStep& step = run.steps[at];
    Progress& progress = run.progress[at];
    XG_TRY_ASSIGN(const Place place, targets.Find(step.field, false));
    if (!place.value) return false;
    if (hasEnded) {
        XG_TRY(targets.Write(place, step.motion.pingPong ? progress.from : step.value));
        return true;
    }
    if (progress.ends.empty()) {
        XG_TRY_ASSIGN(progress.ends, targets.CopyEnds(*place.type, progress.from, step.value));
    }
    const uint8_t* from = progress.ends.data();
    xg_value_blend(place.type, place.value, from, from + place.type->size, ShareAt(step, progress.elapsed));
    return true;
}

Player::Rest Player::PlayTween(uint32_t at, double seconds) {
    const SequenceStep& step = run.steps[at];
    Progress& progress = run.progress[at];
    if (progress.stage == Stage::Ahead) {
        const Rest afterDelay = Spend(progress, step.motion.delay, seconds);
        if (!afterDelay) return afterDelay;
        seconds = *afterDelay;
        progress = {};
        const Result<bool> hasField = BeginTween(at);
        Report(at, hasField);
        progress.stage = hasField && *hasField ? Stage::Playing : Stage::Released;
    }

    const bool isEndless = step.motion.loops == kForever;
    if (isEndless) progress.elapsed = std::fmod(progress.elapsed + seconds, LoopSeconds(step));
    const Rest rest = isEndless ? std::nullopt : Spend(progress, LoopSeconds(step) * step.motion.loops, seconds);
    if (progress.stage == Stage::Playing) {
        const Result<bool> hasField = PoseTween(at, rest.has_value());
        Report(at, hasField);
        if (rest || !hasField || !*hasField) {
            scheduler.claims.Remove(step.field, {run.id, at});
            progress.stage = Stage::Released;
        }
    }
    // Without its field a tween still takes its time, which keeps the pace of the steps around it.
    const bool isPointless = progress.stage == Stage::Released && (isEndless || run.HasOneStep());
    return isPointless ? Rest(seconds) : rest;
}

} // namespace xg::timers
