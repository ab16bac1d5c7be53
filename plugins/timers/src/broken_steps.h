#pragma once

#include "targets.h"

#include <vector>

namespace xg::timers {

/// After a patch: a step that names what has gone becomes a wait, so that the rest keeps its pace. A run ends if it has
/// nothing else to do, or would wait for ever. The indexes must be made again.
void DropBrokenSteps(Targets& targets, std::vector<Run>& runs, FunctionRef<void(StringView)> leftOut);

} // namespace xg::timers
