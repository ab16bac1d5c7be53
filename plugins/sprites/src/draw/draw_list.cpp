#include "draw_list.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace xg::sprites {

void DrawList::Clear() {
    brushes.clear();
    runs.clear();
    quads.clear();
    depths.clear();
    latestTie = 0;
}

/// A radix sort, which skips the bytes in which no two runs differ.
void DrawList::SortRuns() {
    const auto sortBy = [this](auto member) {
        uint64_t differing = 0;
        for (const Run& run : runs) differing |= run.*member ^ runs[0].*member;
        for (int shift = 0; shift < 64; shift += 8) {
            if ((differing >> shift & 255) == 0) continue;
            const auto digit = [&](const Run& run) { return uint64_t{run.*member} >> shift & 255; };
            std::array<uint32_t, 256> starts{};
            for (const Run& run : runs) ++starts[digit(run)];
            std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
            for (const Run& run : runs) spareRuns[starts[digit(run)]++] = run;
            runs.swap(spareRuns);
        }
    };
    spareRuns.resize(runs.size());
    if (!std::ranges::is_sorted(runs, {}, &Run::tie)) sortBy(&Run::tie);
    sortBy(&Run::key);
}

void DrawList::ReorderQuads() {
    spareQuads.resize(quads.size());
    spareDepths.resize(depths.size());
    uint32_t next = 0;
    for (Run& run : runs) {
        if (brushes[run.brush].kept != gpu::BufferId()) continue;
        for (uint32_t index = 0; index < run.count; ++index) {
            spareQuads[next + index] = quads[run.first + index];
            if (!depths.empty()) spareDepths[next + index] = depths[run.first + index];
        }
        run.first = next;
        next += run.count;
    }
    quads.swap(spareQuads);
    depths.swap(spareDepths);
}

void DrawList::Finish() {
    if (!std::ranges::is_sorted(runs, {}, [](const Run& run) { return std::pair(run.key, run.tie); })) {
        SortRuns();
        ReorderQuads();
    }
    size_t joined = 0;
    for (const Run& run : runs) {
        Run* before = joined > 0 ? &runs[joined - 1] : nullptr;
        if (before && before->brush == run.brush && before->first + before->count == run.first) {
            before->count += run.count;
        } else {
            runs[joined++] = run;
        }
    }
    runs.resize(joined);
}

} // namespace xg::sprites
