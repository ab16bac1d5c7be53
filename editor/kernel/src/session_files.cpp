// The session's side of the disk: opening and saving, the journal of unsaved edits, and files that others change.
#include "session.h"

#include "references.h"

#include <xg/base/log.h>
#include <xg/platform.h>
#include <xg/runtime/plugin_catalog.h>

namespace xg::editor {
namespace {

constexpr StringView kSceneEnding = ".scene.json";

std::optional<std::string> ReadIfThere(StringView path) {
    const Result<String> text = ReadTextFile(path);
    return text ? std::optional(Str(*text)) : std::nullopt;
}

} // namespace

String Session::FileOf(StringView path) const { return NormalizePath(JoinPath(settings.folder, path)); }

Result<> Session::CheckNewPath(StringView path, StringView ending) const {
    if (IsAbsolutePath(path) || !FileOf(path).View().StartsWith(Format("{}/", settings.folder)))
        return Fail(Code::InvalidArgument, "\"{}\" is not a path inside the project", path);
    if (!path.EndsWith(ending)) return Fail(Code::InvalidArgument, "the name of {} must end with {}", path, ending);
    if (PathExists(FileOf(path))) return Fail(Code::AlreadyExists, "{} exists already", path);
    return {};
}

Result<> Session::ReadConfig() {
    XG_TRY_ASSIGN(const PluginCatalog project, PluginCatalog::Open(settings.folder));
    config = project.Config();
    return {};
}

Result<> Session::Replace(const std::string& path, std::string_view text) {
    XG_TRY(Load(path, text));
    if (std::exchange(scenePath, path) != path) {
        Select({}, false);
        ++opened;
    }
    document = Document(text);
    isInGesture = hasConflict = false;
    if (document.Text() != text) return ShowDocument(); // with the ids that it has gained
    RebuildTree();
    return {};
}

void Session::NoteOnDisk(std::optional<std::string> bytes) {
    onDisk = std::move(bytes);
    savedText = document.Text();
    hasConflict = false;
    UpdateJournal();
}

Result<> Session::OpenScene(StringView path) {
    Stop();
    XG_TRY_ASSIGN(const String text, ReadTextFile(FileOf(path)));
    XG_TRY(Replace(Str(NormalizePath(path)), text.View()));
    NoteOnDisk(Str(text));
    return {};
}

Result<> Session::NewScene(StringView path) {
    Stop();
    XG_TRY(CheckNewPath(path, kSceneEnding));
    XG_TRY(Replace(Str(NormalizePath(path)), Document::FileOf({})));
    NoteOnDisk(std::nullopt);
    return {};
}

Result<> Session::Save() {
    EndGesture();
    const String file = FileOf(scenePath);
    if (const std::optional<std::string> found = ReadIfThere(file); found && found != onDisk) {
        hasConflict = true;
        return Fail(Code::InvalidState, "{} has changed on disk, so it was not saved", scenePath);
    }
    std::string text = document.Text();
    if (onDisk && text == savedText) text = *onDisk;
    XG_TRY(CreateFolders(ParentPath(file)));
    XG_TRY(WriteTextFile(file, text));
    NoteOnDisk(std::move(text));
    return {};
}

Result<> Session::SaveAs(StringView path) {
    EndGesture();
    XG_TRY(CheckNewPath(path, kSceneEnding));
    XG_TRY(CreateFolders(ParentPath(FileOf(path))));
    XG_TRY(WriteTextFile(FileOf(path), document.Text()));
    scenePath = Str(NormalizePath(path));
    NoteOnDisk(document.Text());
    return {};
}

void Session::UpdateJournal() {
    const std::string text = document.Text();
    isDirty = text != savedText;
    ++revision;
    if (!isDirty) return Abandon();
    const Result<> written = journal.Write({scenePath, text});
    if (!written) LogWarning("unsaved edits would not survive a crash: {}", written.Message());
}

void Session::Abandon() { journal.Clear(); }

void Session::FindUnsavedEdits() {
    unsaved = journal.ClaimOrphan();
    while (unsaved && ReadIfThere(FileOf(unsaved->scene)) == unsaved->text) {
        journal.DiscardOrphan();
        unsaved = journal.ClaimOrphan();
    }
}

Result<> Session::Recover(bool wanted) {
    if (!unsaved) return {};
    if (!wanted) {
        journal.DiscardOrphan();
        FindUnsavedEdits();
        ++revision;
        return {};
    }
    // Any other editor's edits wait for the next start, since restoring them would replace these.
    Stop();
    XG_TRY(Replace(unsaved->scene, unsaved->text));
    onDisk = ReadIfThere(FileOf(scenePath));
    savedText = onDisk.value_or("");
    unsaved.reset();
    journal.AdoptOrphan();
    UpdateJournal();
    return {};
}

Result<> Session::ResolveConflict(bool keepMine) {
    if (!keepMine) return OpenScene(scenePath);
    onDisk = ReadIfThere(FileOf(scenePath));
    savedText = onDisk.value_or("");
    hasConflict = false;
    UpdateJournal();
    return {};
}

Result<> Session::NoticeSceneFile() {
    const std::optional<std::string> found = ReadIfThere(FileOf(scenePath));
    if (found == onDisk) return {};
    if (!found) {
        LogWarning("{} is gone from the disk; saving writes it again", scenePath);
        return ResolveConflict(true);
    }
    ++revision;
    hasConflict = true;
    if (isDirty || document.HasOpenStep() || game) return {};
    XG_TRY(OpenScene(scenePath));
    LogInfo("{} changed on disk, and was loaded again", scenePath);
    return {};
}

void Session::PollFiles() {
    bool sceneChanged = false, prefabChanged = false;
    (void)watcher->Poll([&](StringView path) {
        ++filesRevision;
        const bool isOpen = path == FileOf(scenePath).View();
        sceneChanged |= isOpen;
        prefabChanged |= !isOpen && path.EndsWith(kSceneEnding);
    });
    Result<> outcome = sceneChanged ? NoticeSceneFile() : Result<>();
    if (outcome && prefabChanged) outcome = ShowDocument();
    if (!outcome) LogError("{}", outcome.Message());
}

Result<> Session::MoveOnDisk(const FileMove& move) {
    if (!PathExists(FileOf(move.from))) return Fail(Code::NotFound, "there is no {}", move.from);
    XG_TRY(CheckNewPath(move.to, ""));
    const bool wasCurrent = ReadIfThere(FileOf(scenePath)) == onDisk;
    XG_TRY(MoveWithReferences(settings.folder, move));
    scenePath = MovedPath(move, scenePath);
    savedText = WithMovedNames(move, savedText);
    if (wasCurrent) onDisk = ReadIfThere(FileOf(scenePath));
    ++filesRevision;
    return ReadConfig();
}

} // namespace xg::editor
