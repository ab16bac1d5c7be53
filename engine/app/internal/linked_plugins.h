#pragma once

#include <xg/runtime/plugin.h>

namespace xg::internal {

/// The plugins that are part of libxge. The build writes this list, so that the core names none of them.
Span<const Plugin* const> LinkedPlugins();

} // namespace xg::internal
