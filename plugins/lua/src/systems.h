// Scoped systems, as the engine asks the host for them.
#pragma once

#include "vm.h"

namespace xg::lua {

/// Registers one that the module had registered outside its Init. The script's next RegisterSystem of it gets this one.
Result<> RegisterSystemAgain(Vm& vm, ScriptId module, const TypeSchema& type);

} // namespace xg::lua
