// The source files that a library has opened: shares each among its assets, and knows which have changed on disk.
#pragma once

#include "codec.h"
#include "cooker.h"

#include <xg/assets/library.h>
#include <xg/platform/watcher.h>

#include <map>
#include <optional>
#include <set>

namespace xg::assets {

/// Where an asset's name leads.
struct Location {
    SourceName source;
    std::string part;

    explicit Location(std::string_view name);
};

/// "FILE#PART", or the file's name alone for its main asset.
AssetId NameOfPart(const SourceName& source, StringView part);

/// Any thread may use it.
class Sources {
public:
    explicit Sources(const AssetLibraryDesc& desc);

    /// The file that loaded assets already share, unless that is `stale`; otherwise one cooked now.
    Result<CookedFile::Pointer> Open(const SourceName& source, const CookedFile::Pointer& stale = nullptr);
    Result<CookedFile::Pointer> Refresh(const SourceName& source);

    /// The assets that were ever asked of a source, whether or not they loaded.
    void NoteRequest(const SourceName& source, Reference asset);
    std::set<Reference> Requests(const SourceName& source);

    /// The sources with an input that has changed since the last call.
    std::set<SourceName> TakeChanged();

    Result<CookedFile::Pointer> KeepForms(const CookedFile::Pointer& file, const FormsOfParts& wanted) {
        return cooker.KeepForms(file, wanted);
    }
    String PathOf(StringView file) const { return cooker.PathOf(file); }

    KindRegistry kinds;

private:
    struct Record {
        std::mutex cooking; ///< guards `shared`
        std::weak_ptr<const CookedFile> shared;
        std::set<Reference> requests;
        std::set<std::string> missing; ///< its keys in `seekers`
    };

    Record& RecordOf(const SourceName& source);
    Result<CookedFile::Pointer> Cook(const SourceName& source, Record& record);

    Cooker cooker;
    std::mutex mutex;
    std::map<SourceName, Record> records;
    std::optional<FileWatcher> watcher;
    std::map<std::string, std::set<SourceName>> readers; ///< by the path of an input
    /// By the folded name of an input that was missing, since it may appear in another folder or letter case.
    std::map<std::string, std::set<SourceName>> seekers;
};

} // namespace xg::assets
