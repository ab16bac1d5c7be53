// The options of the commands that serve or join a game.
#pragma once

#include "command.h"

#include <xg/runtime/session.h>

namespace xg::tool {

/// Those that both a server and a client have.
Array<Option> NetworkOptions();
/// A failure is wrong usage.
Result<NetOptions> ReadNetOptions(const Arguments& arguments);

} // namespace xg::tool
