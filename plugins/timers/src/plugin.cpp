#include "scheduler.h"

#include <xg/reflect/optional_section.h>

#include <optional>

namespace xg::timers {
namespace {

struct Section {
    Scheduler& scheduler;

    Result<> Capture(const SnapshotWriter& writer) const { return scheduler.Capture(writer); }
    Result<> Prepare(const SnapshotReader& reader) const { return scheduler.Prepare(reader); }
    Result<> Commit(const SnapshotReader&) const { return scheduler.Commit(); }
    static bool IsEmpty(const void* self) { return static_cast<const Section*>(self)->scheduler.IsUnused(); }
};

class TimersPlugin {
public:
    static Result<> Declare(Declarations& declare) {
        XG_TRY(declare.AddInspector(Inspect));
        return declare.AddSystems<Timers>();
    }

    Result<> Create(PluginSetup& setup) {
        XG_TRY(setup.Share<Timers>(scheduler.emplace(setup)));
        const SnapshotSection section = MakeSection("timers", 1, Section{*scheduler});
        XG_TRY(xg_snapshotter_add_optional(setup.Snapshots().Id(), &section, Section::IsEmpty));
        XG_TRY(OnPatch(setup, [this](const PatchStep& step) { return scheduler->Follow(step); }));
        XG_TRY(setup.On(Moment::Closed, [this] { scheduler->Close(); }));
        // Before the modules, so that they get a timer's message and see a tween's value in the same tick.
        return setup.AddStep({.name = "timers", .phase = Phase::Input},
                             [this](const Step& step) { return scheduler->Advance(step); });
    }

private:
    std::optional<Scheduler> scheduler;
};

} // namespace
} // namespace xg::timers

XG_PLUGIN(timers, xg::timers::TimersPlugin)
