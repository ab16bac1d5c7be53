// A player has no terminal, so the error that ends a game also goes to a file and a message box.
#pragma once

#include <xg/base/log.h>

#include <deque>

namespace xg::tool {

/// Keeps the end of the log while it lives.
class FailureReport {
public:
    FailureReport();
    ~FailureReport();
    FailureReport(const FailureReport&) = delete;
    FailureReport& operator=(const FailureReport&) = delete;

    /// `words` are the command line, which may show that nobody is there to close a box.
    void Tell(StringView error, Span<const String> words);

    /// Lets a crash show a box too, by the same rule.
    void AnnounceCrashes(Span<const String> words) const;

    String gameName;
    /// A server has nobody to show a box to.
    bool hasPlayer = true;

private:
    void Note(LogLevel level, StringView text);

    std::deque<String> lines;
};

} // namespace xg::tool
