#pragma once

#include "vm.h"

namespace xg::lua {

/// Adds LoadData to the table on top of the stack.
void OpenData(Vm& vm, lua_State* L);

} // namespace xg::lua
