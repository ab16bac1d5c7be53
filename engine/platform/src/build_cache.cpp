#include "os.h"

#include <platform/internal/cache_limit.h>
#include <xg/platform/build_cache.h>
#include <xg/platform/file_lock.h>
#include <xg/platform/path.h>

#include <algorithm>
#include <map>
#include <mutex>

using namespace xg;
using internal::CacheLimit;

namespace {

constexpr uint64_t kUsualMegabytes = 2048;
/// Marks a folder as the engine's, is dated by its last use, and is locked by each process that uses it.
constexpr const char* kUseFile = ".xge-used";

/// Release 0.1 left no mark, but its folders have a lock, and a stamp or CMake's settings.
std::string FileThatDates(const std::string& folder) {
    const auto has = [&](const char* name) { return os::Stat(folder + "/" + name, false).kind == FileKind::File; };
    if (has(kUseFile)) return folder + "/" + kUseFile;
    if (!has("lock")) return {};
    for (const char* stamp : {"stamp", "build/CMakeCache.txt", "managed.stamp", "settings.stamp", "native.stamp"})
        if (has(stamp)) return folder + "/" + stamp;
    return {};
}

/// Links are not followed: one leads to the project itself.
uint64_t SizeOf(const std::string& path) {
    const FileInfo info = os::Stat(path, false);
    if (info.kind != FileKind::Folder) return info.size;
    uint64_t bytes = 0;
    if (const auto names = os::List(path))
        for (const std::string& name : *names) bytes += SizeOf(path + "/" + name);
    return bytes;
}

std::optional<CacheLimit::Entry> Describe(const std::string& folder) {
    if (!internal::IsHashName(FileName(folder)) || os::Stat(folder, false).kind != FileKind::Folder) return {};
    const std::string dated = FileThatDates(folder);
    if (dated.empty()) return {};
    return CacheLimit::Entry{SizeOf(folder), os::Stat(dated, false).modified};
}

/// Stamps go first and the mark last, so that a removal which is cut short leaves a folder that is still the engine's,
/// and is built again.
bool Empty(const std::string& folder) {
    const Result<FileLock> lock = FileLock::TryTake(folder + "/" + kUseFile);
    auto names = os::List(folder);
    if (!lock || !names) return false;
    std::ranges::partition(*names, [](const std::string& name) { return name.ends_with("stamp"); });
    for (const std::string& name : *names)
        if (name != kUseFile && !RemovePath(folder + "/" + name)) return false;
    (void)os::RemoveEntry(folder + "/" + kUseFile, false);
    return true;
}

/// Windows keeps a folder until its last file is closed, so the lock must have gone.
bool Remove(const std::string& folder) {
    if (!Empty(folder)) return false;
    (void)os::RemoveEntry(folder, true); // fails if another process has just begun to use it
    return true;
}

/// Waits for a removal that is under way.
Result<FileLock> Hold(const std::string& folder) {
    constexpr int kAttempts = 1000;
    for (int attempt = 1;; ++attempt) {
        XG_TRY(CreateFolders(folder));
        Result<FileLock> lock = FileLock::TryTake(folder + "/" + kUseFile, LockMode::Shared);
        const bool isGoing = lock.GetCode() == Code::InvalidState || lock.GetCode() == Code::NotFound;
        if (!isGoing || attempt == kAttempts) return lock;
        SleepSeconds(0.02);
    }
}

/// Letting go of those that have been deleted keeps a long-lived process from gathering open files.
void KeepUntilExit(const std::string& folder, FileLock lock) {
    static std::mutex mutex;
    static auto& held = *new std::map<std::string, FileLock>; // never destroyed: the handle table may go first
    const std::lock_guard guard(mutex);
    std::erase_if(held, [](const auto& entry) { return !IsFolder(entry.first); });
    held.insert_or_assign(folder, std::move(lock));
}

} // namespace

void xg_cache_use_build_folder(StringView path) {
    // A cache that cannot be written is the build's to report, if a build is needed.
    (void)Guard([&]() -> Result<> {
        const std::string folder = AbsolutePath(path).c_str();
        const bool isNew = !IsFolder(folder);
        XG_TRY_ASSIGN(FileLock lock, Hold(folder));
        KeepUntilExit(folder, std::move(lock));
        internal::MarkAsUsed(folder + "/" + kUseFile);
        const CacheLimit limit{std::string(ParentPath(folder)), kUsualMegabytes, Describe, Remove};
        if (isNew || limit.IsTrimDue()) limit.Trim(INT64_MAX); // folders in use are locked, and so are not removed
        return {};
    });
}
