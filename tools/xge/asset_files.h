// What the commands that take an asset's path share.
#pragma once

#include <xg/assets/library.h>
#include <xg/platform/path.h>
#include <xg/runtime/plugin_catalog.h>

namespace xg::tool {

/// A path as a library sees it: its folder is the root. A cooked file goes by the name of its source.
struct AssetPath {
    String root, name;

    explicit AssetPath(StringView path) : root(ParentPath(path)), name(FileName(path)) {
        if (FileExtension(path) == ".cooked") name = FileStem(path);
    }
};

/// Whether it is another program's file that a plugin loads as a scene.
bool IsForeignScene(const PluginCatalog& catalog, StringView path);
/// Such a file names others beside its folder as often as in it, so to look at one, its root is that of the disk.
AssetPath PathFromTop(StringView path);

/// The project whose assets/ folder is this path or holds it. Empty when there is none.
String ProjectOfAsset(StringView path);
/// The plugins whose kinds of asset a file or folder may need: those of the project whose assets/ it is in, or else
/// the engine's own. A file that the engine's own can read needs no project.
Result<PluginCatalog> OpenCatalogForAssets(StringView path);
/// Whether a relative path has a part that starts with a dot.
inline bool IsHidden(StringView path) { return path.StartsWith(".") || path.Contains("/."); }

} // namespace xg::tool
