#include "asset_files.h"
#include "command.h"
#include "light_cooking.h"

#include <xg/assets/recognizer.h>
#include <xg/base/log.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>

namespace xg::tool {
namespace {

/// For the whole of a project's assets/, and for nothing else. Returns how many scenes had light to bake.
Result<size_t> CookProjectLighting(StringView source, const PluginCatalog& catalog, StringView out) {
    const String project = ProjectOfAsset(source);
    if (project.empty() || NormalizePath(AbsolutePath(source)) != NormalizePath(JoinPath(project, "assets")))
        return size_t{0};
    const String folder = JoinPath(project, "scenes");
    if (!IsFolder(folder)) return size_t{0};
    XG_TRY_ASSIGN(const Array<String> names, ListFilesBelow(folder));
    Array<String> scenes;
    for (const StringView name : names)
        if (name.EndsWith(".scene.json") && !IsHidden(name)) scenes.Push(Format("scenes/{}", name));
    return CookSceneLighting(project, catalog, scenes, out);
}

Outcome RunCook(const Arguments& arguments) {
    const StringView source = arguments.Operand(0), out = arguments.Text("--out");
    if (out.empty()) return Outcome::WrongUsage("cook needs --out DIR");

    const AssetPath single(source);
    const bool isFolder = IsFolder(source);
    XG_TRY_ASSIGN(const Array<String> names, isFolder ? ListFilesBelow(source) : Array<String>{single.name});
    XG_TRY_ASSIGN(const PluginCatalog catalog, OpenCatalogForAssets(source));
    const AssetLibrary library({.root = isFolder ? source : single.root.View()});
    XG_TRY(library.AddKindsOf(catalog.AssetKinds().Id()));
    Array<StringView> files;
    for (const StringView name : names)
        if (!isFolder || (KindOfSource(library, name) != AssetKind() && !IsHidden(name))) files.Push(name);
    XG_TRY_ASSIGN(const size_t bakedScenes, CookProjectLighting(source, catalog, out));
    if (files.empty() && bakedScenes > 0) return {};
    if (files.empty()) return Fail(Code::NotFound, "{}: the folder holds no assets", source);

    XG_TRY(library.Cook(files, out));
    LogInfo("cooked {} {} into {}", files.size(), files.size() == 1 ? "file" : "files", out);
    return {};
}

} // namespace

Command CookCommand() {
    return {.name = "cook",
            .summary = "turn an asset, or a folder of them, into files that load with no importer",
            .operands = "FILE_OR_FOLDER",
            .options = {Option::Text("--out", "DIR", "where the cooked files go")},
            .run = RunCook,
            .example = "my_game/assets --out cooked"};
}

} // namespace xg::tool
