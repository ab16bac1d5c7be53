#pragma once

#include <xg/base/function.h>
#include <xg/base/string.h>

#include <condition_variable>
#include <mutex>
#include <thread>

namespace xg::runtime {

/// A thread that runs the same work each time it is started.
class DedicatedThread {
public:
    DedicatedThread(String name, FunctionRef<void()> work);
    ~DedicatedThread();

    void Start();
    bool IsIdle();
    void Wait();

private:
    void Serve(StringView name, FunctionRef<void()> work);

    std::mutex mutex;
    std::condition_variable changed;
    bool busy = false, closing = false;
    std::thread thread;
};

} // namespace xg::runtime
