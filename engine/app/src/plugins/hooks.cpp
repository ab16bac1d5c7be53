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

/// Again and again, it takes the earliest step that waits for none of those left.
Code Hooks::Order(std::vector<PlannedStep>& steps) {
    for (auto next = steps.begin(); next != steps.end(); ++next) {
        const auto isReady = [&](const PlannedStep& step) {
            return std::none_of(next, steps.end(), [&](const PlannedStep& other) {
                return step.after == other.name || other.before == step.name;
            });
        };
        const auto ready = std::find_if(next, steps.end(), isReady);
        if (ready == steps.end()) {
            String names;
            for (auto step = next; step != steps.end(); ++step)
                names += Format("{}{}", step == next ? "" : ", ", step->name);
            return Fail(Code::Cycle, "these steps cannot be put in order, since they wait for each other: {}", names);
        }
        std::rotate(next, ready, ready + 1);
    }
    return Code::Ok;
}

Code Hooks::OrderSteps() {
    for (std::vector<PlannedStep>& steps : phases) XG_TRY(Order(steps));
    return Code::Ok;
}

Code Hooks::RunPhase(Phase phase, FunctionRef<Step()> describe) const {
    for (const PlannedStep& planned : phases[size_t(phase)]) {
        XG_ZONE(planned.name);
        const Step step = describe();
        XG_TRY(planned.run(&step));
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
