// Replacing one language's code under a running game: capture, stop its modules, exchange the code, restore.
#pragma once

#include <script/internal/init_history.h>

namespace xg::runtime {

class Game;
class Host;

enum class Version { Spare, Same };

/// After a failure the game runs on with the version that it had. The history is kept from one swap to the next.
Code SwapCode(Game& game, Host& host, Version next, InitHistory& history);

/// Restarts the code of every host, and calls `swap` before it starts. After a failure the files are as before.
Code SwapFiles(Game& game, InitHistory& history, FunctionRef<void()> swap);

} // namespace xg::runtime
