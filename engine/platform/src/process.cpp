#include "os.h"

#include <base/internal/handles.h>

#include <algorithm>

using namespace xg;

namespace {

using Processes = internal::Handles<ProcessId, os::ChildProcess>;

/// Windows ignores the case of names, and has some that begin with '='.
std::string VariableName(StringView assignment) {
    std::string name(assignment.Slice(0, assignment.Find("=", 1)));
    for (char& c : name)
        if (XG_WINDOWS && c >= 'a' && c <= 'z') c = static_cast<char>(c - 'a' + 'A');
    return name;
}

std::vector<std::string> ChildEnvironment(Span<const StringView> changes) {
    std::vector<std::string> variables = os::Environment();
    for (const StringView change : changes) {
        const std::string name = VariableName(change);
        std::erase_if(variables, [&](const std::string& variable) { return VariableName(variable) == name; });
        if (change.Contains("=")) variables.emplace_back(change);
    }
    return variables;
}

Result<std::unique_ptr<os::ChildProcess>> Start(const ProcessDesc& desc) {
    for (const StringView argument : desc.arguments)
        if (argument.Contains(StringView("\0", 1))) return Fail(Code::InvalidArgument, "an argument holds a zero byte");
    if (!desc.workingFolder.empty() && !IsFolder(desc.workingFolder))
        return Fail(Code::NotFound, "there is no folder {}", desc.workingFolder);
    return os::ChildProcess::Start(desc, ChildEnvironment(desc.environment));
}

} // namespace

Code xg_process_start(Sized<const ProcessDesc> given, ProcessId* process) {
    return Guard([&]() -> Result<> {
        const ProcessDesc desc = given.Read();
        if (desc.arguments.empty()) return Fail(Code::InvalidArgument, "a process needs a program to run");
        auto child = Start(desc);
        if (!child) return Fail(child.GetCode(), "cannot run {}: {}", desc.arguments[0], child.Message());
        *process = Processes::Adopt(std::move(*child));
        return {};
    });
}

Code xg_process_wait(ProcessId process, double seconds, Sized<ProcessResult> result) {
    return Processes::With(process, [&](os::ChildProcess& child) { result.Write(child.Wait(seconds)); });
}

Code xg_process_interrupt(ProcessId process) {
    return Processes::With(process, [](os::ChildProcess& child) { child.Interrupt(); });
}

Code xg_process_destroy(ProcessId process) { return Processes::Take(process) ? Code::Ok : Processes::Invalid(); }
