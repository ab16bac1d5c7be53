// The native half of timers.lua.
#pragma once

#include "vm.h"

namespace xg::lua {

void OpenTimers(Vm& vm, lua_State* L);
/// Lets timers call the module's functions by name, from its Init until it is destroyed.
void OfferMethods(Vm& vm, ScriptId module, const Type& type);
void WithdrawMethods(Vm& vm, ScriptId module);

} // namespace xg::lua
