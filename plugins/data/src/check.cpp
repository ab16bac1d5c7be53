#include "check.h"

#include "store.h"

#include <xg/base/replace.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>

#include <algorithm>

namespace xg::data {
namespace {

Result<Array<String>> FilesBelow(StringView folder) {
    return IsFolder(folder) ? ListFilesBelow(folder) : Array<String>();
}

/// A game that cannot be loading data is not started.
Result<bool> CodeMentionsLoading(StringView project) {
    for (const StringView part : {"scripts", "code"}) {
        const String folder = JoinPath(project, part);
        XG_TRY_ASSIGN(const Array<String> names, FilesBelow(folder));
        for (const String& name : names) {
            const Result<String> text = ReadTextFile(JoinPath(folder, name));
            if (text && (text->View().Contains("LoadData") || text->View().Contains("LoadRows"))) return true;
        }
    }
    return false;
}

/// Not a scene, an asset of another kind, a hidden file, or the lock that Excel leaves beside an open one.
bool IsChecked(StringView name, AssetLibraryRef kinds) {
    const bool isHidden = name.StartsWith(".") || name.Contains("/.") || FileName(name).StartsWith("~$");
    return IsDataFile(name) && !isHidden && !name.EndsWith(".scene.json") && kinds.KindOfFile(name) == AssetKind();
}

bool Matches(StringView name, StringView pattern) {
    const size_t star = pattern.Find("*");
    if (star == StringView::kNotFound) return name == pattern;
    return name.StartsWith(pattern.Slice(0, star)) && name.Slice(star).EndsWith(pattern.Slice(star + 1));
}

class Checker {
public:
    Checker(const FileCheck& asked, PluginCatalogId id, const Settings& chosen)
        : check(asked), catalog(id), settings(chosen), project(xg_catalog_folder(id)),
          root(JoinPath(project, "assets")) {}

    Result<> Run() {
        if (project.empty()) {
            if (IsDataFile(check.file)) CheckSyntax(check.file);
            return {};
        }
        XG_TRY_ASSIGN(const bool mentionsLoading, CodeMentionsLoading(project));
        const bool loadsData = mentionsLoading || !settings.types.empty();
        if (check.isForExport && !loadsData) return {}; // then the game reads its files in a way of its own

        XG_TRY_ASSIGN(const Array<String> all, FilesBelow(root));
        for (const String& name : all)
            if (IsChecked(name, catalog.AssetKinds())) names.Push(name);
        for (const String& name : names) {
            const String path = JoinPath(root, name);
            if (!check.file.empty() && AbsolutePath(path) != AbsolutePath(check.file)) continue;
            if (!check.file.empty()) only = path;
            CheckSyntax(path);
        }
        if (loadsData && (check.file.empty() || !only.empty())) CheckTypes();
        return {};
    }

private:
    void Report(const Error& problem) {
        if (!problem.message.View().StartsWith(only)) return;
        if (reported.emplace(problem.message.c_str()).second) check.report(problem.code, problem.message);
    }

    void CheckSyntax(StringView path) {
        check.count(path);
        const Document document(path, settings);
        for (const Error& problem : document.syntax.list) Report(problem);
    }

    void CheckTypes() {
        const RunOptions options{.renderer = "none", .headless = true, .discardSaves = true};
        const Result<Engine> game =
            Engine::Create({.folder = project, .gameLibrary = check.gameLibrary, .options = options});
        if (!game) {
            const bool isItsFault = !only.empty() && game.Message().Contains(only);
            if (isItsFault) return check.report(game.GetCode(), game.Message());
            return check.report(Code::Ok, "the game does not start, so its data was not all checked against its types");
        }
        Store& store = *FindStore({.engine = game->Id()});
        for (const TypedFiles& entry : settings.types) LoadAs(entry, *game, store);
        for (const Error& problem : store.Findings()) Report(problem);
    }

    void LoadAs(const TypedFiles& entry, const Engine& game, Store& store) {
        const String place = Format("{}: data.types", JoinPath(project, "project.json"));
        const TypeSchema* type = xg_types_find(PluginCatalog(game).Types(), Replace(entry.type, ".", "::"));
        if (!type) return Report(Fail(Code::NotFound, "{}: there is no type {}", place, entry.type));
        const Pools pools;
        bool isUsed = false;
        for (const String& name : names) {
            if (!Matches(name, entry.files)) continue;
            isUsed = true;
            (void)store.Load({.file = name, .type = type->desc, .pools = pools.Id(), .asRows = store.HasRows(name)});
        }
        if (!isUsed) Report({Code::Ok, Format("{}: no data file under assets/ is \"{}\"", place, entry.files)});
    }

    const FileCheck& check;
    const PluginCatalog catalog;
    const Settings& settings;
    const String project, root;
    Array<String> names;
    /// The path of the one file to report on. Empty for all.
    String only;
    std::set<std::string> reported;
};

} // namespace

Result<> CheckFiles(const FileCheck& check, PluginCatalogId catalog, const Settings& settings) {
    return Checker(check, catalog, settings).Run();
}

} // namespace xg::data
