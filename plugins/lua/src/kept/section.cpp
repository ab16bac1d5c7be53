#include "section.h"

#include "kept.h"
#include "stored_form.h"

#include <xg/reflect/last_section.h>
#include <xg/runtime/host_support.h>

namespace xg::lua {
namespace {

/// There is no Vm after scripts have failed to load.
struct Part {
    std::optional<Vm>& vm;

    Result<> Capture(const SnapshotWriter& writer) const { return vm ? vm->kept->Capture(writer) : Result<>(); }
    Result<> Prepare(const SnapshotReader& reader) const { return vm ? vm->kept->Prepare(reader) : Result<>(); }
    Result<> Commit(const SnapshotReader& reader) const { return vm ? vm->kept->Commit(reader) : Result<>(); }
};

} // namespace

Result<> StateSection::AddTo(const HostContext& context) {
    if (context.engine == EngineId()) return {};
    const SnapshotterId sections = Engine(context.engine).Snapshots().Id();
    const SnapshotSection section = MakeSection(stored::kSection, stored::kVersion, Part{vm});
    XG_TRY(xg_snapshotter_add_last(sections, &section));
    snapshotter = sections;
    return KeepPooledValues(context);
}

Result<> StateSection::KeepPooledValues(const HostContext& context) {
    Function<void()> mark = [this] {
        if (vm) vm->kept->Survey(Entry(*vm, {}));
    };
    return Check(xg_scripts_before_sweeps(context.scripts, &mark));
}

StateSection::~StateSection() {
    if (snapshotter == SnapshotterId()) return;
    xg_snapshotter_remove(snapshotter, stored::kSection);
    if (vm) vm->kept->locals.CheckRest(Entry(*vm, {}));
}

} // namespace xg::lua
