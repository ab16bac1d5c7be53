// What posix/ and win32/ each implement, besides the C functions that are theirs alone. Errors from here give only the
// cause; callers add what was being done, and to what.
#pragma once

#include <xg/base/function.h>
#include <xg/platform/file.h>
#include <xg/platform/process.h>
#include <xg/platform/system.h>

#include <memory>
#include <string>
#include <vector>

namespace xg::os {

inline constexpr uint64_t kMaxReadBytes = uint64_t{4} << 30;
inline Error TooLargeToRead() { return Fail(Code::LimitExceeded, "it is larger than 4 GiB"); }

/// A link is Other unless followed.
FileInfo Stat(const std::string& path, bool followLinks);
Result<> Read(const std::string& path, Array<uint8_t>& contents);
/// Makes `temporary`, which must not exist, with the permissions of `like` if that does.
Result<> WriteNew(const std::string& temporary, const std::string& like, Bytes contents, bool sync);
Result<> Append(const std::string& path, Bytes contents);
/// Dates a file now, even one that is open. Windows' C library cannot do that.
Result<> Touch(const std::string& path);
Result<> Rename(const std::string& from, const std::string& to, bool sync);
/// The file that a link leads to; otherwise the path itself.
std::string FollowLinks(const std::string& path);
Result<> RemoveEntry(const std::string& path, bool folder);
Result<> MakeFolder(const std::string& path);
Result<std::vector<std::string>> List(const std::string& folder);
Result<Bytes> Map(const std::string& path);
void Unmap(Bytes contents);

uint32_t ProcessNumber();
std::string WorkingFolder();
/// The file that this code was loaded from: libxge, or the program that it is linked into.
std::string EnginePath();
/// Cache, Data or Temporary, by the system's own convention.
std::string UserFolder(KnownFolder folder);
/// Every "NAME=VALUE".
std::vector<std::string> Environment();

Result<void*> OpenLibrary(const std::string& nameOrPath);
void* FindSymbol(void* library, const char* name);
void CloseLibrary(void* library);

class ChildProcess {
public:
    static Result<std::unique_ptr<ChildProcess>> Start(const ProcessDesc& desc, std::vector<std::string> environment);
    /// Kills it if it still runs.
    virtual ~ChildProcess() = default;

    virtual ProcessResult Wait(double seconds) = 0;
    virtual void Interrupt() = 0;
};

/// Hears of changes to the entries directly inside each added folder.
class FolderNotifier {
public:
    /// An empty name means that changes were lost, or that the folder itself went: add it again, and read it.
    using Listener = FunctionRef<void(const std::string& folder, StringView name)>;

    static Result<std::unique_ptr<FolderNotifier>> Create();
    virtual ~FolderNotifier() = default;

    /// Adding a folder again listens to whichever one has that path now.
    virtual Result<> Add(const std::string& folder) = 0;
    virtual void Remove(const std::string& folder) = 0;
    virtual void Poll(Listener listener) = 0;
};

} // namespace xg::os
