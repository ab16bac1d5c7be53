// Decides when a window gets its next frame, and how long due ticks may wait for that.
#pragma once

#include <xg/platform/system.h>
#include <xg/render/renderer.h>

#include <algorithm>

namespace xg::runtime {

class FramePacer {
public:
    /// `slack` is how late ticks may run without any being dropped.
    explicit FramePacer(double slackSeconds) : grace(std::min(slackSeconds / 2, kLongestGrace)) {}

    /// Waits until a frame can be drawn, and says so; or until ticks must run without one.
    bool Wait(const Renderer& renderer, double tickDue) const {
        // Ticks wait a little for a frame that is about to come, so that it shows the latest input.
        const double start = NowSeconds();
        const bool expectsFrame = start - latestFrame < kStalled;
        const double deadline = std::min(tickDue + (expectsFrame ? grace : 0), start + kStalled);
        SleepSeconds(std::min(allowedFrom, deadline) - start);
        return allowedFrom <= std::max(deadline, start) && renderer.WaitForFrame(deadline - NowSeconds());
    }

    /// Gives the seconds since the frame before. A cap of zero is none.
    double NoteFrame(double start, uint32_t cap) {
        // Counting from when the frame was due keeps the rate exact, but a stall earns no burst.
        const double interval = cap > 0 ? 1.0 / cap : 0;
        allowedFrom = std::clamp(allowedFrom, start - interval / 2, start) + interval;
        return start - std::exchange(latestFrame, start);
    }

private:
    static constexpr double kLongestGrace = 0.02, kStalled = 0.05;
    double grace;
    double latestFrame = NowSeconds(), allowedFrom = latestFrame;
};

} // namespace xg::runtime
