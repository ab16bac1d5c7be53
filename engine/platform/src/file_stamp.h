// Tells whether a path still leads to the same file or folder.
#pragma once

#include <xg/platform/file.h>

#include <string>
#include <type_traits>
#include <utility>

namespace xg::os {

struct FileStamp {
    FileKind kind = FileKind::Missing;
    std::pair<uint64_t, uint64_t> identity; ///< the volume, and the file's number on it
    uint64_t size = 0, modified = 0;        ///< zero unless it is a regular file

    friend bool operator==(const FileStamp&, const FileStamp&) = default;
};

/// A path as the system takes it, so that looking at it again and again allocates nothing.
using SystemPath = std::conditional_t<XG_WINDOWS, std::wstring, std::string>;
SystemPath ToSystemPath(const std::string& path);

/// Follows links.
FileStamp StampOf(const SystemPath& path);

} // namespace xg::os
