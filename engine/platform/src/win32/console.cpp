#include "win32.h"

#include <xg/platform/console.h>

#include <cstdio>

namespace {

bool IsConnected(DWORD stream) {
    const HANDLE handle = GetStdHandle(stream);
    return handle && handle != INVALID_HANDLE_VALUE && GetFileType(handle) != FILE_TYPE_UNKNOWN;
}

} // namespace

void xg_console_use_parent() {
    const bool hasOutput = IsConnected(STD_OUTPUT_HANDLE), hasErrors = IsConnected(STD_ERROR_HANDLE);
    const bool hasConsole = !(hasOutput && hasErrors) && AttachConsole(ATTACH_PARENT_PROCESS);
    // With no console, printing must still succeed.
    const char* const device = hasConsole ? "CONOUT$" : "NUL";
    if (!hasOutput) std::freopen(device, "w", stdout);
    // A redirected log would otherwise wait in a buffer.
    if (hasErrors || std::freopen(device, "w", stderr)) std::setvbuf(stderr, nullptr, _IONBF, 0);
}
