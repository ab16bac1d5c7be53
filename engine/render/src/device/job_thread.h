// A thread that runs one job at a time: showing a frame, which a covered window may hold up, or making pipelines.
#pragma once

#include <xg/base/result.h>

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace xg::gpu {

class JobThread {
public:
    /// The name must last.
    explicit JobThread(const char* name);
    ~JobThread();

    /// The one before must have finished.
    void Start(std::function<Code()> work);
    /// Whether it has finished, after waiting at most this long.
    bool Wait(double seconds);
    Result<> Finish();

private:
    void Serve(const char* name);

    std::mutex mutex;
    std::condition_variable changed;
    std::function<Code()> job; ///< empty once it has finished
    Result<> outcome;
    bool isStopping = false;
    std::thread thread;
};

} // namespace xg::gpu
