#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/runtime/source_hashes.h>

#include <algorithm>
#include <set>
#include <string>

namespace xg::runtime {
namespace {

constexpr StringView kHashedCode[] = {".cpp", ".cc", ".cxx", ".c", ".h", ".hpp", ".hh", ".inl", ".inc", ".cs"};
constexpr StringView kHashedScripts[] = {".lua", ".json"};
constexpr StringView kHashedTexts[] = {".csv", ".tsv", ".txt", ".gltf", ".obj",  ".mtl", ".glsl",
                                       ".tmx", ".tsx", ".tmj", ".tsj",  ".ldtk", ".po",  ".xml"};
/// What only an artist's program, a reader or a file manager opens.
constexpr StringView kNeverHashed[] = {".blend", ".blend1", ".psd", ".xcf", ".kra", ".md", ".bak", ".db", ".ini"};

bool HasExtensionIn(StringView file, Span<const StringView> extensions) {
    return std::ranges::count(extensions, FileExtension(file)) > 0;
}

bool IsHashedBelow(StringView folder, StringView file) {
    const String steps = Format("/{}", file);
    if (steps.View().Contains("/.") || file.EndsWith("~")) return false;
    if (folder == "scripts" || folder == "scenes") return HasExtensionIn(file, kHashedScripts);
    if (folder != "code") return !HasExtensionIn(file, kNeverHashed);
    return HasExtensionIn(file, kHashedCode) && !steps.View().Contains("/bin/") && !steps.View().Contains("/obj/");
}

/// A checkout on Windows may give a text other line endings, and an editor there a byte order mark.
Result<uint64_t> HashOfSource(StringView path) {
    XG_TRY_ASSIGN(const MappedFile file, MappedFile::Open(path));
    StringView contents = AsText(file.Contents());
    if (!HasExtensionIn(path, kHashedCode) && !HasExtensionIn(path, kHashedScripts) &&
        !HasExtensionIn(path, kHashedTexts))
        return HashName(contents);
    if (contents.StartsWith("\xEF\xBB\xBF")) contents = contents.Slice(3);
    std::string text(contents);
    std::erase(text, '\r');
    return HashName(text);
}

/// Code names its data files between quotes, wherever in the project they lie.
void AddFilesNamedInCode(StringView folder, StringView file, std::set<std::string>& files) {
    constexpr size_t kLongestName = 200;
    const Result<MappedFile> mapped = MappedFile::Open(JoinPath(folder, file));
    const std::string_view code = mapped ? AsText(mapped->Contents()) : StringView();
    for (size_t open = code.find_first_of("\"'"), close = 0; open != code.npos; open = close) {
        close = code.find_first_of("\"'", open + 1);
        StringView name = code.substr(open + 1, close - open - 1);
        if (name.StartsWith("/")) name = name.Slice(1); // as in Folder() + "/data/levels.json"
        if (name.size() > kLongestName || FileExtension(name).empty() || name.Contains("\n")) continue;
        const String place = NormalizePath(name);
        if (!IsAbsolutePath(place) && IsHashedBelow({}, place) && IsFile(JoinPath(folder, place)))
            files.emplace(place.View());
    }
}

Result<std::set<std::string>> FilesToHash(const PluginCatalog& catalog, StringView folder) {
    Array<String> places = {"project.json", catalog.Config().startScene, "code", "scripts", "scenes", "assets"};
    places.Append(catalog.Config().include);
    catalog.ForEachFile([&](const PluginFile& file) { places.Push(file.name); });

    std::set<std::string> files;
    for (const String& given : places) {
        if (given.empty() || IsAbsolutePath(given)) continue;
        const String place = NormalizePath(given), path = JoinPath(folder, place);
        if (IsFile(path)) files.emplace(place.View());
        if (!IsFolder(path)) continue;
        XG_TRY_ASSIGN(const Array<String> inside, ListFilesBelow(path));
        for (const String& file : inside)
            if (IsHashedBelow(place, file)) files.emplace(JoinPath(place, file).View());
    }
    for (const std::string& file : std::set(files))
        if (FileExtension(file) == ".lua" || HasExtensionIn(file, kHashedCode))
            AddFilesNamedInCode(folder, file, files);
    return files;
}

} // namespace
} // namespace xg::runtime

xg::Code xg_catalog_hash_sources(xg::PluginCatalogId catalog, xg::FunctionRef<bool(xg::StringView)> leaveOut,
                                 xg::String* text) {
    using namespace xg;
    return Guard([&]() -> Code {
        *text = kSourceHashesHeading;
        const StringView folder = xg_catalog_folder(catalog);
        if (folder.empty()) return Code::Ok;
        XG_TRY_ASSIGN(const auto files, runtime::FilesToHash(PluginCatalog(catalog), folder));
        for (const StringView file : files) {
            const String path = JoinPath(folder, file);
            if ((leaveOut && leaveOut(file)) || !IsFile(path)) continue;
            XG_TRY_ASSIGN(const uint64_t hash, runtime::HashOfSource(path));
            *text += Format("{:x} {}\n", hash, file);
        }
        return Code::Ok;
    });
}
