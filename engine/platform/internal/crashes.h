// Reports a crash: a fault, or an abort.
#pragma once

#include <xg/base/string.h>

namespace xg::internal {

struct Crash {
    StringView cause;
    Span<void* const> stack; ///< of the thread that crashed, innermost first
};

/// How long a report may take. It may need a lock that the crashed thread holds.
inline constexpr int kCrashReportSeconds = 30;

/// From now on a crash holds its thread while `report` runs on another, and then ends the process as it would have.
/// Only the first call counts. Make it before loading .NET, which passes on only the faults that are not its own.
void CatchCrashes(void (*report)(const Crash&));

/// Shows the box that xg_desktop_announce_crashes has asked for, if any. It lasts until the report's time is up.
void AnnounceCrash(StringView traceFile);

/// A line for each frame, with its library and offset. Names and source lines are asked of addr2line, where it exists.
String DescribeStack(Span<void* const> stack, bool withNames);

} // namespace xg::internal
