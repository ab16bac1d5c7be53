// Rewinding, for scripts.
#pragma once

#include <xg/runtime/timeline.h>

namespace xg {

/// The game's recent past.
XG_STRUCT(extends=Timeline) struct TimelineMethods {
    /// Goes back once this tick has ended, or as far as there is. Play branches there.
    XG_METHOD() static Result<> Rewind(Timeline& timeline, float seconds) { return timeline.Rewind(seconds); }
    /// Writes the recent past as a recording, once this tick has ended.
    XG_METHOD() static Result<> Export(Timeline& timeline, StringView path) { return timeline.Export(path); }
};

} // namespace xg

#include "timeline_methods.generated.h"
