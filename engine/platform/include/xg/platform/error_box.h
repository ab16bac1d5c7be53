// Telling a player who has no terminal why a program ends.
#pragma once

#include <xg/base/span.h>

/// Shows a message box, and returns when it is closed, when it cannot be shown, or after this long. End the process
/// then: a box that is still open holds up every call to the desktop.
XG_API void xg_desktop_show_error(xg::StringView title, xg::StringView text, double seconds);
/// From now on, a crash on Windows shows a box that says where its report is. Elsewhere that is only printed.
XG_API void xg_desktop_announce_crashes(xg::StringView gameName);
