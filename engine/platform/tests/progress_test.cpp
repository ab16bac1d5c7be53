#include "test.h"

#include <xg/platform/progress.h>

using namespace xg;

TEST_CASE("progress is silent for a short job, and says little in a long one") {
    const test::LogCapture log;
    Progress progress("verifying", "ticks", 0);
    constexpr uint64_t kTicks = 360'000; // an hour of them
    for (uint64_t tick = 0; tick < kTicks; ++tick) {
        if (tick == 200) CHECK(log.lines.empty());
        progress.Report(tick, kTicks, static_cast<double>(tick) / 100);
    }
    REQUIRE(log.lines.size() == 122);
    CHECK(log.lines.front() == "verifying: 200 of 360000 ticks (0%)");
    CHECK(log.lines.back() == "verifying: 357000 of 360000 ticks (99%)");

    progress.Report(7, 0, 4000);
    CHECK(log.lines.back() == "verifying: 7 ticks");
}
