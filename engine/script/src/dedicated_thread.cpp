#include "dedicated_thread.h"

#include <xg/platform/system.h>
#include <xg/tasks/profile.h>

namespace xg::runtime {

DedicatedThread::DedicatedThread(String name, FunctionRef<void()> work)
    : thread([this, name = std::move(name), work] { Serve(name, work); }) {}

DedicatedThread::~DedicatedThread() {
    {
        const std::lock_guard lock(mutex);
        closing = true;
    }
    changed.notify_all();
    thread.join();
}

void DedicatedThread::Start() {
    {
        const std::lock_guard lock(mutex);
        busy = true;
    }
    changed.notify_all();
}

bool DedicatedThread::IsIdle() {
    const std::lock_guard lock(mutex);
    return !busy;
}

void DedicatedThread::Wait() {
    std::unique_lock lock(mutex);
    changed.wait(lock, [&] { return !busy; });
}

void DedicatedThread::Serve(StringView name, FunctionRef<void()> work) {
    SetThreadName(name);
    xg_profile_name_thread(name);
    std::unique_lock lock(mutex);
    for (;;) {
        changed.wait(lock, [&] { return busy || closing; });
        if (!busy) return;
        lock.unlock();
        work();
        lock.lock();
        busy = false;
        changed.notify_all();
    }
}

} // namespace xg::runtime
