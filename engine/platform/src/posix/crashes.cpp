#include "posix.h"

#include <platform/internal/crashes.h>
#include <xg/platform/path.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <ctime>
#include <dlfcn.h>
#include <execinfo.h>
#include <map>
#include <mutex>
#include <semaphore.h>
#include <thread>

namespace xg::internal {
namespace {

struct Fault {
    int number;
    const char* cause;
    struct sigaction previous;
};
Fault faults[] = {{SIGSEGV, "a segmentation fault"},
                  {SIGBUS, "a bus error"},
                  {SIGFPE, "an arithmetic fault"},
                  {SIGILL, "an illegal instruction"},
                  {SIGABRT, "an abort"}};

constexpr int kMaxFrames = 128;
constexpr size_t kHandlerFrames = 2; ///< OnFault, and the system's return from it

void* frames[kMaxFrames];
Crash crash;
sem_t crashed, reported;
std::atomic<bool> isTaken;
pthread_t reporter;

/// Little is safe here, and the stack may be tiny, so the work is another thread's.
void OnFault(int number, siginfo_t* info, void*) {
    if (isTaken.exchange(true)) {
        if (pthread_equal(pthread_self(), reporter)) sem_post(&reported);
        for (;;) pause(); // the first to crash ends the process
    }
    const Fault& fault = *std::ranges::find(faults, number, &Fault::number);
    const auto depth = static_cast<size_t>(backtrace(frames, kMaxFrames));
    crash = {fault.cause, Span<void* const>(frames, depth).Slice(kHandlerFrames)};
    sem_post(&crashed);

    timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += kCrashReportSeconds;
    os::Retry([&] { return sem_timedwait(&reported, &deadline); });
    sigaction(number, &fault.previous, nullptr);
    // A real fault recurs when this handler returns. A signal that a program sent must be raised again.
    if (info->si_code <= 0) raise(number);
}

void Install(void (*report)(const Crash&)) {
    backtrace(frames, 1); // the first call loads a library
    sem_init(&crashed, 0, 0);
    sem_init(&reported, 0, 0);
    std::thread thread([report] {
        SetThreadName("crash reporter");
        os::Retry([] { return sem_wait(&crashed); });
        report(crash);
        sem_post(&reported);
    });
    reporter = thread.native_handle();
    thread.detach();

    // So that an overflow of this thread's stack is caught too.
    static char spareStack[1 << 16];
    if (stack_t stack; sigaltstack(nullptr, &stack) == 0 && (stack.ss_flags & SS_DISABLE)) {
        stack = {.ss_sp = spareStack, .ss_flags = 0, .ss_size = sizeof(spareStack)};
        sigaltstack(&stack, nullptr);
    }
    struct sigaction action = {};
    action.sa_sigaction = OnFault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (Fault& fault : faults) sigaction(fault.number, &action, &fault.previous);
}

struct Frame {
    String library, offset, name;
};

void AddNames(StringView library, const std::vector<Frame*>& found) {
    std::vector<StringView> arguments{"addr2line", "--demangle", "--functions", "--pretty-print", "--exe", library};
    for (const Frame* frame : found) arguments.emplace_back(frame->offset);
    const Result<ProcessResult> run = RunProcess({.arguments = arguments});
    StringView rest = run ? run->output.View() : StringView();
    for (Frame* frame : found) {
        const StringView line = rest.Slice(0, rest.Find("\n"));
        rest = rest.Slice(line.size() + 1);
        if (!line.StartsWith("??")) frame->name = line.EndsWith("?") ? line.Slice(0, line.Find(" at ")) : line;
    }
}

} // namespace

void CatchCrashes(void (*report)(const Crash&)) {
    static std::once_flag once;
    std::call_once(once, Install, report);
}

String DescribeStack(Span<void* const> stack, bool withNames) {
    std::vector<Frame> described(stack.size());
    std::map<std::string, std::vector<Frame*>> byLibrary;
    for (size_t index = 0; index < stack.size(); ++index) {
        // Later frames hold return addresses, which may be on the next line. One byte back is inside the call.
        const char* address = static_cast<const char*>(stack[index]) - (index > 0);
        Dl_info info{};
        if (!dladdr(address, &info)) info = {.dli_fname = "?"};
        String offset = Format("{:x}", address - static_cast<const char*>(info.dli_fbase));
        while (offset.size() > 1 && offset.View().StartsWith("0")) offset = offset.View().Slice(1);
        described[index] = {FileName(info.dli_fname), Format("0x{}", offset), info.dli_sname};
        if (withNames && info.dli_fbase) byLibrary[info.dli_fname].push_back(&described[index]);
    }
    // The program's own name is as it was typed.
    for (const auto& [library, found] : byLibrary) AddNames(IsFile(library) ? String(library) : ProgramPath(), found);

    String text;
    for (size_t index = 0; const Frame& frame : described)
        text += Format("#{} {}+{} {}\n", index++, frame.library, frame.offset, frame.name);
    return text;
}

} // namespace xg::internal
