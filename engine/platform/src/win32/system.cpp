#include "win32.h"

#include <platform/internal/images.h>
#include <xg/platform/path.h>
#include <xg/platform/termination.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdlib>
#include <psapi.h>
#include <shellapi.h>

using namespace xg;

namespace {

constexpr uint64_t kSecond = 1'000'000'000;
constexpr DWORD kHighResolutionTimer = 2; // CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, which older headers lack
std::atomic<bool> interrupted;

/// For functions that came with Windows 10 1607.
template <class Signature>
Signature* KernelFunction(const char* name) {
    return reinterpret_cast<Signature*>(os::FindSymbol(GetModuleHandleW(L"kernelbase.dll"), name));
}

std::string ModulePath(HMODULE module) {
    return os::PortablePath(
        os::Fill([&](wchar_t* text, DWORD size) { return GetModuleFileNameW(module, text, size); }));
}

/// Returning false lets the default handler end the process.
BOOL WINAPI OnConsoleEvent(DWORD event) {
    return (event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT) && !interrupted.exchange(true);
}

} // namespace

uint64_t xg_clock_nanoseconds() {
    LARGE_INTEGER counter, frequency;
    QueryPerformanceCounter(&counter);
    QueryPerformanceFrequency(&frequency);
    const auto ticks = static_cast<uint64_t>(counter.QuadPart), rate = static_cast<uint64_t>(frequency.QuadPart);
    return ticks / rate * kSecond + ticks % rate * kSecond / rate;
}

/// Sleep alone rounds to 15.6 ms, which is most of a frame.
void xg_thread_sleep(uint64_t nanoseconds) {
    const uint64_t end = NowNanoseconds() + nanoseconds;
    const os::SystemHandle timer(CreateWaitableTimerExW(nullptr, nullptr, kHighResolutionTimer, TIMER_ALL_ACCESS));
    for (uint64_t now = 0; (now = NowNanoseconds()) < end;) {
        LARGE_INTEGER due;
        due.QuadPart = -static_cast<LONGLONG>((end - now + 99) / 100);
        if (timer && SetWaitableTimer(timer.Get(), &due, 0, nullptr, nullptr, FALSE))
            WaitForSingleObject(timer.Get(), INFINITE);
        else
            Sleep(1);
    }
}

void xg_thread_set_name(StringView name) {
    if (const auto describe = KernelFunction<HRESULT WINAPI(HANDLE, PCWSTR)>("SetThreadDescription"))
        describe(GetCurrentThread(), os::Wide(name).c_str());
}

void xg_thread_name(String* name) {
    name->Clear();
    wchar_t* text = nullptr;
    const auto description = KernelFunction<HRESULT WINAPI(HANDLE, PWSTR*)>("GetThreadDescription");
    if (!description || FAILED(description(GetCurrentThread(), &text))) return;
    *name += os::Utf8(text);
    LocalFree(text);
}

uint32_t xg_system_core_count() {
    DWORD_PTR allowed = 0, all = 0;
    const bool restricted = GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) && allowed != all;
    return std::max<uint32_t>(1, restricted ? std::popcount(allowed) : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS));
}

uint64_t xg_system_resident_bytes() {
    PROCESS_MEMORY_COUNTERS counters;
    return GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof(counters)) ? counters.WorkingSetSize : 0;
}

void xg_system_program_path(String* path) { *path = StringView(ModulePath(nullptr)); }

void xg_system_arguments(int, const char* const*, Array<String>* arguments) {
    arguments->Clear();
    int count = 0;
    wchar_t** words = CommandLineToArgvW(GetCommandLineW(), &count);
    for (int index = 1; index < count; ++index) arguments->Push(StringView(os::Utf8(words[index])));
    LocalFree(static_cast<void*>(words));
}

void xg_environment_get(StringView name, String* value) {
    const std::wstring key = os::Wide(name);
    *value = StringView(os::Utf8(
        os::Fill([&](wchar_t* text, DWORD size) { return GetEnvironmentVariableW(key.c_str(), text, size); })));
}

void xg_environment_set(StringView name, StringView value) {
    _wputenv_s(os::Wide(name).c_str(), os::Wide(value).c_str()); // the C library keeps a copy of its own
    SetEnvironmentVariableW(os::Wide(name).c_str(), value.empty() ? nullptr : os::Wide(value).c_str());
}

void xg_interrupt_catch() {
    [[maybe_unused]] static const BOOL installed = SetConsoleCtrlHandler(OnConsoleEvent, TRUE);
}

bool xg_interrupt_requested() { return interrupted; }

void xg_termination_defer() { xg_interrupt_catch(); }

bool xg_termination_requested() { return false; }

namespace xg::os {

uint32_t ProcessNumber() { return GetCurrentProcessId(); }

std::string WorkingFolder() {
    return PortablePath(Fill([](wchar_t* text, DWORD size) { return GetCurrentDirectoryW(size, text); }));
}

std::string EnginePath() {
    HMODULE module = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                       reinterpret_cast<LPCWSTR>(&interrupted), &module);
    return ModulePath(module);
}

std::string UserFolder(KnownFolder folder) {
    const std::string temporary =
        PortablePath(Fill([](wchar_t* text, DWORD size) { return GetTempPathW(size, text); }));
    if (folder == KnownFolder::Temporary) return temporary;
    const String base = GetEnvironment(folder == KnownFolder::Cache ? "LOCALAPPDATA" : "APPDATA");
    return JoinPath(base.empty() ? StringView(temporary) : base.View(),
                    folder == KnownFolder::Cache ? "xge/cache" : "xge")
        .c_str();
}

std::vector<std::string> Environment() {
    std::vector<std::string> variables;
    wchar_t* block = GetEnvironmentStringsW();
    for (const wchar_t* entry = block; entry && *entry; entry += wcslen(entry) + 1) variables.push_back(Utf8(entry));
    FreeEnvironmentStringsW(block);
    return variables;
}

Result<void*> OpenLibrary(const std::string& nameOrPath) {
    const bool isPath = FileName(nameOrPath) != nameOrPath;
    DWORD usualMode = 0;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &usualMode); // an error, rather than a dialog
    // Beside the library, beside the program, then in the system: never in the working folder or on the PATH.
    const DWORD search = LOAD_LIBRARY_SEARCH_DEFAULT_DIRS | (isPath ? LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR : 0);
    const std::wstring name = isPath ? NativePath(nameOrPath) : Wide(nameOrPath);
    const HMODULE library = LoadLibraryExW(name.c_str(), nullptr, search);
    const DWORD cause = GetLastError();
    SetThreadErrorMode(usualMode, nullptr);
    if (library) ReportFatalExitsOf(library);
    if (library) return static_cast<void*>(library);
    return Error{isPath && IsFile(nameOrPath) ? Code::InvalidData : Code::NotFound, SystemError(cause).message};
}

void* FindSymbol(void* library, const char* name) {
    return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}

void CloseLibrary(void* library) { FreeLibrary(static_cast<HMODULE>(library)); }

Image ImageAround(const void* address) {
    constexpr DWORD kFlags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    HMODULE library = nullptr;
    MODULEINFO info{};
    if (!GetModuleHandleExW(kFlags, static_cast<LPCWSTR>(address), &library) ||
        !GetModuleInformation(GetCurrentProcess(), library, &info, sizeof(info)))
        return {};
    const auto begin = reinterpret_cast<uintptr_t>(info.lpBaseOfDll);
    return {begin, begin + info.SizeOfImage};
}

} // namespace xg::os
