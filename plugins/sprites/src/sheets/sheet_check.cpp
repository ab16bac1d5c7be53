// What `xge check` says of sheets.
#include "sheets.h"

#include <xg/assets/recognizer.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>

namespace xg::sprites {

Result<> CheckSheets(const FileCheck& check, PluginCatalogId catalog) {
    const StringView project = xg_catalog_folder(catalog);
    const String root = JoinPath(project, "assets");
    // An export cooks its sheets, which finds the same mistakes.
    if (check.isForExport || project.empty() || !IsFolder(root)) return {};
    const AssetLibrary library({.root = root});
    XG_TRY(library.AddKindsOf(xg_catalog_asset_kinds(catalog)));
    XG_TRY_ASSIGN(const Array<String> names, ListFilesBelow(root));
    for (const StringView name : names) {
        if (!name.EndsWith(".json") || name.StartsWith(".") || name.Contains("/.")) continue;
        const String path = JoinPath(root, name);
        if (!check.file.empty() && AbsolutePath(path) != AbsolutePath(check.file)) continue;
        if (KindOfSource(library, name) != kAssetKind<SpriteSheet>) continue;
        check.count(path);
        const Result<Handle<const SpriteSheet>> sheet = library.Load(AssetRef<SpriteSheet>(name));
        if (!sheet) check.report(sheet.GetCode(), sheet.Message());
    }
    return {};
}

} // namespace xg::sprites
