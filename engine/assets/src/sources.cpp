#include "sources.h"

#include "names.h"

#include <xg/base/log.h>
#include <xg/platform/path.h>
#include <xg/platform/system.h>

namespace xg::assets {
namespace {

String CacheFolder(const AssetLibraryDesc& desc) {
    if (!desc.useCache) return {};
    return desc.cache.empty() ? JoinPath(GetFolder(KnownFolder::Cache), "assets") : AbsolutePath(desc.cache);
}

/// A file whose folder is missing is heard of through the topmost missing folder, once that is made.
Result<> Watch(FileWatcher& watcher, StringView path) {
    const Result<> added = watcher.Add(path);
    const StringView parent = ParentPath(path);
    if (added.GetCode() != Code::NotFound || parent == path) return added;
    return Watch(watcher, parent);
}

} // namespace

Location::Location(std::string_view name) {
    const SplitName split = Split(name);
    source = {std::string(split.file), split.part == "linear"};
    if (!source.linear) part = split.part;
}

AssetId NameOfPart(const SourceName& source, StringView part) {
    if (source.linear) part = "linear";
    return xg_asset_id_from_name(Format("{}{}{}", source.file, part.empty() ? "" : "#", part));
}

Sources::Sources(const AssetLibraryDesc& desc)
    : cooker(kinds, AbsolutePath(desc.root.empty() ? "." : desc.root), CacheFolder(desc), desc.importModule) {
    if (!desc.watch) return;
    if (Result<FileWatcher> created = FileWatcher::Create()) {
        watcher = std::move(*created);
    } else {
        LogWarning("assets will not reload: {}", created.Message());
    }
}

Sources::Record& Sources::RecordOf(const SourceName& source) {
    const std::lock_guard lock(mutex);
    return records[source];
}

Result<CookedFile::Pointer> Sources::Open(const SourceName& source, const CookedFile::Pointer& stale) {
    Record& record = RecordOf(source);
    const std::lock_guard lock(record.cooking);
    if (CookedFile::Pointer shared = record.shared.lock(); shared && shared != stale) return shared;
    return Cook(source, record);
}

Result<CookedFile::Pointer> Sources::Refresh(const SourceName& source) {
    Record& record = RecordOf(source);
    const std::lock_guard lock(record.cooking);
    return Cook(source, record);
}

Result<CookedFile::Pointer> Sources::Cook(const SourceName& source, Record& record) {
    {
        const std::lock_guard lock(mutex);
        for (const std::string& name : std::exchange(record.missing, {})) seekers[name].erase(source);
    }
    // Watching starts before reading, so that no change falls between the two.
    const auto watch = [&](StringView path) {
        const std::lock_guard lock(mutex);
        if (!watcher) return;
        const String absolute = AbsolutePath(path);
        if (readers.contains(absolute.c_str()) || Watch(*watcher, absolute)) readers[absolute.c_str()].insert(source);
        if (PathExists(absolute)) return;
        const std::string name = FoldCase(FileName(absolute));
        record.missing.insert(name);
        seekers[name].insert(source);
    };
    XG_TRY_ASSIGN(CookedFile::Pointer cooked, cooker.Cook(source, watch));
    for (const StringView warning : cooked->warnings) LogWarning("{}: {}", PathOf(source.file), warning);
    record.shared = cooked;
    return cooked;
}

void Sources::NoteRequest(const SourceName& source, Reference asset) {
    const std::lock_guard lock(mutex);
    if (watcher) records[source].requests.insert(asset);
}

std::set<Reference> Sources::Requests(const SourceName& source) {
    const std::lock_guard lock(mutex);
    return records[source].requests;
}

std::set<SourceName> Sources::TakeChanged() {
    std::set<SourceName> changed;
    const std::lock_guard lock(mutex);
    if (!watcher) return changed;
    const Result<> polled = watcher->Poll([&](StringView path) {
        const auto found = readers.find(std::string(path));
        if (found != readers.end()) changed.insert(found->second.begin(), found->second.end());
        const auto sought = seekers.find(FoldCase(FileName(path)));
        if (sought != seekers.end()) changed.insert(sought->second.begin(), sought->second.end());
    });
    if (!polled) LogWarning("changes to assets may be missed: {}", polled.Message());
    return changed;
}

} // namespace xg::assets
