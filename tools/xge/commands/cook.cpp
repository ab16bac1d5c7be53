#include "asset_files.h"
#include "command.h"

#include <xg/assets/recognizer.h>
#include <xg/base/log.h>
#include <xg/platform/file.h>

namespace xg::tool {
namespace {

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
