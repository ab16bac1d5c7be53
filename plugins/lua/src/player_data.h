#pragma once

#include "vm.h"

namespace xg::lua {

/// Gives xg.PlayerData its Get and Set, which take values of any type.
void OpenPlayerData(Vm& vm, lua_State* L);

} // namespace xg::lua
