#include "hooks.h"

#include <ecs/internal/steps.h>
#include <xg/tasks/profile.h>

#include <algorithm>

namespace xg::runtime {

Code Hooks::AddStep(StringView plugin, const StepDesc& desc, StepWork run) {
    if (desc.name.empty() || size_t(desc.phase) >= phases.size())
        return Fail(Code::InvalidArgument, "a step needs a name and one of the phases");
    for (const std::vector<PlannedStep>& steps : phases)
        if (const auto other = std::ranges::find(steps, String(desc.name), &PlannedStep::name); other != steps.end())
            return Fail(Code::AlreadyExists, "the plugin {} has a step named {} too", other->plugin, desc.name);
    phases[size_t(desc.phase)].push_back({plugin, desc.name, desc.after, desc.before, std::move(run)});
    return Code::Ok;
}

Code Hooks::AddAction(Moment moment, PluginAction action) {
    if (size_t(moment) >= moments.size()) return Fail(Code::InvalidArgument, "{} is not a Moment", moment);
    moments[size_t(moment)].push_back(std::move(action));
    return Code::Ok;
}

/// Each of the steps waits for another of them, so following the waits must come round.
Error Hooks::DescribeCycle(Span<const PlannedStep> steps) {
    std::vector<const PlannedStep*> path;
    const PlannedStep* step = steps.data();
    while (std::ranges::count(path, step) == 0) {
        path.push_back(step);
        step = std::ranges::find_if(steps, [&](const PlannedStep& other) { return step->WaitsFor(other); });
    }
    String ring;
    for (auto link = std::ranges::find(path, step); link != path.end(); ++link) ring += Format("{} -> ", (*link)->name);
    return Fail(Code::Cycle, "steps wait for each other: {}{}", ring, step->name);
}

/// Only the steps that ask for a place are moved, so that a plugin cannot change the order of two others.
Code Hooks::Order(std::vector<PlannedStep>& steps) {
    for (auto step = steps.begin(); step != steps.end(); ++step)
        std::rotate(std::ranges::find(steps.begin(), step, step->before, &PlannedStep::name), step, step + 1);

    // Each place goes to the earliest step that waits for none of those left.
    for (auto next = steps.begin(); next != steps.end(); ++next) {
        const auto isReady = [&](const PlannedStep& step) {
            return std::none_of(next, steps.end(), [&](const PlannedStep& other) { return step.WaitsFor(other); });
        };
        const auto ready = std::find_if(next, steps.end(), isReady);
        if (ready == steps.end()) return DescribeCycle({&*next, size_t(steps.end() - next)});
        std::rotate(next, ready, ready + 1);
    }
    return Code::Ok;
}

Code Hooks::OrderSteps() {
    std::vector<const PlannedStep*> earlier;
    for (std::vector<PlannedStep>& steps : phases) {
        XG_TRY(Order(steps));
        for (const PlannedStep& step : steps)
            for (const PlannedStep* other : earlier)
                if (other->WaitsFor(step))
                    return Fail(Code::InvalidArgument, "the step {} cannot run after {}, which is in a later phase",
                                other->name, step.name);
        for (const PlannedStep& step : steps) earlier.push_back(&step);
    }
    return Code::Ok;
}

Code Hooks::RunPhase(Phase phase, FunctionRef<Step()> describe) const {
    for (const PlannedStep& planned : phases[size_t(phase)]) {
        XG_ZONE(planned.name);
        const Step step = describe();
        if (const Result<> done = Check(planned.run(&step)); !done)
            return Fail(done.GetCode(), "the step {} of the plugin {}: {}", planned.name, planned.plugin,
                        done.Message());
        internal::Steps::End(
            [&](StringView) { return Format("the step {} of the plugin {}", planned.name, planned.plugin); });
    }
    return Code::Ok;
}

Code Hooks::Announce(Moment moment) const {
    for (const PluginAction& action : moments[size_t(moment)]) XG_TRY(action());
    return Code::Ok;
}

Code Hooks::AnnounceToAll(Moment moment) const {
    Error first;
    for (const PluginAction& action : moments[size_t(moment)])
        if (const Result<> done = Check(action()); !done && first.code == Code::Ok) first = done.GetError();
    return first;
}

Pacing Hooks::GetPacing() const {
    Pacing pacing;
    for (const Function<void(Pacing*)>& adjust : pacers) adjust(&pacing);
    return pacing;
}

} // namespace xg::runtime
