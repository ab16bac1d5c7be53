// Going through a folder on the disk, for a caller that skips parts of it or must know of its links.
#pragma once

#include <xg/base/function.h>
#include <xg/base/result.h>

namespace xg {

enum class EntryKind : uint32_t {
    File, ///< or a link to one
    Folder,
    LinkedFolder,
    CircularLink, ///< to a folder that the walk is inside, so it is never entered
    BrokenLink,
};

/// A walk fails when links lead it into one folder more often, as a few links can make endlessly many paths.
inline constexpr uint32_t kMaxLinkedVisits = 256;

} // namespace xg

XG_API xg::Code xg_folder_walk(xg::StringView folder, xg::FunctionRef<bool(xg::StringView, xg::EntryKind)> visit);

namespace xg {

/// Visits each entry with its path from `folder`, in the order of the names in each folder. It enters a folder, linked
/// or not, when `visit` returns true.
inline Result<> WalkFolder(StringView folder, FunctionRef<bool(StringView path, EntryKind kind)> visit) {
    return Check(xg_folder_walk(folder, visit));
}

} // namespace xg
