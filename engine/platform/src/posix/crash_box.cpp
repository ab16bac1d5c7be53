// A desktop here has no box that a damaged process can safely show.
#include <platform/internal/crashes.h>
#include <xg/platform/error_box.h>

void xg_desktop_announce_crashes(xg::StringView /*gameName*/) {}

void xg::internal::AnnounceCrash(StringView /*traceFile*/) {}
