// For a plugin that gives a tick its players' actions, in place of the keys that they follow from.
#pragma once

#include <xg/gameplay/actions.h>

namespace xg {

/// Actions are bound and read for this many players. An Input has the gamepads of only the first four.
inline constexpr uint32_t kMaxActionPlayers = 8;

/// In a tick of <xg/runtime/together.h>, the input of this name is an array of ResolvedAction. The rest are idle.
inline constexpr StringView kResolvedActionsInput = "xg.actions";

struct ResolvedAction {
    static constexpr uint8_t kDown = 1, kPressed = 2, kReleased = 4;

    uint16_t action = 0; ///< its place in Actions::Names
    uint8_t player = 0;
    uint8_t flags = 0;
    float value = 0;
};

} // namespace xg

/// The action as this machine's own devices and bindings have it, whatever the latest tick was given.
XG_API xg::Code xg_actions_read_devices(xg::ActionsId actions, const xg::Input* input, xg::StringView action,
                                        uint32_t player, xg::ActionState* state);
/// An Input whose gamepads are this machine's fifth and later ones. It lasts as long as the Actions, and is never null.
XG_API const xg::Input* xg_actions_more_pads(xg::ActionsId actions);
/// One more than the highest player that a binding names; zero when none does.
XG_API uint32_t xg_actions_named_players(xg::ActionsId actions);
