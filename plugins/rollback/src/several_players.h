#pragma once

#include <xg/base/string.h>

namespace xg::rollback {

/// Whether the project's code seems to read the input of more than the first player. An export of such a game gets the
/// libraries to play online, though nothing in the game asks for them.
bool ReadsSeveralPlayers(StringView folder);

} // namespace xg::rollback
