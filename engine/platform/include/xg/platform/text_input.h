// What a text field needs of a window, beside Window::SetTextInput and its Text events.
#pragma once

#include <xg/base/string.h>
#include <xg/platform/window.h>

/// Whether text input is on.
XG_API bool xg_window_takes_text(xg::WindowId window);
/// Where the caret is, in pixels. An input method puts its own windows beside it.
XG_API xg::Code xg_window_set_text_area(xg::WindowId window, const xg::Vec2* topLeft, const xg::Vec2* size);
/// What an input method is composing, for the field to show. It is empty where the system shows that itself.
XG_API void xg_window_composition(xg::WindowId window, xg::String* text);
/// What the key types with no modifier in the player's layout, for shortcuts such as Control+Z. Zero for nothing.
XG_API char32_t xg_window_key_character(xg::WindowId window, xg::Key key);
