#include "posix.h"

#include <map>
#include <set>
#include <sys/inotify.h>
#include <sys/stat.h>

namespace xg::os {
namespace {

class Inotify final : public FolderNotifier {
public:
    explicit Inotify(Descriptor opened) : queue(std::move(opened)) {}

    Result<> Add(const std::string& folder) override {
        const uint32_t kinds = IN_CLOSE_WRITE | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE | IN_MOVE_SELF | IN_ONLYDIR;
        const int watch = inotify_add_watch(queue.Get(), folder.c_str(), kinds);
        if (watch < 0 && errno == ENOSPC) return Fail(Code::LimitExceeded, "raise fs.inotify.max_user_watches");
        if (watch < 0) return SystemError();
        if (const auto old = watches.find(folder); old != watches.end() && old->second != watch) Remove(folder);
        watches[folder] = watch;
        folders[watch].insert(folder);
        return {};
    }

    void Remove(const std::string& folder) override {
        const auto removed = watches.extract(folder);
        if (!removed) return;
        const int watch = removed.mapped();
        folders[watch].erase(folder);
        if (!folders[watch].empty()) return;
        folders.erase(watch);
        inotify_rm_watch(queue.Get(), watch);
    }

    void Poll(Listener listener) override {
        alignas(inotify_event) char buffer[4096];
        for (ssize_t size = 0; (size = read(queue.Get(), buffer, sizeof(buffer))) > 0;) {
            for (const char* at = buffer; at < buffer + size;) {
                const auto* event = reinterpret_cast<const inotify_event*>(at);
                Deliver(*event, at + sizeof(*event), listener);
                at += sizeof(*event) + event->len;
            }
        }
    }

private:
    void Deliver(const inotify_event& event, const char* name, Listener listener) {
        if (event.mask & IN_Q_OVERFLOW)
            for (const auto& [folder, watch] : watches) listener(folder, "");
        const auto found = folders.find(event.wd);
        if (found == folders.end()) return;
        for (const std::string& folder : found->second) {
            if (event.mask & (IN_IGNORED | IN_MOVE_SELF))
                listener(folder, "");
            else if (event.len > 0 && (event.mask != IN_CREATE || IsLink(folder + "/" + name)))
                listener(folder, name); // any other new file counts once its writer has closed it
        }
    }

    static bool IsLink(const std::string& path) {
        struct stat status;
        return lstat(path.c_str(), &status) == 0 && (S_ISLNK(status.st_mode) || status.st_nlink > 1);
    }

    Descriptor queue;
    std::map<std::string, int> watches;
    std::map<int, std::set<std::string>> folders; ///< links can give one folder several paths
};

} // namespace

Result<std::unique_ptr<FolderNotifier>> FolderNotifier::Create() {
    Descriptor queue(inotify_init1(IN_NONBLOCK | IN_CLOEXEC));
    if (!queue) return SystemError();
    return std::unique_ptr<FolderNotifier>(std::make_unique<Inotify>(std::move(queue)));
}

} // namespace xg::os
