// A thread that shows a device's frames. A window that is covered may hold one up for any time.
#pragma once

#include <xg/base/result.h>

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace xg::gpu {

class Presenter {
public:
    Presenter();
    ~Presenter();

    /// The one before must have finished.
    void Start(std::function<Code()> work);
    /// Whether it has finished, after waiting at most this long.
    bool Wait(double seconds);
    Result<> Finish();

private:
    void Serve();

    std::mutex mutex;
    std::condition_variable changed;
    std::function<Code()> job; ///< empty once it has finished
    Result<> outcome;
    bool isStopping = false;
    std::thread thread;
};

} // namespace xg::gpu
