#pragma once

#include <xg/base/string.h>
#include <xg/render/device_types.h>

#include <vector>

namespace xg::render {

/// Sums the GPU's time over frames, for each name of a pass.
class PassTimes {
public:
    void AddFrame(Span<const gpu::PassTime> times);
    /// For one frame, in the order in which the names were first seen.
    Span<const gpu::PassTime> Means();

private:
    struct Total {
        String name;
        double milliseconds = 0;
    };

    std::vector<Total> totals;
    uint64_t frames = 0;
    std::vector<gpu::PassTime> means;
};

} // namespace xg::render
