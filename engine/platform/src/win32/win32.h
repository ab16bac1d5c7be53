#pragma once

#include "os.h"

#define WIN32_LEAN_AND_MEAN
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>

namespace xg::os {

Error SystemError(DWORD number = GetLastError());

std::wstring Wide(StringView utf8);
std::string Utf8(std::wstring_view wide);
/// Absolute, with backslashes, and when long in the form that lifts the limit of 260 characters.
std::wstring NativePath(StringView path);
/// The reverse: UTF-8, with '/' and no "\\?\".
std::string PortablePath(std::wstring_view native);

/// For the calls that fill a buffer and return its length, or, when it is too small, at least its capacity.
template <class Call>
std::wstring Fill(Call&& call) {
    for (std::wstring text(MAX_PATH, 0);; text.resize(text.size() * 2)) {
        const DWORD length = call(text.data(), static_cast<DWORD>(text.size()));
        if (length >= text.size()) continue;
        text.resize(length);
        return text;
    }
}

class SystemHandle {
public:
    explicit SystemHandle(HANDLE adopted = nullptr) : handle(adopted == INVALID_HANDLE_VALUE ? nullptr : adopted) {}
    SystemHandle(SystemHandle&& other) noexcept : handle(std::exchange(other.handle, nullptr)) {}
    SystemHandle& operator=(SystemHandle other) noexcept {
        std::swap(handle, other.handle);
        return *this;
    }
    ~SystemHandle() {
        if (handle) CloseHandle(handle);
    }

    HANDLE Get() const { return handle; }
    explicit operator bool() const { return handle != nullptr; }

private:
    HANDLE handle;
};

/// Leaves others free to write, rename and delete the file, as on POSIX.
SystemHandle Open(StringView path, DWORD access, DWORD disposition = OPEN_EXISTING, DWORD flags = 0);
Result<> ReadAll(const SystemHandle& file, Array<uint8_t>& contents);

/// A language's runtime ends the process on a fatal error, past every handler. Once CatchCrashes has been called, this
/// makes the library's calls that do so report a crash first.
void ReportFatalExitsOf(HMODULE library);

} // namespace xg::os
