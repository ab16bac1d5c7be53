#include "controls.h"

#include <xg/runtime/input_devices.h>

#include <iterator>

namespace xg::gameplay {
namespace {

struct MouseMotion {
    StringView name, label;
};

constexpr MouseMotion kMotions[] = {{"MouseMoveLeft", "Move Mouse Left"}, {"MouseMoveRight", "Move Mouse Right"},
                                    {"MouseMoveUp", "Move Mouse Up"},     {"MouseMoveDown", "Move Mouse Down"},
                                    {"WheelDown", "Wheel Down"},          {"WheelUp", "Wheel Up"}};

} // namespace

Span<const Control> AllControls() {
    static const Array<Control> kControls = [] {
        using enum Control::Device;
        Array<Control> all;
        for (const Enumerator& key : DescOf<Key>()->enumerators)
            if (key.value != 0) all.Push({Keys, static_cast<uint8_t>(key.value), key.name});
        for (size_t code = 0; code < std::size(kMotions); ++code)
            all.Push({Motion, static_cast<uint8_t>(code), kMotions[code].name});
        for (const Enumerator& control : DescOf<PadControl>()->enumerators)
            all.Push({Pad, static_cast<uint8_t>(control.value), Format("Gamepad{}", control.name)});
        return all;
    }();
    return kControls;
}

Result<const Control*> FindControl(StringView name) {
    for (const Control& control : AllControls())
        if (control.name.View() == name) return &control;
    return Fail(Code::NotFound, "there is no control named '{}'", name);
}

Result<String> Control::Label(InputDevicesId devices, uint32_t player) const {
    if (device == Device::Motion) return String(kMotions[code].label);
    if (device == Device::Keys) return InputDevices(devices).KeyLabel(Key{code});
    return InputDevices(devices).PadLabel(PadControl{code}, player);
}

ActionState Control::Read(const Input& input, uint32_t player, float deadZone) const {
    if (device == Device::Keys) {
        const auto key = Key{code};
        return {float(input.IsDown(key) || input.WasPressed(key)), input.IsDown(key), input.WasPressed(key),
                input.WasReleased(key)};
    }
    if (device == Device::Motion) {
        const float along[] = {input.mouseDelta.x, input.mouseDelta.y, input.wheel.y};
        const float value = Max(0.0f, code % 2 ? along[code / 2] : -along[code / 2]);
        return {value, false, value > 0, value > 0}; // each movement is a tap
    }
    const Gamepad& pad = input.gamepads[player];
    const auto control = PadControl{code};
    const bool wasTapped = pad.WasPressed(control) && !pad.IsDown(control);
    return {wasTapped ? 1 : Max(0.0f, (pad.Value(control) - deadZone) / (1 - deadZone)), pad.IsDown(control),
            pad.WasPressed(control), pad.WasReleased(control)};
}

} // namespace xg::gameplay

const char* xg_input_pressed_control(const xg::Input* input) {
    using xg::gameplay::Control;
    for (const Control& control : xg::gameplay::AllControls())
        for (uint32_t player = 0; player < xg::kMaxGamepads && control.device != Control::Device::Motion; ++player)
            if (control.Read(*input, player, 0).pressed) return control.name.c_str();
    return "";
}
