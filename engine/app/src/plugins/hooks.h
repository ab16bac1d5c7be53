// What the plugins of one Engine have asked to be called for.
#pragma once

#include <xg/runtime/content_merge.h>

#include <array>
#include <vector>

namespace xg::runtime {

class Hooks {
public:
    using StepWork = Function<Code(const Step*)>;

    Code AddStep(StringView plugin, const StepDesc& desc, StepWork run);
    Code AddAction(Moment moment, PluginAction action);
    /// Once every plugin is created.
    Code OrderSteps();

    /// `describe` is asked before each step, since the one before may have changed the TimeScale.
    Code RunPhase(Phase phase, FunctionRef<Step()> describe) const;
    /// Stops at the first failure.
    Code Announce(Moment moment) const;
    /// Calls all of them, and gives the first failure.
    Code AnnounceToAll(Moment moment) const;
    Pacing GetPacing() const;

    struct DebugKey {
        Key key;
        PluginAction press;
    };
    struct ReportField {
        String name;
        Function<Code(String*)> write;
    };
    std::vector<DebugKey> debugKeys;
    std::vector<ReportField> reportFields;
    std::vector<Function<void(Pacing*)>> pacers;
    std::vector<Function<Code(const DrivenValues*)>> drivers;
    std::vector<Function<Code(const MergedWorld*)>> mergeFollowers;

private:
    struct PlannedStep {
        String plugin, name, after, before;
        StepWork run;

        bool WaitsFor(const PlannedStep& other) const { return after == other.name || other.before == name; }
    };

    static Error DescribeCycle(Span<const PlannedStep> steps);
    static Code Order(std::vector<PlannedStep>& steps);

    std::array<std::vector<PlannedStep>, size_t(Phase::Present) + 1> phases;
    std::array<std::vector<PluginAction>, size_t(Moment::Closed) + 1> moments;
};

} // namespace xg::runtime
