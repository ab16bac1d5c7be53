// Keeps a warning or an error that comes again and again from flooding the log.
#pragma once

#include <xg/base/log.h>
#include <xg/base/type_info.h>
#include <xg/base/utf8.h>

#include <algorithm>
#include <unordered_map>
#include <vector>

namespace xg::internal {

/// Logs the counts that are due. It costs next to nothing while no message is repeating.
void LogDueRepeats();
/// Logs every count, and lets each message be logged anew.
void FlushLogRepeats();

/// Counts the repeats of recent messages. Times are in seconds.
class RepeatCounter {
public:
    struct Line {
        LogLevel level;
        String text;
    };

    /// A message that has not come for this long is logged in full again.
    static constexpr double kQuiet = 5;
    /// The pause between the counts of a message that goes on. It doubles each time.
    static constexpr double kFirstPause = 10, kLongestPause = 600;
    /// While this many are remembered, other messages are logged each time.
    static constexpr size_t kMostMessages = 65'536;

    /// Returns whether the message should be logged, rather than only counted. Call TakeDue first.
    bool Note(LogLevel level, StringView text, double now) {
        const uint64_t key = HashName(text) + static_cast<uint64_t>(level);
        const auto known = messages.find(key);
        if (known == messages.end()) {
            if (messages.size() < kMostMessages) messages[key] = {level, nextSerial++, now, now + kFirstPause};
            return true;
        }
        Message& message = known->second;
        message.lastSeen = now;
        if (message.repeats++ > 0) return false;
        message.excerpt = ExcerptOf(text);
        ++repeating;
        return false;
    }

    bool HasCounts() const { return repeating > 0; }

    /// The counts of the messages that have stopped, or have gone on for their pause.
    std::vector<Line> TakeDue(double now) {
        if (now < nextSweep) return {};
        nextSweep = now + 1;
        std::vector<Message> due;
        for (auto at = messages.begin(); at != messages.end();) {
            Message& message = at->second;
            const bool hasStopped = now - message.lastSeen >= kQuiet;
            if (message.repeats > 0 && (hasStopped || now >= message.nextCount)) {
                due.push_back(message);
                --repeating;
                message.repeats = 0;
                message.pause = std::min(message.pause * 2, kLongestPause);
                message.nextCount = now + message.pause;
            }
            at = hasStopped ? messages.erase(at) : std::next(at);
        }
        return Describe(std::move(due));
    }

    /// Every count. It forgets all messages.
    std::vector<Line> TakeAll() {
        std::vector<Message> due;
        repeating = 0;
        for (auto& [key, message] : std::exchange(messages, {}))
            if (message.repeats > 0) due.push_back(std::move(message));
        return Describe(std::move(due));
    }

private:
    struct Message {
        LogLevel level{};
        uint64_t serial = 0;
        double lastSeen = 0, nextCount = 0, pause = kFirstPause;
        uint64_t repeats = 0; ///< since it was last logged or counted
        String excerpt;
    };

    /// The start of the first line, in whole characters.
    static String ExcerptOf(StringView text) {
        constexpr size_t kLongest = 200;
        const StringView start = TruncateUtf8(text.Slice(0, text.Find("\n")), kLongest);
        return start.size() == text.size() ? String(text) : Format("{}...", start);
    }

    static std::vector<Line> Describe(std::vector<Message> due) {
        std::ranges::sort(due, {}, &Message::serial);
        std::vector<Line> lines;
        lines.reserve(due.size());
        for (const Message& message : due)
            lines.push_back({message.level, Format("{} (repeated {} more time{})", message.excerpt, message.repeats,
                                                   message.repeats == 1 ? "" : "s")});
        return lines;
    }

    std::unordered_map<uint64_t, Message> messages;
    size_t repeating = 0; ///< how many messages have a count to give
    uint64_t nextSerial = 0;
    double nextSweep = 0;
};

} // namespace xg::internal
