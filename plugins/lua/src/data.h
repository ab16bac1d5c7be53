#pragma once

#include "vm.h"

namespace xg::lua {

/// As plain tables. After a failure, some may be left on the stack.
Result<> PushJson(lua_State* L, StringView json);

/// Adds LoadData to the table on top of the stack.
void OpenData(Vm& vm, lua_State* L);

} // namespace xg::lua
