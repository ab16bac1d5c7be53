#include "os.h"
#include "pack_reader.h"
#include "walker.h"

#include <base/internal/handles.h>
#include <platform/internal/append.h>
#include <xg/base/log.h>
#include <xg/platform/path.h>

#include <algorithm>
#include <atomic>
#include <optional>

using namespace xg;
using platform::PackedPath;

namespace {

struct Mapping {
    Bytes contents;
    std::optional<PackedPath> packed; ///< keeps the pack mapped
    ~Mapping() {
        if (!packed) os::Unmap(contents);
    }
};
using Mappings = internal::Handles<MappedFileId, Mapping>;

bool HasZero(StringView path) { return std::find(path.begin(), path.end(), '\0') != path.end(); }

/// Runs work(path), and says in a failure what was being done.
template <class Work>
Code OnPath(StringView action, StringView path, Work&& work) {
    return Guard([&]() -> Result<> {
        if (path.empty()) return Fail(Code::InvalidArgument, "cannot {} an empty path", action);
        if (HasZero(path)) return Fail(Code::InvalidArgument, "cannot {} a path that holds a zero byte", action);
        const Result<> result = work(std::string(path));
        if (!result) return Fail(result.GetCode(), "cannot {} {}: {}", action, path, result.Message());
        return {};
    });
}

/// Opening a pipe or a device could wait for ever, and replacing one would destroy it.
Result<> RefuseSpecial(const std::string& path) {
    const FileKind kind = os::Stat(path, true).kind;
    if (kind == FileKind::Folder) return Fail(Code::Io, "it is a folder");
    if (kind == FileKind::Other) return Fail(Code::Io, "it is not a regular file");
    return {};
}

Result<> Replace(const std::string& path, Bytes contents, bool sync) {
    static std::atomic<uint32_t> serial;
    XG_TRY(RefuseSpecial(path));
    const std::string target = os::FollowLinks(path);
    const String name = Format(".xge-{}-{}-{}.tmp", os::ProcessNumber(), serial++, NowNanoseconds());
    const std::string temporary = JoinPath(ParentPath(target), name).c_str();
    Result<> result = os::WriteNew(temporary, target, contents, sync);
    if (result) result = os::Rename(temporary, target, sync);
    if (!result) (void)os::RemoveEntry(temporary, false);
    return result;
}

Result<> RemoveTree(const std::string& path) {
    const FileKind kind = os::Stat(path, false).kind;
    if (kind == FileKind::Missing) return {};
    if (kind == FileKind::Folder) {
        XG_TRY_ASSIGN(const auto names, os::List(path));
        for (const std::string& name : names) XG_TRY(RemoveTree(path + "/" + name));
    }
    return os::RemoveEntry(path, kind == FileKind::Folder);
}

Result<> MakeFolders(const std::string& path) {
    if (IsFolder(path)) return {};
    const StringView parent = ParentPath(path);
    if (!parent.empty() && parent.size() < path.size() && !PathExists(parent)) XG_TRY(MakeFolders(std::string(parent)));
    Result<> made = os::MakeFolder(path);
    if (!made && IsFolder(path)) return {}; // another process was quicker
    return made;
}

Result<> CollectFiles(const std::string& folder, std::vector<std::string>& files) {
    return platform::Walk(folder, [&](StringView path, EntryKind kind) {
        if (kind == EntryKind::File) files.emplace_back(path);
        // Editors mark an open file with a hidden link that leads nowhere.
        if (path.StartsWith(".") || path.Contains("/.")) return true;
        if (kind == EntryKind::BrokenLink) LogWarning("{} is a link that leads nowhere", JoinPath(folder, path));
        if (kind == EntryKind::CircularLink)
            LogWarning("{} is not entered: it is a link to a folder that it is in", JoinPath(folder, path));
        return true;
    });
}

} // namespace

Code xg_file_read(StringView path, Array<uint8_t>* contents) {
    return OnPath("read", path, [&](const std::string& file) -> Result<> {
        XG_TRY(RefuseSpecial(file));
        if (!PackedPath::IsOne(file)) return os::Read(file, *contents);
        XG_TRY_ASSIGN(const PackedPath packed, PackedPath::Open(file));
        XG_TRY_ASSIGN(const Bytes bytes, packed.Contents());
        contents->Clear();
        contents->Append(bytes);
        return {};
    });
}

Code xg_file_write(StringView path, Bytes contents, WriteMode mode) {
    return OnPath("write", path,
                  [&](const std::string& file) { return Replace(file, contents, mode == WriteMode::Durable); });
}

Code internal::AppendToFile(StringView path, Bytes contents) {
    return OnPath("write", path, [&](const std::string& file) { return os::Append(file, contents); });
}

void xg_file_info(StringView path, FileInfo* info) {
    *info = HasZero(path) ? FileInfo() : os::Stat(std::string(path), true);
    if (info->kind != FileKind::Missing || HasZero(path) || !PackedPath::IsOne(path)) return;
    if (const Result<PackedPath> packed = PackedPath::Open(path)) *info = packed->Info();
}

Code xg_file_remove(StringView path) { return OnPath("remove", path, RemoveTree); }

Code xg_file_rename(StringView from, StringView to) {
    return OnPath("rename", from, [&](const std::string& source) -> Result<> {
        if (HasZero(to)) return Fail(Code::InvalidArgument, "the new name holds a zero byte");
        const Result<> result = os::Rename(source, std::string(to), false);
        if (!result) return Fail(result.GetCode(), "{} (to {})", result.Message(), to);
        return {};
    });
}

Code xg_file_map(StringView path, MappedFileId* file, Bytes* contents) {
    return OnPath("read", path, [&](const std::string& name) -> Result<> {
        XG_TRY(RefuseSpecial(name));
        auto mapping = std::make_unique<Mapping>();
        if (PackedPath::IsOne(name)) {
            XG_TRY_ASSIGN(mapping->packed, PackedPath::Open(name));
        }
        XG_TRY_ASSIGN(mapping->contents, mapping->packed ? mapping->packed->Contents() : os::Map(name));
        *contents = mapping->contents;
        *file = Mappings::Adopt(std::move(mapping));
        return {};
    });
}

Code xg_file_unmap(MappedFileId file) { return Mappings::Take(file) ? Code::Ok : Mappings::Invalid(); }

Code xg_folder_create(StringView path) { return OnPath("make the folder", path, MakeFolders); }

Code xg_folder_list(StringView path, bool recursive, Array<String>* names) {
    return OnPath("list", path, [&](const std::string& folder) -> Result<> {
        std::vector<std::string> found;
        if (PackedPath::IsOne(folder)) {
            XG_TRY_ASSIGN(const PackedPath packed, PackedPath::Open(folder));
            XG_TRY_ASSIGN(found, packed.List(recursive));
        } else if (recursive) {
            XG_TRY(CollectFiles(folder, found));
        } else {
            XG_TRY_ASSIGN(found, os::List(folder));
        }
        std::sort(found.begin(), found.end());
        names->Clear();
        for (const std::string& name : found) names->Push(StringView(name));
        return {};
    });
}

Code xg_folder_walk(StringView folder, FunctionRef<bool(StringView, EntryKind)> visit) {
    return OnPath("list", folder, [&](const std::string& path) { return platform::Walk(path, visit); });
}
