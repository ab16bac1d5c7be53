#pragma once

#include "crowd.h"
#include "level.h"

namespace xg::navigation {

/// The surfaces are up to date.
void Draw(const Level& level, const Crowd& crowd, DebugDraw& lines);

} // namespace xg::navigation
