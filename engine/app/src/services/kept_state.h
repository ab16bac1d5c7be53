// What these systems keep in snapshots.
#pragma once

#include <xg/runtime/game_window.h>
#include <xg/runtime/materials.h>

namespace xg::runtime {

/// What the game has asked of its window.
XG_STRUCT(unregistered) struct WindowRequests {
    XG_FIELD() bool capturesCursor = false;
    XG_FIELD() CursorShape cursorShape = CursorShape::Arrow;
    XG_FIELD() bool takesText = false;

    friend bool operator==(const WindowRequests&, const WindowRequests&) = default;
};

XG_STRUCT(unregistered) struct MadeMaterial {
    /// A file or a built-in one, which gives the samplers and transforms of the textures. It may be none.
    XG_FIELD() AssetRef<Material> base;
    XG_FIELD() MaterialValues values;

    friend bool operator==(const MadeMaterial&, const MadeMaterial&) = default;
};

} // namespace xg::runtime

#include "kept_state.generated.h"
