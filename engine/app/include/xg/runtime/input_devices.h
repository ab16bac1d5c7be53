// The player's keyboard and gamepads as things: what is printed on them, and rumble. See docs/options.md.
#pragma once

#include <xg/platform/event.generated.h>
#include <xg/platform/event.h>
#include <xg/reflect/annotations.h>

namespace xg {

enum class InputDevicesId : uint64_t {};

/// A family of gamepads that share their buttons' symbols.
XG_ENUM(unregistered) enum class PadKind : uint8_t {
    None, ///< not connected
    Generic,
    Xbox,
    PlayStation,
    Nintendo,
};

} // namespace xg

// With null devices, these two give the names on a US keyboard and an Xbox gamepad.
XG_API xg::Code xg_input_devices_key_label(xg::InputDevicesId devices, xg::Key key, xg::String* label);
XG_API xg::Code xg_input_devices_pad_label(xg::InputDevicesId devices, xg::PadControl control, uint32_t pad,
                                           xg::String* label);
XG_API xg::Code xg_input_devices_pad_kind(xg::InputDevicesId devices, uint32_t pad, xg::PadKind* kind);
XG_API xg::Code xg_input_devices_rumble(xg::InputDevicesId devices, float low, float high, float seconds, uint32_t pad);

namespace xg {

/// The player's keyboard and gamepads. A game with no window has a US keyboard and no gamepad.
XG_STRUCT(unregistered) class InputDevices {
public:
    explicit InputDevices(InputDevicesId devices) : id(devices) {}

    InputDevicesId Id() const { return id; }

    /// What is printed on the key in the player's layout, such as "Z" for W in France. It is recorded input.
    XG_METHOD() Result<String> KeyLabel(Key key) const {
        String label;
        XG_TRY(xg_input_devices_key_label(id, key, &label));
        return label;
    }
    /// What that gamepad calls the control, such as "A" or "Cross" for South. It is recorded input.
    XG_METHOD() Result<String> PadLabel(PadControl control, uint32_t pad = 0) const {
        String label;
        XG_TRY(xg_input_devices_pad_label(id, control, pad, &label));
        return label;
    }
    /// The gamepad's family, to choose pictures of its buttons by. It is recorded input.
    XG_METHOD() Result<PadKind> KindOfPad(uint32_t pad = 0) const {
        PadKind kind = PadKind::None;
        XG_TRY(xg_input_devices_pad_kind(id, pad, &kind));
        return kind;
    }
    /// Runs a gamepad's heavy and light motors, each from 0 to 1, for up to 60 seconds. It replaces the rumble before,
    /// so zeros stop it. A tick that is simulated again does not rumble.
    XG_METHOD() Result<> Rumble(float low, float high, float seconds, uint32_t pad = 0) {
        return Check(xg_input_devices_rumble(id, low, high, seconds, pad));
    }

private:
    InputDevicesId id;
};

} // namespace xg

#include <xg/runtime/input_devices.generated.h>
