// Named actions and axes. They are a pure function of the tick's Input and the bindings.
#pragma once

#include <xg/base/handle.h>
#include <xg/base/result.h>
#include <xg/gameplay/settings.h>
#include <xg/platform/input.h>
#include <xg/reflect/annotations.h>

namespace xg {

XG_STRUCT() struct AxisBinding {
    XG_FIELD() String axis;
    XG_FIELD() String negative; ///< an action
    XG_FIELD() String positive;
    ReservedOwning<32> reserved{};
};

/// The file that project.json names as "input".
XG_STRUCT() struct InputMap {
    XG_FIELD() uint32_t version = 1;
    XG_FIELD(range=(0, 0.9)) float deadZone = 0.15f;
    XG_FIELD() Array<Binding> actions;
    XG_FIELD() Array<AxisBinding> axes;
    ReservedOwning<32> reserved{};
};

struct ActionState {
    float value = 0; ///< from 0 to 1; for the mouse, pixels or notches in this tick
    bool down = false, pressed = false, released = false;
};

enum class ActionsId : uint64_t {};
enum class InputDevicesId : uint64_t;

} // namespace xg

XG_API xg::Code xg_actions_create(const xg::InputMap* map, xg::ActionsId* actions);
XG_API void xg_actions_destroy(xg::ActionsId actions);
XG_API xg::Code xg_actions_read(xg::ActionsId actions, const xg::Input* input, xg::StringView action, uint32_t player,
                                xg::ActionState* state);
XG_API float xg_actions_axis(xg::ActionsId actions, const xg::Input* input, xg::StringView axis, uint32_t player);
XG_API xg::Code xg_actions_set_overrides(xg::ActionsId actions, xg::Span<const xg::Binding> overrides);
XG_API xg::Code xg_actions_rebind(xg::ActionsId actions, xg::StringView action, xg::StringView control, int32_t player);
XG_API void xg_actions_overrides(xg::ActionsId actions, xg::Array<xg::Binding>* overrides);
XG_API void xg_actions_controls(xg::ActionsId actions, xg::StringView action, uint32_t player,
                                xg::Array<xg::String>* controls);
XG_API void xg_actions_hold(xg::ActionsId actions, xg::InputQueue* queue, xg::StringView action, bool down,
                            uint32_t player);
XG_API void xg_actions_names(xg::ActionsId actions, xg::Array<xg::String>* names);
XG_API xg::Code xg_actions_bound_to(xg::ActionsId actions, xg::StringView control, uint32_t player,
                                    xg::Array<xg::String>* names);
XG_API xg::Code xg_actions_conflicts(xg::ActionsId actions, xg::StringView action, uint32_t player,
                                     xg::Array<xg::String>* names);
XG_API xg::Code xg_actions_set_controls(xg::ActionsId actions, xg::StringView action,
                                        xg::Span<const xg::String> controls, int32_t player);
XG_API xg::Code xg_actions_reset(xg::ActionsId actions, xg::StringView action);
XG_API void xg_actions_use_devices(xg::ActionsId actions, xg::InputDevicesId devices);
XG_API xg::Code xg_actions_label(xg::ActionsId actions, xg::StringView control, uint32_t player, xg::String* label);
/// Empty when nothing was pressed.
XG_API const char* xg_input_pressed_control(const xg::Input* input);

namespace xg {

/// An action or axis that the map lacks reads as idle, and is logged once.
class Actions {
public:
    /// The input must outlive it. Fails on a control or action that does not exist.
    static Result<Actions> Create(const InputMap& map, const Input& input) {
        ActionsId id{};
        XG_TRY(xg_actions_create(&map, &id));
        return Actions(id, input);
    }

    ActionsId Id() const { return id.Get(); }

    ActionState State(StringView action, uint32_t player = 0) const {
        ActionState state;
        xg_actions_read(id.Get(), input, action, player, &state);
        return state;
    }
    bool IsDown(StringView action, uint32_t player = 0) const { return State(action, player).down; }
    /// True in exactly one tick for each press, however short.
    bool WasPressed(StringView action, uint32_t player = 0) const { return State(action, player).pressed; }
    bool WasReleased(StringView action, uint32_t player = 0) const { return State(action, player).released; }
    float Axis(StringView axis, uint32_t player = 0) const { return xg_actions_axis(id.Get(), input, axis, player); }
    /// Two axes, no longer together than 1.
    Vec2 Stick(StringView x, StringView y, uint32_t player = 0) const {
        const Vec2 both{Axis(x, player), Axis(y, player)};
        return LengthSquared(both) > 1 ? Normalize(both) : both;
    }

    Array<String> Controls(StringView action, uint32_t player = 0) const {
        Array<String> controls;
        xg_actions_controls(id.Get(), action, player, &controls);
        return controls;
    }
    /// For a screen that waits for a new binding: a key or button pressed in this tick, or nothing.
    StringView PressedControl() const { return xg_input_pressed_control(input); }
    /// Replaces the action's controls on the same kind of device: the gamepad, or the keyboard and mouse.
    Result<> Rebind(StringView action, StringView control, int32_t player = kAnyPlayer) {
        return Check(xg_actions_rebind(id.Get(), action, control, player));
    }
    /// Replaces all of the action's controls. With none, nothing triggers it.
    Result<> SetControls(StringView action, Span<const String> controls, int32_t player = kAnyPlayer) {
        return Check(xg_actions_set_controls(id.Get(), action, controls, player));
    }
    /// Gives the action the map's own controls again. With no name, it does so for every action.
    Result<> ResetBindings(StringView action = {}) { return Check(xg_actions_reset(id.Get(), action)); }

    /// Every action, in the map's order.
    Array<String> Names() const {
        Array<String> names;
        xg_actions_names(id.Get(), &names);
        return names;
    }
    /// The actions that the control triggers.
    Result<Array<String>> BoundTo(StringView control, uint32_t player = 0) const {
        Array<String> names;
        XG_TRY(xg_actions_bound_to(id.Get(), control, player, &names));
        return names;
    }
    /// The other actions that share a control with this one.
    Result<Array<String>> Conflicts(StringView action, uint32_t player = 0) const {
        Array<String> names;
        XG_TRY(xg_actions_conflicts(id.Get(), action, player, &names));
        return names;
    }
    /// What to show for a control: what is printed on the key, or on that player's gamepad. It is recorded input.
    Result<String> Label(StringView control, uint32_t player = 0) const {
        String label;
        XG_TRY(xg_actions_label(id.Get(), control, player, &label));
        return label;
    }
    /// Without this, a Label is as on a US keyboard and an Xbox gamepad. An Engine calls it.
    void UseDevices(InputDevicesId devices) { xg_actions_use_devices(id.Get(), devices); }

    /// What Rebind has changed, to keep with the player's settings.
    Array<Binding> Overrides() const {
        Array<Binding> overrides;
        xg_actions_overrides(id.Get(), &overrides);
        return overrides;
    }
    /// With none, the map's own bindings return.
    Result<> SetOverrides(Span<const Binding> overrides) {
        return Check(xg_actions_set_overrides(id.Get(), overrides));
    }

    /// For bots: holds or lets go of the action's first key or button, as a person would.
    void Hold(InputQueue& queue, StringView action, bool down = true, uint32_t player = 0) const {
        xg_actions_hold(id.Get(), &queue, action, down, player);
    }

private:
    Actions(ActionsId created, const Input& source) : id(created), input(&source) {}

    Owned<ActionsId, xg_actions_destroy> id;
    const Input* input;
};

} // namespace xg

#include <xg/gameplay/actions.generated.h>
