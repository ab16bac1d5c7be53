// What happens at a window. Events are plain data, so a bot or a recording can make them too.
#pragma once

#include <xg/base/span.h>
#include <xg/math/vector.h>

namespace xg {

// clang-format off
/// A place on the keyboard, named as on a US layout and numbered as in USB HID; or a mouse button.
XG_ENUM(apart) enum class Key : uint8_t {
    None,
    A = 4, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,
    Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, Digit0,
    Enter, Escape, Backspace, Tab, Space, Minus, Equals, LeftBracket, RightBracket, Backslash,
    NonUsHash, Semicolon, Apostrophe, Grave, Comma, Period, Slash, CapsLock,
    F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12,
    PrintScreen, ScrollLock, Pause, Insert, Home, PageUp, Delete, End, PageDown, Right, Left, Down, Up,
    NumLock, PadDivide, PadMultiply, PadMinus, PadPlus, PadEnter,
    Pad1, Pad2, Pad3, Pad4, Pad5, Pad6, Pad7, Pad8, Pad9, Pad0, PadPeriod,
    NonUsBackslash, Application, Power, PadEquals, F13, F14, F15, F16, F17, F18, F19, F20, F21, F22, F23, F24,
    Execute, Help, Menu, Select, Stop, Again, Undo, Cut, Copy, Paste, Find, Mute, VolumeUp, VolumeDown,
    PadComma = 133,
    International1 = 135, International2, International3, International4, International5, International6,
    International7, International8, International9, Lang1, Lang2, Lang3, Lang4, Lang5, Lang6, Lang7, Lang8, Lang9,
    LeftControl = 224, LeftShift, LeftAlt, LeftSuper, RightControl, RightShift, RightAlt, RightSuper,
    MouseLeft = 240, MouseMiddle, MouseRight, MouseBack, MouseForward,
};

/// Each goes from 0 to 1, and counts as down past halfway. The face buttons are named by their places.
XG_ENUM(apart) enum class PadControl : uint8_t {
    South, East, West, North, Back, Guide, Start, LeftStick, RightStick, LeftShoulder, RightShoulder,
    Up, Down, Left, Right,
    LeftStickLeft, LeftStickRight, LeftStickUp, LeftStickDown,
    RightStickLeft, RightStickRight, RightStickUp, RightStickDown,
    LeftTrigger, RightTrigger,
};
// clang-format on

inline constexpr uint32_t kPadControlCount = uint32_t(PadControl::RightTrigger) + 1;
inline constexpr uint32_t kMaxGamepads = 4;

enum class EventKind : uint8_t {
    KeyDown, ///< of `key`; holding a key sends no more
    KeyUp,
    MouseMove, ///< to `position`, by `delta`
    Wheel,     ///< by `delta` notches; positive is right, and away from the user
    Text,      ///< `character` was typed
    Resized,   ///< to `position`, as a size in pixels
    Minimized,
    Restored,
    FocusGained,
    FocusLost,
    CloseRequested,
    PadConnected, ///< as `pad`, the lowest number that was free
    PadDisconnected,
    PadMoved, ///< `control` of `pad` went to `value`
};

struct Event {
    EventKind kind = EventKind::KeyDown;
    Key key = Key::None;
    char32_t character = 0;
    Vec2 position; ///< in pixels, from the top left
    Vec2 delta;
    uint8_t pad = 0;
    PadControl control = PadControl::South;
    float value = 0;

    static constexpr Event KeyDown(Key key) { return {EventKind::KeyDown, key, 0, {}, {}}; }
    static constexpr Event KeyUp(Key key) { return {EventKind::KeyUp, key, 0, {}, {}}; }
    static constexpr Event MouseMove(Vec2 to, Vec2 by) { return {EventKind::MouseMove, Key::None, 0, to, by}; }
    static constexpr Event Wheel(Vec2 by) { return {EventKind::Wheel, Key::None, 0, {}, by}; }
    static constexpr Event Text(char32_t typed) { return {EventKind::Text, Key::None, typed, {}, {}}; }
    static constexpr Event Pad(uint32_t pad, PadControl control, float value) {
        return {EventKind::PadMoved, Key::None, 0, {}, {}, static_cast<uint8_t>(pad), control, value};
    }
    static constexpr Event Of(EventKind kind) { return {kind, Key::None, 0, {}, {}}; }
};

} // namespace xg
