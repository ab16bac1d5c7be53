#include <xg/platform/input.h>

#include <iterator>

using namespace xg;

static_assert(sizeof(Input) ==
                  3 * sizeof(KeySet) + 4 * sizeof(Vec2) + 4 + sizeof(Input::typed) + sizeof(Input::gamepads),
              "Input has padding");

namespace {

// Each of these returns false, and changes nothing, when the event must wait for the next tick.

bool SetKey(Input& input, Key key, bool down) {
    if (key == Key::None || input.IsDown(key) == down) return true;
    KeySet& edges = down ? input.pressed : input.released;
    if (edges.Has(key)) return false;
    edges.Set(key, true);
    input.down.Set(key, down);
    return true;
}

bool SetControl(Gamepad& pad, PadControl control, float value) {
    if (uint8_t(control) >= kPadControlCount) return true;
    value = value > 0 ? Min(value, 1.0f) : 0;
    // Lower on the way back, so that a stick held near halfway does not chatter.
    const bool down = value > (pad.IsDown(control) ? 0.4f : 0.5f);
    if (down != pad.IsDown(control)) {
        const uint32_t bit = 1u << uint8_t(control);
        uint32_t& edges = down ? pad.pressed : pad.released;
        if (edges & bit) return false;
        edges |= bit;
        pad.down ^= bit;
    }
    pad.values[uint8_t(control)] = value;
    return true;
}

bool ReleaseAll(Gamepad& pad) {
    if (pad.down & pad.released) return false;
    pad = {.connected = pad.connected, .pressed = pad.pressed, .released = pad.released | pad.down};
    return true;
}

/// A window without focus is never told that its keys came up.
bool ReleaseAll(Input& input) {
    for (const Gamepad& pad : input.gamepads)
        if (pad.down & pad.released) return false;
    for (size_t word = 0; word < std::size(input.down.words); ++word)
        if (input.down.words[word] & input.released.words[word]) return false;
    for (size_t word = 0; word < std::size(input.down.words); ++word)
        input.released.words[word] |= std::exchange(input.down.words[word], 0);
    for (Gamepad& pad : input.gamepads) ReleaseAll(pad);
    return true;
}

bool Apply(Input& input, const Event& event) {
    Gamepad unseen; // for a gamepad that an Input has no room for
    Gamepad& pad = event.pad < kMaxGamepads ? input.gamepads[event.pad] : unseen;
    switch (event.kind) {
    case EventKind::PadMoved: return SetControl(pad, event.control, event.value);
    case EventKind::PadConnected: pad.connected = 1; return true;
    case EventKind::PadDisconnected:
        if (!ReleaseAll(pad)) return false;
        pad.connected = 0;
        return true;
    case EventKind::Resized: input.screenSize = event.position; return true;
    case EventKind::KeyDown: return SetKey(input, event.key, true);
    case EventKind::KeyUp: return SetKey(input, event.key, false);
    case EventKind::FocusLost: return ReleaseAll(input);
    case EventKind::MouseMove:
        input.mousePosition = event.position;
        input.mouseDelta = input.mouseDelta + event.delta;
        return true;
    case EventKind::Wheel: input.wheel = input.wheel + event.delta; return true;
    case EventKind::Text:
        if (input.typedCount == Input::kMaxTyped) return false;
        input.typed[input.typedCount++] = event.character;
        return true;
    default: return true;
    }
}

} // namespace

size_t xg_input_advance(Input* input, Span<const Event> events) {
    input->pressed = input->released = {};
    input->mouseDelta = input->wheel = {};
    while (input->typedCount > 0) input->typed[--input->typedCount] = 0;
    for (Gamepad& pad : input->gamepads) pad.pressed = pad.released = 0;
    size_t taken = 0;
    while (taken < events.size() && Apply(*input, events[taken])) ++taken;
    return taken;
}
