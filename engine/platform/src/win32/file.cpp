#include "win32.h"

#include <platform/internal/mapped_pages.h>

#include <algorithm>

namespace xg::os {
namespace {

constexpr size_t kMaxTransfer = size_t{1} << 30;

uint64_t Join(DWORD high, DWORD low) { return uint64_t{high} << 32 | low; }

int64_t UnixNanoseconds(FILETIME time) {
    constexpr uint64_t kTicksBefore1970 = 116'444'736'000'000'000; // of 100 ns, since 1601
    return static_cast<int64_t>((Join(time.dwHighDateTime, time.dwLowDateTime) - kTicksBefore1970) * 100);
}

/// Symbolic links and junctions, but not the reparse points of cloud drives, which are ordinary files to a user.
bool IsLink(const std::string& path) {
    WIN32_FIND_DATAW entry;
    const HANDLE search = FindFirstFileW(NativePath(path).c_str(), &entry);
    if (search == INVALID_HANDLE_VALUE) return false;
    FindClose(search);
    return (entry.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) && IsReparseTagNameSurrogate(entry.dwReserved0);
}

Result<uint64_t> SizeOf(const SystemHandle& file) {
    LARGE_INTEGER size;
    if (!file || !GetFileSizeEx(file.Get(), &size)) return SystemError();
    return static_cast<uint64_t>(size.QuadPart);
}

} // namespace

FileInfo Stat(const std::string& path, bool followLinks) {
    const DWORD flags = FILE_FLAG_BACKUP_SEMANTICS | (followLinks ? 0 : FILE_FLAG_OPEN_REPARSE_POINT);
    const SystemHandle file = Open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, flags);
    if (!file) return {};
    BY_HANDLE_FILE_INFORMATION info;
    if (GetFileType(file.Get()) != FILE_TYPE_DISK || !GetFileInformationByHandle(file.Get(), &info))
        return {FileKind::Other};
    const int64_t modified = UnixNanoseconds(info.ftLastWriteTime);
    if (!followLinks && (info.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) && IsLink(path))
        return {FileKind::Other, 0, modified};
    if (info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) return {FileKind::Folder, 0, modified};
    return {FileKind::File, Join(info.nFileSizeHigh, info.nFileSizeLow), modified};
}

Result<> ReadAll(const SystemHandle& file, Array<uint8_t>& contents) {
    XG_TRY_ASSIGN(const uint64_t size, SizeOf(file));
    if (size > kMaxReadBytes) return TooLargeToRead();
    contents.Resize(size);
    for (size_t filled = 0; filled < contents.size();) {
        OVERLAPPED position = {};
        position.Offset = static_cast<DWORD>(filled);
        const auto wanted = static_cast<DWORD>(std::min(contents.size() - filled, kMaxTransfer));
        DWORD count = 0;
        if (!::ReadFile(file.Get(), contents.data() + filled, wanted, &count, &position) &&
            GetLastError() != ERROR_HANDLE_EOF)
            return SystemError();
        if (count == 0) contents.Resize(filled); // it has shrunk
        filled += count;
    }
    return {};
}

Result<> Read(const std::string& path, Array<uint8_t>& contents) { return ReadAll(Open(path, GENERIC_READ), contents); }

static Result<> WriteAll(const SystemHandle& file, Bytes contents, bool sync) {
    if (!file) return SystemError();
    for (DWORD count = 0; !contents.empty(); contents = contents.Slice(count)) {
        const auto offered = static_cast<DWORD>(std::min(contents.size(), kMaxTransfer));
        if (!::WriteFile(file.Get(), contents.data(), offered, &count, nullptr)) return SystemError();
    }
    if (sync && !FlushFileBuffers(file.Get())) return SystemError();
    return {};
}

Result<> WriteNew(const std::string& temporary, const std::string&, Bytes contents, bool sync) {
    return WriteAll(Open(temporary, GENERIC_WRITE, CREATE_NEW), contents, sync); // permissions come from the folder
}

Result<> Append(const std::string& path, Bytes contents) {
    return WriteAll(Open(path, FILE_APPEND_DATA), contents, false);
}

Result<> Touch(const std::string& path) {
    const SystemHandle file = Open(path, FILE_WRITE_ATTRIBUTES);
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    if (!file || !SetFileTime(file.Get(), nullptr, nullptr, &now)) return SystemError();
    return {};
}

Result<> Rename(const std::string& from, const std::string& to, bool sync) {
    const std::wstring source = NativePath(from), target = NativePath(to);
    const DWORD flags = MOVEFILE_REPLACE_EXISTING | (sync ? MOVEFILE_WRITE_THROUGH : 0);
    // A file cannot be replaced while a reader or a virus scanner has it open, which is usually for a moment.
    constexpr int kAttempts = 200;
    for (int attempt = 1; !MoveFileExW(source.c_str(), target.c_str(), flags); ++attempt) {
        const DWORD cause = GetLastError();
        const bool busy = cause == ERROR_ACCESS_DENIED || cause == ERROR_SHARING_VIOLATION;
        if (!busy || attempt == kAttempts) return SystemError(cause);
        Sleep(5);
    }
    return {};
}

std::string FollowLinks(const std::string& path) {
    if (!IsLink(path)) return path;
    const SystemHandle file = Open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    const std::wstring real =
        Fill([&](wchar_t* text, DWORD size) { return GetFinalPathNameByHandleW(file.Get(), text, size, 0); });
    return real.empty() ? path : PortablePath(real);
}

Result<> RemoveEntry(const std::string& path, bool) {
    const std::wstring native = NativePath(path);
    const DWORD attributes = GetFileAttributesW(native.c_str());
    if (attributes == INVALID_FILE_ATTRIBUTES) return SystemError();
    if (attributes & FILE_ATTRIBUTE_READONLY) SetFileAttributesW(native.c_str(), attributes & ~FILE_ATTRIBUTE_READONLY);
    const bool folder = (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0; // also true for a link to a folder
    if (!(folder ? RemoveDirectoryW(native.c_str()) : DeleteFileW(native.c_str()))) return SystemError();
    return {};
}

Result<> MakeFolder(const std::string& path) {
    if (!CreateDirectoryW(NativePath(path).c_str(), nullptr)) return SystemError();
    return {};
}

Result<std::vector<std::string>> List(const std::string& folder) {
    std::vector<std::string> names;
    WIN32_FIND_DATAW entry;
    const HANDLE search = FindFirstFileW(NativePath(folder + "/*").c_str(), &entry);
    if (search == INVALID_HANDLE_VALUE) {
        const DWORD cause = GetLastError();
        if (cause == ERROR_FILE_NOT_FOUND && IsFolder(folder)) return names; // an empty drive has not even "."
        return SystemError(cause);
    }
    do {
        std::string name = Utf8(entry.cFileName);
        if (name != "." && name != "..") names.push_back(std::move(name));
    } while (FindNextFileW(search, &entry));
    FindClose(search);
    return names;
}

Result<Bytes> Map(const std::string& path) {
    const SystemHandle file = Open(path, GENERIC_READ);
    XG_TRY_ASSIGN(const uint64_t size, SizeOf(file));
    if (size == 0) return Bytes();
    const SystemHandle mapping(CreateFileMappingW(file.Get(), nullptr, PAGE_READONLY, 0, 0, nullptr));
    const void* memory = mapping ? MapViewOfFile(mapping.Get(), FILE_MAP_READ, 0, 0, 0) : nullptr;
    if (!memory) return SystemError();
    return Bytes(static_cast<const uint8_t*>(memory), size);
}

void Unmap(Bytes contents) {
    if (!contents.empty()) UnmapViewOfFile(contents.data());
}

} // namespace xg::os

/// Unlocking pages that are not locked takes them out of the working set.
void xg::internal::ReleaseMappedPages(Bytes part) {
    if (!part.empty()) VirtualUnlock(const_cast<uint8_t*>(part.data()), part.size());
}
