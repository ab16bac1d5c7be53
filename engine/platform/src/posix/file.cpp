#include "posix.h"

#include <xg/platform/path.h>

#include <cstdio>
#include <cstdlib>
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <system_error>

namespace xg::os {

Error SystemError(int number) {
    std::string cause = std::generic_category().message(number);
    if (!cause.empty() && cause[0] >= 'A' && cause[0] <= 'Z') cause[0] = static_cast<char>(cause[0] - 'A' + 'a');
    const Code code = number == ENOENT ? Code::NotFound : number == EEXIST ? Code::AlreadyExists : Code::Io;
    return {code, StringView(cause)};
}

FileInfo Stat(const std::string& path, bool followLinks) {
    struct stat status;
    if ((followLinks ? stat : lstat)(path.c_str(), &status) != 0) return {};
    const FileKind kind = S_ISREG(status.st_mode)   ? FileKind::File
                          : S_ISDIR(status.st_mode) ? FileKind::Folder
                                                    : FileKind::Other;
    return {kind, kind == FileKind::File ? static_cast<uint64_t>(status.st_size) : 0,
            status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec};
}

Result<> ReadAll(const Descriptor& file, Array<uint8_t>& contents) {
    struct stat status;
    if (fstat(file.Get(), &status) != 0) return SystemError();
    if (static_cast<uint64_t>(status.st_size) > kMaxReadBytes) return TooLargeToRead();
    // The size is only a hint: a file may be growing, and those in /proc claim to be empty.
    contents.Resize(static_cast<size_t>(status.st_size) + 1);
    for (size_t filled = 0;;) {
        if (filled == contents.size()) contents.Resize(filled + filled / 2 + 4096);
        const ssize_t count = Retry([&] {
            return pread(file.Get(), contents.data() + filled, contents.size() - filled, static_cast<off_t>(filled));
        });
        if (count < 0) return SystemError();
        filled += static_cast<size_t>(count);
        if (count > 0) continue;
        contents.Resize(filled);
        return {};
    }
}

Result<> Read(const std::string& path, Array<uint8_t>& contents) {
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file) return SystemError();
    return ReadAll(file, contents);
}

static Result<> WriteAndClose(Descriptor& file, Bytes contents, bool sync) {
    while (!contents.empty()) {
        const ssize_t count = Retry([&] { return write(file.Get(), contents.data(), contents.size()); });
        if (count < 0) return SystemError();
        contents = contents.Slice(static_cast<size_t>(count));
    }
    // Some file systems report a full disk only from fsync or close.
    if (sync && fsync(file.Get()) != 0) return SystemError();
    if (close(file.Release()) != 0) return SystemError();
    return {};
}

Result<> WriteNew(const std::string& temporary, const std::string& like, Bytes contents, bool sync) {
    Descriptor file(open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (!file) return SystemError();
    if (struct stat old; stat(like.c_str(), &old) == 0) fchmod(file.Get(), old.st_mode & 0777);
    return WriteAndClose(file, contents, sync);
}

Result<> Append(const std::string& path, Bytes contents) {
    Descriptor file(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
    if (!file) return SystemError();
    return WriteAndClose(file, contents, false);
}

Result<> Touch(const std::string& path) {
    if (utimensat(AT_FDCWD, path.c_str(), nullptr, 0) != 0) return SystemError();
    return {};
}

Result<> Rename(const std::string& from, const std::string& to, bool sync) {
    if (rename(from.c_str(), to.c_str()) != 0) return SystemError();
    if (!sync) return {};
    // The new name is in the folder's own data. Not every file system can sync a folder.
    const Descriptor folder(open(JoinPath(ParentPath(to), ".").c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (folder) fsync(folder.Get());
    return {};
}

std::string FollowLinks(const std::string& path) {
    const std::unique_ptr<char, void (*)(void*)> real(realpath(path.c_str(), nullptr), std::free);
    return real ? real.get() : path;
}

Result<> RemoveEntry(const std::string& path, bool folder) {
    if ((folder ? rmdir : unlink)(path.c_str()) != 0) return SystemError();
    return {};
}

Result<> MakeFolder(const std::string& path) {
    if (mkdir(path.c_str(), 0777) != 0) return SystemError();
    return {};
}

Result<std::vector<std::string>> List(const std::string& folder) {
    const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(folder.c_str()), closedir);
    if (!listing) return SystemError();
    std::vector<std::string> names;
    while (const dirent* entry = readdir(listing.get())) {
        const StringView name = static_cast<const char*>(entry->d_name);
        if (name != "." && name != "..") names.emplace_back(name);
    }
    return names;
}

} // namespace xg::os
