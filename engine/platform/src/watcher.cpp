// The system tells of entries in single folders; this adds subfolders, links, single files, ordering, and folders that
// go and come back.
#include "os.h"
#include "path_poller.h"

#include <base/internal/handles.h>
#include <xg/base/log.h>
#include <xg/platform/path.h>
#include <xg/platform/watcher.h>

#include <set>

using namespace xg;

namespace {

using Paths = std::set<std::string>;

std::string ParentOf(const std::string& path) { return std::string(ParentPath(path)); }
os::FileStamp StampNow(const std::string& path) { return os::StampOf(os::ToSystemPath(path)); }

bool IsWithin(const std::string& path, const os::FileStamp& folder) {
    return StampNow(path) == folder || (ParentOf(path) != path && IsWithin(ParentOf(path), folder));
}

class Watcher {
public:
    explicit Watcher(std::unique_ptr<os::FolderNotifier> source) : notifier(std::move(source)) {}

    Result<> Add(const std::string& path) {
        const std::string anchor = IsFolder(path) ? path : ParentOf(path);
        if (!anchors.contains(anchor)) {
            const os::FileStamp stamp = StampNow(anchor);
            XG_TRY(notifier->Add(anchor));
            anchorPoller.Expect(anchor, stamp);
        }
        anchors[anchor].insert(path);
        roots.insert(path);

        Pass pass;
        if (!entries.contains(path)) Examine(path, false, pass);
        if (pass.failure.GetCode() == Code::LimitExceeded) return pass.failure;
        Warn(pass);
        return {};
    }

    void Poll(FunctionRef<void(StringView)> report) {
        Paths named, doubted;
        notifier->Poll([&](const std::string& folder, StringView name) {
            if (name.empty())
                doubted.insert(folder);
            else
                named.insert(JoinPath(folder, name).c_str());
        });
        const auto doubt = [&](const std::string& path) { doubted.insert(path); };
        anchorPoller.Poll(doubt);
        linkPoller.Poll(doubt);

        Pass pass;
        for (const std::string& path : doubted) {
            if (anchors.contains(path)) RenewAnchor(path, pass);
            if (IsWatched(path)) Examine(path, true, pass);
        }
        for (const std::string& path : named)
            if (IsWatched(path)) Examine(path, false, pass);
        Warn(pass);
        for (const std::string& path : pass.changed) report(path);
    }

private:
    /// A file, a folder, or a link that leads to nothing worth watching, whose kind is then Missing.
    struct Entry {
        os::FileStamp stamp;
        Paths children;
    };

    /// One Add or Poll.
    struct Pass {
        Paths changed;
        Paths listed; ///< so that no folder is read twice
        Result<> failure;
    };

    static void Warn(const Pass& pass) {
        if (!pass.failure) LogWarning("changes may be missed in {}", pass.failure.Message());
    }

    bool IsWatched(const std::string& path) const { return roots.contains(path) || entries.contains(ParentOf(path)); }

    void Listen(const std::string& folder, Pass& pass) {
        const Result<> added = notifier->Add(folder);
        if (!added && added.GetCode() != Code::NotFound && pass.failure.GetCode() != Code::LimitExceeded)
            pass.failure = Fail(added.GetCode(), "{}: {}", folder, added.Message());
    }

    void RenewAnchor(const std::string& anchor, Pass& pass) {
        const os::FileStamp stamp = StampNow(anchor);
        anchorPoller.Expect(anchor, stamp);
        if (stamp.kind == FileKind::Folder)
            Listen(anchor, pass);
        else
            notifier->Remove(anchor);
        for (const std::string& root : anchors[anchor]) Examine(root, true, pass);
    }

    /// Brings the path's entry up to date. A folder is read only if it is new or doubted, and then all its files count
    /// as changed. A file that came and went between two polls, such as an editor's temporary, never has an entry.
    void Examine(const std::string& path, bool isDoubted, Pass& pass) {
        if (pass.listed.contains(path)) return;
        const FileKind ownKind = os::Stat(path, false).kind;
        if (ownKind == FileKind::Missing) return Forget(path, pass);
        const bool isLink = ownKind == FileKind::Other;
        const os::FileStamp found = StampNow(path);

        const auto old = entries.find(path);
        const bool isSameFolder = found.kind == FileKind::Folder && old != entries.end() && old->second.stamp == found;
        if (old != entries.end() && !isSameFolder) Clear(path, old->second, pass);
        if (isLink)
            linkPoller.Expect(path, found);
        else
            linkPoller.Drop(path);
        if (const auto parent = entries.find(ParentOf(path)); parent != entries.end() && parent->first != path)
            parent->second.children.insert(path);

        Entry& entry = entries[path];
        if (found.kind != FileKind::Folder) {
            entry.stamp = found;
            if (found.kind != FileKind::Missing) pass.changed.insert(path);
        } else if (isSameFolder) {
            if (isDoubted) Read(path, entry, pass);
        } else if (MayEnter(path, found, isLink)) {
            entry.stamp = found;
            ++pathCounts[found.identity];
            Read(path, entry, pass);
        }
    }

    void Read(const std::string& folder, const Entry& entry, Pass& pass) {
        pass.listed.insert(folder);
        Listen(folder, pass); // first, so that no change falls between the two
        Paths children = entry.children;
        if (const auto names = os::List(folder))
            for (const std::string& name : *names) children.insert(JoinPath(folder, name).c_str());
        for (const std::string& child : children) Examine(child, true, pass);
    }

    /// Refuses a link back to a folder above, and a folder that too many links have led to already.
    bool MayEnter(const std::string& folder, const os::FileStamp& stamp, bool isLink) const {
        constexpr int kMostPathsToAFolder = 256;
        if (!isLink || roots.contains(folder)) return true;
        const auto count = pathCounts.find(stamp.identity);
        if (count != pathCounts.end() && count->second >= kMostPathsToAFolder) return false;
        const std::string parent = ParentOf(folder);
        return !IsWithin(parent, stamp) && !IsWithin(os::FollowLinks(parent), stamp);
    }

    /// What the entry stood for has gone.
    void Clear(const std::string& path, Entry& entry, Pass& pass) {
        const os::FileStamp old = std::exchange(entry.stamp, {});
        if (old.kind == FileKind::Missing) return;
        if (old.kind != FileKind::Folder) {
            pass.changed.insert(path);
            return;
        }
        for (const std::string& child : std::exchange(entry.children, {})) Forget(child, pass);
        pass.listed.erase(path);
        if (--pathCounts[old.identity] == 0) pathCounts.erase(old.identity);
        if (!anchors.contains(path)) notifier->Remove(path);
    }

    void Forget(const std::string& path, Pass& pass) {
        const auto found = entries.find(path);
        if (found == entries.end()) return;
        Clear(path, found->second, pass);
        entries.erase(found);
        linkPoller.Drop(path);
        if (const auto parent = entries.find(ParentOf(path)); parent != entries.end())
            parent->second.children.erase(path);
    }

    std::unique_ptr<os::FolderNotifier> notifier;
    Paths roots; ///< as they were added
    /// The folders that roots are heard through, each with its roots: a folder is its own, and a file has its parent.
    std::map<std::string, Paths> anchors;
    std::map<std::string, Entry> entries;                    ///< the roots that exist, and all below them
    std::map<std::pair<uint64_t, uint64_t>, int> pathCounts; ///< of each folder in `entries`, by its identity
    platform::PathPoller anchorPoller, linkPoller;
};

using Watchers = internal::Handles<FileWatcherId, Watcher>;

} // namespace

Code xg_watcher_create(FileWatcherId* watcher) {
    return Guard([&]() -> Result<> {
        auto notifier = os::FolderNotifier::Create();
        if (!notifier) return Fail(notifier.GetCode(), "cannot watch files: {}", notifier.Message());
        *watcher = Watchers::Adopt(std::make_unique<Watcher>(std::move(*notifier)));
        return {};
    });
}

Code xg_watcher_destroy(FileWatcherId watcher) { return Watchers::Take(watcher) ? Code::Ok : Watchers::Invalid(); }

Code xg_watcher_add(FileWatcherId watcher, StringView path) {
    return Watchers::With(watcher, [&](Watcher& self) -> Result<> {
        const Result<> added = self.Add(AbsolutePath(path).c_str());
        if (!added) return Fail(added.GetCode(), "cannot watch {}: {}", path, added.Message());
        return {};
    });
}

Code xg_watcher_poll(FileWatcherId watcher, FunctionRef<void(StringView path)> changed) {
    return Watchers::With(watcher, [&](Watcher& self) { self.Poll(changed); });
}
