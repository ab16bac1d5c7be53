#include "desktop_thread.h"
#include "events.h"

#include <platform/internal/machine.h>

#include <SDL3/SDL_gamepad.h>

#include <algorithm>
#include <atomic>

namespace xg::sdl {
namespace {

static_assert(int(PadControl::South) == SDL_GAMEPAD_BUTTON_SOUTH &&
              int(PadControl::Right) == SDL_GAMEPAD_BUTTON_DPAD_RIGHT);

/// Zero where there is none. A gamepad keeps its number until it is unplugged.
SDL_JoystickID plugged[internal::kMaxPluggedPads];
std::atomic<internal::PadModel> models[internal::kMaxPluggedPads];

internal::PadModel ModelOf(SDL_JoystickID id) {
    using enum internal::PadModel;
    switch (SDL_GetGamepadTypeForID(id)) {
    case SDL_GAMEPAD_TYPE_XBOX360: return Xbox360;
    case SDL_GAMEPAD_TYPE_XBOXONE: return Xbox;
    case SDL_GAMEPAD_TYPE_PS3: return PlayStation3;
    case SDL_GAMEPAD_TYPE_PS4: return PlayStation4;
    case SDL_GAMEPAD_TYPE_PS5: return PlayStation5;
    case SDL_GAMEPAD_TYPE_NINTENDO_SWITCH_PRO:
    case SDL_GAMEPAD_TYPE_NINTENDO_SWITCH_JOYCON_LEFT:
    case SDL_GAMEPAD_TYPE_NINTENDO_SWITCH_JOYCON_RIGHT:
    case SDL_GAMEPAD_TYPE_NINTENDO_SWITCH_JOYCON_PAIR: return Nintendo;
    default: return Generic;
    }
}

uint32_t NumberOf(SDL_JoystickID id) { return static_cast<uint32_t>(std::ranges::find(plugged, id) - plugged); }

void Plug(SDL_JoystickID id, bool in, Array<Event>& events) {
    const uint32_t pad = NumberOf(in ? 0 : id);
    if (pad == internal::kMaxPluggedPads || (in && (NumberOf(id) != internal::kMaxPluggedPads || !SDL_OpenGamepad(id))))
        return;
    if (!in) SDL_CloseGamepad(SDL_GetGamepadFromID(id));
    plugged[pad] = in ? id : 0;
    models[pad] = in ? ModelOf(id) : internal::PadModel::None;
    events.Push(Event::Of(in ? EventKind::PadConnected : EventKind::PadDisconnected)).pad = static_cast<uint8_t>(pad);
}

void Move(SDL_JoystickID id, int control, float value, Array<Event>& events) {
    if (NumberOf(id) != internal::kMaxPluggedPads)
        events.Push(Event::Pad(NumberOf(id), PadControl(control), Max(value, 0.0f)));
}

} // namespace

void TranslateGamepad(const SDL_Event& event, Array<Event>& events) {
    switch (event.type) {
    case SDL_EVENT_GAMEPAD_ADDED:
    case SDL_EVENT_GAMEPAD_REMOVED: return Plug(event.gdevice.which, event.type == SDL_EVENT_GAMEPAD_ADDED, events);
    case SDL_EVENT_GAMEPAD_BUTTON_DOWN:
    case SDL_EVENT_GAMEPAD_BUTTON_UP:
        if (event.gbutton.button <= SDL_GAMEPAD_BUTTON_DPAD_RIGHT)
            Move(event.gbutton.which, event.gbutton.button, event.gbutton.down, events);
        return;
    case SDL_EVENT_GAMEPAD_AXIS_MOTION: {
        const float value = float(event.gaxis.value) / SDL_JOYSTICK_AXIS_MAX;
        const int axis = event.gaxis.axis, trigger = axis - SDL_GAMEPAD_AXIS_LEFT_TRIGGER;
        if (trigger >= 0) return Move(event.gaxis.which, int(PadControl::LeftTrigger) + trigger, value, events);
        Move(event.gaxis.which, int(PadControl::LeftStickLeft) + 2 * axis, -value, events);
        return Move(event.gaxis.which, int(PadControl::LeftStickRight) + 2 * axis, value, events);
    }
    default: return;
    }
}

} // namespace xg::sdl

xg::internal::PadModel xg::internal::ModelOfPad(uint32_t pad) { return sdl::models[pad]; }

void xg::internal::RumblePad(uint32_t pad, float low, float high, float seconds) {
    if (ModelOfPad(pad) == PadModel::None) return;
    const auto strength = [](float share) { return static_cast<uint16_t>(share * UINT16_MAX); };
    // SDL takes zero for no end.
    const uint32_t milliseconds = Max(static_cast<uint32_t>(seconds * 1000), 1U);
    const uint16_t lowMotor = seconds > 0 ? strength(low) : 0, highMotor = seconds > 0 ? strength(high) : 0;
    sdl::Post([=] { SDL_RumbleGamepad(SDL_GetGamepadFromID(sdl::plugged[pad]), lowMotor, highMotor, milliseconds); });
}
