#include "locked_file.h"

#include "posix.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

namespace xg::os {
namespace {

class Flock final : public LockedFile {
public:
    explicit Flock(Descriptor locked) : file(std::move(locked)) {}
    // Closing is not enough while a child that is just starting shares the descriptor.
    ~Flock() override { flock(file.Get(), LOCK_UN); }

private:
    Descriptor file;
};

} // namespace

Result<std::unique_ptr<LockedFile>> LockedFile::Open(const std::string& path, LockMode mode) {
    Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    if (!file) return SystemError();
    const int operation = (mode == LockMode::Shared ? LOCK_SH : LOCK_EX) | LOCK_NB;
    if (Retry([&] { return flock(file.Get(), operation); }) != 0)
        return errno == EWOULDBLOCK ? LockIsHeld() : SystemError();
    struct stat opened, named;
    if (fstat(file.Get(), &opened) != 0) return SystemError();
    if (stat(path.c_str(), &named) != 0 || named.st_ino != opened.st_ino) return LockIsHeld();
    return std::unique_ptr<LockedFile>(std::make_unique<Flock>(std::move(file)));
}

} // namespace xg::os
