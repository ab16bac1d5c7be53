#include "asset_files.h"

#include <xg/platform/file.h>

namespace xg::tool {

String ProjectOfAsset(StringView path) {
    const String absolute = AbsolutePath(path);
    for (StringView at = absolute; ParentPath(at) != at; at = ParentPath(at))
        if (FileName(at) == "assets" && IsFile(JoinPath(ParentPath(at), "project.json"))) return ParentPath(at);
    return {};
}

Result<PluginCatalog> OpenCatalogForAssets(StringView path) {
    XG_TRY_ASSIGN(PluginCatalog engine, PluginCatalog::Open());
    const bool isEngines = !IsFolder(path) && engine.AssetKinds().KindOfFile(AssetPath(path).name) != AssetKind();
    const String project = isEngines ? String() : ProjectOfAsset(path);
    if (project.empty()) return engine;
    return PluginCatalog::Open(project);
}

} // namespace xg::tool
