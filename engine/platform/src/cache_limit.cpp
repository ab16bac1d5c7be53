#include "os.h"

#include <platform/internal/cache_limit.h>
#include <xg/base/log.h>
#include <xg/platform/file_lock.h>
#include <xg/platform/path.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <mutex>

namespace xg::internal {
namespace {

constexpr int64_t kDay = int64_t{24} * 60 * 60 * 1'000'000'000;
constexpr int64_t kLongestUnused = 30 * kDay;

/// Locked during a trim, and dated by the last one.
constexpr const char* kTrimmedFile = "/.xge-trimmed";
/// Gains a byte for each kBytesPerMark that any process adds, so its size tells the growth without a listing.
constexpr const char* kGrowthFile = "/.xge-growth";
constexpr uint64_t kBytesPerMark = 4096;

uint64_t MostBytes(uint64_t usualMegabytes) {
    const String text = GetEnvironment("XGE_CACHE_MEGABYTES");
    if (text.empty()) return usualMegabytes << 20;
    uint32_t megabytes = 0;
    const char* end = text.c_str() + text.size();
    const auto [stop, error] = std::from_chars(text.c_str(), end, megabytes);
    if (error == std::errc() && stop == end) return uint64_t{megabytes} << 20;
    static std::once_flag warned;
    std::call_once(warned, [&] { LogWarning("XGE_CACHE_MEGABYTES is ignored: \"{}\" is not a whole number", text); });
    return usualMegabytes << 20;
}

/// What the folder may gain between two trims.
uint64_t RoomToGrow(uint64_t mostBytes) { return mostBytes / 16; }

/// WriteFile leaves one when its process is killed.
bool IsAbandonedTemporary(const std::string& path) {
    if (!FileName(path).StartsWith(".xge-") || !path.ends_with(".tmp")) return false;
    const FileInfo info = os::Stat(path, false);
    return info.kind == FileKind::File && info.modified < WallClock() - kDay;
}

} // namespace

int64_t WallClock() { return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count(); }

void MarkAsUsed(const std::string& file) {
    (void)os::Touch(file); // a cache that is only readable is never trimmed either
}

bool IsHashName(StringView name) {
    const auto isDigit = [](char c) { return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'f'); };
    return name.size() >= 10 && name.size() <= 16 && std::all_of(name.begin(), name.end(), isDigit);
}

void CacheLimit::NoteGrowth(uint64_t bytes) const {
    const std::string marks((bytes + kBytesPerMark - 1) / kBytesPerMark, '.');
    (void)os::Append(folder + kGrowthFile, AsBytes(StringView(marks))); // if it is missing, a trim is due
}

bool CacheLimit::IsTrimDue() const {
    const FileInfo growth = os::Stat(folder + kGrowthFile, false);
    const int64_t age = WallClock() - os::Stat(folder + kTrimmedFile, false).modified;
    return growth.kind == FileKind::Missing || age > kDay || age < -kDay ||
           growth.size * kBytesPerMark > RoomToGrow(MostBytes(usualMegabytes));
}

void CacheLimit::Trim(int64_t sparedSince) const {
    const Result<FileLock> lock = FileLock::TryTake(folder + kTrimmedFile);
    if (lock.GetCode() == Code::InvalidState) return; // another thread or process is trimming
    if (!WriteTextFile(folder + kGrowthFile, "", WriteMode::Cache)) return;
    MarkAsUsed(folder + kTrimmedFile);
    const auto names = os::List(folder);
    if (!names) return;

    std::vector<std::pair<Entry, std::string>> entries;
    uint64_t total = 0;
    for (const std::string& name : *names) {
        const std::string path = folder + "/" + name;
        if (IsAbandonedTemporary(path)) (void)os::RemoveEntry(path, false);
        const std::optional<Entry> entry = describe(path);
        if (!entry) continue;
        entries.emplace_back(*entry, path);
        total += entry->bytes;
    }
    std::ranges::sort(entries, {}, [](const auto& each) { return each.first.used; });

    const uint64_t most = MostBytes(usualMegabytes);
    const int64_t oldestKept = WallClock() - kLongestUnused;
    for (const auto& [entry, path] : entries) {
        const bool fits = total <= most - RoomToGrow(most) && entry.used >= oldestKept;
        if (fits || entry.used >= sparedSince) return;
        if (remove(path)) total -= entry.bytes;
    }
}

} // namespace xg::internal
