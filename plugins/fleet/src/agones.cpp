#include "agones.h"

#include <xg/base/log.h>

#include <httplib.h>

namespace xg::fleet {
namespace {

/// Agones expects Health every 5 seconds, unless its manifest says otherwise.
constexpr double kHealthSeconds = 2, kRetrySeconds = 0.25;
constexpr time_t kAnswerSeconds = 1;
constexpr int kShutdownTries = 3;

} // namespace

AgonesReporter::AgonesReporter(const Vitals& watched, uint32_t sidecarPort)
    : vitals(watched), port(sidecarPort), thread([this] { Run(); }) {}

AgonesReporter::~AgonesReporter() {
    {
        const std::lock_guard lock(mutex);
        isStopping = true;
    }
    woken.notify_one();
    thread.join();
    for (int tries = 0; tries < kShutdownTries && !Post("/shutdown"); ++tries) SleepSeconds(kRetrySeconds);
}

/// The sidecar may start after the server does, so a call that fails is made again.
void AgonesReporter::Run() {
    bool hasSaidReady = false;
    double healthIsDue = 0;
    do {
        if (!hasSaidReady && vitals.IsReady()) hasSaidReady = Post("/ready");
        if (NowSeconds() >= healthIsDue && vitals.IsHealthy() && Post("/health"))
            healthIsDue = NowSeconds() + kHealthSeconds;
    } while (Rest(kRetrySeconds));
}

bool AgonesReporter::Rest(double seconds) {
    std::unique_lock lock(mutex);
    return !woken.wait_for(lock, std::chrono::duration<double>(seconds), [this] { return isStopping; });
}

bool AgonesReporter::Post(const char* path) {
    httplib::Client client("127.0.0.1", static_cast<int>(port));
    client.set_connection_timeout(kAnswerSeconds);
    client.set_read_timeout(kAnswerSeconds);
    client.set_write_timeout(kAnswerSeconds);
    const httplib::Result answer = client.Post(path, "{}", "application/json");
    const bool succeeded = answer && answer->status == httplib::OK_200;
    if (!succeeded && !isFailing)
        LogWarning("Agones, on port {}, did not take {}: {}; trying again", port, path,
                   answer ? Format("status {}", answer->status) : String(httplib::to_string(answer.error()).c_str()));
    isFailing = !succeeded;
    return succeeded;
}

} // namespace xg::fleet
