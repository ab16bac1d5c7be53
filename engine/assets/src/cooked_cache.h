// The folder where cooked files are kept by the hash of their source, within a limit of size and age.
#pragma once

#include "cooked_file.h"

#include <platform/internal/cache_limit.h>

#include <atomic>
#include <mutex>

namespace xg::assets {

/// Any thread may use it, and any number of processes its folder.
class CookedCache {
public:
    /// With no folder it keeps nothing.
    explicit CookedCache(StringView folder);
    /// Trims when that is due: here, so that it neither slows the start nor removes what is about to be read.
    ~CookedCache();

    /// Null when it is missing or damaged.
    CookedFile::Pointer Find(uint64_t key);
    /// Returns a large file mapped from the cache, so that the copy in memory can go.
    CookedFile::Pointer Store(const CookedFile::Pointer& file);

private:
    std::string PathOf(uint64_t key) const;
    void TrimIfDue() const;

    const internal::CacheLimit limit;
    const int64_t opened = internal::WallClock();
    std::atomic<bool> wasRead = false;
    std::once_flag warning;
};

} // namespace xg::assets
