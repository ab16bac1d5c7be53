// Looks at paths from time to time, for changes that the system does not report: a folder that comes back, one that
// moves with a folder above it, and whatever a link leads to.
#pragma once

#include "file_stamp.h"

#include <xg/base/function.h>
#include <xg/platform/system.h>

#include <map>

namespace xg::platform {

class PathPoller {
public:
    /// From now on, reports the path when it differs from this.
    void Expect(const std::string& path, const os::FileStamp& stamp) { paths[path] = {os::ToSystemPath(path), stamp}; }

    void Drop(const std::string& path) {
        const auto found = paths.find(path);
        if (found == paths.end()) return;
        if (found == next) ++next;
        paths.erase(found);
    }

    /// A long round is spread over several calls, so that none holds up a frame.
    void Poll(FunctionRef<void(const std::string& path)> differs) {
        constexpr double kSecondsBetweenRounds = 0.25;
        constexpr int kLooksInACall = 128;
        if (next == paths.end()) {
            if (NowSeconds() < nextRound) return;
            nextRound = NowSeconds() + kSecondsBetweenRounds;
            next = paths.begin();
        }
        for (int looks = 0; looks < kLooksInACall && next != paths.end(); ++looks, ++next)
            if (os::StampOf(next->second.path) != next->second.stamp) differs(next->first);
    }

private:
    struct Expected {
        os::SystemPath path;
        os::FileStamp stamp;
    };

    std::map<std::string, Expected> paths;
    std::map<std::string, Expected>::iterator next = paths.end();
    double nextRound = 0;
};

} // namespace xg::platform
