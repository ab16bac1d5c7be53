#include "asset_files.h"

#include <xg/platform/file.h>
#include <xg/scene/scene_formats.h>

namespace xg::tool {

bool IsForeignScene(const PluginCatalog& catalog, StringView path) { return HasSceneFormat(catalog.Types(), path); }

AssetPath PathFromTop(StringView path) {
    AssetPath split(path);
    const String absolute = AbsolutePath(JoinPath(split.root, split.name));
    split.root = PathRoot(absolute);
    split.name = absolute.View().Slice(split.root.size());
    return split;
}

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
