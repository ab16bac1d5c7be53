#pragma once

#include <xg/base/result.h>

#include <map>
#include <string>

namespace xg::runtime {

/// What a file looked like. A missing one is all zeros.
struct FileState {
    uint64_t size = 0;
    int64_t modified = 0;

    static FileState Of(StringView path);
    bool operator==(const FileState&) const = default;
};

/// What the latest build of a project's C++ read. It is kept in the cache, beside the library.
struct BuildRecord {
    /// Hashes of the compiler's settings, and of the files that are known to matter without building.
    uint64_t settings = 0, sources = 0;
    /// The build succeeded, and `inputs` has all that it read.
    bool isComplete = false;
    /// By the file system's clock.
    int64_t started = 0;
    std::map<std::string, FileState> inputs;

    /// An empty record when the file is missing, damaged or of another version.
    static BuildRecord Read(StringView path);
    Result<> Write(StringView path) const;

    bool HasChangedInput() const;
    /// Whether an input was replaced by a file from before the build, which a build tool takes for no change.
    bool HasOlderInput() const;
};

} // namespace xg::runtime
