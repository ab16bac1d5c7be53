#include "reports.h"

#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/runtime/timeline.h>

#include <algorithm>
#include <ctime>
#include <map>
#include <string>
#include <vector>

namespace xg::runtime {
namespace {

// For each kind, so that a run of crashes does not push out what the player saved on purpose.
constexpr size_t kMostReports = 20;
constexpr uint64_t kMostBytes = uint64_t{512} << 20;

constexpr StringView kExtensions[] = {".txt", kRecordingExtension};
constexpr size_t kStampLength = sizeof("20261230-110000") - 1;

/// The reports' order in time: the stamp, then the serial number within its second. Empty for any other file.
std::string SortKey(StringView file, StringView kind) {
    const StringView stem = FileStem(file), time = stem.Slice(Min(kind.size() + 1, stem.size()));
    const bool isReport = std::ranges::count(kExtensions, FileExtension(file)) > 0 &&
                          stem.StartsWith(Format("{}-", kind)) && time.size() >= kStampLength &&
                          std::ranges::all_of(time, [](char c) { return c == '-' || (c >= '0' && c <= '9'); });
    if (!isReport) return {};
    return Format("{}{:x}{}", time.Slice(0, kStampLength), time.size(), time.Slice(kStampLength)).c_str();
}

} // namespace

String NewReportPath(StringView dataFolder, StringView kind) {
    const std::time_t time = std::time(nullptr);
    char stamp[32] = {};
    std::strftime(stamp, sizeof(stamp), "%Y%m%d-%H%M%S", std::gmtime(&time));
    const String start = Format("{}/reports/{}-{}", dataFolder, kind, StringView(&stamp[0]));
    String path = start;
    const auto isTaken = [&](StringView extension) { return PathExists(Format("{}{}", path, extension)); };
    for (int serial = 2; std::ranges::any_of(kExtensions, isTaken); ++serial) path = Format("{}-{}", start, serial);
    return path;
}

void TrimReports(StringView dataFolder) {
    const String folder = JoinPath(dataFolder, "reports");
    const Result<Array<String>> files = ListFolder(folder);
    if (!files) return;
    for (const StringView kind : {kCrashReport, kRecentPlayReport, kDifferenceReport}) {
        std::map<std::string, std::vector<String>, std::greater<>> newestFirst;
        for (const String& file : *files)
            if (const std::string key = SortKey(file, kind); !key.empty() && IsFile(JoinPath(folder, file)))
                newestFirst[key].push_back(JoinPath(folder, file));

        size_t count = 0;
        uint64_t bytes = 0;
        for (const auto& [key, paths] : newestFirst) {
            for (const String& path : paths) bytes += GetFileInfo(path).size;
            if (++count == 1 || (count <= kMostReports && bytes <= kMostBytes)) continue;
            for (const String& path : paths) (void)RemovePath(path);
        }
    }
}

} // namespace xg::runtime
