// What a module asks of the Engine or the Timeline is done once its tick has ended. In the next tick, every module that
// handles one of these messages hears how it went.
#pragma once

#include <xg/reflect/annotations.h>

namespace xg {

/// Follows each SaveGame of a module, once the file is written. That may be a few ticks later.
XG_STRUCT() struct GameSaved {
    XG_FIELD() bool ok = false;
    /// Why it failed. The file is then as it was.
    XG_FIELD() String error;
    /// What was given to SavePath, or the whole path if the file lies elsewhere.
    XG_FIELD() String slot;
    ReservedOwning<32> reserved{};
};

/// Follows each LoadGame of a module. After a success, it is the loaded game's modules that hear it.
XG_STRUCT() struct GameLoaded {
    XG_FIELD() bool ok = false;
    /// Why it failed. The game is then as it was.
    XG_FIELD() String error;
    /// What was given to SavePath, or the whole path if the file lies elsewhere.
    XG_FIELD() String slot;
    /// The failure was that there is no such file.
    XG_FIELD() bool missing = false;
    /// The slot's latest file was damaged, so the save before it was loaded.
    XG_FIELD() bool usedPrevious = false;
    /// What the save held and the patched game no longer has, a sentence each.
    XG_FIELD() Array<String> leftOut;
    ReservedOwning<40> reserved{};
};

/// Follows any other request that failed.
XG_STRUCT() struct RequestFailed {
    /// SaveSettings, SwitchRenderer, Seek, Rewind, Export, a slot's Delete, or PlayerData for a write of that.
    XG_FIELD() String request;
    XG_FIELD() String error;
};

} // namespace xg

#include <xg/runtime/outcomes.generated.h>
