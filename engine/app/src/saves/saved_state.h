// What a saved game holds, apart from the file around it.
#pragma once

#include "world_load.h"

#include <xg/reflect/snapshot.h>

namespace xg::runtime {

class Game;

/// All that a save needs from the running game. It shares nothing that the game goes on changing.
struct CapturedState {
    Snapshot snapshot;
    CapturedWorld world;
};

/// What loading a save into changed content did, a sentence each.
struct PatchReport {
    Array<String> leftOut; ///< what the save held and the game no longer has
    Array<String> taken;   ///< what the content added or changed
    uint32_t savedVersion = 0;
};

/// The part of saving that pauses the game.
Result<CapturedState> CaptureState(Game& game);
/// The rest, on any thread. It reads the game's types, so it must have ended before any code unloads.
Result<Array<uint8_t>> EncodeState(const CapturedState& state);
/// Takes what EncodeState gave, or a whole snapshot, which is what a save of version 1 is.
Code RestoreState(Game& game, Bytes encoded, PatchReport& report);

} // namespace xg::runtime
