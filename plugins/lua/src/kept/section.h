// The host's section of the engine's snapshots, which outlasts each Vm.
#pragma once

#include "../vm.h"

#include <xg/reflect/snapshot.h>

#include <optional>

namespace xg::lua {

/// It does nothing for a project that is only checked or described.
class StateSection {
public:
    explicit StateSection(std::optional<Vm>& running) : vm(running) {}
    StateSection(const StateSection&) = delete;
    StateSection& operator=(const StateSection&) = delete;
    ~StateSection();

    Result<> AddTo(const HostContext& context);
    /// The part of that which a Vm needs even if no snapshot holds it.
    Result<> KeepPooledValues(const HostContext& context);

private:
    std::optional<Vm>& vm;
    SnapshotterId snapshotter{};
};

} // namespace xg::lua
