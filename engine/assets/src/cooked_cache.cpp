#include "cooked_cache.h"

#include <xg/base/log.h>
#include <xg/platform/path.h>

#include <algorithm>

namespace xg::assets {
namespace {

constexpr uint64_t kUsualMegabytes = 4096;
constexpr StringView kExtension = ".cooked";

std::optional<internal::CacheLimit::Entry> Describe(const std::string& path) {
    if (FileExtension(path) != kExtension || !internal::IsHashName(FileStem(path))) return {};
    const FileInfo info = GetFileInfo(path);
    if (info.kind != FileKind::File) return {};
    return internal::CacheLimit::Entry{info.size, info.modified};
}

bool IsCooked(const std::string& path) {
    const Result<MappedFile> file = MappedFile::Open(path);
    return file && CookedFile::HasMagic(file->Contents());
}

/// A process that has the file mapped keeps its contents.
bool Remove(const std::string& path) { return IsCooked(path) && RemovePath(path); }

} // namespace

CookedCache::CookedCache(StringView folder) : limit{std::string(folder), kUsualMegabytes, Describe, Remove} {}

CookedCache::~CookedCache() {
    if (wasRead) (void)Guard([&] { TrimIfDue(); });
}

std::string CookedCache::PathOf(uint64_t key) const {
    return Format("{}/{:x}{}", limit.folder, key, kExtension).c_str();
}

CookedFile::Pointer CookedCache::Find(uint64_t key) {
    const std::string path = PathOf(key);
    if (limit.folder.empty() || !IsFile(path)) return nullptr;
    wasRead = true;
    internal::MarkAsUsed(path);
    const Result<CookedFile::Pointer> cached = CookedFile::Open(path);
    if (!cached && cached.GetCode() != Code::NotFound) LogWarning("{}; making it again", cached.Message());
    return cached && (*cached)->sourceKey == key ? *cached : nullptr;
}

CookedFile::Pointer CookedCache::Store(const CookedFile::Pointer& file) {
    if (limit.folder.empty()) return file;
    const std::string path = PathOf(file->sourceKey);
    Result<> stored = CreateFolders(limit.folder);
    if (stored) stored = WriteFile(path, file->Stored(), WriteMode::Cache);
    if (!stored) {
        std::call_once(warning, [&] { LogWarning("assets are not being cached: {}", stored.Message()); });
        return file;
    }
    limit.NoteGrowth(file->Stored().size());
    TrimIfDue();

    constexpr size_t kLargeFile = size_t{256} << 10;
    if (file->Stored().size() < kLargeFile) return file;
    // Another process may have stored the same source, with other files beside it.
    const Result<CookedFile::Pointer> mapped = CookedFile::Open(path);
    return mapped && (*mapped)->Checksum() == file->Checksum() ? *mapped : file;
}

/// A project that is larger than the limit would otherwise push out its own files, and be cooked at every start.
void CookedCache::TrimIfDue() const {
    constexpr int64_t kSecond = 1'000'000'000, kHour = 3600 * kSecond;
    constexpr int64_t kCoarsestFileTime = 2 * kSecond;
    if (limit.IsTrimDue()) limit.Trim(std::max(opened - kCoarsestFileTime, internal::WallClock() - kHour));
}

} // namespace xg::assets
