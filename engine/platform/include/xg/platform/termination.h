// For a service that finishes its work before it stops.
#pragma once

#include <xg/base/core.h>

XG_API void xg_termination_defer();
XG_API bool xg_termination_requested();

namespace xg {

/// As CatchInterrupts, except that the first SIGTERM only sets the flag below. A second is an interrupt. Windows has no
/// such signal.
inline void DeferTermination() { xg_termination_defer(); }
inline bool TerminationRequested() { return xg_termination_requested(); }

} // namespace xg
