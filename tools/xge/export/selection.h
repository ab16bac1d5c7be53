// Which of a project's files an export packs.
#pragma once

#include <xg/runtime/plugin_catalog.h>

#include <map>
#include <set>
#include <string>

namespace xg::tool {

inline constexpr StringView kAssetsFolder = "assets/";

/// Whether the file is the source of one of those kinds of asset, and so ships as AssetLibrary::Cook writes it.
bool IsCookedAsset(AssetLibraryRef kinds, StringView name);

/// Files go by their names from the project's folder.
struct Selection {
    std::set<std::string> files;
    /// Those of them that are scenes or assets. They ship though git ignores them: they are often generated or kept
    /// elsewhere, and games work out their names as they run.
    std::set<std::string> content;
    /// The names of assets that are spelt out with "#linear" somewhere.
    std::set<std::string> linear;
    /// The strings in scenes, data and code that may be the name of a file, or the start of one.
    std::set<std::string, std::less<>> spelt;
    /// What would have been packed but for the reason beside it.
    std::map<std::string, std::string> withheld;

    /// Whether the game may ask for the asset by name: it spells the name out, or the start of it, as "cards/{}.png"
    /// does.
    bool MayName(StringView asset) const;
};

/// project.json, its known folders, its "include", and the files that any of those or its code name. `scratch` is a
/// folder to make if need be, which the caller removes.
Result<Selection> SelectFiles(StringView project, const PluginCatalog& catalog, StringView scratch);

} // namespace xg::tool
