#include <base/internal/log_repeats.h>
#include <xg/base/log_format.h>

#include <atomic>
#include <chrono>
#include <mutex>

using namespace xg;
using internal::RepeatCounter;

namespace {

std::atomic<LogLevel> lowestLevel{LogLevel::Info};
std::recursive_mutex sinkMutex; // recursive, because a sink may panic, and a panic logs
LogSink currentSink = nullptr;
void* sinkUser = nullptr;
std::atomic<bool> hasCounts = false;

/// Never destroyed, since other threads and static destructors may log while the process exits.
RepeatCounter& Repeats() {
    static auto* counter = new RepeatCounter();
    return *counter;
}

double Now() { return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count(); }

void Write(LogLevel level, StringView text) {
    if (currentSink) return currentSink(sinkUser, level, text);
    xg_log_print(level, text);
}

void WriteCounts(const std::vector<RepeatCounter::Line>& counts) {
    hasCounts = Repeats().HasCounts();
    for (const auto& [level, text] : counts) Write(level, text);
}

/// Gives the last counts as the process exits, when a sink's owner may be gone.
struct LastCounts {
    ~LastCounts() {
        const std::unique_lock lock(sinkMutex, std::try_to_lock); // Windows has killed the other threads by now
        if (!lock || !hasCounts) return;
        for (const auto& [level, text] : Repeats().TakeAll()) xg_log_print(level, text);
    }
} lastCounts;

} // namespace

void internal::LogDueRepeats() {
    if (!hasCounts.load(std::memory_order_relaxed)) return;
    const std::lock_guard lock(sinkMutex);
    WriteCounts(Repeats().TakeDue(Now()));
}

void internal::FlushLogRepeats() {
    const std::lock_guard lock(sinkMutex);
    WriteCounts(Repeats().TakeAll());
}

void xg_log_write(LogLevel level, StringView text) {
    if (level < lowestLevel) return;
    const std::lock_guard lock(sinkMutex);
    const double now = Now();
    WriteCounts(Repeats().TakeDue(now));
    if (level < LogLevel::Warning || Repeats().Note(level, text, now)) return Write(level, text);
    hasCounts = true;
}

void xg_log_set_level(LogLevel level) { lowestLevel = level; }

void xg_log_set_sink(LogSink sink, void* user) {
    const std::lock_guard lock(sinkMutex);
    // The counts of repeats go to the old sink, which got the messages that they count.
    internal::FlushLogRepeats();
    currentSink = sink;
    sinkUser = user;
}
