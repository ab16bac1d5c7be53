#include "selection.h"

#include "asset_files.h"
#include "includes.h"
#include "literals.h"
#include "private_files.h"

#include <xg/base/log.h>
#include <xg/base/replace.h>
#include <xg/platform/file.h>
#include <xg/reflect/json.h>
#include <xg/runtime/project_code.h>
#include <xg/scene/scene_formats.h>

#include <algorithm>
#include <cctype>

namespace xg::tool {
namespace {

constexpr StringView kScene = ".scene.json", kLinear = "#linear";
/// What only an importer or an artist's program reads.
constexpr StringView kImportInputs[] = {".bin",    ".mtl", ".glsl", ".overrides.json", ".blend", ".psd",
                                        ".blend1", ".xcf", ".kra"};
constexpr StringView kCompiled[] = {".cpp", ".cc", ".cxx", ".c", ".h", ".hpp", ".hh", ".inl", ".inc", ".cs"};
constexpr StringView kIgnored = "git ignores it", kSecret = "it looks like a secret";

bool EndsWithAny(StringView file, Span<const StringView> endings) {
    std::string lower(file);
    for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return std::ranges::any_of(endings, [&](StringView ending) { return StringView(lower).EndsWith(ending); });
}

bool IsScript(StringView name) { return name.StartsWith("scripts/") && name.EndsWith(".lua"); }

/// JSON may be UTF-16.
Result<String> ReadSource(StringView path) {
    XG_TRY_ASSIGN(String text, ReadTextFile(path));
    if (!path.EndsWith(".json") || std::ranges::count(text.View().Slice(0, 4), '\0') == 0) return text;
    const Result<RawJson> json = FromJson<RawJson>(text);
    return json ? ToJson(*json) : Result<String>(text);
}

class Selector {
public:
    Selector(StringView project, AssetLibraryRef assetKinds, StringView scratch)
        : kinds(assetKinds), tree(project), git(tree, scratch) {}

    Result<Selection> Select(const PluginCatalog& project) {
        const ProjectConfig& config = project.Config();
        Add("project.json");
        XG_TRY(AddSetting("startScene", FileOfScene(config.startScene)));
        Array<PluginFile> declared;
        project.ForEachFile([&](const PluginFile& file) { declared.Push(file); });
        for (const PluginFile& file : declared)
            XG_TRY(file.key.empty() ? AddIncluded(file.name) : AddSetting(file.key, file.name));
        for (const String& entry : config.include) XG_TRY(AddIncluded(entry));
        for (const StringView folder : {"assets", "scenes", "scripts"}) XG_TRY(AddKnownFolder(folder));
        XG_TRY(FindCode());
        while (!unread.empty()) {
            const std::string name = std::move(unread.back());
            unread.pop_back();
            XG_TRY(AddFilesNamedIn(name));
        }

        for (const std::string& link : tree.circularLinks)
            selection.withheld[link] = "it is a link to a folder that it is in";
        if (!tree.brokenLinks.empty())
            return Fail(Code::NotFound, "{} is a link that leads nowhere", tree.PathOf(*tree.brokenLinks.begin()));
        return std::move(selection);
    }

private:
    bool Has(StringView name) const { return selection.files.contains(std::string(name)); }

    bool IsContent(StringView name) const {
        return name.EndsWith(kScene) || IsCookedAsset(kinds, name) ||
               (name.StartsWith(kAssetsFolder) && name.EndsWith(".cooked"));
    }

    void Add(StringView name) {
        selection.withheld.erase(std::string(name));
        if (!selection.files.emplace(name).second) return;
        if (IsContent(name)) selection.content.emplace(name);
        if (EndsWithAny(name, {".json", ".lua"}) && !IsCookedAsset(kinds, name)) unread.emplace_back(name);
    }

    void Withhold(StringView name, StringView reason) { selection.withheld[std::string(name)] = std::string(reason); }

    Result<bool> HoldsASecret(StringView name) const {
        XG_TRY_ASSIGN(const MappedFile file, MappedFile::Open(tree.PathOf(name)));
        return HoldsSecret(AsText(file.Contents()));
    }

    /// For a file that comes along with its folder, and that nothing has named.
    Result<> AddUnlessPrivate(StringView name, bool heedGit) {
        if (Has(name)) return {};
        if (IsContent(name)) {
            Add(name);
            return {};
        }
        XG_TRY_ASSIGN(const bool holdsSecret, HoldsASecret(name));
        if (holdsSecret || (HasSecretName(name) && !IsScript(name))) {
            Withhold(name, kSecret);
        } else if (heedGit && git.Ignores(name)) {
            Withhold(name, kIgnored);
        } else {
            Add(name);
        }
        return {};
    }

    /// The game needs it, so only strong signs of a secret keep it out.
    Result<> AddNeeded(StringView name, StringView why) {
        if (Has(name)) return {};
        if (!IsContent(name)) {
            XG_TRY_ASSIGN(const bool holdsSecret, HoldsASecret(name));
            const bool isIgnored = git.Ignores(name);
            if (holdsSecret || (isIgnored && HasSecretName(name))) {
                Withhold(name, Format("{}, though {}", kSecret, why));
                return {};
            }
            if (isIgnored) LogWarning("{} is packed though git ignores it, because {}", name, why);
        }
        Add(name);
        return {};
    }

    Result<> AddSetting(StringView key, StringView path) {
        if (path.empty()) return {};
        const String name = NormalizePath(path);
        if (!IsInsideProject(name)) return Outside(Format("{}: {}", tree.PathOf("project.json"), key), path);
        Add(name);
        return {};
    }

    static Error Outside(StringView place, StringView path) {
        return Fail(
            Code::InvalidData,
            "{}: an exported game would not find \"{}\"; move or link it into the project, and name it from there",
            place, path);
    }

    Result<> AddIncluded(StringView entry) {
        XG_TRY_ASSIGN(const Included included, FindIncluded(tree, entry));
        if (included.isExact) {
            Add(included.files.front());
            return {};
        }
        // An entry that matches only ignored files, such as a generated folder, asks for those.
        const auto isIgnored = [&](const std::string& name) { return git.Ignores(name); };
        const bool heedGit = !std::ranges::all_of(included.files, isIgnored);
        for (const std::string& name : included.files) XG_TRY(AddUnlessPrivate(name, heedGit));
        return {};
    }

    Result<> AddKnownFolder(StringView folder) {
        XG_TRY_ASSIGN(const auto names, tree.FilesBelow(folder));
        for (const StringView name : names) {
            const bool isImportInput = EndsWithAny(name, kImportInputs) && !IsCookedAsset(kinds, name);
            if (folder == "assets" ? isImportInput : !IsScript(name) && !name.EndsWith(".json")) continue;
            XG_TRY(AddUnlessPrivate(name, true));
            if (!IsScript(name) || Has(name)) continue;
            // Every script runs. One that declares something is part of the game, though nothing requires it.
            XG_TRY_ASSIGN(const String text, ReadTextFile(tree.PathOf(name)));
            if (text.View().Contains("xg.")) XG_TRY(AddNeeded(name, "it uses the engine"));
        }
        return {};
    }

    Result<> FindCode() {
        XG_TRY_ASSIGN(auto names, tree.FilesBelow("code"));
        Array<String> inputs;
        XG_TRY(xg_project_build_inputs(tree.PathOf(""), &inputs));
        const String inside = Format("{}/", tree.PathOf(""));
        for (const StringView input : inputs)
            names.emplace_back(input.Slice(input.StartsWith(inside) ? inside.size() : 0));
        for (const std::string& name : std::set<std::string>(names.begin(), names.end()))
            if (EndsWithAny(name, kCompiled) && IsFile(tree.PathOf(name))) unread.push_back(name);
        return {};
    }

    Result<> AddFilesNamedIn(StringView file) {
        XG_TRY_ASSIGN(const String text, ReadSource(tree.PathOf(file)));
        std::set<std::string> seen;
        Result<> status;
        ForEachLiteral(text, file.EndsWith(".lua") ? Syntax::Lua : Syntax::C, [&](StringView literal, size_t offset) {
            // A string may hold JSON, with names of its own.
            for (StringView rest = literal; status && !rest.empty();) {
                const StringView path = rest.Slice(0, rest.Find("\""));
                rest = rest.Slice(path.size() + 1);
                if (!MayBeName(path, file) || !seen.emplace(path).second) continue;
                selection.spelt.emplace(path.Slice(0, std::string_view(path).find_first_of("{%")));
                status = AddIfFile(path, file);
                if (status && IsSceneOutside(path)) status = Outside(PlaceIn(tree.PathOf(file), text, offset), path);
            }
        });
        return status;
    }

    static bool MayBeName(StringView path, StringView namer) {
        constexpr size_t kLongestPath = 1024;
        const bool looksLikePath = path.Contains(".") || path.Contains("/") || namer.EndsWith(".lua");
        return looksLikePath && !path.empty() && path.size() <= kLongestPath && !path.Contains("\n");
    }

    bool IsSceneOutside(StringView path) const {
        return path.EndsWith(kScene) && !IsInsideProject(NormalizePath(path)) && IsFile(tree.PathOf(path));
    }

    Result<> AddIfFile(StringView path, StringView namer) {
        if (path.EndsWith(kLinear)) selection.linear.emplace(NormalizePath(path).View());
        if (namer.EndsWith(".lua")) {
            const String required = Format("scripts/{}.lua", Replace(path, ".", "/"));
            if (selection.withheld.contains(required.c_str()))
                XG_TRY(AddNeeded(required, Format("{} requires it", namer)));
        }
        if (path.StartsWith("/")) path = path.Slice(1); // as in Folder() + "/data/levels.json"
        if (!namer.EndsWith(".json") && path.Contains("/")) XG_TRY(AddScenesStartingWith(path));
        if (!path.Contains(".") && !path.Contains("/")) return {};

        const StringView beside = namer.EndsWith(".json") ? ParentPath(namer) : StringView();
        for (const StringView start : {StringView(), kAssetsFolder, beside}) {
            const String name = NormalizePath(JoinPath(start, path));
            const bool isPrivate = EndsWithAny(name, kCompiled) || (IsHidden(name) && !IsContent(name));
            if (IsInsideProject(name) && !isPrivate && IsFile(tree.PathOf(name)))
                XG_TRY(AddNeeded(name, Format("{} names it", namer)));
        }
        return {};
    }

    /// Code that works out a scene's name spells out its start: "levels/", or "levels/{}.scene.json".
    Result<> AddScenesStartingWith(StringView path) {
        const size_t gap = std::string_view(path).find_first_of("{%");
        const StringView start = path.Slice(0, gap), folder = ParentPath(start);
        const bool isUnfinished = gap == std::string_view::npos ? FileExtension(path).empty() : path.EndsWith(kScene);
        const bool isPlain = NormalizePath(folder).View() == folder && IsInsideProject(folder) && !IsHidden(folder);
        if (!isUnfinished || folder.empty() || !isPlain || !IsFolder(tree.PathOf(folder))) return {};
        const auto [listed, isNew] = listings.try_emplace(std::string(folder));
        if (isNew) {
            XG_TRY_ASSIGN(listed->second, ProjectTree(tree.PathOf("")).FilesBelow(folder));
        }
        for (const StringView name : listed->second)
            if (name.StartsWith(start) && name.EndsWith(kScene)) Add(name);
        return {};
    }

    AssetLibraryRef kinds;
    ProjectTree tree;
    GitIgnores git;
    Selection selection;
    std::vector<std::string> unread; ///< files whose strings may name others
    std::map<std::string, std::vector<std::string>> listings;
};

} // namespace

bool Selection::MayName(StringView asset) const {
    // A model's name starts those of its pictures, and means none of them.
    const bool isPart = asset.Contains("#") && !asset.EndsWith(kLinear);
    constexpr size_t kShortestStart = 3;
    for (size_t length = isPart ? asset.Find("#") + 1 : kShortestStart; length <= asset.size(); ++length)
        if (spelt.contains(std::string_view(asset.Slice(0, length)))) return true;
    return false;
}

bool IsCookedAsset(AssetLibraryRef kinds, StringView name) {
    return name.StartsWith(kAssetsFolder) && kinds.KindOfFile(name) != AssetKind();
}

Result<Selection> SelectFiles(StringView project, const PluginCatalog& catalog, StringView scratch) {
    return Selector(project, catalog.AssetKinds(), scratch).Select(catalog);
}

} // namespace xg::tool
