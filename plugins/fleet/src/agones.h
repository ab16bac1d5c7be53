#pragma once

#include "vitals.h"

#include <condition_variable>
#include <thread>

namespace xg::fleet {

/// Reports to Agones' sidecar through its REST interface: Ready once, Health while that is true, and at last Shutdown.
class AgonesReporter {
public:
    AgonesReporter(const Vitals& watched, uint32_t sidecarPort);
    ~AgonesReporter();

private:
    void Run();
    /// False when it is time to stop.
    bool Rest(double seconds);
    bool Post(const char* path);

    const Vitals& vitals;
    const uint32_t port;
    bool isFailing = false;
    std::mutex mutex;
    std::condition_variable woken;
    bool isStopping = false;
    std::thread thread;
};

} // namespace xg::fleet
