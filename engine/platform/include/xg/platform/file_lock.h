#pragma once

#include <xg/base/handle.h>
#include <xg/base/result.h>

namespace xg {
enum class FileLockId : uint64_t {};

enum class LockMode : uint32_t {
    Exclusive,
    Shared, ///< with any number of other shared holders
};
} // namespace xg

XG_API xg::Code xg_file_lock(xg::StringView path, xg::LockMode mode, xg::FileLockId* lock);
XG_API xg::Code xg_file_unlock(xg::FileLockId lock);

namespace xg {

/// Shows other processes, and other holders in this one, that something is in use. It ends when it is destroyed, or
/// with its process, however that ends. Give it a file of its own, which an exclusive holder may remove.
class FileLock {
public:
    /// Makes the file if need be; its folder must exist. It never waits: a lock that is held is Code::InvalidState.
    static Result<FileLock> TryTake(StringView path, LockMode mode = LockMode::Exclusive) {
        FileLockId id{};
        XG_TRY(xg_file_lock(path, mode, &id));
        FileLock lock;
        lock.id = decltype(lock.id)(id);
        return lock;
    }

private:
    Owned<FileLockId, xg_file_unlock> id;
};

} // namespace xg
