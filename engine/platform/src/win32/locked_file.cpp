#include "locked_file.h"

#include "win32.h"

namespace xg::os {
namespace {

/// Windows keeps others from reading locked bytes, so the lock is on one far past the end.
OVERLAPPED LockedByte() {
    OVERLAPPED position = {};
    position.OffsetHigh = 1;
    return position;
}

class ByteLock final : public LockedFile {
public:
    explicit ByteLock(SystemHandle locked) : file(std::move(locked)) {}
    // Closing unlocks too, but not always at once.
    ~ByteLock() override {
        OVERLAPPED position = LockedByte();
        UnlockFileEx(file.Get(), 0, 1, 0, &position);
    }

private:
    SystemHandle file;
};

} // namespace

Result<std::unique_ptr<LockedFile>> LockedFile::Open(const std::string& path, LockMode mode) {
    SystemHandle file = os::Open(path, GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS);
    if (!file) return SystemError();
    const DWORD flags = LOCKFILE_FAIL_IMMEDIATELY | (mode == LockMode::Shared ? 0 : LOCKFILE_EXCLUSIVE_LOCK);
    OVERLAPPED position = LockedByte();
    if (!LockFileEx(file.Get(), flags, 0, 1, 0, &position))
        return GetLastError() == ERROR_LOCK_VIOLATION ? LockIsHeld() : SystemError();
    FILE_STANDARD_INFO info;
    if (GetFileInformationByHandleEx(file.Get(), FileStandardInfo, &info, sizeof(info)) && info.DeletePending)
        return LockIsHeld();
    return std::unique_ptr<LockedFile>(std::make_unique<ByteLock>(std::move(file)));
}

} // namespace xg::os
