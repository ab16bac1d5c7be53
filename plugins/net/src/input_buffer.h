#pragma once

#include "packet_contents.h"

#include <deque>

namespace xg::net {

/// A client's input, waiting to be played at one frame a tick. It grows by a frame whenever it runs dry, and sheds what
/// it has not needed for a while, so it is as long as the link's jitter asks.
class InputBuffer {
public:
    uint32_t Newest() const { return frames.empty() ? current.number : frames.back().number; }

    void Add(InputFrame frame) {
        frames.push_back(std::move(frame));
        if (frames.size() > kMaxFrames) frames.pop_front();
    }

    /// With nothing new, the last frame stands.
    void Advance() {
        leastSpare = std::min(leastSpare, frames.size());
        if (++ticksWatched == kWatchTicks) {
            for (; leastSpare > kWantedSpare; --leastSpare) frames.pop_front();
            leastSpare = SIZE_MAX;
            ticksWatched = 0;
        }
        ticksDry = frames.empty() ? ticksDry + 1 : 0;
        if (!frames.empty()) {
            current = std::move(frames.front());
            frames.pop_front();
        }
    }

    const InputFrame& Current() const { return current; }
    uint32_t TicksDry() const { return ticksDry; }

private:
    static constexpr size_t kMaxFrames = 64, kWantedSpare = 4;
    static constexpr uint32_t kWatchTicks = 60;

    std::deque<InputFrame> frames;
    InputFrame current;
    size_t leastSpare = SIZE_MAX;
    uint32_t ticksWatched = 0, ticksDry = 0;
};

} // namespace xg::net
