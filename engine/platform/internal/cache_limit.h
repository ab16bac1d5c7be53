// Keeps one folder of the cache within its size and age.
#pragma once

#include <xg/base/function.h>
#include <xg/base/string.h>

#include <optional>
#include <string>

namespace xg::internal {

/// Nanoseconds since 1970, as in FileInfo.
int64_t WallClock();
/// Entries are ordered by when a file of theirs was last written, or given to this.
void MarkAsUsed(const std::string& file);
/// Whether it could be Format("{:x}", hash). Short names, which people choose too, are not taken for hashes.
bool IsHashName(StringView name);

/// Any number of threads and processes may use one folder.
struct CacheLimit {
    struct Entry {
        uint64_t bytes = 0;
        int64_t used = 0;
    };

    std::string folder;
    uint64_t usualMegabytes = 0; ///< XGE_CACHE_MEGABYTES overrides it
    /// Nothing, for whatever the engine did not make.
    std::optional<Entry> (*describe)(const std::string& path) = nullptr;
    /// False if it stays.
    bool (*remove)(const std::string& path) = nullptr;

    void NoteGrowth(uint64_t bytes) const;
    /// Once a day, and when the folder has grown by a sixteenth of its limit. Asking costs two looks at the disk.
    bool IsTrimDue() const;
    /// Removes entries, least recently used first, but none used since `sparedSince`.
    void Trim(int64_t sparedSince) const;
};

} // namespace xg::internal
