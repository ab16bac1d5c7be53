#include "win32.h"

#include <platform/internal/crashes.h>
#include <xg/platform/error_box.h>

#include <algorithm>
#include <cstdio>

namespace {

std::wstring announcedGame;

} // namespace

void xg_desktop_announce_crashes(xg::StringView gameName) { announcedGame = xg::os::Wide(gameName); }

// Not through SDL, whose thread may be the one that crashed.
void xg::internal::AnnounceCrash(StringView traceFile) {
    if (announcedGame.empty()) return;
    const std::wstring title = announcedGame + L" has crashed";
    std::wstring path = os::Wide(traceFile);
    std::ranges::replace(path, L'/', L'\\');
    const std::wstring text =
        path.empty() ? L"No report could be written." : L"There is a report for its makers in\n" + path;
    std::fflush(stderr);
    MessageBoxW(nullptr, text.c_str(), title.c_str(), MB_ICONERROR | MB_TOPMOST | MB_SETFOREGROUND);
}
