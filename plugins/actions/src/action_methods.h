// Actions, for scripts.
#pragma once

#include <xg/gameplay/bots.h>

namespace xg {

/// The named actions and axes of the project's input map.
XG_STRUCT(extends=Actions) struct ActionsMethods {
    /// Whether one of the action's controls is held. Players count from 0.
    XG_METHOD() static bool IsDown(const Actions& actions, StringView action, uint32_t player = 0) {
        return actions.IsDown(action, player);
    }
    /// True in exactly one tick for each press, however short.
    XG_METHOD() static bool WasPressed(const Actions& actions, StringView action, uint32_t player = 0) {
        return actions.WasPressed(action, player);
    }
    /// True in exactly one tick for each release.
    XG_METHOD() static bool WasReleased(const Actions& actions, StringView action, uint32_t player = 0) {
        return actions.WasReleased(action, player);
    }
    /// How far the action is pushed, from 0 to 1. For the mouse, it is pixels or notches in this tick.
    XG_METHOD() static float Value(const Actions& actions, StringView action, uint32_t player = 0) {
        return actions.State(action, player).value;
    }
    /// The axis's positive action less its negative one, from -1 to 1.
    XG_METHOD() static float Axis(const Actions& actions, StringView axis, uint32_t player = 0) {
        return actions.Axis(axis, player);
    }
    /// Two axes, no longer together than 1.
    XG_METHOD() static Vec2 Stick(const Actions& actions, StringView x, StringView y, uint32_t player = 0) {
        return actions.Stick(x, y, player);
    }
    /// The names of the keys and buttons that are bound to the action.
    XG_METHOD() static Array<String> Controls(const Actions& actions, StringView action, uint32_t player = 0) {
        return actions.Controls(action, player);
    }
    /// For a screen that waits for a new binding: a key or button pressed in this tick, or nothing.
    XG_METHOD() static StringView PressedControl(const Actions& actions) { return actions.PressedControl(); }
    /// Replaces the action's controls on the same kind of device: the gamepad, or the keyboard and mouse.
    XG_METHOD() static Result<> Rebind(Actions& actions, StringView action, StringView control, int32_t player = -1) {
        return actions.Rebind(action, control, player);
    }
    /// Replaces all of the action's controls. With none, nothing triggers it. A player of -1 means every player.
    XG_METHOD() static Result<> SetControls(Actions& actions, StringView action, Span<const String> controls,
                                            int32_t player = -1) {
        return actions.SetControls(action, controls, player);
    }
    /// Gives the action the input map's own controls again. With no name, it does so for every action.
    XG_METHOD() static Result<> ResetBindings(Actions& actions, StringView action = {}) {
        return actions.ResetBindings(action);
    }
    /// Every action, in the input map's order.
    XG_METHOD() static Array<String> Names(const Actions& actions) { return actions.Names(); }
    /// The actions that the control triggers.
    XG_METHOD() static Result<Array<String>> BoundTo(const Actions& actions, StringView control, uint32_t player = 0) {
        return actions.BoundTo(control, player);
    }
    /// The other actions that share a control with this one.
    XG_METHOD() static Result<Array<String>> Conflicts(const Actions& actions, StringView action, uint32_t player = 0) {
        return actions.Conflicts(action, player);
    }
    /// What to show for a control: what is printed on the key, or on that player's gamepad. It is recorded input.
    XG_METHOD() static Result<String> Label(const Actions& actions, StringView control, uint32_t player = 0) {
        return actions.Label(control, player);
    }
};

XG_STRUCT(extends=Engine) struct BotMethods {
    /// For bots: holds or lets go of the action's first key or button.
    XG_METHOD() static void HoldAction(const Engine& engine, StringView action, bool down, uint32_t player = 0) {
        xg::HoldAction(engine, action, down, player);
    }
};

} // namespace xg

#include "action_methods.generated.h"
