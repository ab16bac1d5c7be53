#pragma once

#include <xg/reflect/annotations.h>

namespace xg {

/// The "screens" of project.json.
XG_STRUCT(unregistered) struct ScreensConfig {
    XG_FIELD() bool enabled = false;
    /// The action that opens the pause menu. If the input map lacks it, Escape and a gamepad's Start do.
    XG_FIELD() String action = "pause";
    /// How many slots a player can save in. With none, the pause menu neither saves nor loads.
    XG_FIELD(range=(0, 100)) uint32_t slots = 6;
    /// Those that get a volume slider.
    XG_FIELD() Array<String> buses = {"master", "music", "effects"};
    /// The texts of more buttons for the pause menu. Each sends ScreenChosen.
    XG_FIELD() Array<String> buttons;
    /// The ids of options and buttons to leave out.
    XG_FIELD() Array<String> hide;
    /// The actions that a player cannot rebind.
    XG_FIELD() Array<String> fixedActions;
    /// How many players can have controls of their own. It is never fewer than the input map names.
    XG_FIELD(range=(1, 8)) uint32_t players = 1;
    /// A sound for each press.
    XG_FIELD() String click;
};

} // namespace xg

#include "config.generated.h"
