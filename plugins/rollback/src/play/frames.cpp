// A frame is a byte that says the player is there; for each control of the gamepad a button and an amount; and for each
// action a button and two bytes of amount.
#include "frames.h"

#include <cmath>

namespace xg::rollback {
namespace {

constexpr size_t kPadStart = 1, kControlBytes = 2, kActionBytes = 3;
constexpr size_t kActionStart = kPadStart + kPadControlCount * kControlBytes;
/// An amount has this many steps up to 1. Only the mouse goes further, in eighths of a pixel.
constexpr uint32_t kStepsToOne = 255;
constexpr float kStepsBeyond = 8;

/// A button has whether it is down in its lowest bit, and a count of its presses in the rest.
uint8_t NextButton(uint8_t button, bool isDown, bool wasPressed) {
    return static_cast<uint8_t>(((button >> 1) + wasPressed) << 1 | isDown);
}

/// The count means nothing across a time when the player was not there.
uint8_t FlagsOfButton(uint8_t before, uint8_t now, bool wasThereThroughout) {
    const bool wasDown = before & 1, isDown = now & 1;
    const bool isPressed = (isDown && !wasDown) || (wasThereThroughout && before >> 1 != now >> 1);
    const bool isReleased = isPressed ? wasDown || !isDown : wasDown && !isDown;
    return static_cast<uint8_t>((isDown ? ResolvedAction::kDown : 0) | (isPressed ? ResolvedAction::kPressed : 0) |
                                (isReleased ? ResolvedAction::kReleased : 0));
}

uint32_t StepsOf(float amount) {
    if (!(amount > 0)) return 0;
    const float steps = amount <= 1 ? amount * kStepsToOne : kStepsToOne + (amount - 1) * kStepsBeyond;
    return static_cast<uint32_t>(std::lround(Min(steps, float{UINT16_MAX})));
}

float AmountOf(uint32_t steps) {
    if (steps <= kStepsToOne) return static_cast<float>(steps) / kStepsToOne;
    return 1 + static_cast<float>(steps - kStepsToOne) / kStepsBeyond;
}

void WriteAction(const ActionState& state, Span<uint8_t> bytes) {
    const uint32_t steps = StepsOf(state.value);
    bytes[0] = NextButton(bytes[0], state.down, state.pressed);
    bytes[1] = static_cast<uint8_t>(steps);
    bytes[2] = static_cast<uint8_t>(steps >> 8);
}

Gamepad ResolvePad(Bytes before, Bytes frame) {
    Gamepad pad{.connected = frame[0] != 0};
    for (uint32_t control = 0; control < kPadControlCount; ++control) {
        const size_t at = kPadStart + control * kControlBytes;
        const uint8_t flags = FlagsOfButton(before[at], frame[at], before[0] && frame[0]);
        if (flags & ResolvedAction::kDown) pad.down |= 1U << control;
        if (flags & ResolvedAction::kPressed) pad.pressed |= 1U << control;
        if (flags & ResolvedAction::kReleased) pad.released |= 1U << control;
        pad.values[control] = AmountOf(frame[at + 1]);
    }
    return pad;
}

} // namespace

size_t Frames::FrameBytes() const { return kActionStart + names.size() * kActionBytes; }

ActionState Frames::Read(const Input& devices, size_t action, uint32_t player) const {
    ActionState state;
    (void)xg_actions_read_devices(actions.Id(), &devices, names[action], player, &state);
    return state;
}

void Frames::Sample(const Input& devices, uint32_t player, Span<uint8_t> frame) const {
    frame[0] = 1;
    const Gamepad pad = player < kMaxGamepads ? devices.gamepads[player] : Gamepad();
    for (uint8_t index = 0; index < kPadControlCount; ++index) {
        const PadControl control{index};
        const size_t at = kPadStart + index * kControlBytes;
        frame[at] = NextButton(frame[at], pad.IsDown(control), pad.WasPressed(control));
        frame[at + 1] = static_cast<uint8_t>(StepsOf(Min(pad.Value(control), 1.0f)));
    }
    for (size_t action = 0; action < names.size(); ++action)
        WriteAction(Read(devices, action, player), frame.Slice(kActionStart + action * kActionBytes));
}

bool Frames::IsActive(const Input& devices, uint32_t player) const {
    for (size_t action = 0; action < names.size(); ++action)
        if (Read(devices, action, player).value > 0) return true;
    return player < kMaxGamepads && devices.gamepads[player].down != 0;
}

void Frames::Scramble(uint64_t chance, Span<uint8_t> frame) const {
    frame[0] = 1;
    if (names.empty() || chance % 4 != 0) return;
    const Span<uint8_t> bytes = frame.Slice(kActionStart + chance / 4 % names.size() * kActionBytes);
    const bool isDown = (bytes[0] & 1) == 0;
    WriteAction({.value = isDown ? 1.0f : 0.0f, .down = isDown, .pressed = isDown}, bytes);
}

void Frames::Resolve(Bytes before, Bytes row, Input& input, Array<ResolvedAction>& resolved) const {
    resolved.Clear();
    for (uint8_t seat = 0; seat < kSeats; ++seat) {
        const Bytes was = before.Slice(seat * FrameBytes()), is = row.Slice(seat * FrameBytes());
        if (seat < kMaxGamepads) input.gamepads[seat] = ResolvePad(was, is);
        for (size_t action = 0; action < names.size(); ++action) {
            const size_t at = kActionStart + action * kActionBytes;
            const uint8_t flags = FlagsOfButton(was[at], is[at], was[0] && is[0]);
            const uint32_t steps = is[at + 1] | uint32_t{is[at + 2]} << 8;
            if (flags != 0 || steps != 0) resolved.Push({static_cast<uint16_t>(action), seat, flags, AmountOf(steps)});
        }
    }
}

} // namespace xg::rollback
