// Child processes. Arguments reach the program exactly as given: no shell reads them.
#pragma once

#include <xg/base/handle.h>
#include <xg/base/result.h>

namespace xg {

enum class ProcessId : uint64_t {};

struct ProcessDesc {
    /// The program, looked up in PATH when it has no folder, then its arguments.
    Span<const StringView> arguments;
    /// Changes to the inherited environment: "NAME=VALUE" sets, and "NAME" unsets.
    Span<const StringView> environment;
    StringView workingFolder;
    /// Otherwise both of the child's streams go to this process's standard error. Its input is always empty.
    bool capture = true;
};

struct ProcessResult {
    bool finished = false;
    int32_t status = -1; ///< 128 plus the number, when a signal ended it
    String output;
    String errors;
};

inline constexpr double kWaitForever = -1;

} // namespace xg

XG_API xg::Code xg_process_start(xg::Sized<const xg::ProcessDesc> desc, xg::ProcessId* process);
XG_API xg::Code xg_process_wait(xg::ProcessId process, double seconds, xg::Sized<xg::ProcessResult> result);
XG_API xg::Code xg_process_interrupt(xg::ProcessId process);
XG_API xg::Code xg_process_destroy(xg::ProcessId process);

namespace xg {

/// A child that is still running when this goes is killed.
class Process {
public:
    static Result<Process> Start(const ProcessDesc& desc) {
        ProcessId id{};
        XG_TRY(xg_process_start(&desc, &id));
        Process process;
        process.id = decltype(process.id)(id);
        return process;
    }

    /// When the time runs out first, the result is not `finished` and holds what has been written so far.
    Result<ProcessResult> Wait(double seconds = kWaitForever) {
        ProcessResult result;
        XG_TRY(xg_process_wait(id.Get(), seconds, &result));
        return result;
    }

    /// Sends SIGINT. Windows cannot interrupt one child alone, and ends it.
    Result<> Interrupt() { return Check(xg_process_interrupt(id.Get())); }

private:
    Owned<ProcessId, xg_process_destroy> id;
};

/// Runs a program to its end. It fails only when the program cannot start: look at the status too.
inline Result<ProcessResult> RunProcess(const ProcessDesc& desc) {
    XG_TRY_ASSIGN(Process process, Process::Start(desc));
    return process.Wait();
}

} // namespace xg
