#include "error_log.h"

#include <xg/base/log.h>

namespace xg::runtime {

Code ErrorLog::Report(const Error& error) {
    if (threads.InSimulation() && !threads.OnMain()) {
        // Main reports it after the join, so that errors come in the same order on any number of threads.
        threads.Outbox().Post([error]() -> Code { return error; });
        return error;
    }
    LogError("{}", error.message);
    const auto lock = threads.LockToWrite();
    ++count;
    if (first.code == Code::Ok) first = error;
    return error;
}

Error ErrorLog::TakeFirst() {
    const auto lock = threads.LockToWrite();
    return std::exchange(first, {});
}

} // namespace xg::runtime
