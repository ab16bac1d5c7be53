#pragma once

#include "replicas.h"

#include <cmath>

namespace xg::net {

/// A client's estimate of the tick whose packets are arriving, with the link's jitter smoothed out.
class ServerClock {
public:
    void Hear(uint32_t tick) {
        if (tick <= newest) return;
        const double error = tick - estimate, weight = std::min((tick - newest) * 0.03, 0.5);
        const bool isFirst = std::exchange(newest, tick) == 0;
        if (isFirst || std::abs(error) > kLargestError) {
            owed += isFirst ? 0 : error;
            estimate = tick;
            shown = 0;
            return;
        }
        estimate += error * weight;
        owed += error * weight;
        jitter += (std::abs(error) - jitter) / 32;
    }

    /// Once a tick, before anything is heard.
    void Tick() { estimate += newest > 0; }

    /// It never runs backwards, unless the estimate has been started again.
    Playhead Show(float leastDelay) {
        const double delay = leastDelay == 0 ? 0 : std::max<double>(leastDelay, 2 + 4 * jitter);
        shown = std::max(shown, estimate - delay);
        return {shown, static_cast<float>(std::max(delay, 1.0))};
    }

    /// How fast this client should tick: above 1 while it has run fewer ticks than the server. It makes up for only
    /// part of a long stall.
    float Pace() {
        owed = std::clamp(owed, -2 * kLargestError, 2 * kLargestError);
        return static_cast<float>(std::exp2(owed / 40));
    }

    uint32_t Newest() const { return newest; }

private:
    static constexpr double kLargestError = 30;

    uint32_t newest = 0;
    double estimate = 0, jitter = 0, shown = 0, owed = 0;
};

} // namespace xg::net
