#pragma once

#include <xg/runtime/plugin.h>

namespace xg::runtime {

/// The options that serve or join a game, which fill RunOptions::net, and `xge serve`.
Result<> DeclareNetworkCommandLine(Declarations& declare);

} // namespace xg::runtime
