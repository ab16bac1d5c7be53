#include "project_tree.h"

#include "layout.h"

#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/platform/walk.h>

namespace xg::tool {

bool IsInsideProject(StringView path) { return !IsAbsolutePath(path) && path != ".." && !path.StartsWith("../"); }

String ProjectTree::PathOf(StringView name) const { return JoinPath(root, name); }

Result<std::vector<std::string>> ProjectTree::FilesBelow(StringView folder) {
    std::vector<std::string> files;
    const StringView parent = ParentPath(folder);
    if (!IsFolder(PathOf(folder))) {
        if (!IsFolder(PathOf(parent))) return files;
        XG_TRY(WalkFolder(PathOf(parent), [&](StringView name, EntryKind kind) {
            if (kind == EntryKind::BrokenLink && name == FileName(folder)) brokenLinks.emplace(folder);
            return false;
        }));
        return files;
    }
    XG_TRY(WalkFolder(PathOf(folder), [&](StringView below, EntryKind kind) {
        if (FileName(below).StartsWith(".")) return false;
        const String name = JoinPath(folder, below);
        if (kind == EntryKind::File) files.emplace_back(name.View());
        if (kind == EntryKind::BrokenLink) brokenLinks.emplace(name.View());
        if (kind == EntryKind::CircularLink) circularLinks.emplace(name.View());
        return kind != EntryKind::File && !IsFile(JoinPath(PathOf(name), kExportedPack));
    }));
    return files;
}

} // namespace xg::tool
