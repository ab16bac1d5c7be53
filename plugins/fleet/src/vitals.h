#pragma once

#include <xg/platform/system.h>

#include <mutex>
#include <optional>
#include <string>

namespace xg::fleet {

/// What the service last said of itself. Any thread may use it.
class Vitals {
public:
    void Publish(bool ready, StringView text) {
        const std::lock_guard lock(mutex);
        publishedAt = NowSeconds();
        isReady = ready;
        metrics = std::string(text);
    }

    /// While it loads, and then for as long as its loop keeps turning.
    bool IsHealthy() const {
        const std::lock_guard lock(mutex);
        return !IsStuck();
    }
    bool IsReady() const {
        const std::lock_guard lock(mutex);
        return isReady && !IsStuck();
    }
    std::string Metrics() const {
        const std::lock_guard lock(mutex);
        return metrics;
    }

private:
    static constexpr double kStuckSeconds = 10;

    bool IsStuck() const { return publishedAt && NowSeconds() - *publishedAt > kStuckSeconds; }

    mutable std::mutex mutex;
    std::optional<double> publishedAt;
    bool isReady = false;
    std::string metrics;
};

} // namespace xg::fleet
