// The window as a game's modules use it. See docs/first-person.md.
#pragma once

#include <xg/reflect/annotations.h>

namespace xg {

enum class GameWindowId : uint64_t {};

/// The desktop's own cursors. Rising and Falling are the two diagonal arrows.
XG_ENUM(unregistered) enum class CursorShape : uint8_t {
    Arrow,
    Text,
    Move,
    UpDown,
    LeftRight,
    Rising,
    Falling,
    Hand,
    Forbidden
};

} // namespace xg

XG_API xg::Code xg_game_window_capture_cursor(xg::GameWindowId window, bool captured);
XG_API xg::Code xg_game_window_is_cursor_captured(xg::GameWindowId window, bool* captured);
XG_API xg::Code xg_game_window_set_cursor_shape(xg::GameWindowId window, xg::CursorShape shape);
XG_API xg::Code xg_game_window_set_text_input(xg::GameWindowId window, bool enabled);
XG_API xg::Code xg_game_window_has_focus(xg::GameWindowId window, bool* focused);
XG_API xg::Code xg_game_window_clipboard(xg::GameWindowId window, xg::String* text);
XG_API xg::Code xg_game_window_set_clipboard(xg::GameWindowId window, xg::StringView text);

namespace xg {

/// The cursor, text input and the clipboard. A game with no window has this too, and then changes nothing outside.
XG_STRUCT(unregistered) class GameWindow {
public:
    explicit GameWindow(GameWindowId window) : id(window) {}

    /// Hides the cursor and keeps it in the window, for mouse look. Saves and rewinds keep this.
    XG_METHOD() Result<> CaptureCursor(bool captured) { return Check(xg_game_window_capture_cursor(id, captured)); }
    /// Whether the game has captured the cursor and the window has the focus. It is recorded input.
    XG_METHOD() Result<bool> IsCursorCaptured() const {
        bool captured = false;
        XG_TRY(xg_game_window_is_cursor_captured(id, &captured));
        return captured;
    }
    /// How the cursor looks while it is not captured. Saves and rewinds keep this.
    XG_METHOD() Result<> SetCursorShape(CursorShape shape) { return Check(xg_game_window_set_cursor_shape(id, shape)); }
    /// Makes typing show in Input.Typed, and lets an input method take keys. Saves and rewinds keep this.
    XG_METHOD() Result<> SetTextInput(bool enabled) { return Check(xg_game_window_set_text_input(id, enabled)); }

    /// Whether keys go to this window. True when there is no window. It is recorded input.
    XG_METHOD() Result<bool> HasFocus() const {
        bool focused = false;
        XG_TRY(xg_game_window_has_focus(id, &focused));
        return focused;
    }

    /// The clipboard's text, up to 1 MiB, or nothing while the window lacks the focus. It is recorded input.
    XG_METHOD() Result<String> Clipboard() const {
        String text;
        XG_TRY(xg_game_window_clipboard(id, &text));
        return text;
    }
    /// Copies the text. A replayed tick copies nothing, and a game with no window has a clipboard of its own.
    XG_METHOD() Result<> SetClipboard(StringView text) { return Check(xg_game_window_set_clipboard(id, text)); }

private:
    GameWindowId id;
};

} // namespace xg

#include <xg/runtime/game_window.generated.h>
