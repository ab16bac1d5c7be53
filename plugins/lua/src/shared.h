#pragma once

#include "vm.h"

namespace xg::lua {

/// Adds xg.shared and Module:SendToSimulation, through which local modules reach the simulation.
void OpenShared(Vm& vm, lua_State* L);

} // namespace xg::lua
