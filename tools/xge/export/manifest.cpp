#include "manifest.h"

#include "elf_file.h"
#include "layout.h"
#include "project_tree.h"

#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/platform/system.h>

#include <algorithm>
#include <vector>

namespace xg::tool {
namespace {

constexpr StringView kHeading = "xge export 1";

std::vector<StringView> LinesOf(StringView text) {
    std::vector<StringView> lines;
    while (!text.empty()) {
        lines.push_back(text.Slice(0, text.Find("\n")));
        text = text.Slice(lines.back().size() + 1);
    }
    return lines;
}

Result<String> LineFor(StringView folder, StringView name) {
    XG_TRY_ASSIGN(const MappedFile file, MappedFile::Open(JoinPath(folder, name)));
    return Format("{:x} {}", HashName(AsText(file.Contents())), name);
}

/// The notices that licenses/index.txt names and that are still as the engine has them, and the index if it has no
/// more.
void AddUnlistedNotices(StringView folder, std::set<std::string>& own) {
    constexpr StringView kIndex = "licenses/index.txt", kSeparator = ": see ";
    const Result<String> index = ReadTextFile(JoinPath(folder, kIndex));
    if (!index) return;
    bool isOwnIndex = true;
    for (const StringView line : LinesOf(*index)) {
        const StringView notice =
            line.Contains(kSeparator) ? line.Slice(line.Find(kSeparator) + kSeparator.size()) : "";
        const String name = JoinPath("licenses", FileName(notice));
        const Result<String> shipped = ReadTextFile(JoinPath(folder, name));
        const Result<String> known = ReadTextFile(Format("{}/share/xge/{}", GetFolder(KnownFolder::Install), name));
        if (shipped && known && *shipped == *known) own.emplace(name.View());
        isOwnIndex = isOwnIndex && known;
    }
    if (isOwnIndex) own.emplace(kIndex);
}

/// An export from before there were manifests. The binaries that it wrote are those with no section table, which
/// linkers and `strip` always keep.
std::set<std::string> UnlistedExportFiles(StringView folder) {
    std::set<std::string> own;
    if (!IsFile(JoinPath(folder, kExportedPack))) return own;
    own.emplace(kExportedPack);
    const auto addIfStripped = [&](StringView name) {
        const Result<ElfFile> file = ElfFile::Read(JoinPath(folder, name));
        if (file && !file->HasSections()) own.emplace(name);
    };
    addIfStripped(kExportedProgram);
    for (const StringView libraries : {"lib", "lib/xge"})
        if (const Result<Array<String>> names = ListFolder(JoinPath(folder, libraries)))
            for (const String& name : *names) addIfStripped(JoinPath(libraries, name));
    AddUnlistedNotices(folder, own);
    return own;
}

} // namespace

Result<> WriteManifest(StringView folder) {
    XG_TRY_ASSIGN(const Array<String> names, ListFilesBelow(folder));
    String text = Format("{}\n", kHeading);
    for (const String& name : names) {
        XG_TRY_ASSIGN(const String line, LineFor(folder, name));
        text += Format("{}\n", line);
    }
    return WriteTextFile(JoinPath(folder, kManifest), text);
}

Result<std::set<std::string>> UnchangedExportFiles(StringView folder) {
    const String path = JoinPath(folder, kManifest);
    if (!IsFile(path)) return UnlistedExportFiles(folder);
    XG_TRY_ASSIGN(const String text, ReadTextFile(path));
    const std::vector<StringView> lines = LinesOf(text);
    if (lines.empty() || lines.front() != kHeading)
        return Fail(Code::VersionMismatch, "{} is damaged or from a later engine; remove it, or export elsewhere",
                    path);
    std::set<std::string> own = {std::string(kManifest)};
    for (const StringView line : lines) {
        const StringView name = line.Slice(line.Find(" ") + 1);
        if (!IsInsideProject(NormalizePath(name))) continue;
        if (const Result<String> now = LineFor(folder, name); now && now->View() == line) own.emplace(name);
    }
    return own;
}

} // namespace xg::tool
