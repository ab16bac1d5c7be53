// What an Engine's Actions read besides the Input.
#pragma once

#include <xg/gameplay/resolved_actions.h>

namespace xg::gameplay {

struct Sources {
    /// Its gamepads are those of the players from kMaxGamepads on.
    Input morePads;
    Array<ResolvedAction> resolved;
    /// Actions are read from `resolved`, and not from the devices.
    bool isResolved = false;
    /// Shared modules are running, and must not see or change the bindings of this machine's player.
    bool hidesOverrides = false;
};

Sources& SourcesOf(const Actions& actions);
/// No snapshot holds what was bound while `hidesOverrides` was set, so it must not outlast its tick.
void ForgetWhatTicksBound(const Actions& actions);

} // namespace xg::gameplay
