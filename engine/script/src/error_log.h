#pragma once

#include "threads.h"

namespace xg::runtime {

/// Logs and counts the failures that an engine carries on from.
class ErrorLog {
public:
    explicit ErrorLog(Threads& engineThreads) : threads(engineThreads) {}

    /// Returns the error's code.
    Code Report(const Error& error);
    Code ReportIfFailed(Code code) { return code == Code::Ok ? code : Report({code, xg_error_message()}); }

    uint64_t Count() const { return count; }
    /// The first error since the last call.
    Error TakeFirst();

private:
    Threads& threads;
    std::atomic<uint64_t> count = 0;
    Error first;
};

} // namespace xg::runtime
