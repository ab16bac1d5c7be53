#pragma once

#include <xg/platform/file_lock.h>

#include <memory>
#include <string>

namespace xg::os {

inline Error LockIsHeld() { return Fail(Code::InvalidState, "it is in use"); }

/// An open file, locked until this is destroyed.
class LockedFile {
public:
    /// Also fails with LockIsHeld when the last holder removes the file meanwhile: a lock on it would keep nobody out.
    static Result<std::unique_ptr<LockedFile>> Open(const std::string& path, LockMode mode);
    virtual ~LockedFile() = default;
};

} // namespace xg::os
