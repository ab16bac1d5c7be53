#pragma once

#include "records.h"

#include <map>
#include <vector>

namespace xg::runtime {

/// What a History holds while its ticks may still be run again with other input.
struct Provisional {
    // For the next tick.
    uint64_t tick = 0;
    Input input;
    std::vector<ArrivedValue> given;

    /// What this machine's plugins wanted to add to a tick.
    std::vector<ArrivedValue> own;
    /// The latest run of each tick that is not confirmed.
    std::map<uint64_t, TickLog> logs;
};

} // namespace xg::runtime
