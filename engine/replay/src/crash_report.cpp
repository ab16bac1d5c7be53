// What a crash leaves: a stack trace, and the rewind buffer of each Engine that asked.
#include "history.h"

#include <platform/internal/crashes.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>

#include <cstdio>
#include <vector>

namespace xg::runtime {
namespace {

struct Subscribers {
    std::mutex mutex;
    std::vector<History*> histories;
};

/// Never destroyed, since a process can crash as it exits.
Subscribers& All() {
    static auto* all = new Subscribers;
    return *all;
}

/// Bypasses the log, whose lock or sink may be what crashed.
void Say(const String& text) { std::fputs(text.c_str(), stderr); }

/// The likeliest to work comes first: the heap may be damaged.
void Report(const internal::Crash& crash) {
    const auto trace = [&](bool withNames) {
        return Format("XGE {} crashed with {}:\n{}", xg_version(), crash.cause,
                      internal::DescribeStack(crash.stack, withNames));
    };
    Say(Format("xge: the game crashed with {}\n", crash.cause));
    const std::lock_guard lock(All().mutex);
    String traceFile, recordings;
    for (History* history : All().histories) {
        const String path = history->CrashReportPath();
        if (traceFile.empty() && CreateFolders(ParentPath(path)) && WriteTextFile(Format("{}.txt", path), trace(false)))
            traceFile = Format("{}.txt", path);
        if (const String file = history->WriteCrashRecording(path); !file.empty())
            recordings += Format("xge: the recent play, up to the crash, is in {}\n", file);
    }
    const String named = trace(true);
    Say(named.View().Slice(named.View().Find("\n") + 1));
    if (!traceFile.empty()) {
        (void)WriteTextFile(traceFile, named);
        Say(Format("xge: the stack trace is in {}\n", traceFile));
    }
    Say(recordings);
    internal::AnnounceCrash(traceFile);
}

} // namespace

void AddToCrashReports(History& history) {
    internal::CatchCrashes(Report);
    const std::lock_guard lock(All().mutex);
    All().histories.push_back(&history);
}

void RemoveFromCrashReports(History& history) {
    const std::lock_guard lock(All().mutex);
    std::erase(All().histories, &history);
}

} // namespace xg::runtime
