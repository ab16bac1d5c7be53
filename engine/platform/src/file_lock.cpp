#include "locked_file.h"

#include <base/internal/handles.h>

using namespace xg;

using Locks = internal::Handles<FileLockId, os::LockedFile>;

Code xg_file_lock(StringView path, LockMode mode, FileLockId* lock) {
    return Guard([&]() -> Result<> {
        const std::string name(path);
        if (name.find('\0') != std::string::npos)
            return Fail(Code::InvalidArgument, "cannot lock a path that holds a zero byte");
        auto file = os::LockedFile::Open(name, mode);
        if (!file) return Fail(file.GetCode(), "cannot lock {}: {}", path, file.Message());
        *lock = Locks::Adopt(std::move(*file));
        return {};
    });
}

Code xg_file_unlock(FileLockId lock) { return Locks::Take(lock) ? Code::Ok : Locks::Invalid(); }
