#include "data_folder.h"

#include "data_origin.h"

#include <xg/base/log.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/platform/system.h>
#include <xg/reflect/json.h>

#include <algorithm>
#include <charconv>
#include <string>

namespace xg::runtime {
namespace {

constexpr StringView kSaveExtension = ".save", kOriginFile = "origin.json";

String EscapeAll(StringView name) {
    String escaped;
    for (const char c : name) escaped += Format("%{}", Format("{:x}", static_cast<uint8_t>(c)).View().Slice(14));
    return escaped;
}

/// Windows opens a device for these, whatever the extension.
bool IsDeviceName(StringView name) {
    std::string lower(name);
    for (char& letter : lower) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    lower.erase(lower.find_last_not_of(' ') + 1);
    const bool isPort = lower.size() == 4 && (lower.starts_with("com") || lower.starts_with("lpt")) &&
                        lower[3] >= '0' && lower[3] <= '9';
    return isPort || lower == "con" || lower == "prn" || lower == "aux" || lower == "nul";
}

/// Writes what a file name cannot hold as %XX, so that any two names stay apart and neither leaves its folder.
String Escape(StringView name) {
    if (XG_WINDOWS && IsDeviceName(name)) return EscapeAll(name);
    String escaped;
    for (const char c : name) {
        const bool plain = static_cast<uint8_t>(c) >= ' ' && !StringView("%./\\:*?\"<>|").Contains({&c, 1});
        escaped += plain ? Format("{}", c) : EscapeAll({&c, 1});
    }
    return escaped;
}

/// Windows drops a space from the end of a folder's name.
String FolderNameFor(StringView name) {
    if (!XG_WINDOWS || !name.EndsWith(" ")) return Escape(name);
    return Format("{}%20", Escape(name.Slice(0, name.size() - 1)));
}

/// Whether the path would open a file whose name differs from it in case, as on Windows.
bool IsTakenInOtherCase(StringView path) {
    if (!XG_WINDOWS || !PathExists(path)) return false;
    const Result<Array<String>> names = ListFolder(ParentPath(path));
    return names && std::ranges::count(*names, String(FileName(path))) == 0 && PathExists(path);
}

String Unescape(StringView name) {
    String plain;
    for (size_t at = 0; at < name.size(); ++at) {
        auto byte = static_cast<uint8_t>(name[at]);
        if (byte == '%' && at + 2 < name.size()) {
            std::from_chars(name.data() + at + 1, name.data() + at + 3, byte, 16);
            at += 2;
        }
        plain += Format("{}", static_cast<char>(byte));
    }
    return plain;
}

bool HasName(const ProjectConfig& config) { return !config.name.empty() && config.name != ProjectConfig().name; }

/// A program that embeds the engine may have no project folder.
String PlaceOf(StringView projectFolder) { return projectFolder.empty() ? ProgramPath() : AbsolutePath(projectFolder); }

/// Copies, because the files may be another project's too. The new folder appears whole or not at all.
Result<> CopyFiles(StringView from, Span<const String> files, StringView to) {
    const String staged = JoinPath(ParentPath(to), Format(".xge-{}.tmp", NowNanoseconds()));
    const auto copy = [&]() -> Result<> {
        for (const String& file : files) {
            XG_TRY_ASSIGN(const MappedFile source, MappedFile::Open(JoinPath(from, file)));
            XG_TRY(CreateFolders(ParentPath(JoinPath(staged, file))));
            XG_TRY(WriteFile(JoinPath(staged, file), source.Contents()));
        }
        return RenamePath(staged, to);
    };
    const Result<> copied = copy();
    (void)RemovePath(staged);
    return IsFolder(to) ? Result<>() : copied; // another process may have been quicker
}

void Inherit(StringView from, StringView to, const Result<Array<String>>& found, bool (*isWanted)(StringView file)) {
    Array<String> files;
    for (const String& file : found ? Span<const String>(*found) : Span<const String>())
        if (isWanted(file) && IsFile(JoinPath(from, file))) files.Push(file);
    if (files.empty()) return;
    if (const Result<> copied = CopyFiles(from, files, to); !copied) {
        LogWarning("the saves in {} could not be copied to {}: {}", from, to, copied.Message());
        return;
    }
    LogInfo("{} starts with a copy of the saves in {}", to, from);
}

bool IsSave(StringView file) { return file.EndsWith(kSaveExtension); }
bool IsSaveOrSettings(StringView file) { return IsSave(file) || file == "settings.json"; }
bool IsPlayersData(StringView file) { return !file.StartsWith("reports/") && file != kOriginFile; }

} // namespace

String IdentityOf(const ProjectConfig& config, StringView projectFolder) {
    if (HasName(config)) return {};
    // An escaped name has no dot, so this is never the folder of a named project.
    const String place = PlaceOf(projectFolder);
    return Format("{}.{}", Escape(FileName(place)), Format("{:x}", HashName(place)).View().Slice(8));
}

void DataFolder::Open(const ProjectConfig& config, StringView projectFolder, StringView identity,
                      const RunOptions& options) {
    const String all = GetFolder(KnownFolder::Data), byName = JoinPath(all, FolderNameFor(config.name));
    const String own = identity.empty() ? IdentityOf(config, projectFolder) : String(FileName(identity));
    root = HasName(config) ? byName : JoinPath(all, own);
    saves = JoinPath(root, options.net.dedicated ? "server" : options.headless ? "headless" : "");
    if (options.discardSaves) return;

    if (!HasName(config)) origin = PlaceOf(projectFolder);
    if (!HasName(config) && !IsFolder(root)) {
        if (const String moved = FindMovedFrom(); !moved.empty()) {
            Inherit(moved, root, ListFilesBelow(moved), IsPlayersData);
        } else if (config.name.empty()) { // that folder holds every other project's too
            Inherit(byName, root, ListFolder(byName), IsSaveOrSettings);
        } else {
            Inherit(byName, root, ListFilesBelow(byName), IsPlayersData);
        }
    }
    if (options.net.dedicated && !IsFolder(saves)) Inherit(root, saves, ListFolder(root), IsSave);
    NoteOrigin();
}

/// The latest folder of a project with the same folder name, which has since gone or been replaced by this one.
String DataFolder::FindMovedFrom() const {
    const Result<Array<String>> siblings = ListFolder(ParentPath(root));
    String found;
    int64_t latest = INT64_MIN;
    for (const String& name : siblings ? Span<const String>(*siblings) : Span<const String>()) {
        if (FileStem(name) != FileStem(root)) continue;
        const String folder = JoinPath(ParentPath(root), name), file = JoinPath(folder, kOriginFile);
        const Result<String> text = ReadTextFile(file);
        const Result<DataOrigin> noted = text ? FromJson<DataOrigin>(*text) : text.GetError();
        if (!noted || (noted->project != origin && PathExists(noted->project))) continue;
        if (const int64_t used = GetFileInfo(folder).modified; used > latest) {
            latest = used;
            found = folder;
        }
    }
    return found;
}

void DataFolder::NoteOrigin() const {
    if (origin.empty() || !IsFolder(root)) return;
    if (const Result<String> text = ToJson(DataOrigin{.project = origin}))
        (void)WriteTextFile(JoinPath(root, kOriginFile), *text, WriteMode::Cache);
}

String DataFolder::SavePath(StringView slot) const {
    const String usual = JoinPath(saves, Format("{}{}", Escape(slot), kSaveExtension));
    // Where Windows would mistake the usual name, all of it is escaped. Linux finds such a file too, if it is copied
    // there.
    const String spelledOut = JoinPath(saves, Format("{}{}", EscapeAll(slot), kSaveExtension));
    return IsFile(spelledOut) || IsTakenInOtherCase(usual) ? spelledOut : usual;
}

String DataFolder::SlotOf(StringView path) const {
    const StringView file = FileName(path);
    const String slot = IsSave(file) ? Unescape(file.Slice(0, file.size() - kSaveExtension.size())) : String();
    return SavePath(slot).View() == path ? slot : String(path);
}

} // namespace xg::runtime
