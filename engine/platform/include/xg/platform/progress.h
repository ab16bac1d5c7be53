// Tells the user that a long job is getting on.
#pragma once

#include <xg/base/log.h>
#include <xg/platform/system.h>

namespace xg {

/// Logs lines such as "verifying: 300 of 1200 ticks (25%)". A job of under two seconds logs nothing. After that the
/// pause between lines doubles, up to half a minute, so Report may be called as often as you like.
class Progress {
public:
    /// The unit is a plural, such as "ticks".
    Progress(StringView job, StringView unit, double now = NowSeconds()) : jobName(job), unitName(unit), last(now) {}

    /// A total of zero means that it is not known.
    void Report(uint64_t done, uint64_t total, double now = NowSeconds()) {
        if (now - last < pause) return;
        last = now;
        pause = pause * 2 < kLongestPause ? pause * 2 : kLongestPause;
        if (total == 0) return LogInfo("{}: {} {}", jobName, done, unitName);
        LogInfo("{}: {} of {} {} ({}%)", jobName, done, total, unitName, done * 100 / total);
    }

private:
    static constexpr double kLongestPause = 30;

    String jobName, unitName;
    double last;
    double pause = 2;
};

} // namespace xg
