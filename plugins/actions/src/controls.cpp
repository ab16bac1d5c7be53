#include "controls.h"

#include <string_view>

namespace xg::gameplay {
namespace {

/// Names the codes from `first` on.
template <class Code>
void AddRun(Array<Control>& controls, Control::Device device, Code first, std::string_view names,
            const char* prefix = "") {
    for (auto code = static_cast<uint8_t>(first); !names.empty(); ++code) {
        const std::string_view name = names.substr(0, names.find(' '));
        controls.Push({device, code, Format("{}{}", prefix, name)});
        names.remove_prefix(Min(names.size(), name.size() + 1));
    }
}

} // namespace

Span<const Control> AllControls() {
    static const Array<Control> kControls = [] {
        using enum Control::Device;
        Array<Control> all;
        AddRun(all, Keys, Key::A, "A B C D E F G H I J K L M N O P Q R S T U V W X Y Z");
        AddRun(all, Keys, Key::Digit1, "1 2 3 4 5 6 7 8 9 0", "Digit");
        AddRun(all, Keys, Key::Enter,
               "Enter Escape Backspace Tab Space Minus Equals LeftBracket RightBracket Backslash");
        AddRun(all, Keys, Key::Semicolon,
               "Semicolon Apostrophe Grave Comma Period Slash CapsLock F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 "
               "PrintScreen ScrollLock Pause Insert Home PageUp Delete End PageDown Right Left Down Up NumLock");
        AddRun(all, Keys, Key::PadDivide, "Divide Multiply Minus Plus Enter 1 2 3 4 5 6 7 8 9 0 Period", "Pad");
        AddRun(all, Keys, Key::LeftControl,
               "LeftControl LeftShift LeftAlt LeftSuper RightControl RightShift RightAlt RightSuper");
        AddRun(all, Keys, Key::MouseLeft, "Left Middle Right Back Forward", "Mouse");
        AddRun(all, Motion, 0, "MouseMoveLeft MouseMoveRight MouseMoveUp MouseMoveDown WheelDown WheelUp");
        AddRun(
            all, Pad, PadControl::South,
            "South East West North Back Guide Start LeftStick RightStick LeftShoulder RightShoulder "
            "Up Down Left Right LeftStickLeft LeftStickRight LeftStickUp LeftStickDown RightStickLeft RightStickRight "
            "RightStickUp RightStickDown LeftTrigger RightTrigger",
            "Gamepad");
        return all;
    }();
    return kControls;
}

Result<const Control*> FindControl(StringView name) {
    for (const Control& control : AllControls())
        if (control.name.View() == name) return &control;
    return Fail(Code::NotFound, "there is no control named '{}'", name);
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
