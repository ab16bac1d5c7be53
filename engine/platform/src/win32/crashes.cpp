#include "win32.h"

#include <platform/internal/crashes.h>
#include <xg/platform/path.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <thread>

namespace xg::internal {
namespace {

constexpr size_t kMaxFrames = 128;
constexpr ULONG kStackForHandlers = 32 * 1024;

/// Of the thread that crashed.
struct Fault {
    const char* cause;
    CONTEXT registers;
    ULONG_PTR stackBottom, stackTop;
} fault;

HANDLE crashed, reported;
std::atomic<DWORD> reporter;
std::atomic<bool> isCatching, isTaken;
std::atomic<LPTOP_LEVEL_EXCEPTION_FILTER> librarysFilter;

/// The stack may be nearly used up, so the work is another thread's.
void Report(const char* cause, const CONTEXT* registers = nullptr) {
    if (!isTaken.exchange(true)) {
        fault.cause = cause;
        if (registers) {
            fault.registers = *registers;
        } else {
            RtlCaptureContext(&fault.registers);
        }
        GetCurrentThreadStackLimits(&fault.stackBottom, &fault.stackTop);
        SetEvent(crashed);
    } else if (GetCurrentThreadId() == reporter) {
        return; // the report itself has crashed
    }
    WaitForSingleObject(reported, kCrashReportSeconds * 1000);
}

/// From the instruction that crashed, outwards.
Span<void* const> WalkStack() {
    static void* frames[kMaxFrames];
    CONTEXT& at = fault.registers;
    size_t depth = 0;
    while (depth < kMaxFrames && (depth == 0 || at.Rip != 0)) {
        frames[depth++] = reinterpret_cast<void*>(at.Rip);
        if (at.Rsp < fault.stackBottom || at.Rsp + sizeof(DWORD64) > fault.stackTop) break;
        DWORD64 image = 0, frame = 0;
        void* handlerData = nullptr;
        if (const PRUNTIME_FUNCTION function = RtlLookupFunctionEntry(at.Rip, &image, nullptr)) {
            RtlVirtualUnwind(UNW_FLAG_NHANDLER, image, at.Rip, function, &at, &handlerData, &frame, nullptr);
        } else if (depth == 1) { // a function with no frame, or a call to nowhere
            at.Rip = *reinterpret_cast<const DWORD64*>(at.Rsp);
            at.Rsp += sizeof(DWORD64);
        } else {
            break;
        }
    }
    return {frames, depth};
}

const char* CauseOf(DWORD code, const char* otherwise) {
    switch (code) {
    case EXCEPTION_ACCESS_VIOLATION: return "an access violation";
    case EXCEPTION_STACK_OVERFLOW: return "a stack overflow";
    case EXCEPTION_INT_DIVIDE_BY_ZERO: return "an arithmetic fault";
    case EXCEPTION_ILLEGAL_INSTRUCTION: return "an illegal instruction";
    default: return otherwise;
    }
}

LONG WINAPI OnException(EXCEPTION_POINTERS* exception) {
    const LPTOP_LEVEL_EXCEPTION_FILTER first = librarysFilter;
    if (first && first(exception) == EXCEPTION_CONTINUE_EXECUTION) return EXCEPTION_CONTINUE_EXECUTION;
    Report(CauseOf(exception->ExceptionRecord->ExceptionCode, "an unhandled exception"), exception->ContextRecord);
    return EXCEPTION_EXECUTE_HANDLER;
}

/// A process has one filter, and .NET's does not call the one that it replaces. So ours stays, and calls that one.
LPTOP_LEVEL_EXCEPTION_FILTER WINAPI OnSetFilter(LPTOP_LEVEL_EXCEPTION_FILTER filter) {
    return librarysFilter.exchange(filter);
}

void WINAPI OnFailFast(EXCEPTION_RECORD* exception, CONTEXT* registers, DWORD) {
    const DWORD code = exception ? exception->ExceptionCode : static_cast<DWORD>(E_FAIL);
    Report(CauseOf(code, "a fatal error"), registers);
    TerminateProcess(GetCurrentProcess(), code);
}

BOOL WINAPI OnTerminate(HANDLE process, UINT status) {
    const bool isError = static_cast<HRESULT>(status) < 0;
    if (isError && GetProcessId(process) == GetCurrentProcessId()) Report(CauseOf(status, "a fatal error"));
    return TerminateProcess(process, status);
}

/// So that an overflow of this thread's stack is caught too.
void KeepStackForHandlers() {
    ULONG spare = kStackForHandlers;
    SetThreadStackGuarantee(&spare);
    // Wine keeps that promise only if a guard page lies above the spare part. On Windows this page is not committed
    // yet, so the call does nothing.
    ULONG_PTR bottom = 0, top = 0;
    GetCurrentThreadStackLimits(&bottom, &top);
    DWORD usual = 0;
    VirtualProtect(reinterpret_cast<void*>(bottom + kStackForHandlers), 1, PAGE_READWRITE | PAGE_GUARD, &usual);
}

/// Points the library's own import of a function elsewhere.
template <class Function>
void ReplaceImport(HMODULE library, StringView name, Function* replacement) {
    auto* const base = reinterpret_cast<char*>(library);
    const auto* headers =
        reinterpret_cast<IMAGE_NT_HEADERS*>(base + reinterpret_cast<IMAGE_DOS_HEADER*>(base)->e_lfanew);
    const DWORD table = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    if (table == 0) return;
    for (auto* from = reinterpret_cast<IMAGE_IMPORT_DESCRIPTOR*>(base + table); from->OriginalFirstThunk; ++from) {
        auto* slot = reinterpret_cast<Function**>(base + from->FirstThunk);
        for (auto* symbol = reinterpret_cast<ULONGLONG*>(base + from->OriginalFirstThunk); *symbol; ++symbol, ++slot) {
            if (IMAGE_SNAP_BY_ORDINAL(*symbol) || StringView(base + *symbol + sizeof(WORD)) != name) continue;
            DWORD usual = 0;
            if (!VirtualProtect(slot, sizeof *slot, PAGE_READWRITE, &usual)) continue;
            *slot = replacement;
            VirtualProtect(slot, sizeof *slot, usual, &usual);
        }
    }
}

} // namespace

void CatchCrashes(void (*report)(const Crash&)) {
    static std::once_flag once;
    std::call_once(once, [report] {
        crashed = CreateEventW(nullptr, TRUE, FALSE, nullptr);
        reported = CreateEventW(nullptr, TRUE, FALSE, nullptr);
        std::thread([report] {
            reporter = GetCurrentThreadId();
            WaitForSingleObject(crashed, INFINITE);
            report({fault.cause, WalkStack()});
            std::fflush(stderr); // Windows buffers it when it is redirected
            SetEvent(reported);
        }).detach();
        KeepStackForHandlers();
        SetUnhandledExceptionFilter(OnException);
        _set_error_mode(_OUT_TO_STDERR); // with no console, abort would first wait at a dialog
        std::signal(SIGABRT, [](int) { Report("an abort"); });
        isCatching = true;
    });
}

String DescribeStack(Span<void* const> stack, bool /*withNames*/) {
    String text;
    for (size_t index = 0; void* address : stack) {
        HMODULE library = nullptr;
        GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                           static_cast<const wchar_t*>(address), &library);
        const auto name = [&](wchar_t* to, DWORD size) { return GetModuleFileNameW(library, to, size); };
        const std::string path = library ? os::PortablePath(os::Fill(name)) : "?";
        text += Format("#{} {}+0x{:x}\n", index++, FileName(path),
                       reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(library));
    }
    return text;
}

} // namespace xg::internal

void xg::os::ReportFatalExitsOf(HMODULE library) {
    if (!internal::isCatching) return;
    internal::ReplaceImport(library, "RaiseFailFastException", internal::OnFailFast);
    internal::ReplaceImport(library, "TerminateProcess", internal::OnTerminate);
    internal::ReplaceImport(library, "SetUnhandledExceptionFilter", internal::OnSetFilter);
}
