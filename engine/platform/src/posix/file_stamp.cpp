#include "file_stamp.h"

#include <sys/stat.h>

namespace xg::os {

SystemPath ToSystemPath(const std::string& path) { return path; }

FileStamp StampOf(const SystemPath& path) {
    struct stat status;
    if (stat(path.c_str(), &status) != 0) return {};
    const std::pair<uint64_t, uint64_t> identity(status.st_dev, status.st_ino);
    if (!S_ISREG(status.st_mode)) return {S_ISDIR(status.st_mode) ? FileKind::Folder : FileKind::Other, identity};
    const auto modified = static_cast<uint64_t>(status.st_mtim.tv_sec) * 1'000'000'000 + status.st_mtim.tv_nsec;
    return {FileKind::File, identity, static_cast<uint64_t>(status.st_size), modified};
}

} // namespace xg::os
