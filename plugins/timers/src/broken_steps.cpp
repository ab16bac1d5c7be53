#include "broken_steps.h"

#include <xg/runtime/module_access.h>

#include <algorithm>
#include <set>

namespace xg::timers {
namespace {

class Checker {
public:
    Checker(Targets& all, const std::vector<Run>& runs) : targets(all), scripts(all.scripts.Id()) {
        for (const Run& run : runs)
            for (const SequenceStep& step : run.steps)
                if (!run.hasEnded && step.kind == StepKind::WaitFor) awaited.emplace(run.owner, HashName(step.name));
    }

    Result<> Check(ScriptId owner, SequenceStep step) {
        XG_TRY(targets.Check(owner, step));
        if (!HasMessage(step.kind)) return {};
        const uint64_t key = HashName(step.name);
        if (xg_script_handles(scripts, owner, key)) return {};
        // A message of C++ need not be registered, so only its lack of a handler can show that it has gone.
        if (IsScript(owner) && !targets.IsType(step.name))
            return Fail(Code::NotFound, "the game no longer has that type");
        if (step.kind == StepKind::Send && step.recipient.empty() && !awaited.contains({owner, key}) &&
            !awaited.contains({ScriptId::Root, key}))
            return Fail(Code::NotFound, "the module no longer handles it");
        return {};
    }

private:
    bool IsScript(ScriptId module) const {
        const TypeDesc* fields = xg_script_fields_type(scripts, module);
        return targets.callers.contains(module) || (fields && fields->prototype);
    }

    Targets& targets;
    const ScriptEngineId scripts;
    std::set<std::pair<ScriptId, uint64_t>> awaited;
};

/// The actions that have yet to play, or will play again.
std::vector<uint32_t> ActionsToCome(const Run& run) {
    std::vector<uint32_t> actions;
    uint32_t endOfLoops = 0;
    for (uint32_t at = 0; at < run.steps.size(); ++at) {
        const bool isToCome = run.progress[at].stage != Stage::Done || at < endOfLoops;
        if (isToCome && run.steps[at].loops != 1) endOfLoops = Max(endOfLoops, run.After(at));
        if (isToCome && IsAction(run.steps[at].kind)) actions.push_back(at);
    }
    return actions;
}

void TurnIntoWait(SequenceStep& step, Progress& progress) {
    const bool takesTime = step.kind == StepKind::Tween && step.motion.loops != kForever;
    const double seconds = takesTime ? step.motion.delay + LoopSeconds(step) * step.motion.loops : 0;
    if (progress.stage != Stage::Ahead && progress.stage != Stage::Done)
        progress = {.elapsed = takesTime ? step.motion.delay + progress.elapsed : 0};
    step = {.kind = StepKind::Wait, .seconds = static_cast<float>(Min(seconds, 1e30))};
}

} // namespace

void DropBrokenSteps(Targets& targets, std::vector<Run>& runs, FunctionRef<void(StringView)> leftOut) {
    Checker checker(targets, runs);
    for (Run& run : runs) {
        // A disabled module may not have declared its methods and handlers.
        if (run.hasEnded || !targets.scripts.IsEnabled(run.owner)) continue;
        const std::vector<uint32_t> actions = ActionsToCome(run);
        std::vector<std::pair<uint32_t, String>> broken;
        for (const uint32_t at : actions)
            if (const Result<> checked = checker.Check(run.owner, run.steps[at]); !checked)
                broken.emplace_back(at, checked.Message());
        if (broken.empty()) continue;

        const String name = Describe(run, targets.scripts.PathOf(run.owner));
        run.hasEnded = broken.size() == actions.size() || std::ranges::any_of(broken, [&](const auto& step) {
                           return run.steps[step.first].kind == StepKind::WaitFor;
                       });
        for (const auto& [at, cause] : broken) {
            const String step = Describe(run.steps[at]);
            leftOut(run.hasEnded ? Format("{}: it cannot {}: {}", name, step, cause)
                                 : Format("the step \"{}\" of {}: {}", step, name, cause));
            TurnIntoWait(run.steps[at], run.progress[at]);
        }
    }
}

} // namespace xg::timers
