#include "draw_list.h"

#include <xg/render/transient.h>

#include <algorithm>
#include <array>
#include <numeric>

namespace xg::sprites {

Result<> DrawList::Begin(gpu::DeviceRef device) {
    constexpr size_t kSpare = 256, kMostQuads = gpu::kMaxBufferBytes / sizeof(SpriteQuad);
    const size_t needed = std::exchange(quadCount, 0);
    if (needed > kMostQuads)
        return Fail(Code::LimitExceeded, "a camera sees {} quads; the limit is {}", needed, kMostQuads);
    // It shrinks slowly, since cameras take turns with the list.
    room = Min(Max(needed + needed / 8 + kSpare, room - room / 64), kMostQuads);
    void* reserved = nullptr;
    XG_TRY_ASSIGN(quads, gpu::ReserveTransient(device, static_cast<uint32_t>(room * sizeof(SpriteQuad)), reserved));
    memory = static_cast<SpriteQuad*>(reserved);
    brushes.clear();
    runs.clear();
    order.clear();
    depths.clear();
    latest = {};
    nextTie = 0;
    return {};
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

void DrawList::ListOrder() {
    for (Run& run : runs) {
        if (brushes[run.brush].kept != gpu::BufferId()) continue;
        const uint32_t first = std::exchange(run.first, static_cast<uint32_t>(order.size()));
        for (uint32_t index = 0; index < run.count; ++index) order.push_back(first + index);
    }
}

void DrawList::Finish() {
    StartRun({});
    if (!std::ranges::is_sorted(runs, {}, [](const Run& run) { return std::pair(run.key, run.tie); })) {
        SortRuns();
        ListOrder();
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
