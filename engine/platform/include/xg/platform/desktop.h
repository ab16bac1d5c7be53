// What a tool with several windows needs of the desktop. Call these on the main thread, once a window is open.
// Positions are in pixels from the desktop's top left. Wayland keeps them secret, and ignores requests to move.
#pragma once

#include <xg/platform/window.h>

namespace xg {

struct Monitor {
    Vec2 position, size;
    Reserved<32> reserved{};
};

enum class Cursor : uint32_t { Arrow, Text, Move, UpDown, LeftRight, Rising, Falling, Hand, Forbidden };

} // namespace xg

XG_API xg::Code xg_window_position(xg::WindowId window, xg::Vec2* position);
XG_API xg::Code xg_window_set_position(xg::WindowId window, const xg::Vec2* position);
XG_API xg::Code xg_window_set_bordered(xg::WindowId window, bool bordered);
/// Showing a window does not give it the keyboard; xg_window_raise does.
XG_API xg::Code xg_window_set_visible(xg::WindowId window, bool visible);
XG_API xg::Code xg_window_raise(xg::WindowId window);
/// How much larger than at 96 dots an inch the user wants things drawn there.
XG_API float xg_window_scale(xg::WindowId window);

XG_API void xg_desktop_monitors(xg::Array<xg::Monitor>* monitors);
XG_API void xg_desktop_pointer(xg::Vec2* position);
XG_API void xg_desktop_set_cursor(xg::Cursor cursor);
/// Whether the click that gives a window the keyboard is also an event. At first it is not.
XG_API void xg_desktop_set_click_through(bool enabled);
/// Sleeps until any window has an event, or for this long.
XG_API void xg_desktop_wait(double seconds);

XG_API void xg_clipboard_get(xg::String* text);
XG_API xg::Code xg_clipboard_set(xg::StringView text);
