#include "journal.h"

#include "json_text.h"

#include <xg/platform.h>

#include <random>
#include <vector>

namespace xg::editor {
namespace {

/// A journal has this heading, a line with the scene's path as a JSON string, and then the scene's text.
constexpr std::string_view kJournalHeading = "XGE unsaved scene, version 1\n";
/// A journal's name is this and its editor's number. Release 0.1 kept one journal, with no number.
constexpr StringView kJournalPrefix = "unsaved";

String JournalFile(StringView stem) { return Format("{}.txt", stem); }
String LockFile(StringView stem) { return Format("{}.lock", stem); }
String PlayedFile(StringView stem) { return Format("{}.scene.json", stem); }

std::optional<UnsavedScene> ReadJournal(StringView stem) {
    const Result<String> contents = ReadTextFile(JournalFile(stem));
    if (!contents || !contents->View().StartsWith(kJournalHeading)) return {};
    const std::string_view rest = contents->View().Slice(kJournalHeading.size());
    const size_t lineEnd = rest.find('\n');
    if (lineEnd == rest.npos) return {};
    return UnsavedScene{json::Unquote(rest.substr(0, lineEnd)), std::string(rest.substr(lineEnd + 1))};
}

/// The newest journal's first. Those of editors that had nothing unsaved come last.
std::vector<String> JournalStems(StringView folder) {
    std::set<std::pair<int64_t, std::string>, std::greater<>> dated;
    if (const Result<Array<String>> names = ListFolder(folder))
        for (const String& name : *names) {
            const String stem = JoinPath(folder, name.View().Slice(0, name.View().Find(".")));
            if (name.View().StartsWith(kJournalPrefix))
                dated.emplace(GetFileInfo(JournalFile(stem)).modified, stem.c_str());
        }
    std::vector<String> stems;
    for (const auto& [time, stem] : dated) stems.emplace_back(StringView(stem));
    return stems;
}

} // namespace

Journal::~Journal() {
    Release(orphan);
    Release(own);
}

void Journal::Open(StringView project) {
    folder = JoinPath(GetFolder(KnownFolder::Data), Format("editor/{:x}", HashName(project)));
    std::random_device entropy;
    own.stem = Format("{}/{}-{:x}{:x}", folder, kJournalPrefix, entropy(), entropy());
    (void)LockOwn(); // Write tries again, and reports
    for (const String& stem : JournalStems(folder))
        if (!IsFile(JournalFile(stem)))
            if (std::optional<Claim> leftOver = TryClaim(stem)) Release(*leftOver);
}

Result<> Journal::LockOwn() {
    if (own.lock && IsFile(LockFile(own.stem))) return {};
    XG_TRY(CreateFolders(folder));
    XG_TRY_ASSIGN(own.lock, FileLock::TryTake(LockFile(own.stem)));
    return {};
}

Result<> Journal::Write(const UnsavedScene& unsaved) {
    (void)LockOwn(); // on a disk that has no locks, the edits are still worth keeping
    const std::string contents = std::string(kJournalHeading) + json::Quote(unsaved.scene) + "\n" + unsaved.text;
    return WriteTextFile(JournalFile(own.stem), contents, WriteMode::Cache);
}

void Journal::Clear() const { (void)RemovePath(JournalFile(own.stem)); }

String Journal::PlayedSceneFile() const { return PlayedFile(own.stem); }

std::optional<Journal::Claim> Journal::TryClaim(const String& stem) {
    Result<FileLock> lock = FileLock::TryTake(LockFile(stem));
    if (lock.GetCode() == Code::InvalidState) return {};
    return Claim{stem, lock ? std::optional(std::move(*lock)) : std::nullopt};
}

void Journal::Release(Claim& claim) {
    if (claim.lock) {
        (void)RemovePath(PlayedFile(claim.stem));
        (void)RemovePath(LockFile(claim.stem));
    }
    claim = {};
}

std::optional<UnsavedScene> Journal::ClaimOrphan() {
    for (const String& stem : JournalStems(folder)) {
        if (stem == own.stem || discarded.contains(stem.c_str())) continue;
        std::optional<Claim> claim = TryClaim(stem);
        if (!claim) continue;
        if (std::optional<UnsavedScene> unsaved = ReadJournal(stem)) {
            orphan = std::move(*claim);
            return unsaved;
        }
        Release(*claim); // a later release may have written it, so it stays
    }
    return {};
}

void Journal::AdoptOrphan() {
    // In one step, so that a kill leaves the edits neither twice nor not at all.
    (void)LockOwn();
    (void)RenamePath(JournalFile(orphan.stem), JournalFile(own.stem));
    Release(orphan);
}

void Journal::DiscardOrphan() {
    discarded.insert(orphan.stem.c_str());
    (void)RemovePath(JournalFile(orphan.stem));
    Release(orphan);
}

} // namespace xg::editor
