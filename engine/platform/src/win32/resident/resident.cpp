// Linked into a module that must never be unloaded. It does what "-z nodelete" does on Linux.
#include <windows.h>

namespace {

bool PinThisModule() {
    constexpr DWORD kFlags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN;
    HMODULE self = nullptr;
    return GetModuleHandleExW(kFlags, reinterpret_cast<LPCWSTR>(&PinThisModule), &self) != 0;
}

[[maybe_unused]] const bool isPinned = PinThisModule();

} // namespace
