#include "file_stamp.h"
#include "win32.h"

#include <xg/platform/path.h>

#include <map>
#include <set>

namespace xg::os {
namespace {

/// A folder and all below it, with a read of changes always under way. It must not move: the system writes into it.
class FolderReader {
public:
    explicit FolderReader(const std::string& path)
        : stamp(StampOf(ToSystemPath(path))),
          folder(Open(path, FILE_LIST_DIRECTORY, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OVERLAPPED)) {}

    ~FolderReader() {
        DWORD size = 0;
        if (reading && CancelIoEx(folder.Get(), &request)) GetOverlappedResult(folder.Get(), &request, &size, TRUE);
    }

    bool Start() {
        const DWORD kinds = FILE_NOTIFY_CHANGE_FILE_NAME | FILE_NOTIFY_CHANGE_DIR_NAME | FILE_NOTIFY_CHANGE_LAST_WRITE |
                            FILE_NOTIFY_CHANGE_SIZE;
        request = {};
        reading = folder &&
                  ReadDirectoryChangesW(folder.Get(), buffer, sizeof(buffer), TRUE, kinds, nullptr, &request, nullptr);
        return reading;
    }

    /// Gives relative paths, or an empty one when changes were lost. False once the folder is gone.
    bool Drain(FunctionRef<void(StringView path, bool isNew)> listener) {
        while (reading && HasOverlappedIoCompleted(&request)) {
            DWORD size = 0;
            reading = false;
            if (!GetOverlappedResult(folder.Get(), &request, &size, FALSE) && GetLastError() != ERROR_NOTIFY_ENUM_DIR)
                break;
            if (size == 0) listener("", false);
            for (DWORD at = 0; at < size;) {
                const auto* change = reinterpret_cast<const FILE_NOTIFY_INFORMATION*>(buffer + at);
                const bool isNew =
                    change->Action == FILE_ACTION_ADDED || change->Action == FILE_ACTION_RENAMED_NEW_NAME;
                listener(PortablePath({change->FileName, change->FileNameLength / sizeof(wchar_t)}), isNew);
                at = change->NextEntryOffset ? at + change->NextEntryOffset : size;
            }
            Start();
        }
        return reading;
    }

    const FileStamp stamp; ///< of the folder that was opened, which may since have moved

private:
    SystemHandle folder;
    OVERLAPPED request = {};
    bool reading = false;
    alignas(DWORD) char buffer[64 * 1024];
};

/// An open folder stops those above it from being renamed or removed, so only the topmost ones are opened.
class DirectoryChanges final : public FolderNotifier {
public:
    Result<> Add(const std::string& folder) override {
        const FileStamp stamp = StampOf(ToSystemPath(folder));
        if (const auto old = readers.find(folder); old != readers.end() && old->second->stamp != stamp) Close(folder);
        if (stamp.kind != FileKind::Folder || !IsCovered(folder)) {
            auto reader = std::make_unique<FolderReader>(folder);
            if (!reader->Start()) return SystemError();
            readers[folder] = std::move(reader);
        }
        folders.insert(folder);
        unheard.erase(folder);
        return {};
    }

    void Remove(const std::string& folder) override {
        folders.erase(folder);
        unheard.erase(folder);
        Close(folder);
    }

    void Poll(Listener listener) override {
        for (auto next = readers.begin(); next != readers.end();) {
            const auto& [top, reader] = *next++;
            const auto deliver = [&](StringView name, bool isNew) { Deliver(top, name, isNew, listener); };
            if (!reader->Drain(deliver)) Close(std::string(top));
        }
        for (const std::string& folder : unheard) listener(folder, "");
        unheard.clear();
    }

private:
    /// A reader does not hear what happens behind a link.
    bool IsCovered(const std::string& folder) const {
        if (readers.contains(folder)) return true;
        const std::string parent(ParentPath(folder));
        return parent.size() < folder.size() && Stat(folder, false).kind == FileKind::Folder && IsCovered(parent);
    }

    void Close(const std::string& top) {
        if (readers.erase(top)) MarkUnheard(top);
    }

    void MarkUnheard(const std::string& top) {
        if (folders.contains(top)) unheard.insert(top);
        const std::string prefix = top.ends_with('/') ? top : top + '/';
        for (auto inner = folders.lower_bound(prefix); inner != folders.end() && inner->starts_with(prefix); ++inner)
            unheard.insert(*inner);
    }

    void Deliver(const std::string& top, StringView name, bool isNew, Listener listener) {
        if (name.empty()) return MarkUnheard(top);
        const std::string path = JoinPath(top, name).c_str();
        if (isNew) MarkUnheard(path); // a folder that was moved in may have changed while it was elsewhere
        if (const std::string folder(ParentPath(path)); folders.contains(folder)) listener(folder, FileName(path));
    }

    std::map<std::string, std::unique_ptr<FolderReader>> readers;
    std::set<std::string> folders;
    std::set<std::string> unheard; ///< those whose changes may have been lost since the last poll
};

} // namespace

Result<std::unique_ptr<FolderNotifier>> FolderNotifier::Create() {
    return std::unique_ptr<FolderNotifier>(std::make_unique<DirectoryChanges>());
}

} // namespace xg::os
