#pragma once

#include <xg/base/core.h>

XG_API void xg_console_use_parent();

namespace xg {

/// For a Windows program that opens no console of its own. What it prints goes to the console that it was started from,
/// if there is one, unless it was redirected. On other systems this does nothing.
inline void UseParentConsole() { xg_console_use_parent(); }

} // namespace xg
