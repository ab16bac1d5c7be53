#include "file_stamp.h"

#include "win32.h"

namespace xg::os {

SystemPath ToSystemPath(const std::string& path) { return NativePath(path); }

FileStamp StampOf(const SystemPath& path) {
    constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    const SystemHandle file(CreateFileW(path.c_str(), FILE_READ_ATTRIBUTES, kShareAll, nullptr, OPEN_EXISTING,
                                        FILE_FLAG_BACKUP_SEMANTICS, nullptr));
    if (!file) return {};
    BY_HANDLE_FILE_INFORMATION info;
    if (!GetFileInformationByHandle(file.Get(), &info)) return {FileKind::Other};
    const auto join = [](DWORD high, DWORD low) { return uint64_t{high} << 32 | low; };
    const std::pair<uint64_t, uint64_t> identity(info.dwVolumeSerialNumber,
                                                 join(info.nFileIndexHigh, info.nFileIndexLow));
    if (info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) return {FileKind::Folder, identity};
    return {FileKind::File, identity, join(info.nFileSizeHigh, info.nFileSizeLow),
            join(info.ftLastWriteTime.dwHighDateTime, info.ftLastWriteTime.dwLowDateTime)};
}

} // namespace xg::os
