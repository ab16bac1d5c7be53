#pragma once

#include <xg/reflect/annotations.h>

namespace xg {

/// The "rollback" of project.json. A game needs none of it to be played online from the command line.
XG_STRUCT(unregistered) struct RollbackConfig {
    /// Gives local modules the system Rooms, and has every export able to play online.
    XG_FIELD() bool enabled = false;
    /// Without `enabled`, an export can play online if the game's code reads the input of a second player. False leaves
    /// that out, which saves 8 MB.
    XG_FIELD() bool inExports = true;
    /// The most that a room takes, counting those who join late.
    XG_FIELD(range=(1, 8)) uint32_t maxPlayers = 8;
    /// Over which a wrong guess is corrected in the picture. Zero corrects it at once.
    XG_FIELD(range=(0, 2)) float smoothSeconds = 0.15f;
    /// A correction that is longer than this is a jump. Zero means 4 in a game with meshes, and otherwise 256.
    XG_FIELD(range=(0, 1000000)) float smoothDistance = 0;
};

} // namespace xg

#include "config.generated.h"
