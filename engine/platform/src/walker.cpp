#include "walker.h"

#include "os.h"

#include <xg/platform/path.h>

#include <algorithm>
#include <map>

namespace xg::platform {
namespace {

bool Holds(const std::string& outer, const std::string& inner) {
    return outer == inner || inner.starts_with(outer.ends_with('/') ? outer : outer + '/');
}

class Walker {
public:
    Walker(std::string top, FunctionRef<bool(StringView, EntryKind)> visitor) : root(std::move(top)), visit(visitor) {}

    /// `path` starts at the root, and `real` is where that folder lies once links are followed.
    Result<> Enter(const std::string& path, const std::string& real) {
        Result<std::vector<std::string>> names = os::List(path.empty() ? root : root + '/' + path);
        if (!names && !path.empty()) return Fail(names.GetCode(), "{}: {}", StringView(path), names.Message());
        XG_TRY(names);
        std::ranges::sort(*names);
        open.push_back(real);
        for (const std::string& name : *names)
            XG_TRY(Visit(path.empty() ? name : path + '/' + name, JoinPath(real, name).c_str()));
        open.pop_back();
        return {};
    }

private:
    Result<> Visit(const std::string& path, const std::string& real) {
        const std::string entry = root + '/' + path;
        const FileKind own = os::Stat(entry, false).kind;
        const FileKind behind = own == FileKind::Other ? os::Stat(entry, true).kind : own;
        if (behind == FileKind::File) visit(path, EntryKind::File);
        if (behind == FileKind::Missing && own == FileKind::Other) visit(path, EntryKind::BrokenLink);
        if (behind != FileKind::Folder) return {};
        if (own == FileKind::Folder) return visit(path, EntryKind::Folder) ? Enter(path, real) : Result<>();

        const std::string target = os::FollowLinks(entry);
        if (std::ranges::any_of(open, [&](const std::string& folder) { return Holds(target, folder); })) {
            visit(path, EntryKind::CircularLink);
            return {};
        }
        if (!visit(path, EntryKind::LinkedFolder)) return {};
        if (++linkedVisits[target] > kMaxLinkedVisits)
            return Fail(Code::LimitExceeded, "links lead to {} by more than {} paths", StringView(target),
                        kMaxLinkedVisits);
        return Enter(path, target);
    }

    std::string root;
    FunctionRef<bool(StringView, EntryKind)> visit;
    std::vector<std::string> open; ///< the real paths of the folders that the walk is inside
    std::map<std::string, uint32_t> linkedVisits;
};

} // namespace

Result<> Walk(const std::string& folder, FunctionRef<bool(StringView, EntryKind)> visit) {
    return Walker(folder, visit).Enter("", AbsolutePath(os::FollowLinks(folder)).c_str());
}

} // namespace xg::platform
