// Files and folders. Every error names the path and the cause; a missing file is Code::NotFound.
#pragma once

#include <xg/base/handle.h>
#include <xg/base/result.h>

namespace xg {

enum class FileKind : uint32_t { Missing, File, Folder, Other };

struct FileInfo {
    FileKind kind = FileKind::Missing;
    uint64_t size = 0;
    int64_t modified = 0; ///< nanoseconds since 1970
};

enum class WriteMode : uint32_t {
    Durable, ///< on the disk when the call returns
    Cache,   ///< as atomic for other processes, but not synced: for files that can be checked and made again
};

enum class MappedFileId : uint64_t {};

} // namespace xg

XG_API xg::Code xg_file_read(xg::StringView path, xg::Array<uint8_t>* contents);
XG_API xg::Code xg_file_write(xg::StringView path, xg::Bytes contents, xg::WriteMode mode);
XG_API void xg_file_info(xg::StringView path, xg::FileInfo* info);
XG_API xg::Code xg_file_remove(xg::StringView path);
XG_API xg::Code xg_file_rename(xg::StringView from, xg::StringView to);
XG_API xg::Code xg_file_map(xg::StringView path, xg::MappedFileId* file, xg::Bytes* contents);
XG_API xg::Code xg_file_unmap(xg::MappedFileId file);
XG_API xg::Code xg_folder_create(xg::StringView path);
XG_API xg::Code xg_folder_list(xg::StringView path, bool recursive, xg::Array<xg::String>* names);

namespace xg {

/// Reads a regular file whole.
inline Result<Array<uint8_t>> ReadFile(StringView path) {
    Array<uint8_t> contents;
    XG_TRY(xg_file_read(path, &contents));
    return contents;
}

/// The bytes as they are, with no change of encoding or line endings.
inline Result<String> ReadTextFile(StringView path) {
    XG_TRY_ASSIGN(const Array<uint8_t> contents, ReadFile(path));
    return String(AsText(contents));
}

/// Writes a temporary file, syncs it and renames it into place: after any failure the old file is still whole.
/// The folder must exist.
inline Result<> WriteFile(StringView path, Bytes contents, WriteMode mode = WriteMode::Durable) {
    return Check(xg_file_write(path, contents, mode));
}
inline Result<> WriteTextFile(StringView path, StringView text, WriteMode mode = WriteMode::Durable) {
    return WriteFile(path, AsBytes(text), mode);
}

/// Follows links.
inline FileInfo GetFileInfo(StringView path) {
    FileInfo info;
    xg_file_info(path, &info);
    return info;
}
inline bool PathExists(StringView path) { return GetFileInfo(path).kind != FileKind::Missing; }
inline bool IsFile(StringView path) { return GetFileInfo(path).kind == FileKind::File; }
inline bool IsFolder(StringView path) { return GetFileInfo(path).kind == FileKind::Folder; }

/// Removes a file, a link, or a folder with all it holds. A missing path is a success.
inline Result<> RemovePath(StringView path) { return Check(xg_file_remove(path)); }
/// Replaces a file that is in the way.
inline Result<> RenamePath(StringView from, StringView to) { return Check(xg_file_rename(from, to)); }
/// Makes the folder and any missing parents.
inline Result<> CreateFolders(StringView path) { return Check(xg_folder_create(path)); }

/// The names of the files and folders directly inside, sorted by byte.
inline Result<Array<String>> ListFolder(StringView path) {
    Array<String> names;
    XG_TRY(xg_folder_list(path, false, &names));
    return names;
}

/// Every file at any depth, relative to the folder and sorted by byte. It follows links, and logs those that it cannot.
inline Result<Array<String>> ListFilesBelow(StringView path) {
    Array<String> names;
    XG_TRY(xg_folder_list(path, true, &names));
    return names;
}

/// A file seen as read-only memory, aligned to a page.
class MappedFile {
public:
    static Result<MappedFile> Open(StringView path) {
        MappedFile file;
        MappedFileId id{};
        XG_TRY(xg_file_map(path, &id, &file.contents));
        file.id = decltype(file.id)(id);
        return file;
    }

    Bytes Contents() const { return id ? contents : Bytes(); }

private:
    Owned<MappedFileId, xg_file_unmap> id;
    Bytes contents;
};

} // namespace xg
