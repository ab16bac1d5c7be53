// The data files that a game has asked for. Each is read once, so that a run sees one version until it is reloaded.
#pragma once

#include "document.h"

#include <xg/platform/watcher.h>

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>

namespace xg::data {

/// Any thread may use it.
class Store {
public:
    /// Before the first load. Later calls do nothing.
    void Open(StringView folder, bool watch);

    Result<std::vector<DynamicObject>> Load(const DataRequest& request);
    bool HasRows(StringView file);
    /// The errors and warnings of every load so far.
    std::vector<Error> Findings();

    // As for a FileReloader.
    void Poll(String& changed, String& errors);
    void Swap();

    Settings settings;

private:
    using Version = std::shared_ptr<const Document>;
    struct File {
        Version current, spare;
        /// By the type that it was read as. Only while watching.
        std::map<std::string, Version> lastGood;
        /// Why an edit is not in use, by type, or with an empty key for its syntax.
        std::map<std::string, String> refusals;
        std::vector<Error> noted;
        std::set<std::string> told; ///< their messages
    };

    Result<File*> Find(StringView name);
    /// Logs each warning once.
    static void Note(File& file, const Problems& problems);
    void Refuse(File& file, const std::string& key, StringView why);

    std::mutex mutex;
    String root;
    bool isOpen = false, shouldWatch = false, refusalsChanged = false;
    std::map<std::string, File> files; ///< by absolute path
    std::optional<FileWatcher> watcher;
};

/// That of the project's data plugin, opened. Null when the request has neither an Engine nor a catalog.
Store* FindStore(const DataRequest& request);

} // namespace xg::data
