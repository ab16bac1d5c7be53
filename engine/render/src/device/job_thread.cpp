#include "job_thread.h"

#include <xg/platform/system.h>

#include <chrono>

namespace xg::gpu {

JobThread::JobThread(const char* name) : thread([this, name] { Serve(name); }) {}

JobThread::~JobThread() {
    {
        const std::lock_guard lock(mutex);
        isStopping = true;
    }
    changed.notify_all();
    thread.join();
}

void JobThread::Start(std::function<Code()> work) {
    const std::lock_guard lock(mutex);
    job = std::move(work);
    changed.notify_all();
}

bool JobThread::Wait(double seconds) {
    std::unique_lock lock(mutex);
    if (!(seconds > 0)) return !job;
    return changed.wait_for(lock, std::chrono::duration<double>(seconds < 1e6 ? seconds : 1e6), [&] { return !job; });
}

Result<> JobThread::Finish() {
    std::unique_lock lock(mutex);
    changed.wait(lock, [&] { return !job; });
    return std::exchange(outcome, {});
}

void JobThread::Serve(const char* name) {
    SetThreadName(name);
    std::unique_lock lock(mutex);
    for (;;) {
        changed.wait(lock, [&] { return job || isStopping; });
        if (!job) return;
        lock.unlock();
        Result<> done = Check(Guard(job));
        lock.lock();
        outcome = std::move(done);
        job = nullptr;
        changed.notify_all();
    }
}

} // namespace xg::gpu
